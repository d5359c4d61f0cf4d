"""A request for a change to code, and for its test or its document.

A small model may plan only one of the two, or plan a change that the request only reports. And its
code suffers from the words about the other.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from suture.errors import Refused
from suture.guided.asking import Asker
from suture.guided.listing import Listing
from suture.guided.plan import ANSWERS, Plan, Step
from suture.guided.resolving import Resolver
from suture.models.base import Reply
from suture.source.search import files, sections

_NEARLY, _SURE = 0.1, 0.65
"""The chance that the plan had a further step, and that of a second reading which finds one."""
_LIKELY = 0.55
"""That of a reading which another one bears out."""
_MAYBE, _HARDLY = 0.25, 0.03
"""Chances that a request is for code too."""
_ASIDE = re.compile(r"`[^`]*`|\"[^\"]*\"|(?<!\w)'[^']*'|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}")


class _Clauses(NamedTuple):
    head: str = ""
    last: str = ""
    kind: str = ""
    """If the last is read as asking only for a "test", or for "docs", that word."""


def completed(listing: Listing, asker: Asker, plan: Plan, lines: list[str], first: Reply) -> Plan:
    """`lines` are the plan as the model wrote it in its `first` reply."""
    draft, text = listing.draft, listing.request.text
    edits = [step for step in plan.steps if step.action not in ANSWERS]
    if not edits or not first.tokens:
        return plan
    tests = _tests(listing, plan)
    docs = [step for step in edits if step.is_prose]
    code = [step for step in edits if step not in (*tests, *docs)]
    head, last, kind = _clauses(asker, text)
    if not code:
        return _without_code(asker, plan, text, head, tests == edits and not listing.found.recent)
    if texts := [step for step in docs if sections.is_prose(step.place.path)]:
        chance = asker.parts(text).chance_of("code") or 1
        if chance < _HARDLY and not tests:
            return replace(plan, steps=tuple(texts))
        if chance < _MAYBE:
            name = draft.root.show(texts[0].place.path)
            _ask(asker, f"The request may be for {name} alone, and the plan changes code too.")
    own = next((step for step in code if files.is_source(step.place.path)), None)
    is_torn = first.chance_of(";", at=-1) > _NEARLY or listing.found.tested
    if own and not tests and (is_torn or kind == "test") and _has_test(asker, text, kind):
        lines = [*lines, f"test {own.subject or own.place.path.name}"]
        plan = Resolver(listing, asker, is_exact=False).plan(lines)
    if kind == "test" and any(step.detail == "test" for step in plan.steps):
        if asker.choose("adds", last, ["change", "add"]) != "add":
            _ask(asker, "The request may be to update old tests, and only a new one is planned.")
    is_planned = docs if kind == "docs" else _tests(listing, plan)
    return replace(plan, for_code=head if kind and is_planned else "")


def _tests(listing: Listing, plan: Plan) -> list[Step]:
    code = (it for it in plan.steps if it.action not in ANSWERS and files.is_source(it.place.path))
    return [step for step in code if files.is_test(listing.draft, step.place.path)]


def _clauses(asker: Asker, text: str) -> _Clauses:
    """Cut at the last end of a sentence, or else at the last comma."""
    bare = _ASIDE.sub(lambda found: "_" * len(found[0]), text)
    if not (cut := re.match(r"(?s).*[.!;]\s", bare) or re.match(r"(?s).*,\s", bare)):
        return _Clauses()
    head, last = text[: cut.end()].rstrip(), text[cut.end() :].strip()
    if (read := asker.parts(last)).text.strip() in ("test", "docs") and read.chance > _LIKELY:
        return _Clauses(head.rstrip(",;"), last, read.text.strip())
    return _Clauses() if head.endswith(",") else _Clauses(head, last)


def _has_test(asker: Asker, text: str, kind: str) -> bool:
    parts = asker.parts(text)
    if kind == "test":
        return "test" in parts.text and parts.chance_of("code") > _MAYBE
    return parts.text.strip() == "code, test" and parts.chance > _SURE


def _without_code(asker: Asker, plan: Plan, text: str, head: str, is_test: bool) -> Plan:
    """A clause that asks for a test or a document can eclipse those before it. And a report of a
    bug can pass for a request for a test, unless that is for what was just written."""
    parts = asker.parts(text)
    wants_code = parts.text.startswith("code,")
    if wants_code and head and parts.chance > _LIKELY:
        return replace(plan, for_code=head, lacks_code=True)
    if wants_code or ((head or is_test) and parts.chance_of("code") > _MAYBE):
        # Made to plan that change, a model alters code that the request only describes.
        _ask(asker, "The request may ask for a change to code too, and none is planned.")
    return plan


def _ask(asker: Asker, doubt: str) -> None:
    if not asker.progress.confirm(f"{doubt} Go on?"):
        raise Refused(f"{doubt} Ask for the code and the rest one at a time.")
