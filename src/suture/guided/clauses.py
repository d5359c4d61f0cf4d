"""Split a request into its jobs."""

import re
from collections.abc import Iterator

from suture.guided import additions, grammar
from suture.guided.grammar import DOCS, HINTS, POLITE, REFUSES, WISH
from suture.guided.locate import Locator
from suture.guided.request import Request

_CUT = re.compile(
    r"(?<=[.;!])\s+|\n+|,?\s+(?:and\s+then|and\s+also|and|then)\s+|,\s+also\s+"
    r"|,\s+(?=(?:remove|delete|rename|move|document) |[\w.]+ (?:to|->) \w+(?:,| and |\.?$))"
)
_OWN_VERB = (
    rf"{POLITE}(?:add|create|write|remove|delete|drop|rename|move|make|change|give|update|fix"
    r"|document|annotate|have|let|set|use|call|import|in)"
)
_A_RENAME = "rename .* (?:to|as|- >)"
_ANOTHER_RENAME = r"^\S+ (?:to|as|- >) \S+(?: \W)?$"
_WHOLE_JOB = (
    rf"{POLITE}(?:(?:remove|delete) \S+|(?:rename|move) \S+ (?:to|after|before|above|below) \S+)$"
)
_LIKEWISE = re.compile(
    r"(?:[.,;]|\band\b)(?: and| then| also){0,2} "
    r"(?:(?:do the |do )?(?:same(?: thing)?|likewise|ditto) (?:for|in|to|with) ([^;]{1,200}?)"
    r"|(?:for |in )?([\w.()`]+) (?:too|as well))[.!]?$",
    re.IGNORECASE,
)


def split(request: Request, locator: Locator) -> Iterator[Request]:
    """A new job begins at a clause with a place, or a kind of edit, of its own."""
    request, others = _without_likewise(request, locator)
    masked = request.text
    for text in (*request.quoted, *(m.arguments for m in request.mentions if m.arguments)):
        masked = masked.replace(text, "_" * len(text))
    start, verb = 0, ""
    cuts = list(_CUT.finditer(masked))
    for cut, following in zip(cuts, [*cuts[1:], None], strict=False):
        so_far = Request(verb + request.text[start : cut.start()])
        part = Request(request.text[cut.end() : following.start() if following else None])
        is_rename = so_far.says(_A_RENAME) and part.says(_ANOTHER_RENAME) and locator.direct(part)
        if is_rename or _is_new_job(so_far, part, locator):
            yield so_far
            start, verb = cut.end(), "rename " if is_rename else ""
    yield (last := Request(verb + request.text[start:]))
    if others:
        first = next((n.mention for n in locator.direct(last) if not n.is_class), None)
        for name in others:
            if first:
                yield Request(last.text[: first.start] + name + last.text[first.end :])
            else:
                yield Request(f"In {name}, {last.text}")


def _without_likewise(request: Request, locator: Locator) -> tuple[Request, list[str]]:
    """A request less its closing "same for a and b", and those names."""
    found = _LIKEWISE.search(request.text)
    if not found:
        return request, []
    rest, tail = Request(request.text[: found.start()]), Request(found[1] or found[2])
    names = [
        each.mention.text
        for each in locator.known(tail.mentions)
        if each.found[0].symbol.kind in ("function", "method")
    ]
    if not found[1]:  # "call a() and b() too" is a list, and "and sort too" is a verb
        ending = [m for m in rest.mentions if m.end >= len(rest.text.rstrip())]
        is_list = any(m.is_code or locator.lookup(m) for m in ending)
        has_a_place = any(not each.is_class for each in locator.direct(rest))
        if is_list or not has_a_place or not all(m.is_code for m in tail.mentions):
            return request, []
    words = [m for m in tail.mentions if m.is_code or m.text.lower() not in ("and", "the")]
    return (rest, names) if names and len(names) == len(words) else (request, [])


def _is_new_job(so_far: Request, part: Request, locator: Locator) -> bool:
    if not so_far.says(f"{WISH}|create|write|move|drop|give|set|document|import|{REFUSES}"):
        return False  # a symptom, whose cure is still to come
    if so_far.says(f"^(?:please )?(?:do )?{grammar.SPARES}") and not locator.direct(so_far):
        return False
    if part.says(r"(?:update|fix|change|adjust)(?: \w+){0,2} (?:callers?|uses|usages?|references)"):
        return False  # a rename or a move does that by itself
    if part.says(r"^make sure (?:nothing|everything|the tests|it still)|^in the other \w+s"):
        return False
    own = locator.direct(part)
    if additions.wanted(part, locator) and not additions.wanted(so_far, locator):
        return any(not each.is_class for each in locator.direct(so_far)) and part.says("add|give")
    has_verb = part.says(_OWN_VERB) or any(n.mention.precedes("should|must|needs?") for n in own)
    if not has_verb:
        return False
    earlier = {found for each in locator.named(so_far) for found in each.found}
    is_over = so_far.says(_WHOLE_JOB)  # so that even a plain word after it is a name
    if any((each.mention.is_code or is_over) and earlier.isdisjoint(each.found) for each in own):
        return True
    if additions.wanted(so_far, locator):
        return additions.wanted(part, locator) and not part.says(f"it|{DOCS}|{HINTS}")
    kinds = [[clause.says(cue) for cue in (DOCS, HINTS, "rename")] for clause in (so_far, part)]
    return kinds[0] != kinds[1] and not so_far.says("has no|missing|lacks|without")
