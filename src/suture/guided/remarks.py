"""Keep a request that is only for a docstring, or only for comments, away from the code.

A small model plans `edit` for most of them, and then changes the code to fit the description.
"""

from dataclasses import replace

from suture.guided.asking import Asker, choice_for
from suture.guided.plan import ONLY_COMMENTS, Action, Step
from suture.source.search import files

_DOCS, _COMMENT, _DOCSTRING = 0.5, 0.7, 0.8
"""The chances that a request is only for docs, and of each kind. SmolLM3 takes many a change to
code and its docs for the docs alone, but mostly less surely than this."""
_OVER_THE_PLAN = 0.97
"""The same for a docstring, where the plan has one step for that and another for the code."""


def kept_to(asker: Asker, request: str, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps as they are, unless two further readings agree that no code is to change."""
    actions, places = {it.action for it in steps}, dict.fromkeys(it.place for it in steps)
    is_in_code = all(files.is_source(place.path) for place in places)
    if actions - {Action.DOCUMENT} != {Action.CHANGE} or not is_in_code:
        return steps
    parts = asker.parts(request)
    if parts.text.strip() != "docs" or parts.chance <= _DOCS:
        return steps
    asked = choice_for("remarks", request, ["docstring", "comment", "code"])
    kind = asker.ask(replace(asked, logprobs=True))
    surely = _OVER_THE_PLAN if Action.DOCUMENT in actions else _DOCSTRING
    if kind.chance_of("doc", "docstring") > surely and all(place.symbol for place in places):
        return tuple(Step(Action.DOCUMENT, place) for place in places)
    if kind.chance_of("comment") > _COMMENT:
        return tuple(Step(Action.CHANGE, place, detail=ONLY_COMMENTS) for place in places)
    return steps
