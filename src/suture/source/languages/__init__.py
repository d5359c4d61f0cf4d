"""One file a language, imported only when a file in that language is opened."""

import importlib
from pathlib import Path

from suture.source.languages.base import Language

SUFFIXES = {".py": "python", ".pyi": "python", ".pyw": "python"}
"""The module of this package, holding a `language`, for each suffix."""


def for_path(path: Path) -> Language | None:
    module = SUFFIXES.get(path.suffix.lower())
    if module is None:
        return None
    language: Language = importlib.import_module(f"{__name__}.{module}").language
    return language


def suffixes_like(path: Path) -> set[str]:
    """The suffixes of the files that can refer to this one's symbols."""
    return {suffix for suffix, name in SUFFIXES.items() if name == SUFFIXES[path.suffix.lower()]}
