"""One file a language, imported only when a file in that language is opened."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING

from suture.source.language import Language

if TYPE_CHECKING:
    from suture.source.treesitter.parsed import Parsed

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


def read(path: Path, text: str) -> "Parsed":
    """Parse a file that isn't Python with its own grammar."""
    from suture.source.treesitter.parsed import parse

    return parse(vars(for_path(path))["grammar"], text)


def family(path: Path) -> str:
    """The same for files that can refer to each other's symbols; "" for an unknown language."""
    name = SUFFIXES.get(path.suffix.lower(), "")
    return _FAMILY.get(name, name)


def suffixes_like(path: Path) -> set[str]:
    return {suffix for suffix in SUFFIXES if family(Path(f"_{suffix}")) == family(path)}


def head_of(path: Path, symbol_text: str) -> int:
    """Where, in a symbol's text, its doc comments, annotations and attributes end.

    That is the start of the declaration's line, or of the declaration if they share the line.
    """
    language = for_path(path)
    return language.head_of(symbol_text) if language else 0
