"""Of a request for changes to several definitions, the part that is about one.

Shown all of it, a small model works every part into each definition.
"""

import re

from suture.guided.asking import Asker, Rejected, prompt_for
from suture.guided.plan import Action, Plan, Step
from suture.source.search.request import Request

_LONGEST = 400
"""In characters. A longer request takes too long to copy."""
_words = re.compile(r"\w+").findall


def share(asker: Asker, request: Request, plan: Plan, step: Step) -> Request:
    """The model copies out each definition's part. Unless the parts add up, it is all of it."""
    code = [it for it in plan.steps if it.subject]
    names = list(dict.fromkeys(it.place.short_name for it in code))
    are_changes = all(it.action in (Action.CHANGE, Action.GUARD) for it in code)
    is_divisible = names[1:] and request.identifiers >= set(names) and len(request.text) < _LONGEST
    if step not in code or not are_changes or not is_divisible:
        return request
    try:
        parts = {name: _part(asker, request, name) for name in names}
    except Rejected:
        return request
    given, copied = (set(_words(it.lower())) for it in (request.text, " ".join(parts.values())))
    lost = {it for it in _words(request.text) if it.lower() not in copied}  # as "and" may be
    is_whole = len(lost) < len(names) and all(it.isalpha() and it[1:].islower() for it in lost)
    is_own = all(name in _words(part) for name, part in parts.items()) and copied <= given
    return Request(parts[step.place.short_name]) if is_whole and is_own else request


def _part(asker: Asker, request: Request, name: str) -> str:
    prompt = prompt_for("share", f"Request: {request.text}\nOnly: {name}", _LONGEST // 2)
    return asker.once(prompt).text.strip()
