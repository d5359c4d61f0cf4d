"""Turn a request into steps. The model names them, and code holds each to what is possible.

The model first answers freely, because a choice among the listed places would force it to take
one even where the request is about code that doesn't exist. A line that is no possible step is
asked for again, as a choice.
"""

import re
from dataclasses import replace

from suture.errors import Refused
from suture.guided import exact, parts, remarks
from suture.guided.asking import Asker, Rejected, choice_for, prompt_for
from suture.guided.listing import Listing
from suture.guided.placing import Impossible
from suture.guided.plan import ANSWERS, Action, Plan, Step
from suture.guided.resolving import UNCLEAR, Resolver
from suture.models.base import Reply
from suture.source.search import files, matches, sections

_DOCS = ("document", "doc", "comment")
"""How the model begins a plan for docs."""
_TORN = 0.01
"""If it gave those and an answer this chance, the request is read again."""
_AGREED = 0.3
"""That chance, times the second reading's odds against code. Neither will do alone: SmolLM3 plans
`edit` for most changes to a docstring, and then takes many a bug report for docs."""
_MAYBE = 0.25
"""The chance of docs at which a request is read for whether it is only for those."""
_WANTS = ("types", "docs", "code", "answer")


def read(listing: Listing, asker: Asker, earlier: str = "", hint: str = "") -> Plan:
    """`earlier` is the request that this one follows up; `hint` corrects a rejected edit."""
    text = listing.request.text
    if (word := exact.file_to_go(text)) and listing.file(word) and not listing.symbols(word):
        raise Refused("suture doesn't delete, rename or move whole files. Nothing was changed.")
    if not earlier and (line := exact.step_line(text)):
        try:
            return Resolver(listing, asker, is_exact=True).plan([line])
        except Impossible:
            pass  # "delete duplicates" has the form of a command, and names nothing
    asker.progress.stage("Reading the request")
    question = f"{listing.question(earlier)}\n{hint}".strip()
    plan, first = _first_reading(listing, asker, question)
    plan = plan if hint else parts.completed(listing, asker, plan, _lines(first.text), first)
    # A small model plans type hints for other requests too, and edits for half of all questions.
    actions = {step.action for step in plan.steps}
    is_hints, is_asking = actions == {Action.ANNOTATE}, text.endswith(("?", "\uff1f", "\u061f"))
    docs, no_code = first.chance_of(*_DOCS), first.chance_of(*_DOCS, "explain")
    has_text = any(sections.is_prose(step.place.path) for step in plan.steps)  # the docs are there
    is_clear = (no_code < _TORN or has_text) and not is_asking
    if not is_hints and (hint or actions <= ANSWERS or is_clear):
        return plan
    asked = f"{earlier[:160]}\n{text[:600]}\n{hint}".strip()
    wanted = asker.ask(replace(choice_for("wants", asked, _WANTS), logprobs=True))
    code = _AGREED * wanted.chance_of("code")
    is_agreed = is_hints or is_asking or no_code * wanted.chance_of("answer") > code
    if wanted.text == "answer" and is_agreed:
        own = [step.place for step in plan.steps if step.action is Action.CHANGE]
        if not (places := own or plan.related or plan.guessed):
            raise Refused(f"It isn't clear what the question is about. {UNCLEAR}")
        return Plan(tuple(Step(Action.EXPLAIN, place) for place in places))
    steps = plan.steps
    if is_hints and wanted.text != "types":
        steps = tuple(Step(Action.CHANGE, step.place) for step in steps)
    if _quotes_a_message(listing):
        return replace(plan, steps=steps)
    if docs * wanted.chance_of("docs") > code:
        # The writer is shown the docs that have no step yet, and may still change the code.
        own = [step.place for step in steps if step.action is Action.DOCUMENT]
        bare = {step for step in steps if step.action is Action.CHANGE and step.place not in own}
        shown = "comments" if first.chance_of("comment") > docs / 2 else "docs"
        file = first.text.strip().removeprefix("edit ")
        if shown == wanted.text and _is_whole_file(listing, plan, file):
            # A writer would be shown it without its own docstring.
            choices = [f"document {word}" for word in (file, "*", *listing.words)]
            line = asker.choose("read", question, choices)
            return Resolver(listing, asker, is_exact=False).plan([line])
        steps = tuple(replace(it, detail=shown) if it in bare else it for it in steps)
    if wanted.chance_of("docs") > _MAYBE:
        steps = remarks.kept_to(asker, asked, steps)
    return replace(plan, steps=steps)


def _quotes_a_message(listing: Listing) -> bool:
    """Whether a phrase of the request is in the named code. What that "says" is then no docs."""
    codes = [matches.code_of(listing.draft, each) for each in listing.found.named]
    return any(" " in it and it in code for it in listing.request.quoted for code in codes)


def _lines(reply: str) -> list[str]:
    lines = map(str.strip, re.findall(r'(?:"[^"]*"|[^;])+', reply))
    return list(dict.fromkeys(filter(None, lines)))


def _is_whole_file(listing: Listing, plan: Plan, word: str) -> bool:
    """Whether the plan is about this source file, and nothing points to a part of it."""
    path = None if " " in word else listing.file(word)
    if not path or not files.is_source(path) or not files.exists(listing.draft, path):
        return False
    is_quoted = any(each in listing.draft.text(path) for each in listing.request.quoted)
    return not (is_quoted or listing.found.pointed or any(it.place.symbol for it in plan.steps))


def first_reply(asker: Asker, question: str) -> Reply:
    return asker.once(replace(prompt_for("read", question, 120, stop=["\n"]), logprobs=True))


def _first_reading(listing: Listing, asker: Asker, question: str) -> tuple[Plan, Reply]:
    resolver, reply = Resolver(listing, asker, is_exact=False), Reply("")
    try:
        reply = first_reply(asker, question)
        return resolver.plan(_lines(reply.text)), reply
    except (Impossible, Rejected):
        line = asker.choose("read", question, _every_step(listing))
    try:
        plan = resolver.plan([line])
    except Impossible:
        raise Refused(f"It isn't clear what to change. {UNCLEAR}") from None
    # A choice is one step, and the first answer may have had more.
    rest, paths = " ".join(_lines(reply.text)[1:]), {step.place.path for step in plan.steps}
    left = [
        word for word, path in listing.found.files.items() if word in rest and path not in paths
    ]
    return replace(plan, passed_over=tuple(f"edit {it}" for it in left)), replace(reply, text=line)


def _every_step(listing: Listing) -> list[str]:
    """Of every kind, or the model would be forced into the one that is offered."""
    words, paths = listing.words, listing.found.files
    new = [name for name in listing.found.unknown if name.isidentifier()][:3]
    classes = [word for word, each in words.items() if matches.is_type(each.symbol)]
    return [
        *(f"{verb} {word}" for verb in ("edit", "explain") for word in (*words, *paths)),
        *(f"add {'constant' if name.isupper() else 'function'} {name}" for name in new),
        *(f"add method {home}.{name}" for home in classes for name in new),
        *(f"append {path}" for path in paths),
        *(f"delete {word}" for word in words),
        *(f"rename {word} to {name}" for word in words for name in new),
        *(f"move {word} to {path}" for word in words for path in paths),
        "nothing",
    ]
