"""Replace a declaration, and keep what belongs to it that the new code doesn't repeat."""

import re
from collections.abc import Collection
from itertools import pairwise

from tree_sitter import Node

from suture.source import policy
from suture.source.layout import units
from suture.source.model import Gate, GateRefused
from suture.source.treesitter import shape
from suture.source.treesitter.fragment import Fragment, ended, fitted, placed, unit_of
from suture.source.treesitter.grammar import is_comment, text_of
from suture.source.treesitter.parsed import Item, Parsed


def replace(old: Parsed, item: Item, code: str, allow: Collection[Gate]) -> str:
    start, end = old.extent(item)
    before, after = old.text[:start], old.text[end:]
    code = old.grammar.adapt(code, item.container)
    if not old.owns_lines(item):
        code = code.strip()
    code = ended(code, old.text[old.span(item.node)[1] : item.end].strip())
    try:
        new = placed(old, before, code, after)
    except GateRefused:
        if old.owns_lines(item) or "//" not in code.rpartition("\n")[2]:
            raise
        new = placed(old, before, code + "\n", after)  # the comment would take the rest of the line
    if old.owns_lines(item):
        accepted = units(old.text[start:end]) or [unit_of(old)]
        new = placed(old, before, fitted(new, old.indent(item.start), accepted), after)
    elif after.partition("\n")[0].strip() and is_comment(new.parsed.node_at(new.end, new.end + 1)):
        new = placed(old, before, new.text + "\n", after)
    shape.check_replacement(item, new, allow)
    successor = next((each for each in new.items if each.names == item.names), None)
    if not (successor := successor or next(iter(new.items), None)):
        return new.parsed.text
    text = new.parsed.text
    opening = text[: max(successor.start, new.start)] + _opening(old, item, new, successor, allow)
    # A comment at the end of the line stays, unless the new code brings its own.
    remark = old.text[item.end : end] if new.items[-1].end == new.end else ""
    return opening + text[successor.head : new.end] + remark + after


def _pieces(parsed: Parsed, item: Item, floor: int = 0) -> list[tuple[Node, str]]:
    """Each comment and attribute, with the space that follows it."""
    starts = [*(parsed.span(node)[0] for node in item.lead), item.head]
    spans = zip(item.lead, pairwise(starts), strict=True)
    return [(node, parsed.text[start:end]) for node, (start, end) in spans if start >= floor]


def _opening(
    old: Parsed, item: Item, new: Fragment, successor: Item, allow: Collection[Gate]
) -> str:
    had, given = _pieces(old, item), _pieces(new.parsed, successor, new.start)
    own = {_attribute_name(node) for node, _ in given if not is_comment(node)}
    keep = Gate.DECORATOR not in allow
    left_out = [n for n, _ in had if not is_comment(n) and _attribute_name(n) not in own]
    if keep and own and left_out:
        raise policy.decorators_left_out(item.names[0], map(text_of, left_out))
    documented = any(is_comment(node) for node, _ in given)
    kept = [
        text
        for node, text in had
        if (not documented or _is_directive(text, given) if is_comment(node) else keep and not own)
    ]
    texts = [text for _, text in given]
    opening = "".join([*texts, *kept] if documented else [*kept, *texts])
    if keep and old.grammar.kept_prefix:
        pattern = re.compile(old.grammar.kept_prefix)
        prefix = pattern.match(old.text, item.head)
        if prefix and not pattern.match(new.parsed.text, successor.head):
            opening += prefix[0]
    return opening


def _is_directive(comment: str, given: list[tuple[Node, str]]) -> bool:
    """Go's `//go:embed` is an attribute in all but syntax."""
    found = re.match(r"//(go:\w+|export )", comment)
    return bool(found and not any(text.startswith(found[0]) for _, text in given))


def _attribute_name(node: Node) -> str:
    return re.split(r"[(=\s]", text_of(node))[0].rstrip("]")
