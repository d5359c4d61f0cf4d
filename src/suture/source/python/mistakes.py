"""Mistakes that compile and would fail, or do nothing, when the function runs."""

import ast
import re
from collections.abc import Iterator

from pyflakes import checker

from suture.source import supply
from suture.source.python import facts
from suture.source.python.module import Definition, Function, Module, decorator_name

_TELLING = (
    "StringDotFormat",
    "PercentFormat",
    "UnusedVariable",
    "IsLiteral",
    "RaiseNotImplemented",
)


def new_mistakes(module: Module, new: Definition, old: ast.stmt | None) -> Iterator[str]:
    """What is wrong with a definition that wasn't with its old version, as advice to its writer."""
    yield from _invented(module, new, old)
    if not isinstance(new.node, Function):
        return
    yield from _unreachable(new.node, old)
    yield from _idle_parameters(new.node, old)
    known = set(_flakes(old)) if old else set()
    yield from (f"{text}." for text in _flakes(new.node) if text not in known)
    yield from sorted(set(_late_tests(new.node)) - set(_late_tests(old) if old else ()))
    before = {ast.dump(node) for node in ast.walk(old) if isinstance(node, ast.Call)} if old else ()
    for call, callee in facts.calls(module, new):
        if ast.dump(call) not in before and not callee.decorator_list and not fits(call, callee):
            names = ", ".join(takes(callee))
            yield f"`{ast.unparse(call)}` has the wrong arguments. It takes ({names})."


def _flakes(node: ast.stmt) -> Iterator[str]:
    for found in checker.Checker(ast.Module([node], [])).messages:
        if type(found).__name__.startswith(_TELLING):
            yield found.message % found.message_args


def _late_tests(node: ast.stmt) -> Iterator[str]:
    """In `n < 1 and n is not None`, None has already failed the comparison."""
    for chain in (each for each in ast.walk(node) if isinstance(each, ast.BoolOp)):
        ordered = set()
        for part in chain.values:
            match part:
                case ast.Compare(ast.Name(name), [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()]):
                    ordered.add(name)
                case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot()]) if name in ordered:
                    yield f"Put `{ast.unparse(part)}` first, before {name} is compared."


def with_none_tested_first(code: str) -> str:
    """The mistake of `_late_tests`, mended where a condition has only those two parts."""
    late = r"(?m)^(\s*(?:el)?if )((\w+) [<>]=? [\w.-]+) (and \3 is not None|or \3 is None):"

    def swapped(found: re.Match[str]) -> str:
        joiner, test = found[4].split(" ", 1)
        return f"{found[1]}{test} {joiner} {found[2]}:"

    return re.sub(late, swapped, code)


def takes(callee: Function) -> list[str]:
    return [name for name in facts.parameters(callee) if name not in ("self", "cls")]


def fits(call: ast.Call, callee: Function) -> bool:
    keywords = [keyword.arg for keyword in call.keywords]
    unpacks = None in keywords or any(isinstance(each, ast.Starred) for each in call.args)
    if unpacks or callee.args.vararg or callee.args.kwarg:
        return True
    names = takes(callee)
    positional = len(names) - len(callee.args.kwonlyargs)
    left = names[len(call.args) :]
    required = set(left) - set(facts.defaults(callee))
    return len(call.args) <= positional and required <= set(keywords) <= set(left)


def _idle_parameters(new: Function, old: ast.stmt | None) -> Iterator[str]:
    if not isinstance(old, Function):
        return
    read = {n.id for part in new.body for n in ast.walk(part) if isinstance(n, ast.Name)}
    for name in facts.parameters(new):
        if name not in facts.parameters(old) and name not in read:
            yield f"The new parameter {name} is never used. Use it in the body."


def _unreachable(new: Function, old: ast.stmt | None) -> Iterator[str]:
    def dead(function: ast.AST) -> list[ast.stmt]:
        blocks = (getattr(n, arm, None) for n in ast.walk(function) for arm in ("body", "orelse"))
        ends = ast.Return | ast.Raise | ast.Continue | ast.Break
        return [
            block[i + 1]
            for block in blocks
            if isinstance(block, list)
            for i in range(len(block) - 1)
            if isinstance(block[i], ends)
        ]

    if (found := dead(new)) and len(found) > (len(dead(old)) if old else 0):
        line = ast.unparse(found[0]).partition("\n")[0]
        yield f"`{line}` can never run, because the line before it leaves the function."


def _attributes_read(node: ast.AST | None) -> set[tuple[str, str]]:
    return {
        (each.value.id, each.attr)
        for each in (ast.walk(node) if node else ())
        if isinstance(each, ast.Attribute)
        and isinstance(each.value, ast.Name)
        and isinstance(each.ctx, ast.Load)
    }


def _invented(module: Module, new: Definition, old: ast.stmt | None) -> Iterator[str]:
    """Attributes that `self` or a standard module doesn't have."""
    imported = {
        alias.name
        for node in module.tree.body
        if isinstance(node, ast.Import)
        for alias in node.names
        if not alias.asname
    }
    local = facts.parameters(new.node) if isinstance(new.node, Function) else []
    for owner, name in sorted(_attributes_read(new.node) - _attributes_read(old)):
        if owner in imported and owner not in local and supply.stdlib_has(owner, name) is False:
            yield f"{owner}.{name} does not exist."
        if owner == "self" and isinstance(new.owner, ast.ClassDef):
            if name == new.symbol.short_name and new.symbol.role == "getter":
                yield f"The property {name} reads itself, which never ends."
            if not _may_have(module, new, name):
                yield f"self.{name} does not exist.{_offered(module, new.owner)}"


def _offered(module: Module, owner: ast.ClassDef) -> str:
    members = (getattr(it, "name", "") for each in facts.lineage(module, owner) for it in each.body)
    special = [facts.SPELLED[name] for name in members if name in facts.SPELLED]
    held = [f"self.{name}" for name in facts.attributes(module, owner) if not name.isupper()]
    return f" There are: {', '.join([*special, *held[:10]])}." if special or held else ""


def _may_have(module: Module, new: Definition, name: str) -> bool:
    assert isinstance(new.owner, ast.ClassDef)
    line = facts.lineage(module, new.owner)
    local = {each.name for each in line}
    kinds: list[type] = [object]
    for base in (ast.unparse(base).partition("[")[0] for each in line for base in each.bases):
        if kind := {"dict": dict, "list": list, "str": str, "set": set, "tuple": tuple}.get(base):
            kinds.append(kind)
        elif base not in {*local, "object", "Generic", "ABC"}:
            return True  # an ancestor from elsewhere may have anything
    if any(hasattr(kind, name) for kind in kinds) or name in facts.attributes(module, new.owner):
        return True
    rest = "\n".join(module.source(each) for each in line).replace(module.source(new.node), "")
    word = re.escape(name)
    defined = rf"(?:\.|\bdef |\bclass |['\"]){word}\b|\b{word}\s*[=:]|__getattr"
    if re.search(defined, facts.without_docs(rest)):
        return True
    return any(decorator_name(d) != "total_ordering" for e in line for d in e.decorator_list)
