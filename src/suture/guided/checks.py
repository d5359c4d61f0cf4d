"""Judge a Python candidate against the request: did it do what was asked, and no more?

The engine's gates keep a file sound. These catch sound code that is plainly not what was meant.
"""

import ast
import re
from collections.abc import Iterator

from suture.guided import describe, grammar, needs, slips
from suture.guided.asking import Rejected
from suture.guided.describe import defaults, parameters, variables
from suture.guided.request import Request
from suture.source.python.module import Definition, Function, Module, decorator_name

UNCHANGED = "The code is unchanged. Make the change that the request asks for."
TAKES_AWAY = (
    r"remove|delete|drop|rid|stop|no longer|don't|dont|instead|replace|rewrite|simplify|without"
    r"|just|only|use|using|rename|never|shouldn't|not"
)
MAY_RAISE = (
    rf"{grammar.REFUSES}|rais\w+|throw\w+|errors?|exceptions?|check\w*|valid\w*|invalid|ensure"
    r"|require\w*|must|only|allowed|strict|\w+error (?:if|when|for|on|unless|instead)|an? \w+error"
)
_BUILDS = ("append", "add", "format", "items", "keys", "values")
"""Methods that a rewrite can drop without a change of meaning."""
_WANTS = r"(?:raise|throw|use|using|call|via|return|reuse)(?: an?| the)?"


def judge(request: Request, module: Module, new: Definition, old: ast.stmt | None = None) -> None:
    """Raises `Rejected` with the first fault of `new`, a definition in the edited `module`."""
    faults = [*_missing_words(request, module.source(new.node), old), *_invented(module, new, old)]
    if (
        old
        and ast.dump(old) == ast.dump(new.node)
        and not request.says("comments?|todo|format\\w*")
    ):
        raise Rejected(UNCHANGED)
    if isinstance(new.node, Function):
        faults += _unreachable(new.node, old)
        faults += _idle_parameters(new.node, old)
        faults += slips.new_slips(module, new, old)
        if not old and request.says("returns?(?! none| nothing)") and not _gives(new.node):
            faults.append("The request asks for a result, and the function returns none.")
        if isinstance(old, Function):
            faults += _globals(request, module, old, new.node)
            faults += [*_signature(request, old, new.node), *_losses(request, old, new.node)]
            faults += _old_behaviour(request, old, new.node)
    if faults:
        raise Rejected(faults[0])


def _missing_words(request: Request, code: str, old: ast.stmt | None) -> Iterator[str]:
    for mention in request.mentions:
        unwanted = mention.follows(
            rf"(?:not|don't|never|shouldn't|stop|no longer|i|we|you) {_WANTS}"
        )
        asked = mention.is_code and mention.follows(_WANTS) and not unwanted
        if asked and not re.search(rf"\b{re.escape(mention.short_name)}\b", code):
            yield f"The request asks for {mention.text}, and the code doesn't have it."


def unused_hint(request: Request, module: Module, new: Definition) -> None:
    """Raises `Rejected` if a standard function that the request spells out isn't used."""
    code = module.source(new.node)
    for name in needs.spelled_out(request)[:1]:
        short = name.rpartition(".")[2]
        is_prose = short.startswith("is") or request.says(
            "not|no|don't|without|stop|instead of an?"
        )
        if short not in code and not is_prose:
            raise Rejected(f"Use {name}.")


def _signature(request: Request, old: Function, new: Function) -> Iterator[str]:
    before, after = parameters(old), parameters(new)
    may_remove = request.says("remove|delete|drop|rid|rename|replace|instead|swap|order|reorder")
    if (lost := [name for name in before if name not in after]) and not may_remove:
        yield f"Keep the parameter {lost[0]}."
    positional = [[arg.arg for arg in (*f.args.posonlyargs, *f.args.args)] for f in (old, new)]
    reordered = positional[1][: len(positional[0])] != positional[0]
    if (
        reordered
        and not may_remove
        and not request.says("(?:first|second) (?:arg|param)\\w*|before|keyword")
    ):
        yield "Keep the existing parameters in their order, and put a new one last."
    old_defaults, new_defaults = defaults(old), defaults(new)
    for name, value in old_defaults.items():
        same = name not in new_defaults or ast.dump(new_defaults[name]) == ast.dump(value)
        if (
            not same
            and not request.says(f"defaults?|{re.escape(name.lower())}")
            and not request.quoted
        ):
            yield f"Keep the default of {name}: {ast.unparse(value)}."
    starred = [arg.arg for arg in (new.args.vararg, new.args.kwarg) if arg]
    for name in after:
        needs_default = name in old_defaults or name not in (*before, *starred)
        excused = may_remove or request.says("required|mandatory")
        if needs_default and name not in new_defaults and not excused:
            yield f"Give {name} a default value, so that existing calls still work."


def _idle_parameters(new: Function, old: ast.stmt | None) -> Iterator[str]:
    if not isinstance(old, Function):
        return
    read = {n.id for part in new.body for n in ast.walk(part) if isinstance(n, ast.Name)}
    for name in parameters(new):
        if name not in parameters(old) and name not in read:
            yield f"The new parameter {name} is never used. Use it in the body."


def _old_behaviour(request: Request, old: Function, new: Function) -> Iterator[str]:
    """A new option leaves the old way open, so the methods that the old way called must stay."""
    added = [name for name in defaults(new) if name not in parameters(old)]
    if not added or request.says("rewrite|replace|rename|use|using"):
        return
    kept = {node.attr for node in ast.walk(new) if isinstance(node, ast.Attribute)}
    for node in ast.walk(old):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr not in kept and node.func.attr not in _BUILDS:
                yield (
                    f"A call without {added[0]} must work as before, "
                    f"so keep `{ast.unparse(node)[:100]}` for that case."
                )


def _globals(request: Request, module: Module, old: Function, new: Function) -> Iterator[str]:
    """A model that can't see a constant tends to redefine it, or to guess its value."""
    constants = {s.name for s in module.symbols if s.kind == "constant"} - set(parameters(old))
    used = (variables(old, ast.Load) - variables(old, ast.Store)) & constants
    for name in sorted(used & variables(new, ast.Store)):
        if not request.holds(name):
            yield f"{name} is defined elsewhere. Don't define it again."
    for name in sorted(used - variables(new, ast.Load)):
        if not request.holds(name) and not request.says(f"{TAKES_AWAY}|defaults?"):
            yield f"Keep using {name}, which is defined elsewhere."


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """A function's nodes, less those of the functions inside it."""
    for child in ast.iter_child_nodes(function):
        yield child
        if not isinstance(child, Function | ast.Lambda):
            yield from _own_nodes(child)


def _gives(function: Function) -> bool:
    results = ast.Yield | ast.YieldFrom | ast.Return
    return any(isinstance(node, results) and node.value for node in _own_nodes(function))


def _losses(request: Request, old: Function, new: Function) -> Iterator[str]:
    if _gives(old) and not _gives(new) and not request.says(TAKES_AWAY):
        yield f"{new.name} no longer returns its result. Keep the code that does."
    raised = [sum(isinstance(n, ast.Raise) for n in ast.walk(f)) for f in (old, new)]
    if raised[1] > raised[0] and not request.says(MAY_RAISE):
        yield "The request asks for no new error. Don't raise one."
    before, after = (sum(isinstance(n, ast.stmt) for n in ast.walk(f)) for f in (old, new))
    if before - after > max(2, before // 4) and not request.says(TAKES_AWAY):
        yield "Too much was removed. Keep every line that the request doesn't concern."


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
    local = parameters(new.node) if isinstance(new.node, Function) else []
    for owner, name in sorted(_attributes_read(new.node) - _attributes_read(old)):
        if owner in imported and owner not in local and needs.stdlib_has(owner, name) is False:
            yield f"{owner}.{name} does not exist."
        if owner == "self" and isinstance(new.owner, ast.ClassDef):
            if name == new.symbol.short_name and new.symbol.role == "getter":
                yield f"The property {name} reads itself, which never ends."
            if not _may_have(module, new, name):
                known = ", ".join(f"self.{a}" for a in describe.attributes(module, new.owner)[:12])
                yield f"self.{name} does not exist." + (f" There are: {known}." if known else "")


def _may_have(module: Module, new: Definition, name: str) -> bool:
    assert isinstance(new.owner, ast.ClassDef)
    line = describe.lineage(module, new.owner)
    local = {each.name for each in line}
    kinds: list[type] = [object]
    for base in (ast.unparse(base).partition("[")[0] for each in line for base in each.bases):
        if kind := {"dict": dict, "list": list, "str": str, "set": set, "tuple": tuple}.get(base):
            kinds.append(kind)
        elif base not in {*local, "object", "Generic", "ABC"}:
            return True  # an ancestor from elsewhere may have anything
    if any(hasattr(kind, name) for kind in kinds) or name in describe.attributes(module, new.owner):
        return True
    rest = "\n".join(module.source(each) for each in line).replace(module.source(new.node), "")
    word = re.escape(name)
    defined = rf"(?:\.|\bdef |\bclass |['\"]){word}\b|\b{word}\s*[=:]|__getattr"
    if re.search(defined, describe.without_docs(rest)):
        return True
    return any(decorator_name(d) != "total_ordering" for e in line for d in e.decorator_list)
