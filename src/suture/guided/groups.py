"""Requests about a group of functions that they don't list: `load_*`, or "all the methods"."""

import re
from fnmatch import fnmatchcase

from suture.errors import Refused
from suture.guided import describe
from suture.guided.locate import Locator
from suture.guided.request import Request
from suture.guided.search import is_type
from suture.guided.steps import Action, Step
from suture.source import languages
from suture.source.index import Found
from suture.source.model import Symbol

_PATTERN = re.compile(r"(?<![\w*])(?:\w+_\*|\*_\w+)(?![\w*])")
_EVERY = re.compile(
    r"\b(?:(?:all|every|each)(?: of)?(?: the| its)?|the(?= (?:\w+ )?(?:functions|methods)))"
    r"(?: (?:undocumented|untyped|unannotated))?(?: (public|private))? (function|method)s?\b",
    re.IGNORECASE,
)
_EXCEPT = re.compile(
    r",? (?:except(?: for)?|but not|other than|apart from|besides) ", re.IGNORECASE
)
_NARROWED = r"^(?:(?:that|which)(?! lacks?| \S+ (?:have|no|missing))|for|starting|named|called)"
_CALLABLE = ("function", "method")


def matching(request: Request, locator: Locator) -> list[Found]:
    """The functions of one file that a pattern covers."""
    pattern = _PATTERN.search(request.text)
    if not pattern or len(locator.index.files) != 1:
        return []
    path = locator.index.files[0]
    return [
        Found(path, symbol)
        for symbol in locator.draft.symbols(path)
        if symbol.kind in _CALLABLE and fnmatchcase(symbol.short_name, pattern[0])
    ]


def lacking(request: Request, locator: Locator, action: Action) -> list[Step]:
    """A step for each function of a file or class that has no docstring, or no hints."""
    every, named = _EVERY.search(request.text), locator.direct(request)
    exception = every and _EXCEPT.search(request.text, every.end())
    end = exception.start() if exception else len(request.text)
    named = [each for each in named if each.mention.start < end]
    if not every or not all(each.is_class for each in named):
        return []
    rest = Request(request.text[every.end() : end])
    spared = _excepted(Request(request.text[exception.end() :]), locator) if exception else set()
    names = [m.text for m in rest.mentions if m.is_code or m.text[0].isupper()]
    if set(names) - {each.mention.text for each in named} or rest.says(_NARROWED):
        return []
    if named:
        path, owner = (home := locator.one_of(named[0], request)).path, home.symbol.name
    elif len(locator.index.files) == 1:
        path, owner = locator.index.files[0], ""
    else:
        raise Refused("It isn't clear which functions are meant. Give a file's path, or a class.")
    symbols = locator.draft.symbols(path)
    scopes = {owner} if owner else {"", *(symbol.name for symbol in symbols if is_type(symbol))}
    kinds = ("method",) if every[2].lower() == "method" else _CALLABLE
    unwanted = {"public": True, "private": False}.get((every[1] or "").lower())
    steps = [
        Step(action, Request(request.text[:end].replace(every[0], each.short_name)), path, each)
        for each in symbols
        if each.kind in kinds and each.parent in scopes and each.role not in ("overload", "setter")
        if each.short_name.startswith("_") is not unwanted and each not in spared
        if _lacks(Found(path, each), action, locator)
    ]
    if not steps:
        raise Refused("The code is already as the request asks.")
    return steps


def _excepted(names: Request, locator: Locator) -> set[Symbol]:
    listed = [m for m in names.mentions if m.text.lower() not in ("and", "or", "the")]
    known = locator.known(listed)
    if not known or len(known) != len(listed) or any(each.is_class for each in known):
        raise Refused("It isn't clear which functions to leave out. List their names.")
    return {found.symbol for each in known for found in each.found}


def _lacks(found: Found, action: Action, locator: Locator) -> bool:
    source = locator.search.source(found)
    if locator.draft.language(found.path).name != "Python":
        head = source[: languages.head_of(found.path, source)]
        return action is Action.ANNOTATE or not re.search(r"//|/\*", head)
    if action is Action.DOCUMENT:
        return not describe.summary(source)
    return "->" not in found.symbol.signature
