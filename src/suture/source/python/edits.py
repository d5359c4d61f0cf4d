"""The operations on a Python file. Each returns the file's whole new text."""

import ast
from collections.abc import Collection
from itertools import pairwise

from suture.source import layout, policy
from suture.source.model import Gate, Op, Symbol
from suture.source.python import imports
from suture.source.python.fragment import Fragment, parse_fragment
from suture.source.python.module import (
    Block,
    Definition,
    Function,
    Module,
    bound_names,
    decorator_name,
    has_docstring,
    last_line,
    parse,
)
from suture.source.python.shape import check_shape


def edit(module: Module, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]) -> str:
    place = module.definition(target.label) if target else None
    if place and op is Op.DELETE:
        return _delete(module, place)
    new = parse_fragment(code)
    check_shape(op, place, new, allow)
    if op is Op.ADD_IMPORT:
        return imports.add(module, new)
    if place is None:
        return _add_to_module(module, new)
    if op is Op.REPLACE:
        return _replace(module, place, new, keep_decorators=Gate.DECORATOR not in allow)
    if op in (Op.INSERT_AFTER, Op.INSERT_BEFORE):
        _require_own_lines(module, place)
        return _insert(module, place.block, place.node, new, after=op is Op.INSERT_AFTER)
    return _add_inside(module, place, op, new)


def _require_own_lines(module: Module, place: Definition) -> None:
    if not module.owns_lines(place.node):
        raise policy.shares_line(place.symbol.name, place.node.lineno)


def _replace(module: Module, place: Definition, new: Fragment, keep_decorators: bool) -> str:
    old, symbol = place.node, place.symbol
    before, after = module.text[: symbol.start], module.text[symbol.end :]
    if not module.owns_lines(old):
        if len(new.statements) != 1 or isinstance(new.statements[0], Block):
            _require_own_lines(module, place)
        return before + new.module.source(new.statements[0]) + after
    new = new.fitted(module.indent(old), module.unit_inside(old) or module.unit)
    lines = new.text.split("\n")
    opening = new.module.first_line(new.statements[0]) - 1 - new.offset
    if keep_decorators:
        lines[opening:opening] = _kept_decorators(module, old, new)
    if opening and f"\n{before}".endswith("\n".join(["", *lines[:opening], ""])):
        del lines[:opening]  # the comment above the symbol, sent again
    return before + "\n".join(lines) + _kept_comments(module, place, new) + after


def _kept_decorators(module: Module, old: ast.stmt, new: Fragment) -> list[str]:
    successor = next((s for s in new.statements if bound_names(s) == bound_names(old)), None)
    successor = successor or new.statements[0]
    if not isinstance(old, Block) or not old.decorator_list:
        return []
    given = {decorator_name(each) for each in getattr(successor, "decorator_list", ())}
    if not given and isinstance(successor, Block) and successor is new.statements[0]:
        return module.lines[module.first_line(old) - 1 : old.lineno - 1]
    if left_out := [each for each in old.decorator_list if decorator_name(each) not in given]:
        raise policy.decorators_left_out(old.name, (f"@{module.source(d)}" for d in left_out))
    return []


def _kept_comments(module: Module, place: Definition, new: Fragment) -> str:
    """Comments after a symbol's last token stay, unless the new code ends with its own."""
    old, last = place.node, new.statements[-1]
    if new.module.text[new.module.span(last)[1] :].strip():
        return ""
    end = module.span(old)[1]
    same_line, newline, below = module.text[end : place.symbol.end].partition("\n")
    old_code = module.text[module.offset(last_line(old)) : end]
    still_true = not isinstance(old, Block) or old_code == new.text.rpartition("\n")[2]
    keep = still_true and not new.text[-1].isspace()
    return (same_line if keep else "") + newline + below


def _delete(module: Module, place: Definition) -> str:
    _require_own_lines(module, place)
    symbol, block = place.symbol, place.block
    if others := [name for name in bound_names(place.node) if name != symbol.short_name]:
        raise policy.defines_others(symbol.name, others)
    last = module.final_line(_with_attribute_doc(block, place.node))
    rest = [s for s in block if not symbol.start_line <= s.lineno <= last]
    if not rest and block is not module.tree.body:
        filler = module.indent(place.node) + "pass"
        return layout.replace_lines(module.text, symbol.start_line, last, filler)
    if _comments_above(module, symbol.start_line) < symbol.start_line:
        # The comment stays, and must not come to look like the next symbol's.
        return layout.replace_lines(module.text, symbol.start_line, last, "")
    if block is module.tree.body or rest[0].lineno < last < rest[-1].lineno:
        return layout.remove(module.text, symbol.start_line, last)
    opens = place.node is block[0]
    return layout.remove(module.text, symbol.start_line, last, opens, not opens)


def _with_attribute_doc(block: list[ast.stmt], node: ast.stmt) -> ast.stmt:
    """The string right under a constant, which documents it, or else the node itself."""
    match block[block.index(node) + 1 :]:
        case [ast.Expr(ast.Constant(str())) as doc, *_] if doc.lineno == last_line(node) + 1:
            alone = all(s is doc or s.lineno != last_line(doc) for s in block)
            return doc if alone and bound_names(node) and not isinstance(node, Block) else node
    return node


def _comments_above(module: Module, line: int) -> int:
    """The first line of the comments that sit right on top of a statement."""
    indent = layout.indent_of(module.lines[line - 1])
    ends = (last_line(each.node) for each in module.statements)
    floor = max((end for end in ends if end < line), default=0)
    first = line
    while first - 1 > floor and module.lines[first - 2].startswith(f"{indent}#"):
        first -= 1
    return first


def lines_of(module: Module, block: list[ast.stmt], node: ast.stmt) -> tuple[int, int]:
    """A statement's first and last line, with the comments and the docstring that belong to it."""
    start = module.first_line(node)
    first = _comments_above(module, start)
    if first == 1 and any(map(policy.FILE_HEADER.search, module.lines[: start - 1])):
        first = start
    return first, module.final_line(_with_attribute_doc(block, node))


def _gap(module: Module, block: list[ast.stmt], one: ast.stmt, other: ast.stmt) -> int:
    """How many blank lines this file would put between two such statements."""
    if not isinstance(one, Block) and not isinstance(other, Block):
        return int(not (bound_names(one) and bound_names(other)))
    gaps = (
        layout.blanks_after(module.lines, module.final_line(a))
        for a, b in pairwise(block)
        if isinstance(a, Block) and isinstance(b, Block)
    )
    return layout.usual(gaps, default=1 if module.indent(block[0]) else 2)


def _insert(
    module: Module, block: list[ast.stmt], anchor: ast.stmt, new: Fragment, after: bool
) -> str:
    code = new.fitted(module.indent(anchor), module.unit_inside(anchor) or module.unit).text
    first, last = lines_of(module, block, anchor)
    at = block.index(_with_attribute_doc(block, anchor)) + 1 if after else block.index(anchor)
    above = _gap(module, block, block[at - 1], new.statements[0]) if at else 0
    below = _gap(module, block, new.statements[-1], block[at]) if at < len(block) else 0
    if at == len(block) and isinstance(new.statements[-1], Block):
        below = 1
    return layout.insert(module.text, last if after else first - 1, code, above, below)


def _add_to_module(module: Module, new: Fragment) -> str:
    body = module.tree.body
    if not body:
        end = len(module.text.removesuffix("\n").split("\n")) if module.text else 0
        return layout.insert(module.text, end, new.fitted("", module.unit).text, above=2)
    for node in body:
        if isinstance(node, ast.If) and "__name__" in module.source(node.test):
            return _insert(module, body, node, new, after=False)
    return _insert(module, body, body[-1], new, after=True)


def _add_inside(module: Module, place: Definition, op: Op, new: Fragment) -> str:
    node = place.node
    assert isinstance(node, Block)  # check_shape saw to that
    if not module.starts_line(node.body[0]):
        module = parse(unfolded(module, node))
        return _add_inside(module, module.definition(place.symbol.label), op, new)
    body = node.body
    code = new.fitted(module.indent(body[0]), module.unit_inside(node)).text
    real = body[has_docstring(node) :]
    if len(real) == 1 and module.owns_lines(real[0]) and module.source(real[0]) in ("pass", "..."):
        start, end = module.offset(real[0].lineno), module.span(real[0])[1]
        return module.text[:start] + code + module.text[end:]
    if op is Op.ADD_MEMBER:
        return _insert(module, body, body[-1], new, after=True)
    if op is Op.ADD_STATEMENT and has_docstring(node):
        return layout.insert(module.text, _after_docstring(module, node), code)
    if op is Op.ADD_STATEMENT:
        return layout.insert(module.text, header_end(module, node), code)
    if isinstance(node, Function) and isinstance(body[-1], ast.Return | ast.Raise):
        if not module.starts_line(body[-1]):
            raise policy.crowded_line(body[-1].lineno)
        return layout.insert(module.text, _comments_above(module, body[-1].lineno) - 1, code)
    return layout.insert(module.text, module.final_line(body[-1]), code)


def _after_docstring(module: Module, node: Block) -> int:
    line = last_line(node.body[0])
    if len(node.body) == 1:
        return line
    if node.body[1].lineno == line:
        raise policy.crowded_line(line)
    return line + layout.blanks_after(module.lines, line)


def header_end(module: Module, node: Block) -> int:
    """The line with the colon of a definition whose body is on lines of its own."""
    line = module.first_line(node.body[0]) - 1
    while module.lines[line - 1].lstrip()[:1] in ("", "#"):
        line -= 1
    return line


def unfolded(module: Module, node: Block) -> str:
    """The text with the body of `def f(): return 1` moved to a line of its own."""
    start = module.span(node.body[0])[0]
    indent = module.indent(node) + module.unit
    return f"{module.text[:start].rstrip()}\n{indent}{module.text[start:]}"
