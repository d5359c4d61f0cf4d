"""See to the code that calls a changed function. Code refits what it can, the model the rest."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from suture.errors import Refused
from suture.guided.job import python_module
from suture.guided.plan import MAX_STEPS, Place
from suture.refactor.signatures import SignatureChange
from suture.source import names, private
from suture.source.draft import Draft
from suture.source.model import Use
from suture.source.python.module import Function

_LISTED = 5


@dataclass(frozen=True)
class Caller:
    place: Place
    of: str
    """The name that it calls."""
    is_broken: bool
    """If so it must change, and only in what it passes. Otherwise it may stay as it is."""


Update = Callable[[Draft, Caller], Draft]


def updated(
    before: Draft, after: Draft, place: Place, is_asked: bool, update: Update
) -> tuple[Draft, list[str]]:
    """The draft with no call left that the function now turns away, and notes for the user.

    If `is_asked`, the model is shown the other callers too.
    """
    change = _signature_change(before, after, place)
    notes = []
    if change and (change.is_narrower or is_asked):
        change = change.with_calls_refitted()
        after, (calls, unsure) = change.after, change.calls
        found = [
            (call.use, ast.unparse(call.node.func).rpartition(".")[2], change.breaks(call))
            for call in calls
            if change.breaks(call)
            or (is_asked and (call.use.path, call.use.line) not in change.mended)
        ]
        if unsure:
            notes.append(
                f"These may call {place.symbol}, and are unchanged: {_where(after, unsure)}."
            )
    else:
        found = (
            [(use, place.short_name, False) for use in _by_text(after, place)] if is_asked else []
        )
    callers: dict[Place, Caller] = {}
    for use, name, is_broken in sorted(found, key=lambda each: (each[0].path, -each[0].line)):
        at = _place_of(after, use)
        if (at.path, at.symbol) != (place.path, place.symbol) and (is_broken or at not in callers):
            callers[at] = Caller(at, name, is_broken)
    if len(callers) > MAX_STEPS:
        raise Refused(
            f"{place.symbol} has {len(callers)} callers to update; the limit is {MAX_STEPS}."
        )
    for caller in callers.values():
        if caller.place.path != place.path and private.is_private(
            after.root.path, caller.place.path
        ):
            name = after.root.show(caller.place.path)
            raise Refused(
                f"{name} calls {place.symbol}, and is private. Update that call yourself."
            )
        after = update(after, caller)
    return after, notes


def _signature_change(before: Draft, after: Draft, place: Place) -> SignatureChange | None:
    modules = python_module(before, place.path), python_module(after, place.path)
    nodes = [
        each.node
        for module in modules
        for each in (module.definitions if module else ())
        if each.symbol.label == place.symbol and isinstance(each.node, Function)
    ]
    name = place.symbol.partition("#")[0]
    return (
        SignatureChange(place.path, name, (nodes[0], nodes[1]), before, after)
        if len(nodes) == 2
        else None
    )


def _by_text(draft: Draft, place: Place) -> list[Use]:
    """In other languages, every line that calls the name. The checker has the last word."""
    call = re.compile(rf"(?<![\w$]){re.escape(place.short_name)}\s*\(")
    return [
        Use(path, number, line)
        for path, document in draft.search(place.path, place.short_name)
        for number, line in enumerate(document.text.split("\n"), 1)
        if call.search(line) and not re.match(r"\s*(?://|/?\*)", line)
    ]


def _place_of(draft: Draft, use: Use) -> Place:
    symbol = names.innermost(draft.symbols(use.path), use.line)
    return (
        Place(use.path, symbol.label)
        if symbol
        else Place(use.path, lines=_statement(draft, use.path, use.line))
    )


def _statement(draft: Draft, path: Path, line: int) -> tuple[int, int]:
    module = python_module(draft, path)
    spans = ((node.lineno, node.end_lineno or 0) for node in (module.tree.body if module else ()))
    return next((span for span in spans if span[0] <= line <= span[1]), (line, line))


def _where(draft: Draft, uses: list[Use]) -> str:
    places = list(dict.fromkeys(f"{draft.root.show(use.path)}:{use.line}" for use in uses))
    return ", ".join(places[:_LISTED]) + f" and {len(places) - _LISTED} more" * (
        len(places) > _LISTED
    )
