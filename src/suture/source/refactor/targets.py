"""What one rename covers: a definition, its overrides and its stubs."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from suture.source.python.module import Function
from suture.source.refactor.resolver import FOREIGN, UNKNOWN, Ref, Resolver


@dataclass(frozen=True)
class Target:
    word: str
    refs: set[Ref]
    classes: set[Ref] = field(default_factory=set)
    """For a member: the classes that define it."""
    functions: set[Ref] = field(default_factory=set)
    """For a parameter that can be passed by keyword: the functions that take it."""


def find(resolver: Resolver, path: Path, name: str) -> Target:
    """A symbol, or else an attribute, parameter or local of one. Refuses an unknown name."""
    ref = Ref(path, name.partition("#")[0].strip())
    word = ref.name.rpartition(".")[2]
    if word in resolver.defined(ref.parent):
        classes = _with_stubs(resolver, _family(resolver, ref))
        return Target(word, {each.child(word) for each in classes}, classes=classes)
    file = resolver.file(path)
    assert file
    if not any(word in file.scopes.opened[n].bound for n in resolver.definitions(ref.parent)):
        if all(symbol.name != ref.name for symbol in resolver.draft.symbols(path)):
            resolver.draft.symbol(path, name)
        return Target(word, _with_stubs(resolver, {ref}))
    functions = {ref.parent}
    if not _takes(resolver, ref.parent, word):
        return Target(word, {ref})
    method = ref.parent.name.rpartition(".")[2]
    # A subclass's constructor has its own parameters, whatever they are called.
    if resolver.classes(ref.parent.parent) and method not in ("__init__", "__new__"):
        overrides = (each.child(method) for each in _family(resolver, ref.parent))
        functions = {each for each in overrides if _takes(resolver, each, word)}
    functions = _with_stubs(resolver, functions)
    return Target(word, {each.child(word) for each in functions}, functions=functions)


def _takes(resolver: Resolver, function: Ref, parameter: str) -> bool:
    nodes = (node for node in resolver.definitions(function) if isinstance(node, Function))
    return any(a.arg == parameter for n in nodes for a in (*n.args.args, *n.args.kwonlyargs))


def _with_stubs(resolver: Resolver, refs: set[Ref]) -> set[Ref]:
    twins = {Ref(r.path.with_suffix(s), r.name) for r in refs for s in (".py", ".pyi")}
    return refs | {twin for twin in twins if resolver.file(twin.path)}


def definers(resolver: Resolver, home: Path, word: str) -> Iterator[Ref]:
    """The project's classes that define a member of this name."""
    for path, _ in resolver.draft.search(home, word):
        if file := resolver.file(path):
            classes = (Ref(path, name) for name in file.scopes.named)
            yield from (each for each in classes if word in resolver.defined(each))


def lineage(resolver: Resolver, ref: Ref) -> set[Ref]:
    return {ref, *resolver.ancestors(ref)} - {FOREIGN, UNKNOWN}


def _family(resolver: Resolver, member: Ref) -> set[Ref]:
    """The classes whose member of this name overrides this one, or is overridden with it."""
    word = member.name.rpartition(".")[2]
    candidates = set(definers(resolver, member.path, word))
    lines = [lineage(resolver, each) & candidates for each in candidates]
    family = {member.parent}
    while joined := [line for line in lines if line & family and not line <= family]:
        family = family.union(*joined)
    return family


def is_protocol(node: ast.ClassDef) -> bool:
    return any(ast.unparse(base).partition("[")[0].endswith("Protocol") for base in node.bases)
