"""Turn a request into steps. The model names them, and code holds each to what is possible.

The model first answers freely, because a choice among the listed places would force it to take
one even where the request is about code that doesn't exist. A line that is no possible step is
asked for again, as a choice.
"""

import re
from dataclasses import replace

from suture.errors import Refused
from suture.guided import exact
from suture.guided.asking import Asker, Rejected, prompt_for
from suture.guided.listing import Listing
from suture.guided.placing import Impossible
from suture.guided.plan import ANSWERS, Action, Plan, Step
from suture.guided.resolving import UNCLEAR, Resolver
from suture.source.search import matches


def read(listing: Listing, asker: Asker, earlier: str = "", hint: str = "") -> Plan:
    """`earlier` is the request that this one follows up; `hint` corrects a rejected edit."""
    text = listing.request.text
    if line := exact.step_line(text):
        try:
            return Resolver(listing, asker, is_exact=True).plan([line])
        except Impossible:
            pass  # "delete duplicates" has the form of a command, and names nothing
    asker.progress.stage("Reading the request")
    plan = _first_reading(listing, asker, f"{listing.question(earlier)}\n{hint}".strip())
    # A small model plans type hints for other requests too, and edits for half of all questions.
    actions = {step.action for step in plan.steps}
    is_hints = actions == {Action.ANNOTATE}
    if is_hints or (text.endswith(("?", "\uff1f", "\u061f")) and not hint and actions - ANSWERS):
        asked = f"{earlier[:160]}\n{text[:600]}\n{hint}".strip()
        wanted = asker.choose("wants", asked, ("types", "docs", "code", "answer"))
        if wanted == "answer":
            own = [step.place for step in plan.steps if step.action is Action.CHANGE]
            if not (places := own or plan.related or plan.guessed):
                raise Refused(f"It isn't clear what the question is about. {UNCLEAR}")
            return Plan(tuple(Step(Action.EXPLAIN, place) for place in places))
        if is_hints and wanted != "types":
            return replace(plan, steps=tuple(Step(Action.CHANGE, s.place) for s in plan.steps))
    return plan


def _first_reading(listing: Listing, asker: Asker, question: str) -> Plan:
    resolver = Resolver(listing, asker, is_exact=False)
    try:
        reply = asker.write(prompt_for("read", question, 120, stop=["\n"]))
        lines = map(str.strip, re.findall(r'(?:"[^"]*"|[^;])+', reply))
        return resolver.plan(list(dict.fromkeys(filter(None, lines))))
    except (Impossible, Rejected):
        line = asker.choose("read", question, _every_step(listing))
    try:
        return resolver.plan([line])
    except Impossible:
        raise Refused(f"It isn't clear what to change. {UNCLEAR}") from None


def _every_step(listing: Listing) -> list[str]:
    """Of every kind, or the model would be forced into the one that is offered."""
    words, paths = listing.words, listing.found.files
    new = [name for name in listing.found.unknown if name.isidentifier()][:3]
    classes = [word for word, each in words.items() if matches.is_type(each.symbol)]
    return [
        *(f"{verb} {word}" for verb in ("edit", "explain") for word in (*words, *paths)),
        *(f"add function {name}" for name in new),
        *(f"add method {home}.{name}" for home in classes for name in new),
        *(f"append {path}" for path in paths),
        *(f"delete {word}" for word in words),
        *(f"rename {word} to {name}" for word in words for name in new),
        *(f"move {word} to {path}" for word in words for path in paths),
        "nothing",
    ]
