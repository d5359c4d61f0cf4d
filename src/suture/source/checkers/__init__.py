"""Ask a language's own checker about a change, on a copy of the project.

Each language is one file with a `checker`, imported only when such a file is changed.
"""

import importlib
import os
from collections.abc import Callable, Sequence

from suture.source import languages
from suture.source.checkers import gate
from suture.source.checkers.base import Checker, Diagnostic
from suture.source.model import FileChange, Problem
from suture.source.root import Root


def judge(
    root: Root,
    files: Sequence[FileChange],
    trusted: Callable[[], bool],
    renamed: Sequence[str] = (),
) -> tuple[list[Problem], list[str]]:
    """The errors that these changes bring in, and warnings about what could not be checked."""
    verdicts = [gate.judge(each, root, files, trusted, renamed) for each in _checkers(files)]
    return [p for found, _ in verdicts for p in found], [w for _, noted in verdicts for w in noted]


def probe(root: Root, files: Sequence[FileChange], trusted: Callable[[], bool]) -> list[Diagnostic]:
    """Every error, old or new, that there would be with these changes."""
    return [error for each in _checkers(files) for error in gate.probe(each, root, files, trusted)]


def _checkers(files: Sequence[FileChange]) -> list[Checker]:
    if os.environ.get("SUTURE_CHECKERS") == "0":
        return []
    families = sorted({languages.family(file.path) for file in files} - {""})
    return [importlib.import_module(f"{__name__}.{name}").checker for name in families]
