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
    is_docs = step.action is Action.DOCUMENT
    steps = [it for it in plan.steps if it.subject or (is_docs and it.action is Action.DOCUMENT)]
    names = list(dict.fromkeys(map(_name, steps)))
    # New code is often spoken of as "it" in another part.
    is_apart = is_docs or all(it.action in (Action.CHANGE, Action.GUARD) for it in steps)
    are_named = all(_has(request.text, name) for name in names)
    if not (step in steps and names[1:] and is_apart and are_named) or request.text[_LONGEST:]:
        return request
    try:
        parts = {name: _part(asker, request, name) for name in names}
    except Rejected:
        return request
    given, copied = (set(_words(it.lower())) for it in (request.text, " ".join(parts.values())))
    lost = {it for it in _words(request.text) if it.lower() not in copied}  # as "and" may be
    is_whole = len(lost) < len(names) and all(it.isalpha() and it[1:].islower() for it in lost)
    is_own = all(_has(part, name) for name, part in parts.items()) and copied <= given
    return Request(parts[_name(step)]) if is_whole and is_own else request


def _name(step: Step) -> str:
    return step.subject_place.short_name or step.place.path.name


def _has(text: str, name: str) -> bool:
    return bool(re.search(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", text))


def _part(asker: Asker, request: Request, name: str) -> str:
    prompt = prompt_for("share", f"Request: {request.text}\nOnly: {name}", _LONGEST // 2)
    return asker.once(prompt).text.strip()
