"""The steps that code carries out alone."""

from suture.guided.exports import export
from suture.guided.job import python_module
from suture.guided.plan import Action, Step
from suture.source import layout
from suture.source.draft import Draft
from suture.source.model import Op
from suture.source.python import imports

ACTIONS = (Action.DELETE, Action.RENAME, Action.MOVE, Action.IMPORT, Action.EXPORT)


def carry_out(draft: Draft, step: Step) -> None:
    path, label = step.place.path, step.place.symbol
    if step.action is Action.DELETE:
        _delete(draft, step)
    elif step.action is Action.IMPORT:
        draft.edit(path, Op.ADD_IMPORT, code=step.name)
    elif step.action is Action.EXPORT:
        export(draft, step.destination or path, path, label)
    elif step.action is Action.RENAME:
        from suture.refactor.rename import rename  # slow to import, and seldom needed

        name = draft.symbol(path, label).name
        rename(draft, path, ".".join(filter(None, [name, step.detail])), step.name)
    else:
        from suture.refactor.move import move

        to = None if step.destination == path else step.destination
        after, before = (None, step.beside) if step.before else (step.beside or None, None)
        move(draft, path, label, to=to, after=after, before=before)


def _delete(draft: Draft, step: Step) -> None:
    path = step.place.path
    if step.place.lines:
        return draft.write(path, layout.remove(draft.text(path), *step.place.lines))
    target = draft.symbol(path, step.place.symbol)
    # A property's setter, or a function's overloads, can't outlive it.
    family = [s for s in draft.symbols(path) if s.name == target.name]
    whole = target.role not in ("setter", "deleter") and any(s.role for s in family)
    for symbol in reversed(family if whole else [target]):
        now = (s for s in draft.symbols(path) if (s.name, s.start) == (symbol.name, symbol.start))
        draft.edit(path, Op.DELETE, next(now).label)
    still_there = any(symbol.name == target.name for symbol in draft.symbols(path))
    if (module := python_module(draft, path)) and not target.parent and not still_there:
        draft.write(path, imports.without_export(module, target.name))
    return None
