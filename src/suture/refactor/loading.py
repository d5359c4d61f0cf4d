"""Whether a move between Python modules keeps what is loaded, and in which order."""

import ast
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from suture.errors import Refused
from suture.refactor import effects, importing, ordering
from suture.source.model import Gate, Problem, Use
from suture.source.uses import mentions
from suture.source.uses.files import File, called_name
from suture.source.uses.resolver import Ref, Resolver

_LISTING = ("vars", "dir", "getmembers", "getattr")


def refuse_cycles(earlier: Resolver, now: Resolver, changed: list[Path], name: str) -> None:
    """A name that is newly imported along an old cycle may not be there yet, either."""
    for path in changed:
        for new, _ in set(importing.taken_by(now, path)) - set(importing.taken_by(earlier, path)):
            if route := importing.routes(now, new).get(path):
                cycle = " -> ".join(now.draft.root.show(each) for each in (path, *route))
                raise Refused(
                    f"Moving {name} would make an import cycle: {cycle}. "
                    "Move what it depends on first, or choose another module."
                )


def problems(
    earlier: Resolver, now: Resolver, source: File, to: Path, name: str, changed: list[Path]
) -> Iterator[Problem]:
    show = now.draft.root.show
    steps = effects.steps(earlier, source)
    moved = [step for step in steps if name in step.binds]
    comes_first = to in importing.closure(now, source.path)
    if why := _out_of_order(steps, moved, comes_first) or _arrives_late(now, to, name):
        yield Problem(Gate.USES, f"Moving {name} would change the order of events: {why}.", name)
    if any(step.acts for step in moved) and not comes_first:
        statements = (n for n in source.module.tree.body if n.lineno in [s.line for s in moved])
        if any(_is_registered(earlier, source, node) for node in statements):
            message = (
                f"Defining {name} may have an effect, and importing {show(source.path)} would no "
                f"longer run it. Make sure that {show(to)} is imported where that matters."
            )
            yield Problem(Gate.USES, message, name)
    if source.path not in importing.closure(now, to):
        heading = f"Importing {name} from {show(to)} would no longer run this, which alters it:"
        yield from mentions.listed(earlier.draft, heading, name, _altering(earlier, source, name))
    for path in (each for each in changed if each.suffix == ".py" and earlier.file(each)):
        before, after = importing.closure(earlier, path), importing.closure(now, path)
        for module in sorted(before ^ after):
            file = earlier.file(module)
            if file and (node := next(effects.outward(earlier, file), None)):
                verb = "no longer" if module in before else "now"
                heading = f"Importing {show(path)} would {verb} run this:"
                yield from mentions.listed(earlier.draft, heading, name, [file.use_of(node)])
                return


def _altering(resolver: Resolver, source: File, name: str) -> Iterator[Use]:
    for node in effects.on_import(resolver, source):
        if (root := effects.root_of(node)) is not node and called_name(root) == name:
            yield source.use_of(node)


def _is_registered(resolver: Resolver, file: File, node: ast.stmt) -> bool:
    """What only computes a value loses nothing by running later, when that value is needed."""
    is_value = isinstance(node, ast.Assign | ast.AnnAssign)
    places = effects.changes(resolver, file, node)
    return any(not is_value or not resolver.origin(file, place) for place in places)


def _out_of_order(steps: list[ordering.Step], moved: list[ordering.Step], first: bool) -> str:
    """The definition now runs before all of its old module, or after it, or without it."""
    for step, other in product(moved, [each for each in steps if each not in moved]):
        depends = step.acts or step.observes
        if other.line < step.line:
            if other.acts and (first and step.acts if other.defines else depends):
                return ordering.conflict(other, step, steps)
        elif other.binds & step.reads or (
            depends and not first and other.acts and other.reads & step.reads
        ):
            return ordering.conflict(step, other, steps)
    return ""


def _arrives_late(now: Resolver, to: Path, name: str) -> str:
    """In its new module, it must stand below what it needs and above what needs it."""
    file = now.file(to)
    steps = effects.steps(now, file) if file else []
    for step in (each for each in steps if name in each.binds):
        for other in (each for each in steps if name not in each.binds):
            early, late = sorted((step, other), key=lambda each: each.line)
            above = {n for each in steps if each.line <= early.line for n in each.binds}
            if shared := (late.binds - above) & ordering.needs(early, steps):
                where = now.draft.root.show(to)
                return f"{min(shared)} would be needed in {where} before it is defined"
    return ""


def replacements(resolver: Resolver, source: File, names: set[str]) -> Iterator[Use]:
    """Where other code swaps one of these names of the module, as `mock.patch` does, or lists them.

    Code that has left the module is out of reach of both.
    """
    home = Ref(source.path)
    stem = mentions.module_of(source.path)
    wanted = [*map(mentions.word, names), re.compile(rf"\b(?:{'|'.join(_LISTING)})\(")]
    for path, text in resolver.corpus.holding(stem, source.path):
        if not any(each.search(text) for each in wanted) or not (file := resolver.file(path)):
            continue
        for node in file.scopes.of:
            if any(home in holder for holder in _holders(resolver, file, node, names)):
                yield file.use_of(node)


def _holders(resolver: Resolver, file: File, node: ast.AST, names: set[str]) -> Iterator[set[Ref]]:
    match node:
        case ast.Attribute(value, attr, ast.Store() | ast.Del()) if attr in names:
            yield resolver.value(file, value, infer=False)
        case ast.Constant(str(text)) if "." in text and text.rpartition(".")[2] in names:
            if all(part.isidentifier() for part in text.split(".")):
                yield resolver.dotted(text.rpartition(".")[0], file.path)
        case ast.Call(func, [first, *rest]) if called_name(func) in _LISTING:
            if not rest or not isinstance(rest[0], ast.Constant):
                yield resolver.value(file, first, infer=False)
        case ast.Call(_, [first, *rest], keywords):
            given = {each.value for each in rest if isinstance(each, ast.Constant)}
            if names & (given | {keyword.arg for keyword in keywords}):
                if not isinstance(first, ast.Constant):
                    yield resolver.value(file, first, infer=False)
                elif all(part.isidentifier() for part in str(first.value).split(".")):
                    yield resolver.dotted(str(first.value), file.path)
