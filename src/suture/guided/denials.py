"""What a request rules out. "Don't delete it" has every word of a request to delete."""

import re

from suture.guided.grammar import ARTICLES, KINDS, POLITE
from suture.guided.request import Mention, Request

_DENIES = (
    r"(?:(?:do|should|must|will|to|'s|but|and) not|don't|dont|never|shouldn't|mustn't|won't"
    r"|no need to|instead of|rather than|(?:was|were) going to|(?:i|we) (?:will|'|plan to))"
    r"(?: (?:want to|need to|ever|just|be|get))?"
)
_EDITS = r"(?:add|writ|creat|chang|touch|modify|edit|updat|remov|delet)(?:e|ing)?"
_TAKES_AWAY = r"(?:delet|remov|renam|mov)(?:e|ing)|drop|dropping|rid of"
_RULED_OUT = (
    # Each is what stands before a cue, and what stands after it.
    (rf"{_DENIES}{ARTICLES}|(?:{_DENIES}|without) {_EDITS}{ARTICLES}(?: any| new)?", ""),
    (
        rf"(?:keep|leave|preserve|keeping|leaving){ARTICLES}",
        r"$| (?:\W|and|alone|as|unchanged|intact|untouched|the same)",
    ),
    ("no", " changes?"),
    ("as", r"$| \W"),
)
_NEAR = 80


def asks(request: Request, cue: str) -> bool:
    """Whether a request says it, other than to rule it out."""
    gist = request.gist.replace("no need to", "don't")  # "need" would be taken for a wish
    return any(
        not _is_ruled_out(gist[: found.start()][-_NEAR:].rstrip(), gist[found.end() :])
        for found in re.finditer(rf"(?:^|(?<= ))(?:{cue})(?= |$)", gist)
    )


def _is_ruled_out(before: str, after: str) -> bool:
    return any(
        re.search(rf"(?:^| )(?:{lead})$", before) and re.match(tail, after)
        for lead, tail in _RULED_OUT
    )


def is_spared(mention: Mention) -> bool:
    """Whether it is named in a deletion, rename or move that is ruled out."""
    return mention.follows(
        rf"(?:{_DENIES}|without) (?:{_TAKES_AWAY}){ARTICLES}(?: (?:{KINDS}))?(?: \S+ (?:to|as))?"
    )


def only_spares(request: Request, names: list[Mention]) -> bool:
    """Whether all that it says is that the one function or class that it names must stay."""
    form = rf"{POLITE}(?:{_DENIES})(?: [^\W\d][\w.]*){{2,6}}(?: \W)?$"
    is_last = len(names) == 1 and re.fullmatch(r"(?:(?:to|as) \S+)?\W*", names[0].after)
    return bool(is_last) and is_spared(names[0]) and request.says(form)


def keeps(request: Request) -> bool:
    """Whether it says that what it speaks of must not go."""
    return request.says(f"{_DENIES} (?:(?:delete|remove|drop) (?:it|them)|removed|deleted)")
