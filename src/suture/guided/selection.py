"""Keep a rewrite of a definition to the lines that the user selected in it."""

import re
from difflib import SequenceMatcher

from suture.guided.job import Job
from suture.guided.plan import Action, Step
from suture.guided.retyping import gained
from suture.source.model import Symbol
from suture.source.search import ranking

_NEAR = 2
"""An edit this many lines from the selection is taken to be about it."""
_words = re.compile(r"\w+").findall
_assigned = re.compile(r"(\w+)\s*(?::[^=\n]+)?=(?![=>])").findall


def kept_to(job: Job, symbol: Symbol, old: str, new: str) -> str:
    """The new code, less the edits elsewhere that neither the request nor those lines need."""
    place = job.step.place
    if not place.lines or place.symbol != symbol.label or job.step != Step(Action.CHANGE, place):
        return new
    if job.draft.text(job.path) != job.draft.original(job.path).text:
        return new  # the lines are numbered as they were before any step
    first, last = (n - symbol.start_line for n in place.lines)
    was, now = old.split("\n"), new.split("\n")
    opcodes = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    edits = [(slice(a1, a2), slice(b1, b2)) for tag, a1, a2, b1, b2 in opcodes if tag != "equal"]
    far = [(a, b) for a, b in edits if a.stop < first - _NEAR or a.start > last + 1 + _NEAR]
    if far and far == edits:
        job.doubts.append("The selected lines are unchanged, and other code is changed.")
    if far == edits or job.steps[1:]:
        return new
    near = "\n".join(line for a, b in edits if (a, b) not in far for line in (*was[a], *now[b]))
    own = ({*_words(old)} ^ {*_words(new)}) & {*_words(near)} | {*_assigned(near)}
    for a, b in reversed(far):
        changed = " ".join(gained(was[a], now[b]) | gained(now[b], was[a]))
        is_needed = not own.isdisjoint(_words(" ".join(was[a] + now[b])))
        is_moved = not changed or any(it.strip() in near for it in was[a] + now[b] if _words(it))
        if not (is_needed or is_moved or ranking.share(changed, job.request)):
            now[b] = was[a]
    return "\n".join(now)
