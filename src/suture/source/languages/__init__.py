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
"""Each family has a module in this package, which holds its `language` and its dialects."""

_FAMILY = {"typescript": "javascript", "tsx": "javascript"}


def for_path(path: Path) -> Language | None:
    if not (name := SUFFIXES.get(path.suffix.lower())):
        return None
    module = importlib.import_module(f"{__name__}.{family(path)}")
    language: Language = getattr(module, name if name in _FAMILY else "language")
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
