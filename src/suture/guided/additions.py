"""Plan a new function, method, property, class or constant: its name, and where it goes."""

import builtins
import re
from collections.abc import Callable
from pathlib import Path

from suture.errors import Refused
from suture.guided import denials, grammar
from suture.guided.locate import Locator, Named
from suture.guided.request import STOP_WORDS, Mention, Request, stem
from suture.guided.search import is_type
from suture.guided.steps import Action, Step
from suture.source.index import Found, split_words

_KINDS = {
    **dict.fromkeys(["function", "func", "fn", "helper", "generator", "utility"], "function"),
    **dict.fromkeys(["method", "classmethod", "staticmethod"], "method"),
    **dict.fromkeys(["property", "prop"], "property"),
    **dict.fromkeys(["class", "exception", "subclass"], "class"),
    **dict.fromkeys(["constant", "const"], "constant"),
}
_KIND = "|".join(_KINDS)
_CREATES = "add|write|create|implement|define|introduce|new"
_ADDS = f"{_CREATES}|need|needs|want|provide|expose|have|like|use|missing"
_PREPOSITION = "to|in|into|for|of|on|from|at|with|that|the|so|when|if|it|its|[,.;]"
_MODIFIER = rf"(?: (?!(?:{_PREPOSITION}) )\S+)"
_PART = f"{grammar.PARAMETER}|checks?|guard|support|key|entry|case|call|docstring|handling|hints?"
_NEXT_TO = r"(?:after|below|under|underneath|next to|beside|alongside|before|above|following)"
_THE = r"(?: the)?(?: existing)?(?: (?:function|method|class|property|constant))?"
_MAKE_IT = r"(?:write|implement|create|add|define) (?:it|one|that|this)(?= \W|$| please| on| using)"
WISHES = (
    r"add|support|supports|able|usable|work|works|way to|lacks?|missing|give|implement|iterable"
)
STATE = r"(?:attribute|field) .*(?:initially|at first|starts|starting|defaults?|set to)"
"""Something for the constructor to set, rather than for a property to work out."""
_NO_NAMES = "through|via|inside|docs|documentation|types|annotations|tests?"
_ADJECTIVE = (
    r"read|only|static|class|small|public|private|module|level|simple|async|little|standalone"
    r"|convenience|top|quick|tiny|instance|dunder|magic|custom|named|called"
)


def wanted(request: Request, locator: Locator) -> bool:
    """Whether the request plainly asks for a definition that isn't there yet."""
    if request.says(r"(?:don't|dont|no longer|do not) (?:need|want|use)") or _is_ruled_out(request):
        return False
    noun = re.search(
        rf"(?:^| )(?:{_ADDS}|give \S+){_MODIFIER}{{0,5}}? (?:{_KIND})(?: |$)", request.gist
    )
    name = new_name(request, locator)
    direct = [n for n in locator.direct(request) if not n.is_class and n.mention != name]
    is_new = name is not None and _is_new(name, request, locator)
    if noun and not re.search(rf" (?:{_PART})\b", noun[0]):
        return bool(re.match(rf" ?(?:{_CREATES}) ", noun[0])) or is_new
    if name is None or name.precedes(_PART):
        return False
    if is_new and (request.says(_MAKE_IT) or _is_wished_for(name, request)):
        return True
    if _is_about_a_parameter(name, request, locator):
        return False
    if any(each.mention.follows(f"(?:to|in|into|on|give){_THE}") for each in direct):
        return name.arguments is not None and name.follows(f"(?:{_CREATES})(?: an?)?") and is_new
    if name.follows(f"(?:{_CREATES})(?: an?)?(?: new)?"):
        is_a_name = name.is_code or name.precedes("=") or not name.follows("add|an?|new")
        return is_a_name and (is_new or name.arguments is not None)
    kind_beside = name.precedes(_KIND) or name.follows(_KIND)
    kind_beside |= name.precedes("attribute") and request.says("read - only|readonly|computed")
    kind_beside &= name.is_code or not name.follows(r"the(?: \S+){0,6}")
    offered = name.follows(
        rf"(?:{_ADDS}|lacks|no|give(?: \S+){{1,3}})(?: an?)?(?: (?:{_ADJECTIVE}|-))*"
    )
    is_defined = name.arguments is not None and name.precedes("=|- >|:") and not name.before
    announced = kind_beside or (name.is_code and (offered or is_defined))
    return is_new and announced and not grammar.must_exist(name) and not has_subject(direct)


def _is_ruled_out(request: Request) -> bool:
    cue = f"(?:add|write|create){_MODIFIER}{{0,3}}? (?:{_KIND})"
    return request.says(cue) and not denials.asks(request, cue)


def _is_wished_for(name: Mention, request: Request) -> bool:
    """As in "Box.size() is missing", or "I need a way to empty it: clear_all"."""
    is_last = name.is_code and name.follows(r"[:,]|call it|say") and len(name.after) < 2
    is_member = len(name.parts) > 1 and name.text[0].isupper()
    return (is_last and request.says("a way to")) or (
        is_member and name.precedes("is missing(?! \\w)")
    )


def _is_new(name: Mention, request: Request, locator: Locator) -> bool:
    """A class can gain a method that only other classes have so far."""
    homes = {f.symbol.name for n in locator.direct(request) if n.is_class for f in n.found}
    same = locator.lookup(name)
    is_elsewhere = bool(homes) and all(f.symbol.parent not in homes for f in same)
    return not same or (is_elsewhere and name.follows(f"an?|no|{_ADDS}"))


def _is_about_a_parameter(name: Mention, request: Request, locator: Locator) -> bool:
    """As in "load: add strict=False", or "I want to write load(path, strict=True)"."""
    is_assigned = name.precedes("=") and name.arguments is None and not name.text.isupper()
    is_variable = request.says("constant|variable|attribute|global|(?:top|module) (?:- )?level")
    return (is_assigned and not is_variable) or bool(name.keywords and locator.lookup(name))


def possible(request: Request, locator: Locator) -> bool:
    """Whether it may: it brings a name of its own, or names no function to change."""
    direct = [each for each in locator.direct(request) if not each.is_class]
    name = new_name(request, locator)
    is_given_to = any(each.mention.follows(f"(?:to|into|give){_THE}") for each in direct)
    if is_given_to or _is_ruled_out(request):
        return False
    if name and not locator.lookup(name) and not name.precedes(_PART):
        return not grammar.must_exist(name) and not has_subject(direct)
    return not direct and request.says(WISHES) and not request.says(grammar.PARAMETER)


def has_subject(direct: list[Named]) -> bool:
    return any(grammar.is_subject(n.mention) or not n.mention.before for n in direct)


def new_name(request: Request, locator: Locator) -> Mention | None:
    """The word that stands where the name of the new thing would."""
    talk = f"{_KIND}|{_ADDS}|{_ADJECTIVE}|{_PART}|{_NO_NAMES}"
    usable = [
        m
        for m in request.mentions
        if m.is_code or not (re.fullmatch(talk, m.text.lower()) or m.text.lower() in STOP_WORDS)
        if m.arguments is not None or not re.match(r"[ *&]+\w+\(", request.text[m.end :])  # a type
        if not denials.is_spared(m)
        if not m.reported and not (m.text[0].isupper() and hasattr(builtins, m.text))
        if not any(is_type(f.symbol) for f in locator.lookup(m)) or m.follows(_CREATES)
    ]

    tests: list[Callable[[Mention], bool]] = [
        lambda m: m.follows("called|named|call it|name it"),
        lambda m: (m.is_code or m.precedes("=")) and m.follows(f"(?:{_CREATES})(?: an?)?(?: new)?"),
        lambda m: m.is_code and (m.follows(f"(?:{_KIND})(?: [:,])?") or m.precedes(_KIND)),
        lambda m: m.is_code and m.follows(rf"(?:{_ADDS}|lacks) an?(?: (?:{_ADJECTIVE}|-))*"),
        lambda m: locator.is_fresh(m) and (m.arguments is not None or not m.precedes("=")),
        lambda m: m.follows("an?") and m.precedes(f"(?:{_KIND}) (?:[,:.]|that|which|to|on|for)"),
        lambda m: (
            m.follows(f"(?:{_KIND})(?: [:,])?")
            and not re.fullmatch(r"\w+ing|returns|takes|accepts", m.text)
        ),
        lambda m: m.precedes(_KIND) and not m.follows("the"),
        lambda m: m.follows("^(?:create|write|implement|define)") and m.precedes("[,:]|that|which"),
        lambda m: m.follows("(?:want|need) an?") and m.precedes("that|which"),
        lambda m: m.follows("(?:but|is|'s|has|have) no") and m.precedes("[,.;]|yet"),
    ]
    return next((m for fits in tests for m in usable if fits(m)), None)


def plan(request: Request, locator: Locator) -> list[Step]:
    names = [new_name(request, locator)]
    several = request.says("functions|helpers|methods|properties|constants|classes")
    for mention in request.mentions:
        is_new = mention.text.startswith("__") or locator.is_fresh(mention)
        if (last := names[-1]) and mention.start > last.start and is_new:
            if grammar.joined(request, last, mention) or (several and mention.follows("and|,")):
                names.append(mention)
    return [_step(request, locator, mention) for mention in names]


def _step(request: Request, locator: Locator, mention: Mention | None) -> Step:
    name = mention.short_name if mention else ""
    named = [each for each in locator.named(request) if each.mention != mention]
    anchor, before = _anchor(request, locator, named, mention)
    kind = _kind(request, mention)
    owner = _owner(request, locator, named, mention, kind, anchor)
    if owner and kind in ("", "function"):
        kind = "method"
    related = [each.found[0] for each in named if not each.found[0].symbol.parent]
    if owner:
        members = (f for each in named for f in each.found if f.symbol.parent == owner.symbol.name)
        related = [*members, *related]
    home = owner or anchor or next(iter(related), None)
    path = home.path if home else _file(request, locator)
    scope = owner.symbol.name if owner else ""
    dotted = f"{scope}.{name}".lstrip(".")
    if same := [symbol for symbol in locator.draft.symbols(path) if symbol.name == dotted]:
        where = f"{locator.draft.root.show(path)}:{same[0].start_line}"
        raise Refused(f"{dotted} already exists ({where}). Ask to change it, or use another name.")
    if anchor and (anchor.path, anchor.symbol.parent) != (path, scope):
        raise Refused(f"The new code can't go next to {anchor.symbol.name}. Name another place.")
    return Step(
        Action.ADD,
        request,
        path,
        owner.symbol if owner else None,
        name,
        kind or "function",
        anchor.symbol if anchor else None,
        before,
        related=tuple((f.path, f.symbol) for f in dict.fromkeys(related) if f != owner),
    )


def _kind(request: Request, name: Mention | None) -> str:
    if request.says("class method|static method"):
        return "method"
    if (name and name.text.isupper() and name.arguments is None) or (name and name.precedes("=")):
        return "constant" if name.arguments is None else ""
    if name and name.short_name[0].isupper() and not name.precedes("method|function"):
        return "class"
    words = [
        re.sub("ies$", "y", word).removesuffix("s") if word != "class" else word
        for word in request.gist.split()
    ]
    said = [_KINDS[word] for word in words if word in _KINDS]
    if name:  # "class" is then the home, or what is raised
        said = [kind for kind in said if kind != "class"]
    if not said and request.says("read - only|readonly|no paren\\w+|attribute"):
        return "property"
    return next(iter(said), "")


def _anchor(
    request: Request, locator: Locator, named: list[Named], new: Mention | None
) -> tuple[Found | None, bool]:
    for mention in request.mentions:
        if mention == new or not mention.follows(_NEXT_TO + _THE):
            continue
        if found := locator.lookup(mention):
            chosen = locator.one_of(Named(mention, found), request, named)
            return chosen, mention.follows(f"(?:before|above){_THE}")
        if mention.is_code and not mention.follows(r"(?:that|which|returns) .*"):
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
        if homes := [f for f in locator.index.named(new.parts[-2]) if is_type(f.symbol)]:
            return locator.one_of(Named(new, tuple(homes)), request)
        if new.parts[-2][0].isupper():
            raise locator.missing(new.parts[-2])
    if kind == "class" or request.says("standalone|(?:top|module) (?:- )?level"):
        return None
    member = (
        kind in ("method", "property") or not (new or kind) or bool(new and new.text[:2] == "__")
    )
    classes = [each for each in named if each.is_class and each.mention.arguments is None]
    placed = [
        each
        for each in classes
        if each.mention.follows(f"(?:to|on|in|into|for|give|teach|extend){_THE}|^(?:the )?")
        and not each.mention.follows("(?:next|similar|equal) to")
    ]
    if chosen := placed or (classes if member or not (kind or (new and new.arguments)) else []):
        return locator.one_of(chosen[0], request)
    if anchor and anchor.symbol.kind == "method":
        return _class_of(anchor, locator)
    uses_methods = [each for each in named if all(f.symbol.kind == "method" for f in each.found)]
    if not kind and uses_methods and not (new and new.arguments):
        return _class_of(uses_methods[0].found[0], locator)
    if member or (not kind and new and not new.arguments):
        return unnamed_owner(request, locator, new, member)
    return None


def _class_of(member: Found, locator: Locator) -> Found:
    return Found(member.path, locator.draft.symbol(member.path, member.symbol.parent))


def unnamed_owner(
    request: Request, locator: Locator, new: Mention | None, needed: bool
) -> Found | None:
    for mention in request.mentions:
        is_home = mention != new and mention.follows(f"(?:to|on|in|give){_THE}")
        if is_home and mention.text[0].isupper() and not grammar.is_vocabulary(mention):
            if needed and not locator.index.search([mention.text], 1):
                raise locator.missing(mention.text)
    found = locator.index.search(request.terms, 40)
    classes = [f for f in found if is_type(f.symbol)]
    classes += [_class_of(f, locator) for f in found[:10] if f.symbol.kind == "method"]
    stems = {stem(term) for term in request.terms}
    spelled = [f for f in classes if stems >= set(map(stem, split_words(f.symbol.name)))]
    if spelled:
        return max(spelled, key=lambda f: len(f.symbol.name))
    if needed and not classes and len(locator.index.files) == 1:
        path = locator.index.files[0]
        classes = [Found(path, each) for each in locator.draft.symbols(path) if is_type(each)]
        classes *= len(classes) == 1
    if needed and not classes:
        raise Refused("It isn't clear which class the new member belongs to. Name the class.")
    return max(classes, key=classes.count) if needed else None


def _file(request: Request, locator: Locator) -> Path:
    files = locator.index.files
    if len(files) == 1:
        return files[0]
    if by_name := [
        path for path in files if request.says(f"(?:to|in){_THE} {re.escape(path.stem)}")
    ]:
        return by_name[0]
    if found := locator.search.scored(request).most_common(1):
        return found[0][0].path
    raise Refused("It isn't clear which file the new code belongs in. Give the file's path.")
