"""No model reads a request to delete, rename or move, so any other wish in it would be lost."""

import re

from suture.errors import Refused
from suture.guided.grammar import DELETES, POLITE
from suture.guided.request import Request
from suture.guided.steps import Action, Step

_JOBS = {Action.DELETE: "deletion", Action.RENAME: "rename", Action.MOVE: "move"}
_SEAM = re.compile(r"(?:[,;.]\s+|\s+)(?:and|but|then|plus)\s+|[,;.]\s+")
_SECOND_NAME = (
    r"alias|shim|wrapper|stub|deprecat(?:ion|e)"
    r"|(?:keep|leave?)(?:ing)? (?:the (?:old|original) name|\S+ (?:working|around|available))"
)
_FOLLOWS_ANYWAY = (
    r"callers?|calls|call sites?|uses|usages?|users|references?|refs|occurrences?|everywhere"
    r"|every (?:use|call)|imports?|importable|exports?|__all__|wherever|where it"
)
_EDITS = (
    rf"{DELETES}|add|adding|make(?! sure)|making|use|replace|replacing|rewrite|inline|return"
    r"|returning|raise|raising|change|rename|move|have|let|give|strip|convert|handle|accept|allow"
    r"|check|log|print|cache|sort|wrap|simplify|default|set|skip|ignore|validate|create|write"
)
_THE_JOB_ITSELF = {Action.DELETE: DELETES, Action.RENAME: "rename", Action.MOVE: "move"}
_ONLY_THERE = r"(?:only|just) (?:in|inside)|(?:in|inside)(?: \S+){1,3} only"


def refuse(request: Request, steps: list[Step]) -> None:
    if not steps or (action := steps[0].action) not in _JOBS:
        return
    names = {step.target.short_name for step in steps if step.target} | {steps[0].name} - {""}
    start = next((m.end for m in request.mentions if m.short_name in names), len(request.text))
    rest = request.text[start:]
    if action is Action.RENAME and not steps[0].kind and Request(rest).says(_ONLY_THERE):
        raise Refused("A rename changes every use. For one place, ask for a change to that place.")
    for place, part in enumerate(map(Request, _SEAM.split(rest))):
        if _keeps_the_old_name(part, action) or (place and _is_another_job(part, action, names)):
            raise Refused(
                f'A {_JOBS[action]} does nothing else, so "{part.text.strip(". ")}" would be left '
                "undone. Ask for each by itself."
            )


def _keeps_the_old_name(part: Request, action: Action) -> bool:
    is_wanted = part.says(f"(?<!^to )(?:{_SECOND_NAME})") and not part.says("no|don't|not|without")
    return action is Action.RENAME and is_wanted


def _is_another_job(part: Request, action: Action, names: set[str]) -> bool:
    if not part.says(f"{POLITE}(?:{_EDITS})") or part.says(_FOLLOWS_ANYWAY):
        return False
    is_about_it = part.says("it|its|them|their|both") or any(map(part.holds, names))
    again = f"{POLITE}(?:{_THE_JOB_ITSELF[action]})"
    return not part.says(again if is_about_it else rf"{again}(?: please)?(?: \W)?$")
