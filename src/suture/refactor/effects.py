"""What Python statements do when their module is imported."""

import ast
import re
from collections.abc import Iterator

from suture.refactor.ordering import Step
from suture.source.python import facts, imports
from suture.source.python.module import Block, Function
from suture.source.uses import targets
from suture.source.uses.files import File, called_name
from suture.source.uses.resolver import Ref, Resolver, is_standard
from suture.source.uses.scopes import binds

_HARMLESS = re.compile(
    r"builtins\.(?!print|open|input|exec|eval|next|setattr|delattr|exit|quit|__import__)\w+.*"
    r"|(abc|collections|contextlib|dataclasses|datetime|decimal|enum|fractions|functools|itertools"
    r"|math|operator|re|string|struct|textwrap|types|typing|typing_extensions|os\.path)\.[\w.]+"
    r"|logging\.getLogger|pathlib\.\w+|os\.(getenv|environ\.get)|threading\.(R?Lock|local)"
    r"|pytest\.mark\..+|attrs?\.\w+"
)
"""Calls that only make a value."""
_ASKING = {*dir(str), *dir(frozenset), "get", "items", "keys", "values", "resolve", "setter"}
_ASKING |= {"getter", "deleter", "with_name", "with_suffix", "joinpath", "absolute"}
_DEPTH = 6


def at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that are evaluated when a statement is reached, so not functions' bodies."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        body = node.body if isinstance(node, Function | ast.Lambda) else []
        later = body if isinstance(body, list) else [body]
        waiting += [child for child in ast.iter_child_nodes(node) if child not in later]


def _calls(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    """What is called, decorators included."""
    for node in nodes:
        if isinstance(node, ast.Call):
            yield node.func
        yield from (d for d in getattr(node, "decorator_list", ()) if not isinstance(d, ast.Call))


def root_of(node: ast.AST) -> ast.AST:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node


def _is_local(file: File, node: ast.AST) -> bool:
    root = root_of(node)
    owner = file.scopes.owner(root, root.id) if isinstance(root, ast.Name) else None
    return bool(owner and owner is file.scopes.of[root] and isinstance(owner.node, Function))


def changes(resolver: Resolver, file: File, node: ast.AST, depth: int = 0) -> Iterator[ast.AST]:
    """The places in a statement that may change something that was there before."""
    nodes = list(at_once(node))
    for each in nodes:
        stored = isinstance(getattr(each, "ctx", None), ast.Store | ast.Del)
        if stored and isinstance(each, ast.Attribute | ast.Subscript) and not _is_local(file, each):
            yield each
        elif isinstance(each, ast.Global) or (isinstance(each, ast.AugAssign) and not depth):
            yield getattr(each, "target", each)
        elif isinstance(each, ast.ClassDef) and not depth and _registers(resolver, file, each):
            yield each
    for callee in _calls(nodes):
        if not _is_harmless(resolver, file, callee, depth):
            yield callee


def _is_harmless(resolver: Resolver, file: File, callee: ast.expr, depth: int) -> bool:
    if origin := resolver.origin(file, callee):
        return bool(_HARMLESS.fullmatch(origin))
    refs = resolver.expression(file, callee, infer=False)
    if not all(map(resolver.definitions, refs)):
        receiver = getattr(callee, "value", None)
        is_super = isinstance(receiver, ast.Call) and called_name(receiver.func) == "super"
        return called_name(callee) in _ASKING or is_super or _is_local(file, callee)
    for ref in refs:
        made = (c.child(m) for c in targets.lineage(resolver, ref) for m in ("__new__", "__init__"))
        for each in made if resolver.classes(ref) else [ref]:
            home = resolver.file(each.path)
            for function in resolver.definitions(each):
                if not home or depth > _DEPTH or _body_changes(resolver, home, function, depth + 1):
                    return False
    return True


def _body_changes(resolver: Resolver, file: File, function: ast.AST, depth: int) -> bool:
    """A decorator with arguments returns the function that does the work."""
    body = list(vars(function)["body"])
    returned = {called_name(s.value) for s in body if isinstance(s, ast.Return) and s.value}
    for inner in [s for s in body if isinstance(s, Function) and s.name in returned]:
        body += inner.body if len(inner.args.args) == 1 and not inner.args.vararg else []
    return any(any(changes(resolver, file, statement, depth)) for statement in body)


def _ref(file: File, node: ast.ClassDef) -> Ref:
    return Ref(file.path, file.scopes.opened[node].name)


def _registers(resolver: Resolver, file: File, node: ast.ClassDef) -> bool:
    """Whether merely defining a class may make it known to other code."""
    ref = _ref(file, node)
    line = targets.lineage(resolver, ref)
    keywords = (k for each in line for c in resolver.classes(each) for k in c.keywords)
    if any(k.arg == "metaclass" and called_name(k.value) != "ABCMeta" for k in keywords):
        return True
    hooked = any("__init_subclass__" in resolver.defined(each) for each in line - {ref})
    listed = len(line) > 1 and resolver.corpus.holding("__subclasses__", file.path)
    return bool(hooked or listed or resolver.unread_base(ref))


def on_import(resolver: Resolver, file: File) -> Iterator[ast.AST]:
    """The `changes` that importing a module makes."""
    for statement in file.module.tree.body:
        is_main = isinstance(statement, ast.If) and "'__main__'" in ast.unparse(statement.test)
        if not is_main and not file.is_hidden(statement):
            yield from changes(resolver, file, statement)


def outward(resolver: Resolver, file: File) -> Iterator[ast.AST]:
    """What importing a module does beyond making its own names."""
    for node in on_import(resolver, file):
        root, in_call = root_of(node), isinstance(file.scopes.parent.get(node), ast.Call)
        own = called_name(root) in file.scopes.top.bound and not _is_imported(file, root)
        kept = in_call and not isinstance(file.scopes.statement(node), ast.Expr | Block)
        if not kept and not (own and (root is not node or not in_call)):
            if not isinstance(node, ast.ClassDef) or any(_is_imported(file, b) for b in node.bases):
                yield node


def _is_imported(file: File, node: ast.AST) -> bool:
    bindings = file.scopes.top.bound.get(called_name(root_of(node)), [])
    return any(isinstance(each, ast.alias) for each in bindings)


def steps(resolver: Resolver, file: File, owner: Block | None = None) -> list[Step]:
    """One for each statement of a module, a class or a function."""
    block = (owner or file.module.tree).body
    ordered = isinstance(owner, ast.ClassDef) and targets.takes_fields(resolver, _ref(file, owner))
    lazy = any(
        getattr(node, "module", "") == "__future__" and "annotations" in ast.unparse(node)
        for node in file.module.tree.body
    )
    return [_step(resolver, file, n, ordered, lazy) for n in block if not file.is_hidden(n)]


def _step(resolver: Resolver, file: File, node: ast.stmt, ordered: bool, lazy: bool) -> Step:
    now, scope = list(at_once(node)), file.scopes.of[node]
    if not isinstance(node, Block):  # a lambda that is passed to a function may be run at once
        passed = (a for n in now if isinstance(n, ast.Call) for a in ast.iter_child_nodes(n))
        lambdas = [n for a in passed if isinstance(n := getattr(a, "value", a), ast.Lambda)]
        now += [n for each in lambdas for n in at_once(each.body)]
    notes = (getattr(n, part, None) for n in now for part in ("annotation", "returns"))
    skipped = {n for note in notes if note and lazy for n in ast.walk(note)}
    loads = [n for n in now if isinstance(n, ast.Name) and not binds(n) and n not in skipped]
    loads = [n for n in loads if file.scopes.owner(n, n.id) in (scope, scope.parent, None)]
    names = frozenset(name for n in now if (name := binds(n)) and file.scopes.of[n] is scope)
    calls = list(_calls(now))
    bindings = (each for n in loads for each in scope.bound.get(n.id, ()))
    unknown = (c for c in calls if not resolver.origin(file, c) and called_name(c) not in _ASKING)
    outside = (resolver.origin(file, n) for n in now if isinstance(n, ast.Attribute))
    loaded = imports.origin(node) or node.names[0].name if isinstance(node, imports.Import) else ""
    return Step(
        node.lineno,
        binds=names,
        reads=frozenset(n.id for n in loads),
        defines=names,
        mentions=frozenset(facts.variables(node)),
        runs=bool(calls),
        acts=any(changes(resolver, file, node)),
        observes=any(isinstance(each, ast.Name) for each in bindings)  # it reads a variable
        or any(unknown)
        or any(not is_standard(each) or each.startswith(("os.", "sys.")) for each in outside)
        or bool(loaded and not is_standard(loaded)),
        counted=ordered and isinstance(node, ast.Assign | ast.AnnAssign),
    )
