"""What one rename covers: a definition, its overrides and its stubs."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from suture.source.names import reached, unnumbered
from suture.source.uses import mentions
from suture.source.uses.resolver import FOREIGN, UNKNOWN, Ref, Resolver


@dataclass(frozen=True)
class Target:
    word: str
    refs: set[Ref]
    classes: set[Ref] = field(default_factory=set)
    """For a member: the classes that define it."""
    functions: set[Ref] = field(default_factory=set)
    """For a parameter that can be passed by keyword: the functions that take it."""
    is_local: bool = False
    """A parameter, or anything else that is defined inside a function."""
    is_field: bool = False
    """A member that is declared with an annotation, as a dataclass's are."""
    callees: set[str] = field(default_factory=set)
    """The last names of what takes it as a keyword."""
    moves: bool = False
    """It keeps its name, so only what also names its module can be a use."""

    def spelled_out(self, resolver: Resolver) -> bool:
        """Whether a class prints its name from a string of its own, which a rename leaves."""
        classes = (node for ref in self.refs for node in resolver.classes(ref))
        nodes = [node for each in classes for node in ast.walk(each)]
        docs = {node.value for node in nodes if isinstance(node, ast.Expr)}
        spelled = (n for n in nodes if isinstance(n, ast.Constant) and n not in docs)
        return any(f"{self.word}(" in str(node.value) for node in spelled)


def only(resolver: Resolver, ref: Ref) -> Target:
    """A module's or a class's name, without its overrides."""
    if resolver.classes(ref.parent):
        return _member(resolver, {ref.parent}, ref.short_name)
    return Target(ref.short_name, {ref}, is_local=bool(ref.parent.name))


def _member(resolver: Resolver, classes: set[Ref], word: str) -> Target:
    bodies = (node.body for ref in classes for node in resolver.classes(ref))
    annotated = (s.target for body in bodies for s in body if isinstance(s, ast.AnnAssign))
    is_field = any(isinstance(node, ast.Name) and node.id == word for node in annotated)
    made = with_descendants(resolver, classes) if is_field else ()
    callees = {ref.short_name for ref in made if takes_fields(resolver, ref)}
    refs = {each.child(word) for each in classes}
    return Target(word, refs, classes=classes, is_field=is_field, callees=callees)


def subject(resolver: Resolver, target: Target, ref: Ref) -> mentions.Subject:
    """One of the target's definitions, as the search of plain text needs it."""
    is_data = bool(target.classes) and not resolver.definitions(ref)
    text = resolver.corpus.readable(ref.path) or ""
    mapped = FOREIGN in resolver.ancestors(ref.parent) or mentions.reflects(ref.path, text)
    keyed = bool(resolver.classes(ref)) or (is_data and mapped)
    owner = ref.parent.short_name
    return mentions.Subject(ref.path, target.word, owner, private=target.moves, keyed=keyed)


def takes_fields(resolver: Resolver, ref: Ref) -> bool:
    """Whether a decorator or a library's base may write the class's constructor."""
    line = lineage(resolver, ref)
    decorated = any(node.decorator_list for each in line for node in resolver.classes(each))
    return decorated or FOREIGN in resolver.ancestors(ref)


def find(resolver: Resolver, path: Path, name: str) -> Target:
    """A symbol, or else an attribute, parameter or local of one. Refuses an unknown name."""
    ref = Ref(path, unnumbered(name.strip()))
    word = ref.short_name
    if word in resolver.defined(ref.parent):
        return _member(resolver, _with_stubs(resolver, _family(resolver, ref)), word)
    file = resolver.known(path)
    if not any(word in file.scopes.opened[n].bound for n in resolver.definitions(ref.parent)):
        if all(symbol.name != ref.name for symbol in resolver.draft.symbols(path)):
            resolver.draft.symbol(path, name)
        return Target(word, _with_stubs(resolver, {ref}))
    functions = {ref.parent}
    if not takes(resolver, ref.parent, word):
        return Target(word, {ref}, is_local=True)
    method = ref.parent.short_name
    # A subclass's constructor has its own parameters, whatever they are called.
    if resolver.classes(ref.parent.parent) and method not in ("__init__", "__new__"):
        overrides = (each.child(method) for each in _family(resolver, ref.parent))
        functions = {each for each in overrides if takes(resolver, each, word)}
    functions = _with_stubs(resolver, functions)
    callees = {each.name.removesuffix(".__init__").rpartition(".")[2] for each in functions}
    if method == "__init__":
        callees |= {method, *(it.short_name for it in descendants(resolver, ref.parent.parent))}
    refs = {each.child(word) for each in functions}
    return Target(word, refs, functions=functions, is_local=True, callees=callees)


def takes(resolver: Resolver, function: Ref, parameter: str) -> bool:
    nodes = resolver.functions(function)
    return any(a.arg == parameter for n in nodes for a in (*n.args.args, *n.args.kwonlyargs))


def _with_stubs(resolver: Resolver, refs: set[Ref]) -> set[Ref]:
    twins = {Ref(r.path.with_suffix(s), r.name) for r in refs for s in (".py", ".pyi")}
    return refs | {twin for twin in twins if resolver.file(twin.path)}


def _candidates(resolver: Resolver, home: Path, word: str, pattern: str) -> Iterator[Ref]:
    """The classes and functions of the files that match. The pattern saves parsing the rest."""
    for path, text in resolver.corpus.holding(word, home):
        if re.search(pattern, text) and (file := resolver.file(path)):
            yield from (Ref(path, name) for name in file.scopes.named)


def definers(resolver: Resolver, home: Path, word: str) -> Iterator[Ref]:
    """The project's classes that define a member of this name."""
    name = re.escape(word)
    defining = rf"(?:def|class)\s+{name}\b|\b{name}\s*(?::|=(?!=)|,.*=)|import.*\b{name}\b"
    return (c for c in _candidates(resolver, home, word, defining) if word in resolver.defined(c))


def lineage(resolver: Resolver, ref: Ref) -> set[Ref]:
    return {ref, *resolver.ancestors(ref)} - {FOREIGN, UNKNOWN}


def descendants(resolver: Resolver, ref: Ref) -> list[Ref]:
    def below(base: Ref) -> Iterator[Ref]:
        word = re.escape(base.short_name)
        deriving = rf"\bclass\s[^:]*\([^:]*\b{word}\b|\b{word}\s+as\s"
        classes = _candidates(resolver, ref.path, base.short_name, deriving)
        return (c for c in classes if any(base == b for _, b in resolver.bases(c)))

    return reached(ref, below)[1:]


def with_descendants(resolver: Resolver, classes: set[Ref]) -> list[Ref]:
    return [*classes, *(each for ref in classes for each in descendants(resolver, ref))]


def _family(resolver: Resolver, member: Ref) -> set[Ref]:
    """The classes whose member of this name overrides this one, or is overridden with it."""
    word = member.short_name
    if word.startswith("__") and not word.endswith("__"):
        return {member.parent}  # each class has its own
    candidates = set(definers(resolver, member.path, word))
    family = [member.parent]
    # A subclass that defines nothing can still join two of its bases.
    for known in family if candidates - {member.parent} else ():
        below = [c for c in candidates if known in resolver.ancestors(c)]
        for each in (known, *below, *descendants(resolver, known)):
            family += (lineage(resolver, each) & candidates).difference(family)
    return set(family)


def is_protocol(node: ast.ClassDef) -> bool:
    return any(ast.unparse(base).partition("[")[0].endswith("Protocol") for base in node.bases)
