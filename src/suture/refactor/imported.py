"""When a name in another file is surely the renamed symbol, by that file's imports alone.

JavaScript has no compiler to ask, and rustc can't follow a crate whose dependencies it lacks.
"""

import re
from pathlib import Path

from tree_sitter import Node

from suture.source.names import reached
from suture.source.treesitter import uses
from suture.source.treesitter.grammar import text_of
from suture.source.treesitter.parsed import Parsed
from suture.source.uses import mentions
from suture.source.uses.corpus import Corpus

_EXPORTS_ALL = r"""export\s*\*\s*from\s*["'](\.[^"']*)["']"""
_RUST_PATH = re.compile(r"(?:\w+\s*::\s*)+\Z")


def exporters(corpus: Corpus, home: Path) -> list[Path]:
    """A JavaScript module, and those that pass on all of its exports."""
    texts = corpus.matching(_EXPORTS_ALL, home)
    lines = [(source, path) for path, text in texts for source in re.findall(_EXPORTS_ALL, text)]
    return reached(home, lambda it: (p for source, p in lines if uses.is_module(source, p, it)))


def is_in_crate(home: Path, parsed: Parsed, offset: int, node: Node) -> bool:
    """Whether the Rust path that ends in this name starts in the crate, or at its module."""
    statement = node
    while statement.parent and statement.type != "use_declaration":
        statement = statement.parent
    if not statement.parent:
        found = _RUST_PATH.search(parsed.text, max(offset - 200, 0), offset)
        route = found[0] if found else ""
    elif node.parent and node.parent.child_by_field_name("alias") == node:
        return False
    else:
        route = text_of(statement.child_by_field_name("argument"))
    first = re.split(r"\W", route)[0]
    module = mentions.module_of(home)
    own = rf"\bmod {module};|\buse (?:crate|super|self)::[^;]*\b{module}\b"
    return first in ("crate", "self", "super") or (
        first == module and bool(re.search(own, parsed.text))
    )


def is_used_from_crate(home: Path, parsed: Parsed, word: str) -> bool:
    """Whether a Rust file's `use` lines bring the name in, and all from the crate."""
    lines = [parsed.span(n) for n in parsed.root.children if n.type == "use_declaration"]
    found = [
        is_in_crate(home, parsed, at, node)
        for at, node in uses.tokens(parsed, word)
        if any(a <= at < b for a, b in lines) and uses.holder(node) != "use_as_clause"
    ]
    return bool(found) and all(found)
