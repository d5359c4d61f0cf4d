"""The operations on a file. Each returns the file's whole new text."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise

from tree_sitter import Node

from suture.errors import Refused
from suture.source import layout, policy
from suture.source.model import Gate, GateRefused, Op, Problem, Symbol
from suture.source.treesitter import imports, neighbours, replacing, shape
from suture.source.treesitter.fragment import Fragment, ended, fitted, placed, unit_of
from suture.source.treesitter.grammar import CALLABLE, child, code_in, field, is_comment, text_of
from suture.source.treesitter.parsed import Item, Parsed, parse

_LEAVES = re.compile(r"(?:return|throw)\b")
_COMES_FIRST = re.compile(r"""(?:super|this)\s*\(|["']use |#!\[|//!|/\*!""")

Check = Callable[[Fragment], None]


def edit(old: Parsed, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]) -> str:
    item = old.table[target.label][1] if target and op in (Op.REPLACE, Op.DELETE) else None
    if item and _is_cut_short(old, item):
        raise Refused(
            f"The {old.grammar.name} grammar can't tell where {item.names[0]} ends, on line "
            f"{old.line(item.end)}. Edit it as text."
        )
    if op is Op.ADD_IMPORT:
        old = imports.unconditional(old, code)
    own = (item.start, item.end) if item else (0, 0)
    text = _edited(old, op, target, code, allow)
    if not (node := neighbours.disturbed(old, parse(old.grammar, text), own)):
        return text
    if op is Op.DELETE and old.grammar.optional_semicolons:
        rest = old.text[own[1] :].lstrip()
        guarded = f"{text.removesuffix(rest)};{rest}"
        if not neighbours.disturbed(old, parse(old.grammar, guarded), own):
            return guarded
    first = old.first_line(node)
    message = (
        f"The edit would change how line {first}, `{old.lines[first - 1].strip()[:80]}`, is read. "
        "Check the ends of the statements there, and what each attribute belongs to."
    )
    raise GateRefused(Problem(None, message))


def _is_cut_short(old: Parsed, item: Item) -> bool:
    """Whether the parser gave up in the middle of its last line."""
    following = item.node.next_sibling
    in_doubt = item.node.has_error or bool(following and following.has_error)
    return in_doubt and old.line_end_after(item.end) is None


def _edited(old: Parsed, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]) -> str:
    if code.lstrip().startswith("```"):  # in JavaScript it would parse, as template strings
        raise GateRefused(Problem(None, "The new code starts with a Markdown fence. Leave it out."))
    code = layout.trimmed(code)
    if op is Op.ADD_IMPORT:
        return imports.add(old, code)
    if target is None:
        return _add_to_file(old, op, code, allow)
    item = old.table[target.label][1]
    if op is Op.REPLACE:
        return replacing.replace(old, item, code, allow)
    if op is Op.DELETE:
        return _delete(old, item, target)
    if op in (Op.INSERT_AFTER, Op.INSERT_BEFORE):
        return _beside(old, item, op, code, allow)
    if op is Op.ADD_MEMBER:
        return _add_member(old, item, code, allow)
    return _add_statement(old, item, op, code, allow)


def _delete(old: Parsed, item: Item, symbol: Symbol) -> str:
    if len(item.names) > 1:
        raise policy.defines_others(symbol.name, (n for n in item.names if n != symbol.name))
    if item.declaration.pinned:
        raise Refused(f"{symbol.name} can't be deleted alone: {item.declaration.pinned}.")
    if not old.owns_lines(item):
        before, after = old.text[: item.start], old.text[item.end :]
        ends_line = not after.partition("\n")[0].strip()
        return before.rstrip(" \t") + after if ends_line else before + after.lstrip(" \t")
    opens = old.text[: item.start].rstrip().endswith(("{", "("))
    closes = old.text[symbol.end :].lstrip().startswith(("}", ")"))
    return layout.remove(old.text, symbol.start_line, symbol.end_line, opens, closes)


def _put(
    old: Parsed, line: int, code: str, indent: str, check: Check, gaps: tuple[int, int] = (0, 0)
) -> str:
    """Put code under a line."""
    before = "".join(f"{each}\n" for each in old.lines[:line])
    new = placed(old, before, code, "\n" + "\n".join(old.lines[line:]))
    check(new)
    return layout.insert(old.text, line, fitted(new, indent, [unit_of(old)]), *gaps)


def _gap(old: Parsed, container: Node, neighbour: str, code: str) -> int:
    """How many blank lines this file would put between two such declarations."""
    if "\n" not in neighbour and "\n" not in code and not code.rstrip().endswith("}"):
        return 0
    large = [i for i in old.items if i.container == container and i.declaration.body]
    gaps = (layout.blanks_after(old.lines, old.line(a.end)) for a, _ in pairwise(large))
    return layout.usual(gaps, default=1)


def _with_mark(old: Parsed, node: Node, mark: str = ",") -> Parsed:
    """The file with a separator after a member of a list. No line moves."""
    following = node.next_sibling
    while following and is_comment(following):
        following = following.next_sibling
    at = old.span(node)[1]
    start, end = old.span(following) if following and following.type == "," else (at, at)
    return parse(old.grammar, old.text[:start] + mark + old.text[end:])


def _beside(old: Parsed, item: Item, op: Op, code: str, allow: Collection[Gate]) -> str:
    if not old.owns_lines(item):
        raise policy.shares_line(item.names[0], old.line(item.start))
    code = old.grammar.adapt(code, item.container)
    gap = _gap(old, item.container, old.text[item.start : item.end], code)
    after = op is Op.INSERT_AFTER
    line = old.line(item.end) if after else old.line(item.start) - 1
    indent = old.indent(item.start)
    edge = old.text[old.extent(item)[1] :].lstrip() if after else old.text[: item.start].rstrip()
    outer = 0 if (edge[:1] in "})" if after else edge[-1:] in "{(") else gap
    if item.container.type in old.grammar.comma_lists:
        old, code = _with_mark(old, item.node) if after else old, ended(code, ",")
    gaps = (gap, outer) if after else (outer, gap)
    return _put(old, line, code, indent, lambda new: shape.check_insertion(op, new, allow), gaps)


def _add_to_file(old: Parsed, op: Op, code: str, allow: Collection[Gate]) -> str:
    line = len(old.text.rstrip().split("\n")) if old.text.strip() else 0
    last = [node for node in code_in(old.root) if node.type != ";"][-1:]
    if guard := imports.include_guard(old):
        line = old.last_line(guard) - 1
    elif last and text_of(last[0]).startswith(("module.exports", "mod tests")):
        item = next((each for each in old.items if each.node == last[0]), None)
        line = (old.line(item.start) if item else old.first_line(last[0])) - 1
    return _put(old, line, code, "", lambda new: shape.check_insertion(op, new, allow), (1, 1))


def _opened(old: Parsed, item: Item) -> tuple[Parsed, Item, Node]:
    """The file with the braces of a body on lines apart from its contents."""
    body = item.declaration.body
    if not body or not (brace := child(body, "{")) or not text_of(body).endswith("}"):
        raise Refused(f"{item.names[0]} has no body in braces. Use replace.")
    start, end = old.span(brace)[0], old.span(body)[1]
    if old.line_end_after(start + 1) is not None and old.starts_line(end - 1):
        return old, item, body
    indent, inner = old.indent(item.head), old.text[start + 1 : end - 1]
    if not inner.strip():
        inner = ""
    elif old.line_end_after(start + 1) is None:
        inner = f"\n{indent}{unit_of(old)}{inner.lstrip()}"
    new = parse(
        old.grammar, f"{old.text[: start + 1]}{inner.rstrip()}\n{indent}{old.text[end - 1 :]}"
    )
    same = next(each for each in new.items if each.head == item.head)
    assert same.declaration.body
    return new, same, same.declaration.body


def _contents(body: Node) -> list[Node]:
    nodes = code_in(body)
    return code_in(nodes[0]) if [n.type for n in nodes] == ["statement_list"] else nodes


def _inner_indent(old: Parsed, body: Node) -> str:
    usual = (node for node in _contents(body) if not node.type.startswith(("preproc", "labeled")))
    starts = (old.span(node)[0] for node in usual)
    own = next((old.indent(start) for start in starts if old.starts_line(start)), None)
    return old.indent(old.span(body)[1] - 1) + unit_of(old) if own is None else own


def _last_inner_line(old: Parsed, body: Node) -> int:
    """The last line with something on it above a body's closing brace."""
    line = old.last_line(body)
    return line - 1 - layout.blanks_before(old.lines, line)


def _add_member(old: Parsed, item: Item, code: str, allow: Collection[Gate]) -> str:
    grammar, own = old.grammar, item.declaration
    if own.kind in CALLABLE:
        raise Refused(f"{item.names[0]} has no members. Use insert_after or add_statement.")
    outside = grammar.outside_member and re.search(grammar.outside_member, code, re.MULTILINE)
    if outside and own.kind in ("struct", "enum", "type"):
        return _add_outside(old, item, code, allow)
    old, item, body = _opened(old, item)
    members, indent = _contents(body), _inner_indent(old, body)
    line = _last_inner_line(old, body)
    gap = _gap(old, body, text_of(members[-1]), code) if members else 0
    if body.type in grammar.comma_lists:
        old, code = _with_mark(old, members[-1]) if members else old, ended(code, ",")
    elif members and members[-1].type == "enum_constant":  # Java's last one must be closed
        old = _with_mark(old, members[-1], ";" if code.rstrip().endswith(("}", ";")) else ",")
    return _put(old, line, code, indent, lambda n: shape.check_contents(item, n, allow), (gap, 0))


def _add_outside(old: Parsed, item: Item, code: str, allow: Collection[Gate]) -> str:
    """A Go method goes after its type's others, and a Rust one into the type's `impl`."""
    name, header = item.declaration.names[0], old.grammar.member_block
    if not header:
        methods = [each for each in old.items if each.names[0].startswith(f"{name}.")]
        anchor = next((each for each in reversed(methods) if not each.parent), item)
        if anchor.container != old.root:
            return _add_to_file(old, Op.ADD_MEMBER, code, allow)
        return _beside(old, anchor, Op.INSERT_AFTER, code, allow)
    wanted = [header.format(name)]
    blocks = [i for i in old.items if i.declaration.names == wanted and i.scope == item.scope]
    if blocks:
        return _add_member(old, blocks[0], code, allow)
    if field(item.node, "type_parameters"):
        raise Refused(f"{name} is generic and has no `{wanted[0]}`. Add one with insert_after.")
    text = _beside(old, item, Op.INSERT_AFTER, f"{wanted[0]} {{\n}}", allow)
    return _add_outside(parse(old.grammar, text), item, code, allow)


def _add_statement(old: Parsed, item: Item, op: Op, code: str, allow: Collection[Gate]) -> str:
    if item.declaration.kind not in CALLABLE:
        raise Refused(f"{item.names[0]} is no function. Use add_member or replace.")
    old, item, body = _opened(old, item)
    statements = _contents(body)
    if op is Op.ADD_STATEMENT:
        line = old.first_line(body)
        for node in body.named_children:
            if _COMES_FIRST.match(text_of(node)):
                line = old.last_line(node)
            elif not is_comment(node):
                break
    elif statements and _gives_result(item, statements[-1]):
        at = old.span(statements[-1])[0]
        if not old.starts_line(at):
            raise policy.crowded_line(old.line(at))
        line = old.line(at) - 1
        while old.lines[line - 1].lstrip().startswith("//"):
            line -= 1
    else:
        line = _last_inner_line(old, body)
    indent = _inner_indent(old, body)
    return _put(old, line, code, indent, lambda new: shape.check_contents(item, new, allow))


def _gives_result(function: Item, last: Node) -> bool:
    """A `return` or `throw`, or the expression that a Rust function ends with."""
    text, node = text_of(last), function.node
    returns = node.type == "function_item" and field(node, "return_type")
    return bool(_LEAVES.match(text) or (returns and not text.endswith(";")))
