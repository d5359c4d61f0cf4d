"""Plan a rename: which name goes, and which takes its place."""

import re

from suture.errors import Refused
from suture.guided import denials, grammar
from suture.guided.grammar import KINDS
from suture.guided.locate import Locator
from suture.guided.request import STOP_WORDS, Mention, Request
from suture.guided.steps import Action, Step

_NEW_NAME = r"to|as|into|- >|= >|be called|be named|be renamed|call it|name it|rename it"
_RENAMES = (
    r"rename|renamed|be named|be called (?=\S*_)\S+|change the name of"
    r"|(?:call|name) it \S+(?: instead| everywhere| from now on)*(?: \W)?$"
    r"|^[a-z_][\w.]+ [-=] > [a-z_]\w+$"
)
_OF_NAMES = (
    r"(?:an?|better|its|the) (?:\w+ )?name(?! of (?:the|an?|each))|misnamed|(?:badly|poorly) named"
    r"|spel(?:led|t)|misspel\w+|be called|call it|from now on|(?:reads?|be) (?:better|clearer)"
    r"|^s / \S+ / \S+|^\S+ [-=] > \S+(?: \w+){0,3}$"
)
_MORE_THAN_A_NAME = (
    rf"{grammar.PARAMETER}|{grammar.REFUSES}|add|new|return|returns|variable|alias|attribute|key"
    r"|when|if|use|set|store|take|optional|=(?! >)"
)
_STYLES = r"(?:camel|snake|pascal|kebab|upper|lower)_?case|caps|pep_?8"
_AFTER_NO_NAME = r"the|an?|with|its|our|what|how|case|style|form|names?|conventions?|pep ?8"
_HOW_CALLED = "with|when|if|before|after|once|twice"
_CREATES = "^(?:add|write|create|implement|define) an?"


def plan(request: Request, locator: Locator) -> list[Step]:
    """No steps, if the request is not for a rename."""
    ways = _rename_as_told, _rename_as_hinted, _rename_for_privacy
    steps = next(filter(None, (way(request, locator) for way in ways)), [])
    _refuse_unless_named(request, locator, steps)
    return steps


def _refuse_unless_named(request: Request, locator: Locator, steps: list[Step]) -> None:
    """In "rename load to match the others", the word after "to" is no name."""
    known = [each.mention for each in locator.known(request.mentions)]
    old = next((m for m in known if m.follows(f"{grammar.POLITE}rename(?: the)?")), None)
    if old and any(grammar.joined(request, old, other) for other in known):
        raise Refused("Give each name its new one: `rename a to x and b to y`.")
    if steps:
        given = [m for m in request.mentions if m.short_name == steps[0].name]
        is_unclear = any(_only_describes(m) for m in given[:1] if m.follows("to|as|into"))
    else:
        is_unclear = old is not None and old.precedes("to|as|$")
    if is_unclear:
        raise Refused("It isn't clear what the new name is. Say `rename OLD to NEW`.")


def _only_describes(word: Mention) -> bool:
    if word.precedes("or") or (not word.quote and re.fullmatch(_STYLES, word.text.lower())):
        return True
    return not (word.is_code or word.quote) and word.precedes(_AFTER_NO_NAME)


def _rename_for_privacy(request: Request, locator: Locator) -> list[Step]:
    """In Python, what is private has a leading underscore."""
    wish = re.fullmatch(
        rf"(?:make )?(?:the )?\S+(?: (?:{KINDS}))?(?: should be)? (private|public)(?: \W)?",
        request.gist,
    )
    if not wish or len(named := locator.direct(request)) != 1:
        return []
    found = locator.one_of(named[0], request)
    old = found.symbol.short_name
    if found.path.suffix != ".py" or old.endswith("__"):
        return []
    if old.startswith("_") == (wish[1] == "private"):
        raise Refused(f"{old} is already {wish[1]}.")
    new = f"_{old}" if wish[1] == "private" else old.lstrip("_")
    return [Step(Action.RENAME, request, found.path, found.symbol, new)]


def _rename_as_hinted(request: Request, locator: Locator) -> list[Step]:
    """One name that exists, one that nothing has, and talk of names: whatever the word order."""
    if not denials.asks(request, _OF_NAMES) or request.says(_MORE_THAN_A_NAME):
        return []
    fresh = [m for m in request.mentions if m.arguments in (None, "") and locator.is_fresh(m)]
    olds = [each for each in locator.named(request) if not each.mention.follows("in|on|like")]
    olds = olds or [each for each in locator.known(request.mentions) if each.mention.is_code]
    if len({m.text for m in fresh}) != 1 or fresh[0].quote not in ("", "`") or not olds:
        return []
    found = locator.one_of(next((n for n in olds if not n.is_class), olds[0]), request, olds)
    return [Step(Action.RENAME, request, found.path, found.symbol, fresh[0].short_name)]


def _rename_as_told(request: Request, locator: Locator) -> list[Step]:
    if not denials.asks(request, _RENAMES) or request.says(_CREATES):
        return []
    words = [m for m in request.mentions if m.is_code or m.text.lower() not in STOP_WORDS]
    is_it = denials.asks(request, "rename it")
    words = [m for m in words if not denials.is_spared(m) or (is_it and not m.follows("to|as"))]
    new = next((m for m in words if m.follows(f"(?:{_NEW_NAME})(?: just)?")), None)
    if new is None or (new.precedes(_HOW_CALLED) and not request.says("^rename")):
        return []
    if not request.says("rename|renamed") and grammar.is_vocabulary(new):
        return []
    talk = f"{KINDS}|rename|renamed|name|named|called|call|parameter|param|argument|arg|variable"
    olds = [m for m in words if m != new and (m.is_code or not re.fullmatch(talk, m.text.lower()))]
    named = locator.known(olds)
    for each in named:
        for owner in each.found:
            taken = set(re.findall(r"[(,]\s*\**(\w+)", owner.symbol.signature))
            inner = next((m for m in olds if m != each.mention and m.text in taken), None)
            if inner and owner.symbol.kind != "class" and inner.start < new.start:
                found = locator.one_of(each, request, named)
                return [
                    Step(Action.RENAME, request, found.path, found.symbol, new.text, inner.text)
                ]
    old = _renamed(olds, new)
    chosen = next((each for each in named if each.mention == old), None)
    if chosen is None and request.says(f"the(?: \\S+){{0,2}} (?:{KINDS}) (?:that|which)"):
        found = locator.search.find(Request(request.text[: new.start]))
        return [Step(Action.RENAME, request, found.path, found.symbol, new.short_name)]
    if chosen is None:
        if old is None or any(each.found[0].symbol.kind != "class" for each in named):
            return []  # a local variable, which an ordinary change handles
        raise locator.missing(old.text)
    found = locator.one_of(chosen, request, named)
    return [Step(Action.RENAME, request, found.path, found.symbol, new.short_name)]


def _renamed(words: list[Mention], new: Mention) -> Mention | None:
    earlier = [m for m in words if m.start < new.start and not m.precedes("'s")]
    earlier = [m for m in earlier if not m.follows("(?:in|on)(?: the)?(?: class)?")] or earlier
    direct = [m for m in earlier if m.follows(rf"(?:rename|name of|'s)(?: the)?(?: (?:{KINDS}))?")]
    return next(iter(direct or [m for m in earlier if m.is_code] or earlier), None)
