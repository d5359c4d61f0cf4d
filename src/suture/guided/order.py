"""In which order a plan's steps are taken, and which of them the model writes together."""

from dataclasses import replace
from pathlib import Path

from suture.guided.find import is_there
from suture.guided.plan import Action, Place, Plan, Step
from suture.source.draft import Draft
from suture.source.index import Found
from suture.source.python import facts
from suture.source.search import files, matches, sections

_TOGETHER_LINES = 50
_REWRITES = (Action.CHANGE, Action.GUARD)
# Names are settled first. A definition goes last, once the other steps have removed its uses.
_ORDER = [
    *(Action.RENAME, Action.IMPORT, Action.CREATE, Action.ADD, *_REWRITES, Action.CALLERS),
    *(Action.ANNOTATE, Action.DOCUMENT, Action.EXPORT, Action.MOVE, Action.DELETE),
]


def ordered(steps: list[Step]) -> list[Step]:
    """Runs of lines go before all else, the lowest first, while their numbers still hold.

    Documents go last, to describe what was written, and so that no code is copied from them."""
    rewritten = {step.place for step in steps if step.action is Action.CHANGE}
    narrower = (Action.GUARD, Action.ANNOTATE)  # a rewrite does these too
    steps = [s for s in steps if s.action not in narrower or s.place not in rewritten]

    def rank(step: Step) -> tuple[int, int]:
        lines = None if step.place.symbol else step.place.lines
        action = Action.DOCUMENT if step.detail == "test" else step.action  # it needs the new code
        return (-1, -lines[0]) if lines else (_ORDER.index(action), 0)

    return sorted(steps, key=lambda it: (sections.is_prose(it.place.path), rank(it)))


def next_group(draft: Draft, waiting: list[Step]) -> list[Step]:
    """The next step, with those in its file that are best written in the same reply."""
    first, path = waiting[0], waiting[0].place.path
    if first.action is Action.CREATE:
        return [first, *(s for s in waiting[1:] if s.place.path == path and s.action is Action.ADD)]
    if first.action not in (Action.ADD, *_REWRITES) or not files.is_source(path):
        return [first]
    here = [s for s in waiting if s.place.path == path and s.detail != "test"]
    here = [step for step in here if step.place.symbol or not step.place.lines]
    adds = [s for s in here if s.action is Action.ADD and is_there(draft, s.place)]
    changes = [s for s in here if s.action in _REWRITES and is_there(draft, s.place)]
    if first not in (*adds, *changes):
        return [first]
    if whole := [step for step in changes if not step.place.symbol]:
        return [*whole[:1], *adds, *(step for step in changes if step.place.symbol)]
    code = facts.without_docs("".join(draft.show(path, step.place.symbol) for step in changes))
    size = sum(bool(line.strip()) for line in code.split("\n"))
    return [*changes, *adds] if changes and size <= _TOGETHER_LINES else [first]


def is_done(draft: Draft, step: Step, plan: Plan) -> bool:
    """Whether an earlier reply held more than its own step: a new definition, or its docs."""
    path = step.place.path
    added = {s.subject for s in plan.steps if s.action is Action.ADD and s.place.path == path}
    symbols = draft.symbols(path) if path in draft.edited and step.subject in added - {""} else ()
    now = next((each for each in symbols if each.name == step.subject), None)
    if now and step.action is Action.DOCUMENT:
        return matches.is_documented(draft, Found(path, now))
    return bool(now) and step.action is Action.ADD


def left_undone(before: Draft, after: Draft, group: list[Step]) -> list[Step]:
    """The steps of a group that its reply passed over, which are then asked for again.

    A function that the new code calls, and that the reply left alone, was named only to be used.
    """
    if len(group) == 1:
        return []
    path = group[0].place.path
    names = {symbol.short_name for symbol in after.symbols(path)}
    known = {symbol.name for symbol in before.symbols(path)}
    added = [symbol for symbol in after.symbols(path) if symbol.name not in known]
    added = [each for each in added if all(each.parent != it.name for it in added)]
    new_code = "\n".join(after.show(path, symbol.label) for symbol in added)
    is_renamed = any(all(s.short_name != step.name for step in group) for s in added)
    return [
        step
        for step in group
        if step.action is Action.ADD or f"{step.place.short_name}(" not in new_code
        if (step.action is Action.ADD and step.name not in names and not is_renamed)
        or (step.action in _REWRITES and step.place.symbol and _is_same(before, after, step.place))
    ]


def _is_same(before: Draft, after: Draft, place: Place) -> bool:
    path, label = place.path, place.symbol
    return is_there(after, place) and before.show(path, label) == after.show(path, label)


def changed_functions(before: Draft, after: Draft, path: Path) -> list[Place]:
    """Those whose signature isn't what it was."""
    if not files.is_source(path) or not files.exists(before, path):
        return []
    old = {symbol.label: symbol.signature for symbol in before.symbols(path)}
    return [
        Place(path, symbol.label)
        for symbol in after.symbols(path)
        if symbol.kind in ("function", "method")
        and old.get(symbol.label, symbol.signature) != symbol.signature
    ]


def after_rename(step: Step, done: Step) -> Step:
    """A step, with the names that an earlier step gave."""
    old, place = done.place.symbol, step.place
    if done.action is not Action.RENAME or done.detail or place.path != done.place.path:
        return step
    new = ".".join([*old.split(".")[:-1], done.name])
    symbol, beside = (
        new + it.removeprefix(old) if f"{it}.".startswith(f"{old}.") else it
        for it in (place.symbol, step.beside)
    )
    return replace(step, place=replace(place, symbol=symbol), beside=beside)
