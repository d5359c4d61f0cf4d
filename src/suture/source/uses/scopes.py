"""Python's scoping rules: which binding each name in a file means."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from suture.source.python.imports import bound_name
from suture.source.python.module import Block, Function

_Node = TypeVar("_Node", bound=ast.AST)
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_Named = Block | ast.ExceptHandler | ast.MatchAs | ast.MatchStar
_Opens = Block | ast.Lambda | _Comprehension
_INERT = {ast.Attribute, ast.Call, ast.Expr, ast.Assign, ast.Compare, ast.Tuple}
"""The commonest nodes that bind nothing."""


@dataclass(eq=False)
class Scope:
    node: ast.AST
    parent: "Scope | None"
    name: str
    """Dotted; empty for the module."""
    bound: dict[str, list[ast.AST]] = field(default_factory=dict)
    declared: dict[str, ast.Global | ast.Nonlocal] = field(default_factory=dict)

    def qualified(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name else name

    def visible(self) -> Iterator["Scope"]:
        """This scope and those whose names it sees, the nearest first."""
        scope: Scope | None = self
        while scope:
            if scope is self or not isinstance(scope.node, ast.ClassDef):
                yield scope
            scope = scope.parent

    def owner(self, name: str) -> "Scope | None":
        scopes = list(self.visible())
        for scope in scopes:
            if isinstance(scope.declared.get(name), ast.Global):
                return scopes[-1]
            if name in scope.bound and name not in scope.declared:
                return scope
        return None


def binds(node: ast.AST) -> str | None:
    """The name that a node gives a value to."""
    if type(node) is ast.Name:
        return None if type(node.ctx) is ast.Load else node.id
    match node:
        case ast.arg(name) | ast.MatchMapping(rest=name):
            return name
        case ast.alias():
            return bound_name(node)
    return node.name if isinstance(node, _Named) else None


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.top = Scope(tree, None, "")
        self.of: dict[ast.AST, Scope] = {}
        """Every node, with the scope that it is evaluated in."""
        self.parent: dict[ast.AST, ast.AST] = {}
        self.opened: dict[ast.AST, Scope] = {}
        self.named: dict[str, list[ast.AST]] = {}
        """The nodes that open a scope, by its dotted name."""
        self.add(tree.body)

    def add(self, statements: list[ast.stmt]) -> None:
        waiting: list[tuple[ast.AST, Scope]] = [(node, self.top) for node in reversed(statements)]
        moved: dict[ast.AST, Scope] = {}
        while waiting:
            node, scope = waiting.pop()
            scope = self.of[node] = moved.pop(node, scope)
            if type(node) is ast.Constant or (
                type(node) is ast.Name and type(node.ctx) is ast.Load
            ):
                continue  # half of all nodes
            if type(node) not in _INERT:
                self._note(node, scope, moved)
            inner = self.opened.get(node, scope)
            # This loop is most of a rename's time, and `iter_child_nodes` would double it.
            for name in reversed(node._fields):
                value = getattr(node, name, None)
                for child in reversed(value) if type(value) is list else (value,):
                    if isinstance(child, ast.AST) and (
                        child._fields or isinstance(child, ast.stmt)
                    ):
                        self.parent[child] = node
                        waiting.append((child, inner))

    def _note(self, node: ast.AST, scope: Scope, moved: dict[ast.AST, Scope]) -> None:
        if name := binds(node):
            is_global = isinstance(scope.declared.get(name), ast.Global)
            (self.top if is_global else scope).bound.setdefault(name, []).append(node)
        if isinstance(node, ast.Global | ast.Nonlocal):
            scope.declared.update(dict.fromkeys(node.names, node))
        elif isinstance(node, ast.NamedExpr):
            while isinstance(scope.node, _Comprehension) and scope.parent:
                scope = scope.parent
            moved[node.target] = scope
        elif isinstance(node, _Opens):
            own = getattr(node, "name", f"<{node.lineno}:{node.col_offset}>")
            self.opened[node] = Scope(node, scope, scope.qualified(own))
            self.named.setdefault(scope.qualified(own), []).append(node)
            moved.update(dict.fromkeys(_evaluated_outside(node), scope))

    def owner(self, node: ast.AST, name: str) -> Scope | None:
        """The scope that holds what `name` means at `node`; None for a built-in or unknown one."""
        scope = self.of[node]
        owner = scope.owner(name)
        read = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        if read and owner is scope and isinstance(scope.node, ast.ClassDef) and scope.parent:
            # In `class A: size = size`, the right side is not the class's own yet.
            first = self.statement(scope.bound[name][0])
            if self.statement(node).lineno <= first.lineno:
                return scope.parent.owner(name)
        return owner

    def is_global(self, node: ast.Name) -> bool:
        """Whether it means the module's own name, a built-in or what `import *` brings."""
        return self.owner(node, node.id) in (self.top, None)

    def every(self, kind: type[_Node]) -> Iterator[_Node]:
        return (node for node in self.of if isinstance(node, kind))

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node


def _evaluated_outside(node: Block | ast.Lambda | _Comprehension) -> list[ast.AST]:
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases, *node.keywords]
    if isinstance(node, _Comprehension):
        return [node.generators[0].iter]
    parts = [*node.args.defaults, *node.args.kw_defaults]
    if isinstance(node, Function):
        arguments = (a for a in ast.iter_child_nodes(node.args) if isinstance(a, ast.arg))
        parts += [*node.decorator_list, node.returns, *(arg.annotation for arg in arguments)]
    return [part for part in parts if part]
