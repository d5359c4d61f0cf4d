"""Python instances that are passed off as another type, which ties their methods' names."""

import ast
import io
from collections.abc import Iterator
from pathlib import Path

from suture.source.model import Use
from suture.source.python.module import Function
from suture.source.uses import targets
from suture.source.uses.files import File, called_name
from suture.source.uses.resolver import FOREIGN, Ref, Resolver
from suture.source.uses.targets import Target

_DUCK_TYPED = {*dir(io.BufferedIOBase), "keys", "items", "send", "throw", "aclose", "timetuple"}
"""What the standard library calls on a file, a mapping or the like, whatever its class."""


def places(resolver: Resolver, home: Path, target: Target) -> Iterator[Use]:
    if not any(map(resolver.definitions, target.refs)) or target.word.startswith("__"):
        return
    rivals = set(targets.definers(resolver, home, target.word)) - target.classes
    for ref in (*target.classes, *rivals) if rivals or target.word in _DUCK_TYPED else ():
        others = rivals if ref in target.classes else target.classes
        for file, value, taker in _handed_on(resolver, ref):
            takers = resolver.value(file, taker, infer=False)
            to_a_library = ref in target.classes and target.word in _DUCK_TYPED
            if (to_a_library and FOREIGN in takers and _may_call(taker)) or any(
                wanted in others and wanted not in resolver.ancestors(ref)
                for each in takers
                for wanted in _wanted(resolver, each, ref)
            ):
                yield file.use(file.span(value)[0])


def _may_call(taker: ast.expr) -> bool:
    return called_name(taker) not in ("isinstance", "getattr", "hasattr", "type", "repr", "len")


def _handed_on(resolver: Resolver, ref: Ref) -> Iterator[tuple[File, ast.expr, ast.expr]]:
    """Each instance that is plainly passed or stored, with the function or object that gets it."""
    name = ref.name.rpartition(".")[2]
    for path, _ in resolver.corpus.holding(f"{name}(", ref.path):
        if not (file := resolver.file(path)):
            continue
        made = {
            n for n in file.scopes.of if isinstance(n, ast.Call) and called_name(n.func) == name
        }
        made = {n for n in made if ref in resolver.value(file, n.func, infer=False)}
        holders = (file.scopes.parent[node] for node in made)
        kept = {ast.unparse(t) for n in holders if isinstance(n, ast.Assign) for t in n.targets}
        for node in file.scopes.of:
            named = isinstance(node, ast.Name) and node.id in kept
            if isinstance(node, ast.expr) and (named or node in made):
                parent = file.scopes.parent[node]
                parent = file.scopes.parent[parent] if isinstance(parent, ast.keyword) else parent
                match parent:
                    case ast.Call(func) if func is not node:
                        yield file, node, func
                    case ast.Assign([ast.Attribute(holder)]):
                        yield file, node, holder


def _wanted(resolver: Resolver, callee: Ref, given: Ref) -> set[Ref]:
    """The classes that a function's parameters ask for, unless `given` is one of those."""
    callee = callee.child("__init__") if resolver.classes(callee) else callee
    file, found = resolver.file(callee.path), set[Ref]()
    for node in resolver.definitions(callee):
        for arg in ast.walk(node.args) if file and isinstance(node, Function) else ():
            if file and isinstance(arg, ast.Name | ast.Attribute):
                found |= resolver.expression(file, arg, infer=False)
    return set() if found & targets.lineage(resolver, given) else found
