"""Find what refers to a name. Without types, a token of that spelling may always be a use."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from suture.source.treesitter.grammar import CALLABLE, child, field, text_of
from suture.source.treesitter.parsed import Item, Parsed

_SCRIPTS = (".js", ".ts")
_MODULE = re.compile(r"\b(?:import|export|require|exports)\b")
_IN_A_FORMAT = re.compile(r"(?<!\{)(?:\{\{)*\{(?P<spec>\w*:[^{}]*)?\Z")
_LOADS = re.compile(r"require\(|\bimport\(")
_RENAMING = ("import_specifier", "pair_pattern")
_SCOPE = re.compile(
    r"block|compound|_body|^for_statement|_for_statement|^if_|^catch_clause|^try_with|_case$|lambda_"
    r"|^(?:method|constructor|function)_(?:decl|def|item|expr)|arrow_function|func_literal"
)
_DECLARING = re.compile(
    r"(?:declaration|declarator|parameter|_spec|variant|enum_constant|range_clause"
    r"|enhanced_for_statement)$"
)


def tokens(parsed: Parsed, word: str) -> Iterator[tuple[int, Node]]:
    """The word in code, which includes C's macro bodies and Rust's `{word}` in a format."""
    is_rust = parsed.grammar.name == "Rust"
    ends = r"(?!\w)" if is_rust else r"(?![\w$])"
    starts = r"(?<![\w$#])" if parsed.grammar.name != "C" else r"(?<![\w$])"
    for found in re.finditer(starts + re.escape(word) + ends, parsed.text):
        node = parsed.node_at(*found.span())
        is_name = node.type.endswith(("identifier", "identifier_pattern"))
        if is_name or node.type == "preproc_arg" or (is_rust and _formatted(found, node)):
            yield found.start(), node


def _formatted(found: re.Match[str], node: Node) -> bool:
    """As the value, `{word}`, or as a width or precision, `{:word$}`."""
    holder = node.parent.parent if node.type == "string_content" and node.parent else None
    opened = _IN_A_FORMAT.search(found.string, max(found.start() - 80, 0), found.start())
    if not opened or not holder or holder.type != "token_tree":
        return False
    return found.string.startswith("$" if opened["spec"] else ("}", ":"), found.end())


def holder(node: Node) -> str:
    return node.parent.type if node.parent else ""


def declares(node: Node) -> bool:
    """Whether a name is that of a variable, parameter, field or variant where it is declared."""
    parent = node.parent
    while parent and parent.type in ("expression_list", "pointer_declarator", "tuple_pattern"):
        node, parent = parent, parent.parent
    if not parent or not _DECLARING.search(parent.type) or parent.type == "method_declaration":
        return False
    fields = ("name", "pattern", "declarator", "left")
    return any(node in parent.children_by_field_name(each) for each in fields)


def around(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def scope(parsed: Parsed, name: Node) -> range:
    """Where a parameter or a variable can be used, from its declaration on."""
    blocks = (each for each in around(name) if _SCOPE.search(each.type))
    return range(parsed.span(name)[0], parsed.span(next(blocks, parsed.root))[1])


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


def in_reach(item: Item, home: Path, home_text: str, path: Path, text: str) -> bool:
    reach = item.declaration.reach
    if path == home or item.is_local:
        return path == home
    if reach != "file" or home.suffix == ".h":
        return reach != "folder" or path.parent == home.parent
    if home.suffix == ".c":
        return bool(re.search(rf"#\s*include.*\b{re.escape(home.name)}", text))
    # Scripts that are no modules share their globals, and a `.d.ts` file's go to every module.
    is_global = home.suffix in _SCRIPTS and not _MODULE.search(home_text)
    return is_global and (home.name.endswith(".d.ts") or not _MODULE.search(text))


def is_module(specifier: str, importer: Path, module: Path) -> bool:
    """Whether a relative JavaScript import leads to this file."""
    place = Path(os.path.normpath(importer.parent / re.sub(r"\.[cm]?[jt]sx?$", "", specifier)))
    return specifier.startswith(".") and module.with_suffix("") in (place, place / "index")


def is_default_export(item: Item) -> bool:
    return item.node.type == "export_statement" and bool(child(item.node, "default"))


def has_default_export(text: str) -> bool:
    return bool(re.search(r"^\s*export\s+default\b|\bas\s+default\b", text, re.MULTILINE))


def declared_at(parsed: Parsed, word: str) -> dict[int, Item]:
    """The offsets at which the word is a declaration's own name."""
    found = {}
    pattern = re.compile(rf"(?<![\w$#]){re.escape(word)}(?![\w$])")
    for item in parsed.items:
        if any(name.rpartition(".")[2] == word for name in item.declaration.names):
            own = field(item.node, "name")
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
    has_own = any(not is_member(i) and not _LOADS.search(text_of(i.node)) for i in rivals)
    bare_calls = parsed.grammar.name == "Java" and (at_home or not rivals)
    for offset, node in found:
        taken_apart = is_member(item) and "pattern" in node.type
        if offset in declared and not taken_apart:
            if not _LOADS.search(text_of(declared[offset].node)[:300]):
                continue
        before = qualifier(parsed, offset)
        plain = node.type not in ("property_identifier", "field_identifier")
        if is_member(item):
            unqualified = bare_calls or _is_key(item, node)
            possible = before is not None or (unqualified and not declares(node))
            # A macro's arguments are not parsed, and may define or name anything.
            possible |= holder(node) == "token_tree" and parsed.text.endswith("fn ", 0, offset)
        elif before is None:
            possible = plain if at_home else (plain and not has_own) or _is_renamed(node)
        else:
            possible = not at_home or plain or _is_also_property(item, parsed, before)
        if possible:
            yield offset, node


def _is_key(member: Item, node: Node) -> bool:
    """Whether a name with nothing before it stands where a member's may, as in a literal."""
    is_bare = node.type in ("identifier", "type_identifier", "string_content")
    if member.declaration.kind == "field":
        places = ("literal_element", "shorthand_field_initializer", "token_tree")
        return not is_bare or holder(node) in places
    of_a_struct = holder(node) in ("field_initializer", "field_pattern", "field_designator")
    return not is_bare and not of_a_struct


def _is_renamed(node: Node) -> bool:
    """`import { name as other }` and `const { name: other } = require(...)`."""
    parent = node.parent
    return bool(parent and parent.type in _RENAMING and parent.named_children[0] == node)


def _is_also_property(item: Item, parsed: Parsed, owner: str) -> bool:
    """Whether `owner.name` may be a top-level item of the same file."""
    if parsed.grammar.name == "Go" and item.declaration.kind not in (*CALLABLE, "constant"):
        return True  # a type is also the name of the field that embeds it
    if owner in ("window", "globalThis", "exports") and item.declaration.key == "exports":
        return True
    return owner in ("window", "globalThis", "self") and not _MODULE.search(parsed.text)


def _in_arms(parsed: Parsed) -> Counter[str]:
    arms = (item for item in parsed.items if item.container.type.startswith("preproc"))
    return Counter(n for i in arms if i.declaration.role != "prototype" for n in i.names)


def lost(old: Parsed, new: Parsed) -> Iterator[tuple[str, Item]]:
    """Symbols that are gone, but not their members, nor what overrode something that stays."""
    kept = {n for i in new.items for n in i.names if i.declaration.role != "prototype"}
    declared = Counter(name for item in new.items for name in item.names)
    # A `typedef struct S S;` that stays doesn't make up for the struct.
    extras = {name for i in new.items if i.declaration.kind != "type" for name in i.names}
    extras |= {name for item in new.items for name in item.declaration.also}
    # The definition in one arm of an `#if` doesn't make up for the one in another.
    thinned = _in_arms(old) - declared
    # Nor does `struct S` for the typedef S.
    plain = declared - Counter(i.names[0] for i in new.items if i.declaration.key == "tag")
    kept = (kept & plain.keys()) - thinned.keys()
    for item in old.items:
        yield from ((name, item) for name in item.declaration.also if name not in extras)
        role = item.declaration.role
        if role in ("getter", "setter") and item.names[0] in kept:
            if all((i.names, i.declaration.role) != (item.names, role) for i in new.items):
                yield item.names[0], item
        owner = item.parent if item.parent and item.parent.declaration.members_of is None else None
        if item.declaration.key == "tag" or (owner and owner.names[0] not in kept):
            continue
        remaining = declared if item.declaration.role == "prototype" else kept
        yield from ((n, item) for n in item.names if n not in remaining and " " not in n)
