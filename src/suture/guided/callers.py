"""See to the code that calls a changed function. Code refits what it can, the model the rest."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass

from suture.errors import Refused
from suture.guided.job import python_module
from suture.guided.plan import MAX_STEPS, Place
from suture.refactor.signatures import SignatureChange
from suture.source import names, private
from suture.source.draft import Draft
from suture.source.model import Use
from suture.source.names import unnumbered
from suture.source.python.module import Function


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
    notes, found = [], []
    if change and (change.is_narrower or is_asked):
        change = change.with_calls_refitted()
        after, (calls, unsure) = change.after, change.calls
        for call in calls:
            is_left = is_asked and (call.use.path, call.use.line) not in change.mended
            if (is_broken := change.breaks(call)) or is_left:
                found.append((call.use, ast.unparse(call.node.func).rpartition(".")[2], is_broken))
        if places := [*dict.fromkeys(f"{after.root.show(it.path)}:{it.line}" for it in unsure)]:
            notes.append(f"These may call {place.symbol}, and are unchanged: {names.some(places)}.")
    elif is_asked:
        found = [(use, place.short_name, False) for use in _by_text(after, place)]
    callers: dict[Place, Caller] = {}
    for use, name, is_broken in sorted(found, key=lambda each: (each[0].path, -each[0].line)):
        at = _place_of(after, use)
        if (at.path, at.symbol) != (place.path, place.symbol) and (is_broken or at not in callers):
            callers[at] = Caller(at, name, is_broken)
    if len(callers) > MAX_STEPS:
        raise Refused(f"{place.symbol} has {len(callers)} callers to update, over {MAX_STEPS}.")
    for caller in callers.values():
        path, name = caller.place.path, after.root.show(caller.place.path)
        if path != place.path and private.is_private(after.root.path, path):
            raise Refused(f"{name} calls {place.symbol}, and is private. Update it yourself.")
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
    if len(nodes) != 2:
        return None
    name = unnumbered(place.symbol)
    return SignatureChange(place.path, name, (nodes[0], nodes[1]), before, after)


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
    """The symbol that holds a call, or else its statement."""
    if symbol := names.innermost(draft.symbols(use.path), use.line):
        return Place(use.path, symbol.label)
    module, line = python_module(draft, use.path), use.line
    spans = ((node.lineno, node.end_lineno or 0) for node in (module.tree.body if module else ()))
    return Place(use.path, lines=next((it for it in spans if it[0] <= line <= it[1]), (line, line)))
