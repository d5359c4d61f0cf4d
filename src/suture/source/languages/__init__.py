"""One file a language, imported only when a file in that language is opened."""

import importlib
from pathlib import Path

from suture.source.languages.base import Language

SUFFIXES = {
    **dict.fromkeys((".py", ".pyi", ".pyw"), "python"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".tsx": "tsx",
    ".go": "go",
    ".rs": "rust",
    ".java": "java",
    **dict.fromkeys((".c", ".h"), "c"),
}
"""The module of this package, holding a `language`, for each suffix."""

_FAMILY = {"typescript": "javascript", "tsx": "javascript"}


def for_path(path: Path) -> Language | None:
    module = SUFFIXES.get(path.suffix.lower())
    if module is None:
        return None
    language: Language = importlib.import_module(f"{__name__}.{module}").language
    return language


def suffixes_like(path: Path) -> set[str]:
    """The suffixes of the files that can refer to this one's symbols."""
    families = {suffix: _FAMILY.get(name, name) for suffix, name in SUFFIXES.items()}
    return {suffix for suffix, name in families.items() if name == families[path.suffix.lower()]}


def head_of(path: Path, symbol_text: str) -> int:
    """Where, in a symbol's text, its doc comments, annotations and attributes end.

    That is the start of the declaration's line, or of the declaration if they share the line.
    """
    language = for_path(path)
    return language.head_of(symbol_text) if language else 0
