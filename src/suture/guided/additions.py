"""Plan a new function, method, property, class or constant: its name, and where it goes."""

import re
from pathlib import Path

from suture.errors import Refused
from suture.guided.locate import Locator, Named
from suture.guided.request import STOP_WORDS, Mention, Request
from suture.guided.steps import Action, Step
from suture.source.index import Found

_KINDS = {
    **dict.fromkeys(["function", "func", "fn", "helper", "generator", "utility"], "function"),
    **dict.fromkeys(["method", "classmethod", "staticmethod"], "method"),
    **dict.fromkeys(["property", "prop"], "property"),
    **dict.fromkeys(["class", "exception", "subclass"], "class"),
    **dict.fromkeys(["constant", "const"], "constant"),
}
_KIND = "|".join(_KINDS)
_ADDS = "add|write|create|implement|define|introduce|new|need|needs|want|provide|expose|have|like"
_PREPOSITION = "to|in|into|for|of|on|from|at|with|that|the|so|when|if|it|its"
_MODIFIER = rf"(?: (?!(?:{_PREPOSITION}) )\S+)"
_PART = (
    r"arguments?|args?|parameters?|params?|kwarg|options?|flag|keyword|checks?|guard|support|key"
    r"|entry|case|decorator|call|docstring|handling|handler|=|annotation"
)
_NEXT_TO = r"(?:after|below|under|underneath|next to|beside|before|above|following)"
_THE = r"(?: the)?(?: existing)?(?: (?:function|method|class|property|constant))?"


def wanted(request: Request, locator: Locator) -> bool:
    """Whether the request asks for a definition that isn't there yet."""
    noun = re.search(
        rf"(?:^| )(?:(?:{_ADDS})|give \S+){_MODIFIER}{{0,5}}? (?:{_KIND})(?: (\S+)|$)", request.gist
    )
    if noun and not re.search(rf" (?:{_PART})\b", noun[0]):
        return not request.says(r"^(?:we )?(?:don't|dont|no longer|do not) (?:need|want)")
    name = _new_name(request, locator)
    if name is None or not name.follows(
        r"(?:add|write|create|implement|define|new)(?: an?)?(?: new)?"
    ):
        return False
    into = [n for n in locator.named(request) if n.mention.follows(f"(?:to|in|into|on){_THE}")]
    in_function = any(each.found[0].symbol.kind != "class" for each in into)
    return (
        name.is_code and not in_function and not name.precedes(_PART.removesuffix("|=|annotation"))
    )


def _new_name(request: Request, locator: Locator) -> Mention | None:
    """The word that stands where the name of the new thing would."""
    usable = [
        m
        for m in request.mentions
        if m.is_code or not re.fullmatch(f"{_KIND}|{_ADDS}|named|called", m.text.lower())
        if m.is_code or m.text.lower() not in STOP_WORDS
    ]
    adjectives = r"(?:read|only|static|class|small|public|private|module|level|simple|async|little)"
    for fits in (
        lambda m: m.follows("called|named|call it|name it"),
        lambda m: m.is_code and m.follows(f"(?:{_ADDS})(?: an?)?(?: new)?|^"),
        lambda m: m.is_code and (m.follows(f"(?:{_KIND})(?: [:,])?") or m.precedes(_KIND)),
        lambda m: m.follows(f"(?:{_KIND})(?: [:,])?") and not m.text.endswith("ing"),
        lambda m: m.precedes(_KIND) and not re.fullmatch(adjectives, m.text.lower()),
        lambda m: m.is_code and m.arguments is not None and not locator.lookup(m),
    ):
        for mention in filter(fits, usable):
            is_home = mention.precedes("class|method") and locator.lookup(mention)
            if not (is_home and locator.lookup(mention)[0].symbol.kind == "class"):
                found: Mention = mention
                return found
    return None


def plan(request: Request, locator: Locator) -> list[Step]:
    mention = _new_name(request, locator)
    name = mention.short_name if mention else ""
    named = [each for each in locator.named(request) if each.mention != mention]
    anchor, before = _anchor(request, locator, named, mention)
    kind = next((_KINDS[word] for word in request.gist.split() if word in _KINDS), "")
    if request.says("class method|static method"):
        kind = "method"
    elif mention and not mention.follows(_KIND) and not mention.precedes(_KIND) and kind == "class":
        kind = "class" if name[:1].isupper() else ""
    owner = _owner(request, locator, named, mention, kind, anchor)
    if not kind:
        kind = "constant" if name.isupper() else "class" if name[:1].isupper() else "function"
    if owner and kind == "function":
        kind = "method"
    related = [locator.one_of(n, request) if len(n.found) == 1 else n.found[0] for n in named]
    home = owner or anchor or next(iter(related), None)
    path = home.path if home else _file(request, locator)
    dotted = f"{owner.symbol.name}.{name}" if owner else name
    if same := [symbol for symbol in locator.draft.symbols(path) if symbol.name == dotted]:
        where = f"{locator.draft.root.show(path)}:{same[0].start_line}"
        raise Refused(f"{dotted} already exists ({where}). Ask to change it, or use another name.")
    if anchor and anchor.symbol.parent != (owner.symbol.name if owner else ""):
        raise Refused(f"A new {kind} can't go next to {anchor.symbol.name}. Name another place.")
    step = Step(
        Action.ADD,
        request,
        path,
        owner.symbol if owner else None,
        name,
        kind,
        anchor.symbol if anchor else None,
        before,
        related=tuple((each.path, each.symbol) for each in related if each != owner),
    )
    return [step]


def _anchor(
    request: Request, locator: Locator, named: list[Named], new: Mention | None
) -> tuple[Found | None, bool]:
    for mention in request.mentions:
        if mention == new or not mention.follows(_NEXT_TO + _THE):
            continue
        if found := locator.lookup(mention):
            chosen = locator.one_of(Named(mention, found), request, [each.found for each in named])
            return chosen, mention.follows(f"(?:before|above){_THE}")
        if mention.is_code and not request.says(f"that .* {re.escape(mention.text.lower())}"):
            raise locator.missing(mention.text)
    return None, False


def _owner(
    request: Request,
    locator: Locator,
    named: list[Named],
    new: Mention | None,
    kind: str,
    anchor: Found | None,
) -> Found | None:
    """The class that the new definition is a member of."""
    if new and len(new.parts) > 1:
        if homes := [f for f in locator.index.named(new.parts[-2]) if f.symbol.kind == "class"]:
            return locator.one_of(Named(new, tuple(homes)), request)
        if new.parts[-2][0].isupper():
            raise locator.missing(new.parts[-2])
    member = kind in ("method", "property") or bool(new and new.text.startswith("__"))
    classes = [each for each in named if each.found[0].symbol.kind == "class"]
    placed = [
        each
        for each in classes
        if each.mention.follows(f"(?:to|on|in|into|give){_THE}|^(?:the )?")
        and not each.mention.follows("(?:next|similar|equal) to")
    ]
    if kind != "class" and (chosen := placed or (classes if member else [])):
        return locator.one_of(chosen[0], request)
    if anchor and anchor.symbol.kind == "method":
        return Found(anchor.path, locator.draft.symbol(anchor.path, anchor.symbol.parent))
    return _unnamed_owner(request, locator, new) if member else None


def _unnamed_owner(request: Request, locator: Locator, new: Mention | None) -> Found:
    for mention in request.mentions:
        if mention != new and mention.follows(f"(?:to|on|in|give){_THE}|^"):
            homes = [f for f in locator.index.named(mention.text) if f.symbol.kind == "class"]
            if homes:
                return locator.one_of(Named(mention, tuple(homes)), request)
            if mention.text[0].isupper() and mention.before and mention.text != "True":
                raise locator.missing(mention.text)
    for found in locator.index.search(request.terms, 30):
        name = found.symbol.name if found.symbol.kind == "class" else found.symbol.parent
        if found.symbol.kind in ("class", "method"):
            return Found(found.path, locator.draft.symbol(found.path, name))
    raise Refused("It isn't clear which class the new member belongs to. Name the class.")


def _file(request: Request, locator: Locator) -> Path:
    files = locator.index.files
    if len(files) == 1:
        return files[0]
    if by_name := [
        path for path in files if request.says(f"(?:to|in){_THE} {re.escape(path.stem)}")
    ]:
        return by_name[0]
    if found := locator.ranked(request):
        return found[0].path
    raise Refused("It isn't clear which file the new code belongs in. Give the file's path.")
