"""Syntax trees of any of the languages, for the little that a search needs to know of them."""

import importlib
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Language, Node, Parser

from suture.source import languages

_LITERAL = re.compile(r"integer|float|number|string|true|false|none|null|(?!comp|func)\w+_literal")
_COLLECTIONS = ("list", "tuple", "set", "array")


def parse(path: Path, text: str) -> Node:
    name = languages.SUFFIXES[path.suffix.lower()]
    wheel = importlib.import_module(f"tree_sitter_{name.replace('tsx', 'typescript')}")
    load = getattr(wheel, f"language_{name}", None) or wheel.language
    return Parser(Language(load())).parse(text.encode(errors="replace")).root_node


def within(root: Node, lines: range = range(2**31)) -> Iterator[Node]:
    """The nodes that lie in these lines, a parent before its children."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if line(node) < lines.stop and (last := node.end_point[0] + 1) >= lines.start:
            yield from [node] * (line(node) in lines and last in lines)
            waiting += reversed(node.children)


def line(node: Node) -> int:
    return node.start_point[0] + 1


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    return [it for it in node.named_children if "comment" not in it.type] if node else []


def is_literal(node: Node) -> bool:
    if node.type in _COLLECTIONS or node.type in ("unary_operator", "unary_expression"):
        return all(map(is_literal, parts(node)))
    return node.is_named and bool(_LITERAL.fullmatch(node.type))
