"""Find what refers to a name. Without types, a token of that spelling may always be a use."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from tree_sitter import Node

from suture.source import diffs
from suture.source.languages.base import Search
from suture.source.model import Use
from suture.source.treesitter.grammar import text_of
from suture.source.treesitter.parsed import Item, Parsed, TooDeep

Reader = Callable[[Path, str], Parsed]


def tokens(parsed: Parsed, word: str) -> Iterator[tuple[int, Node]]:
    """The word in code, which includes C's macro bodies and Rust's `{word}` in a format."""
    for found in re.finditer(rf"(?<![\w$#]){re.escape(word)}(?![\w$])", parsed.text):
        node = parsed.node_at(*found.span())
        is_name = node.type.endswith(("identifier", "identifier_pattern"))
        formatted = node.type == "string_content" and parsed.text[found.start() - 1] == "{"
        if is_name or node.type == "preproc_arg" or (formatted and parsed.grammar.name == "Rust"):
            yield found.start(), node


def qualifier(parsed: Parsed, offset: int) -> str | None:
    """What stands before the `.`, `::` or `->` before a name; None if the name is bare."""
    before = parsed.text[max(offset - 200, 0) : offset].rstrip()
    mark = re.search(r"(?:(?<!\.)\.|::|->)$", before)
    if not mark or (mark[0] == "->" and parsed.grammar.name != "C"):
        return None
    end = max(offset - 200, 0) + len(before)
    if parsed.node_at(end - 1, end).is_named:  # the full stop of a comment
        return None
    return re.split(r"[^\w$]", before[: mark.start()].rstrip())[-1]


def is_member(item: Item) -> bool:
    return item.declaration.kind in ("method", "field") or bool(
        item.parent and item.parent.declaration.kind not in ("function", "method", "module")
    )


def is_called_indirectly(item: Item) -> bool:
    """A constructor or an override, whose name says nothing about who needs it."""
    return item.declaration.role == "constructor" or "@Override" in map(text_of, item.lead)


def in_reach(item: Item, home: Path, path: Path) -> bool:
    reach = "file" if item.is_local else item.declaration.reach
    if reach == "file" and home.suffix != ".h":
        return path == home
    return reach != "folder" or path.parent == home.parent


def declared_at(parsed: Parsed, word: str) -> dict[int, Item]:
    """The offsets at which the word is a declaration's own name."""
    found = {}
    pattern = re.compile(rf"(?<![\w$#]){re.escape(word)}(?![\w$])")
    for item in parsed.items:
        if any(name.rpartition(".")[2] == word for name in item.declaration.names):
            own = item.node.child_by_field_name("name")
            start = parsed.span(own)[0] if own and text_of(own) == word else item.head
            if match := pattern.search(parsed.text, start, item.end):
                found[match.start()] = item
    return found


def candidates(item: Item, word: str, parsed: Parsed, at_home: bool) -> Iterator[tuple[int, Node]]:
    """The tokens of a file that may mean the item."""
    if not (found := list(tokens(parsed, word))):
        return
    declared = declared_at(parsed, word)
    rivals = [i for i in declared.values() if i.declaration.role != "prototype" and not i.is_local]
    imported = re.compile(r"require\(|\bimport\(")
    has_own = any(not is_member(i) and not imported.search(text_of(i.node)) for i in rivals)
    for offset, node in found:
        if offset in declared and not imported.search(text_of(declared[offset].node)[:300]):
            continue
        before = qualifier(parsed, offset)
        if is_member(item):
            bare_calls = parsed.grammar.name == "Java" and (at_home or not rivals)
            possible = before is not None or bare_calls or "pattern" in node.type
        elif before is None:
            possible = node.type not in ("property_identifier", "field_identifier")
            possible = possible and (at_home or not has_own)
        else:
            possible = not at_home or node.type not in ("property_identifier", "field_identifier")
        if possible:
            yield offset, node


def _in_arms(parsed: Parsed) -> Counter[str]:
    arms = (item for item in parsed.items if item.container.type.startswith("preproc"))
    return Counter(n for i in arms if i.declaration.role != "prototype" for n in i.names)


def _lost(old: Parsed, new: Parsed) -> Iterator[tuple[str, Item]]:
    """Symbols that are gone, but not their members, nor what overrode something that stays."""
    kept = {n for i in new.items for n in i.names if i.declaration.role != "prototype"}
    declared = {name for item in new.items for name in item.names}
    # A `typedef struct S S;` that stays doesn't make up for the struct.
    extras = {name for i in new.items if i.declaration.kind != "type" for name in i.names}
    extras |= {name for item in new.items for name in item.declaration.also}
    # The definition in one arm of an `#if` doesn't make up for the one in another.
    thinned = _in_arms(old) - Counter(name for i in new.items for name in i.names)
    # Nor does `struct S` for the typedef S.
    tags = [item for item in new.items if item.declaration.key == "tag"]
    plain = Counter(n for i in new.items for n in i.names) - Counter(i.names[0] for i in tags)
    kept = (kept & plain.keys()) - thinned.keys()
    for item in old.items:
        yield from ((name, item) for name in item.declaration.also if name not in extras)
        passed_over = is_called_indirectly(item) or item.declaration.key == "tag"
        with_parent = item.parent and item.parent.declaration.members_of is None
        if passed_over or (with_parent and item.parent and item.parent.names[0] not in kept):
            continue
        remaining = declared if item.declaration.role == "prototype" else kept
        yield from ((n, item) for n in item.names if n not in remaining and " " not in n)


def broken(
    home: Path, old: Parsed, new: Parsed, search: Search, read: Reader
) -> dict[str, list[Use]]:
    found = {}
    for name, item in _lost(old, new):
        word, uses = name.rpartition(".")[2], []
        private = item.is_local or (item.declaration.reach == "file" and home.suffix != ".h")
        texts = [(home, new.text)] if private else ((p, d.text) for p, d in search(word))
        for path, text in texts:
            try:
                parsed = read(path, text) if in_reach(item, home, path) else None
                offsets = (
                    [at for at, _ in candidates(item, word, parsed, path == home)] if parsed else []
                )
            except TooDeep:
                continue
            if parsed and (offsets := _in_scope(item, parsed, offsets)):
                # The user will look the line up in the file as it is, with nothing deleted.
                shown = _old_numbers(old, new) if path == home else {}
                lines = sorted({parsed.line(offset) for offset in offsets})
                uses += [Use(path, shown.get(n, n), parsed.lines[n - 1].strip()) for n in lines]
        if uses:
            found[name] = uses
    return found


def _in_scope(item: Item, parsed: Parsed, offsets: list[int]) -> list[int]:
    if not item.is_local or not item.parent or is_member(item):
        return offsets
    owners = [each for each in parsed.items if each.names == item.parent.names]
    return [at for at in offsets if any(each.start <= at < each.end for each in owners)]


def _old_numbers(old: Parsed, new: Parsed) -> dict[int, int]:
    runs = diffs.matches(old.lines, new.lines)
    return {run.b + i + 1: run.a + i + 1 for run in runs for i in range(run.size)}
