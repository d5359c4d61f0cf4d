"""The first gate: the new code is what the operation needs."""

from collections.abc import Collection
from dataclasses import replace

from tree_sitter import Node

from suture.source import policy
from suture.source.model import Gate, GateRefused, Op, Problem
from suture.source.treesitter.fragment import Fragment
from suture.source.treesitter.grammar import Grammar, text_of
from suture.source.treesitter.parsed import Item


def is_import(grammar: Grammar, node: Node) -> bool:
    return node.type in grammar.imports or grammar.is_import(node)


def _piece(new: Fragment, node: Node) -> policy.Piece:
    return policy.Piece(text_of(node), is_import=is_import(new.parsed.grammar, node))


def _code(new: Fragment) -> list[Node]:
    """Refuses code that closes its block, or runs on into its neighbours."""
    nodes = [node for node in new.nodes if node.type not in new.parsed.grammar.attributes]
    if not nodes:
        raise policy.only_comments()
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
    items, scope = new.items, f"{old.scope}." if old.scope else ""
    pieces = {node.start_byte: _piece(new, node) for node in _strays(new, items)}
    for item in items:
        names = [name.removeprefix(scope) for name in item.names]
        pieces[item.node.start_byte] = replace(_piece(new, item.node), names=names)
    policy.check_replacement(old.declaration.names, [pieces[at] for at in sorted(pieces)], allow)


def check_insertion(op: Op, new: Fragment, allow: Collection[Gate]) -> None:
    for item in new.items:
        if item.declaration.kind == "method" and "." not in item.names[0]:
            message = f"{item.names[0]} must be in a class. Use add_member with its name."
            policy.refuse_shape(message, allow)
    # In a function a variable is no symbol, but it is a declaration all the same.
    strays = [node for node in _strays(new, new.items) if not new.parsed.grammar.declare(node)]
    policy.check_insertion(op, [_piece(new, node) for node in strays], allow)


def check_contents(owner: Item, new: Fragment, allow: Collection[Gate]) -> None:
    """Members or statements, which are not the owner all over again."""
    name, kind = owner.declaration.names[0].rpartition(".")[2], owner.declaration.kind
    for own in filter(None, map(new.parsed.grammar.declare, _code(new))):
        if own.names == [name] and own.body and (own.kind == kind or kind == "method"):
            policy.refuse_nesting(name, allow)
