"""What an edit didn't touch parses as it did: same extent, same block, same attributes."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from suture.source import diffs
from suture.source.model import Problem
from suture.source.treesitter.grammar import is_comment, text_of
from suture.source.treesitter.parsed import Parsed

# These have no brackets of their own, so they grow with what is added to them.
_OPEN_LISTS = ("statement_list", "enum_body_declarations")
_MAY_CONTINUE = re.compile(r"^[ \t]*([\[(`+\-/*<])(?![/*]).*", re.MULTILINE)


def disturbed(old: Parsed, new: Parsed, own: tuple[int, int]) -> Node | None:
    """A node of `old` next to one operation's edit, and outside `own`, that now reads otherwise."""
    head, tail = diffs.shared_ends(old.text, new.text)
    start, end = head, len(old.text) - tail
    if own[0] < own[1]:
        start, end = min(start, own[0]), max(end, own[1])
    shift = len(new.text) - len(old.text)
    for node in _around(old, start, end):
        first = old.span(node)[0]
        # Where new text begins like the old, either copy may be the one that stayed.
        if not any(_reads_alike(old, node, new, at) for at in (first, first + shift)):
            return node
    return None


def _around(parsed: Parsed, start: int, end: int) -> Iterator[Node]:
    """The nearest whole nodes on both sides of a span, in each block that the span cuts."""
    waiting = [parsed.root]
    while waiting:
        before, after = [], []
        for node in waiting.pop().named_children:
            first, last = parsed.span(node)
            if is_comment(node) or node.type in parsed.grammar.attributes or node.has_error:
                continue
            is_cut = last > start and first < end and (first < start or last > end)
            if is_cut or node.type in _OPEN_LISTS:
                waiting.append(node)
                continue
            before += [node] * (last <= start)
            after += [node] * (first >= end)
        yield from (node for node in (*before[-1:], *after[:1]) if _is_statement(node))


def _is_statement(node: Node) -> bool:
    return node.type.endswith(("statement", "declaration", "definition", "item", "include", "def"))


def _reads_alike(old: Parsed, node: Node, new: Parsed, at: int) -> bool:
    text = text_of(node).strip().rstrip("; \t\n")
    if at < 0 or not new.text.startswith(text, at):
        return False
    other: Node | None = new.node_at(at, at + len(text))
    while other and new.span(other)[0] == at:
        if other.type == node.type and text_of(other).strip().rstrip("; \t\n") == text:
            return _setting(old, node) == _setting(new, other)
        other = other.parent
    return False


def _setting(parsed: Parsed, node: Node) -> list[str]:
    """The kind of block that a node is in, and the attributes before it."""
    marks = (text_of(each) for each in parsed.lead(node) if not is_comment(each))
    return [node.parent.type if node.parent else "", *marks]


def joined(old: Parsed, new: Parsed) -> Iterator[Problem]:
    """In any change: a line that began a statement, and now continues the one above it."""
    if not new.grammar.optional_semicolons:
        return
    (began, continued), (begins, continues) = _openings(old), _openings(new)
    for line in (began - begins) & (continues - continued):
        yield Problem(
            None, f"`{line[:80]}` would continue the statement above it. End that with `;`."
        )


def _openings(parsed: Parsed) -> tuple[Counter[str], Counter[str]]:
    begins, continues = Counter[str](), Counter[str]()
    for found in _MAY_CONTINUE.finditer(parsed.text):
        node, at = parsed.node_at(*found.span(1)), found.start(1)
        while node.parent and parsed.span(node.parent)[0] == at and not _is_statement(node):
            node = node.parent
        operand = node.type in ("arguments", "template_string") or not node.is_named
        if _is_statement(node) or operand:
            (continues if operand else begins)[found[0].strip()] += 1
    return begins, continues
