"""Small facts about Python code: what a function takes, gives and calls, and a class holds."""

import ast
import re
from collections.abc import Iterator

from suture.source.python.module import Definition, Function, Module, has_docstring

_DOCSTRING = re.compile(r""":\s*(?:#.*\n\s*)*[rRuU]?("{3}|'{3})((?s:.*?))\1""")


def without_docs(source: str) -> str:
    return _DOCSTRING.sub(":", source)


def summary(source: str, most: int = 120) -> str:
    """The first sentence of the first docstring in a symbol's source."""
    found = _DOCSTRING.search(source)
    paragraph = " ".join(found[2].strip().split("\n\n")[0].split()) if found else ""
    sentence = re.split(r"(?<=[a-z)`*]{2}\.)\s", paragraph)[0]
    sentence = re.sub(r":\w+:|[`*~]", "", sentence)
    return sentence if len(sentence) <= most else sentence[:most].rpartition(" ")[0] + "..."


def attributes(module: Module, owner: ast.ClassDef) -> list[str]:
    """What instances of a class hold: what it and its bases in this file assign or declare."""
    found: dict[str, None] = {}
    for each in _lineage(module, owner):
        for member in each.body:
            if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name):
                found[member.target.id] = None
        for node in ast.walk(each):
            match node:
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    found[name] = None
    return list(found)


def variables(node: ast.AST, use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """The bare names in some code: all, or those that it reads or assigns."""
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _lineage(module: Module, owner: ast.ClassDef) -> list[ast.ClassDef]:
    """A class, then those of its ancestors that the file defines."""
    classes = {d.node.name: d.node for d in module.definitions if isinstance(d.node, ast.ClassDef)}
    line = [owner]
    for each in line:
        bases = (classes.get(ast.unparse(base).partition("[")[0]) for base in each.bases)
        line += [base for base in bases if base and base not in line]
    return line


def bare(node: Function) -> str:
    """A function's code at the left margin, with no docstring or comments."""
    body = node.body[has_docstring(node) :] or [ast.Pass()]
    return ast.unparse(type(node)(**{**vars(node), "body": body}))


def parameters(node: Function) -> list[str]:
    args = node.args
    every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    return [arg.arg for arg in every if arg]


def defaults(node: Function) -> dict[str, ast.expr]:
    args = node.args
    positional = zip(
        reversed([*args.posonlyargs, *args.args]), reversed(args.defaults), strict=False
    )
    pairs = [*positional, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]
    return {arg.arg: value for arg, value in pairs if value}


def calls(module: Module, place: Definition) -> Iterator[tuple[ast.Call, Function]]:
    """The calls in a definition that go to a function or constructor of the same file."""
    nodes = {each.symbol.label: each.node for each in module.definitions}
    local = parameters(place.node) if isinstance(place.node, Function) else []
    for call in ast.walk(place.node):
        if not isinstance(call, ast.Call):
            continue
        name = ast.unparse(call.func)
        if name in ("cls", "type(self)", "self.__class__"):
            name = place.scope
        elif name.startswith("self."):
            name = f"{place.scope}.{name.removeprefix('self.')}"
        elif name in local or "." in name:
            continue
        callee = nodes.get(f"{name}.__init__") or nodes.get(name)
        if isinstance(callee, Function) and callee is not place.node:
            yield call, callee


def gives(function: ast.AST) -> bool:
    """Whether a function itself, and not one inside it, returns or yields a value."""
    return any(
        (isinstance(node, ast.Yield | ast.YieldFrom | ast.Return) and node.value) or gives(node)
        for node in ast.iter_child_nodes(function)
        if not isinstance(node, Function | ast.Lambda)
    )
