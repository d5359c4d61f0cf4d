"""The first gate: the new code is what the operation needs."""

import ast
from collections.abc import Collection

from suture.errors import Refused
from suture.source import policy
from suture.source.model import Gate, Op
from suture.source.python.fragment import Fragment
from suture.source.python.imports import Import
from suture.source.python.module import Block, Definition, bound_names


def check_shape(op: Op, place: Definition | None, new: Fragment, allow: Collection[Gate]) -> None:
    if not new.statements:
        raise policy.only_comments()
    if op is Op.ADD_IMPORT:
        if not all(isinstance(node, Import) for node in new.statements):
            raise policy.only_imports("Python")
        return
    if place and op is Op.ADD_MEMBER and not isinstance(place.node, ast.ClassDef):
        raise Refused(f"{place.symbol.name} is no class. Use insert_after or add_statement.")
    if place and op in (Op.ADD_STATEMENT, Op.APPEND_STATEMENT):
        if not isinstance(place.node, Block):
            raise Refused(f"{place.symbol.name} has no body. Use replace.")
        name = place.symbol.short_name
        if any(isinstance(node, Block) and node.name == name for node in new.statements):
            policy.refuse_nesting(name, allow)
    elif place and op is Op.REPLACE:
        pieces = [_piece(new, node) for node in new.statements]
        policy.check_replacement(bound_names(place.node), pieces, allow)
    else:
        policy.check_insertion(op, [_piece(new, node) for node in _strays(new)], allow)


def _piece(new: Fragment, node: ast.stmt) -> policy.Piece:
    line = new.module.lines[node.lineno - 1]
    return policy.Piece(line, bound_names(node), isinstance(node, Import))


def _strays(new: Fragment) -> list[ast.stmt]:
    """Beside a definition, its imports and the string that documents it are in place."""
    rest = [node for node in new.statements if not bound_names(node)]
    if len(rest) == len(new.statements):
        return rest
    docs = [n for n in rest if isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant)]
    return [node for node in rest if node not in docs and not isinstance(node, Import)]
