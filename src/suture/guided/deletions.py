"""Tell a request to delete a symbol from one to take something out of it, or to spare it."""

import re
from itertools import pairwise

from suture.errors import Refused
from suture.guided import denials, grammar
from suture.guided.grammar import ARTICLES, DELETES, KINDS
from suture.guided.request import Mention, Request

OBSOLETE = (
    r"unused|dead|obsolete|deprecated|unneeded|unnecessary|useless|redundant|can go|must go|removed"
    r"|deleted|dropped|(?:not|no longer|isn't|never) (?:needed|used|called)"
)
_PART = (
    r"'s|calls?|arguments?|args?|parameters?|params?|options?|checks?|imports?|decorators?|lines?"
    r"|should|must|case|branch|entry|warning|comments?"
)
_LANDMARK = (
    r"except(?: for)?|but|besides|other than|apart from|not|keep|after|before|above|below|under"
    r"|next to|(?:that|which) (?:calls?|uses?)|calling|using|by"
)
_REMARKS = r"(?:add|write|put|leave) an? (?:\w+ )?(?:todo|fixme|comment|note|warning|reminder)"
_LISTINGS = r"from(?: the| our)?(?: public)? (?:__all__|docs|documentation|readme|api|exports)"
_CONDITION = (
    r"(?:if|when|unless) (?!(?:its?|they|nobody|no one|not|nothing|unused|possible|you|there)\b)\S+"
)


def is_asked(request: Request, mentions: list[Mention], owner: str) -> bool | None:
    """Whether the symbol itself is to go, rather than something in it. None if it is unclear."""
    if not denials.asks(request, f"{DELETES}|{OBSOLETE}"):
        return False
    if not mentions:
        whole = rf"(?:{DELETES}){ARTICLES}(?: (?!in |from |of )\S+){{0,5}} (?:{KINDS})"
        return None if request.says(rf"{whole}|(?:{KINDS}) .* (?:{DELETES}) it") else False
    first = mentions[0]
    if denials.is_spared(first) or (denials.keeps(request) and not first.follows(DELETES)):
        return False
    if first.follows(f"{_REMARKS} .*"):
        return False
    if first.follows(r"take(?: the)?(?: \w+)?") and first.precedes("out"):
        return True
    adjectives = rf"{ARTICLES}(?: (?:{OBSOLETE}|{KINDS}|whole|entire|methods|functions))*"
    if first.follows(f"(?:{DELETES}){adjectives}") and not first.precedes(_PART):
        if first.precedes(_CONDITION):
            return True  # to be refused: it is some call of it that should go
        its_class = f"(?:(?:{KINDS}) )?(?:of|on|off) (?:the )?{re.escape(owner.lower())}(?! 's)"
        if owner and first.precedes(its_class):
            return True
        # "from the report" may be a file, or something that the symbol merely appears in.
        source = re.match(
            r"\s*(?:from|in) (?:the |this )?([a-z]+)\b(?![._/])", request.text[first.end :]
        )
        is_whole = not source or source[1] in ("module", "file", "class", "project", "code")
        return grammar.ends_its_phrase(first) and (is_whole or None)
    if first.follows(f"(?:in|inside|from|of|make|let|have|to|for){ARTICLES}"):
        return False
    if first.precedes(r"'s|(?:should|must)(?! be| go)"):
        return False
    gone = f"(?:(?:{DELETES}) (?:it|them)|(?:take|rip|throw) (?:it|them) out)"
    closing = rf"{gone}(?: please| entirely| completely)?(?: \W)?$"
    return True if denials.asks(Request(first.after), closing) else None


def refuse_unless_meant(request: Request, mentions: list[Mention]) -> None:
    """In "delete the function after load", the one name given is the one that must stay."""
    place = f"(?:{_LANDMARK}){ARTICLES}(?: (?:{KINDS}))?"
    is_landmark = bool(mentions) and mentions[0].follows(place)
    in_part = rf"{_LISTINGS}(?! and| too| as well)|(?:\w+ ){{0,3}}{_CONDITION}"
    if name := next((m.text for m in mentions if m.precedes(in_part)), ""):
        raise Refused(f"To delete all of {name}, say just that. Otherwise name the code to change.")
    between = (request.text[one.end : other.start] for one, other in pairwise(mentions))
    if is_landmark or any(text.strip(", ") == "or" for text in between):
        raise Refused("It isn't clear what to delete. Name each thing that should go.")
