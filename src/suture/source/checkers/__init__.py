"""Ask a language's own checker about a change, on a copy of the project.

Each language is one file with a `checker`, imported only when such a file is changed.
"""

import importlib
import os
from collections.abc import Callable, Sequence

from suture.source import languages
from suture.source.model import FileChange, Problem
from suture.source.root import Root

_MODULES = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), "javascript"),
    **{name: name for name in ("go", "rust", "java", "c")},
}
"""By language. Python's checker is its interpreter, which the other gates already ask."""


def judge(
    root: Root, files: Sequence[FileChange], trusted: Callable[[], bool]
) -> tuple[list[Problem], list[str]]:
    """The errors that these changes bring in, and warnings about what could not be checked."""
    problems: list[Problem] = []
    warnings: list[str] = []
    names = {languages.SUFFIXES.get(file.path.suffix.lower(), "") for file in files}
    modules = sorted({_MODULES[name] for name in names if name in _MODULES})
    for module in modules if os.environ.get("SUTURE_CHECKERS") != "0" else ():
        from suture.source.checkers import gate

        checker = importlib.import_module(f"{__name__}.{module}").checker
        found, noted = gate.judge(checker, root, files, trusted)
        problems += found
        warnings += noted
    return problems, warnings
