"""The steps that code carries out alone."""

from suture.errors import Refused
from suture.guided import needs
from suture.guided.writers.base import Attempt
from suture.source.model import Op
from suture.source.python import imports
from suture.source.python.module import parse_document


def delete(attempt: Attempt) -> None:
    draft, path, target = attempt.draft, attempt.step.path, attempt.symbol
    # A property's setter, or a function's overloads, can't outlive it.
    family = [s for s in draft.symbols(path) if s.name == target.name]
    whole = target.role not in ("setter", "deleter") and any(s.role for s in family)
    for symbol in reversed(family if whole else [target]):
        now = next(
            s for s in draft.symbols(path) if (s.name, s.start) == (symbol.name, symbol.start)
        )
        draft.edit(path, Op.DELETE, now.label)
    still_there = any(symbol.name == target.name for symbol in draft.symbols(path))
    if (module := attempt.module) and not target.parent and not still_there:
        draft.write(path, imports.without_export(module, target.name))


def rename(attempt: Attempt) -> None:
    from suture.source.refactor.rename import rename  # jedi is slow to import

    step = attempt.step
    name = ".".join(filter(None, [attempt.symbol.name, step.kind]))
    rename(attempt.draft, step.path, name, step.name)


def move(attempt: Attempt) -> None:
    from suture.source.refactor.move import move

    step = attempt.step
    beside = step.anchor.label if step.anchor else None
    move(
        attempt.draft,
        step.path,
        attempt.symbol.label,
        to=None if step.destination == step.path else step.destination,
        after=None if step.before else beside,
        before=beside if step.before else None,
    )


def add_import(attempt: Attempt) -> None:
    attempt.draft.edit(attempt.step.path, Op.ADD_IMPORT, code=attempt.step.name)


def remove_imports(attempt: Attempt) -> None:
    draft, path = attempt.draft, attempt.step.path
    module = attempt.module
    if module is None:
        raise Refused("suture removes imports only from Python files that parse.")
    known = imports.imported_names(module)
    names = attempt.step.name.split()
    if names and not known.intersection(names):
        raise Refused(f"{draft.document(path).name} does not import {' or '.join(names)}.")
    if not names and path.stem == "__init__":
        raise Refused("A package's imports may be there for its users. Name the one to remove.")
    for name in known.intersection(names) or needs.unused_imports(draft, path):
        draft.write(path, imports.without_import(parse_document(draft.document(path)), name))
