"""The first gate: the new code is what the operation needs."""

import ast
from collections.abc import Collection

from suture.errors import Refused
from suture.source.model import Gate, GateRefused, Op, Problem
from suture.source.python.fragment import Fragment
from suture.source.python.module import Block, Definition, bound_names

_IMPORT = ast.Import | ast.ImportFrom


def check_shape(op: Op, place: Definition | None, new: Fragment, allow: Collection[Gate]) -> None:
    if not new.statements:
        raise Refused("The new code holds only comments. Write the code itself.")
    if op is Op.ADD_IMPORT:
        if not all(isinstance(node, _IMPORT) for node in new.statements):
            raise Refused("add_import takes only import statements, such as `import math`.")
        return
    if place and op is Op.ADD_MEMBER and not isinstance(place.node, ast.ClassDef):
        raise Refused(f"{place.symbol.name} is no class. Use insert_after or add_statement.")
    if place and op in (Op.ADD_STATEMENT, Op.APPEND_STATEMENT):
        if not isinstance(place.node, Block):
            raise Refused(f"{place.symbol.name} has no body. Use replace.")
        message = _statement_fault(place, new)
    elif place and op is Op.REPLACE:
        message = _replacement_fault(place, new)
    else:
        message = _insertion_fault(op, new)
    if message and Gate.SHAPE not in allow:
        raise GateRefused(Problem(Gate.SHAPE, message))


def _quote(new: Fragment, node: ast.stmt) -> str:
    return f"`{new.module.lines[node.lineno - 1].strip()[:80]}`"


def _statement_fault(place: Definition, new: Fragment) -> str:
    name = place.symbol.short_name
    if any(isinstance(node, Block) and node.name == name for node in new.statements):
        return f"The new code defines {name} again, inside itself. Send only the new statements."
    return ""


def _replacement_fault(place: Definition, new: Fragment) -> str:
    wanted = bound_names(place.node)
    listed = ", ".join(wanted)
    match = next((node for node in new.statements if set(bound_names(node)) >= set(wanted)), None)
    if match is None:
        return (
            f"The new code must define {listed}, but it starts with "
            f"{_quote(new, new.statements[0])}. Send the whole of {listed}, under that name."
        )
    if extra := next((node for node in new.statements if node is not match), None):
        op = Op.ADD_IMPORT if isinstance(extra, _IMPORT) else Op.INSERT_AFTER
        return (
            f"The new code holds {_quote(new, extra)} as well as {listed}. Send only {listed}; "
            f"anything else is a separate {op}."
        )
    return ""


def _insertion_fault(op: Op, new: Fragment) -> str:
    defines = any(map(bound_names, new.statements))
    for node in new.statements:
        is_doc = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not bound_names(node) and not (defines and (is_doc or isinstance(node, _IMPORT))):
            other = Op.ADD_IMPORT if isinstance(node, _IMPORT) else Op.ADD_STATEMENT
            return (
                f"{op} takes functions, classes and constants, and {_quote(new, node)} is none. "
                f"Leave it out, or use {other}."
            )
    return ""
