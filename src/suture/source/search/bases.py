"""What a class inherits from other files of the project, and from Python's containers."""

import builtins
import collections
import collections.abc
import re
from collections.abc import Collection
from contextlib import closing
from itertools import islice

from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.model import Symbol
from suture.source.search import files, matches

_MOST_CLASSES, _MOST_FILES = 8, 30


def members(draft: Draft, home: Found, wanted: Collection[str], sure: Collection[str]) -> list[str]:
    """How the wanted ones are called. A container's are given only if they are `sure` too."""
    line = [home]
    found: dict[str, str] = {}
    for each in islice(line, _MOST_CLASSES):
        header = each.symbol.signature.partition(each.symbol.short_name)[2]
        for name in re.findall(r"\w+", re.sub(r"\[.*?\]|<.*?>", "", header)):
            kinds = (getattr(it, name, None) for it in (builtins, collections, collections.abc))
            if each.path.suffix == ".py" and (kind := next(filter(None, kinds), None)):
                found |= {it: f"{it}()" for it in wanted if it in sure and hasattr(kind, it)}
            elif name[0].isupper():
                line += [base for base in _types(draft, each, name)[:1] if base not in line]
        if each.path != home.path:
            own = (s for s in draft.symbols(each.path) if s.parent == each.symbol.name)
            found = {s.short_name: _call(s) for s in own if s.short_name in wanted} | found
    return sorted(found.values())


def _call(symbol: Symbol) -> str:
    call = symbol.signature[symbol.signature.find(symbol.short_name) :]
    return re.sub(r"\((?:self|cls)\b,? ?", "(", call)


def _types(draft: Draft, near: Found, name: str) -> list[Found]:
    """The types of a name: in the same file, or else in any."""
    own = [Found(near.path, s) for s in draft.symbols(near.path) if s.name == name]
    if not own:
        defines = re.compile(rf"\b(?:class|interface|trait) {name}\b")
        holders = (path for path, it in draft.search(near.path, name) if defines.search(it.text))
        paths = list(islice(holders, _MOST_FILES))
        with closing(Index(draft.root, paths)) as index:
            own = files.public(draft, index.named(name)) if paths else []
    return [each for each in own if matches.is_type(each.symbol)]
