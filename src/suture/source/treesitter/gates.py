"""The gates on a whole file. Each reports only what the edit brought in."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from suture.source import diffs, placeholders, policy
from suture.source.model import Problem
from suture.source.treesitter import neighbours
from suture.source.treesitter.grammar import is_comment, text_of
from suture.source.treesitter.parsed import Parsed
from suture.source.treesitter.uses import is_called_indirectly


def check(old: Parsed, new: Parsed, file: str) -> tuple[list[Problem], list[str]]:
    if fault := new_error(old, new):
        return [policy.syntax_error(file, fault)], []
    twice = policy.duplicates(_clashes(old), _clashes(new))
    found = [*_placeholders(old, new), *twice, *neighbours.joined(old, new)]
    return found, list(_unchecked(old, new))


def _unchecked(old: Parsed, new: Parsed) -> Iterator[str]:
    """Removals that leave the name in use, where only types could tell what they break."""
    left = Counter(name for item in new.items for name in item.names)
    fewer = Counter(name for item in old.items for name in item.names) - left
    for item in old.items if fewer else ():
        name = item.names[0]
        owner_stays = item.parent and item.parent.names[0] in left
        special = owner_stays and is_called_indirectly(item)
        if (special or name in left) and fewer.pop(name, 0):
            yield f"Calls of the removed {name} may now reach another of that name. Check them."


def _faults(parsed: Parsed) -> Iterator[tuple[str, Node]]:
    """Each token that the parser had to skip or invent.

    Tokens, since one error node can cover a whole file, and sound code within it with that.
    """
    waiting = [parsed.root] if parsed.root.has_error else []
    while waiting:
        node = waiting.pop()
        children = node.children
        below = [each for each in children if each.has_error]
        waiting += reversed(below)
        if node.is_error:
            skipped = [each for each in children if not each.child_count and not is_comment(each)]
            for each in skipped[::-1]:  # under a new name, an old fault is still old
                token = "a name" if each.type.endswith("identifier") else f"`{text_of(each)[:40]}`"
                yield f"{token} is unexpected", each
            yield "this can't be parsed", node
        elif node.is_missing:
            yield f"`{node.type}` is missing", node
        elif not below:
            yield "something is missing", node


def new_error(old: Parsed, new: Parsed) -> str:
    """The place and nature of a syntax error that `old` doesn't have, or ""."""
    faults = list(_faults(new))
    extra = Counter(kind for kind, _ in faults)
    if extra:
        extra -= Counter(kind for kind, _ in _faults(old))
    if not extra:
        return ""
    added = diffs.changed_lines(old.lines, new.lines)[1]
    found = [(new.first_line(node), kind) for kind, node in faults if kind in extra]
    line, kind = next((each for each in found if each[0] in added), found[0])
    return f"line {line}, `{new.lines[line - 1].strip()[:120]}`: {kind}"


def _clashes(parsed: Parsed) -> Counter[str]:
    seen = Counter(
        (name, item.block, item.declaration.key, item.conditions)
        for item in parsed.items
        for name in item.names
        if item.declaration.key is not None and name.rpartition(".")[2] != "_"
    )
    return Counter(key[0] for key, count in seen.items() for _ in range(count - 1))


def _placeholders(old: Parsed, new: Parsed) -> Iterator[Problem]:
    removed, added = diffs.changed_lines(old.lines, new.lines)
    stubs = _stubs(new)
    real = old.table.keys() - _stubs(old).keys() if stubs else set()
    return policy.placeholders(_stand_ins(old, removed), _stand_ins(new, added), real, stubs)


def _stubs(parsed: Parsed) -> dict[str, str]:
    if not parsed.grammar.stub or not re.search(parsed.grammar.stub, parsed.text):
        return {}
    pattern = re.compile(rf"\{{\s*({parsed.grammar.stub});?\s*\}}")
    bodies = ((label, item.declaration.body) for label, (_, item) in parsed.table.items())
    return {
        label: found[1]
        for label, body in bodies
        if body and (found := pattern.fullmatch(parsed.text, *parsed.span(body)))
    }


def _stand_ins(parsed: Parsed, lines: set[int]) -> Iterator[str]:
    for line in sorted(lines):
        for mark in re.finditer(r"/[/*]", parsed.lines[line - 1]):
            at = parsed.line_start(line) + mark.start()
            node = parsed.node_at(at, at + 2)
            node = node if is_comment(node) else node.parent or node
            starts_here = is_comment(node) and parsed.span(node)[0] == at
            text = text_of(node) if starts_here else ""
            if text and placeholders.is_placeholder(text):
                yield text.strip()
