"""The first gate: the new code is what the operation needs."""

from collections.abc import Collection

from tree_sitter import Node

from suture.errors import Refused
from suture.source.model import Gate, GateRefused, Op, Problem
from suture.source.treesitter.fragment import Fragment
from suture.source.treesitter.grammar import Grammar, text_of
from suture.source.treesitter.parsed import Item


def is_import(grammar: Grammar, node: Node) -> bool:
    return node.type in grammar.imports or grammar.is_import(node)


def _quote(node: Node) -> str:
    return "`" + text_of(node).strip().partition("\n")[0][:80] + "`"


def _refuse(message: str, allow: Collection[Gate]) -> None:
    if Gate.SHAPE not in allow:
        raise GateRefused(Problem(Gate.SHAPE, message))


def _code(new: Fragment) -> list[Node]:
    """Refuses code that closes its block, or runs on into its neighbours."""
    nodes = [node for node in new.nodes if node.type not in new.parsed.grammar.attributes]
    if not nodes:
        raise Refused("The new code holds only comments. Write the code itself.")
    for node in nodes:
        start, end = new.parsed.span(node)
        if start < new.start or end > new.end:
            message = "The new code runs on into the code around it. Check its braces and ends."
            raise GateRefused(Problem(None, message))
    return nodes


def _strays(new: Fragment, items: list[Item]) -> list[Node]:
    """The nodes that are none of these declarations, and hold none."""
    spans = ((node, new.parsed.span(node)) for node in _code(new))
    return [n for n, (a, b) in spans if not any(i.start < b and a < i.end for i in items)]


def check_replacement(old: Item, new: Fragment, allow: Collection[Gate]) -> None:
    listed, items = ", ".join(old.declaration.names), new.items
    match = next((item for item in items if set(item.names) >= set(old.names)), None)
    if match is None:
        _refuse(
            f"The new code must define {listed}, but it starts with {_quote(_code(new)[0])}. "
            f"Send the whole of {listed}, under that name.",
            allow,
        )
    elif extra := [*_strays(new, [match]), *(each.node for each in items if each is not match)]:
        op = Op.ADD_IMPORT if is_import(new.parsed.grammar, extra[0]) else Op.INSERT_AFTER
        _refuse(
            f"The new code holds {_quote(extra[0])} as well as {listed}. Send only {listed}; "
            f"anything else is a separate {op}.",
            allow,
        )


def check_insertion(op: Op, new: Fragment, allow: Collection[Gate]) -> None:
    grammar = new.parsed.grammar
    for item in new.items:
        if item.declaration.kind == "method" and "." not in item.names[0]:
            _refuse(f"{item.names[0]} must be in a class. Use add_member with its name.", allow)
    # In a function a variable is no symbol, but it is a declaration all the same.
    if strays := [node for node in _strays(new, new.items) if not grammar.declare(node)]:
        other = Op.ADD_IMPORT if is_import(grammar, strays[0]) else Op.ADD_STATEMENT
        _refuse(
            f"{op} takes declarations, and {_quote(strays[0])} is none. "
            f"Leave it out, or use {other}.",
            allow,
        )


def check_contents(owner: Item, new: Fragment, allow: Collection[Gate]) -> None:
    """Members or statements, which are not the owner all over again."""
    name, kind = owner.declaration.names[0].rpartition(".")[2], owner.declaration.kind
    for own in filter(None, map(new.parsed.grammar.declare, _code(new))):
        if own.names == [name] and own.body and (own.kind == kind or kind == "method"):
            message = f"The new code defines {name} again, inside itself. Send only what is new."
            _refuse(message, allow)
