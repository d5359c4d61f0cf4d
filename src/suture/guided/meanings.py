"""The definitions that a name in a request can mean, or that it means none."""

import builtins
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from suture.source import languages
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.search import files, matches
from suture.source.search.request import Name, Request

STAND_INS = ("overload", "prototype", "constructor")
"""The roles of definitions that bear another's name."""


def lookup(index: Index, name: Name) -> list[Found]:
    """The symbols that a name can mean. `Box.size` must be in Box, `box.size()` in any class."""
    *qualifiers, short = [part for part in name.parts if part not in ("self", "cls", "this")] or [
        ""
    ]
    same = index.named(short) or index.named(f"#{short}")
    exact = [each for each in same if each.symbol.short_name in (short, f"#{short}")]
    same = exact or (same if name.is_code else [])
    if not name.is_code and name.text.islower():
        same = [each for each in same if each.symbol.kind != "constant" or not each.symbol.parent]
    if number := re.search(r"#\d+$", name.text):
        same = [each for each in same if each.symbol.label.endswith(number[0])]
    qualifiers[-1:] = [class_of(index, it) for it in qualifiers[-1:]]
    qualified = [each for each in same if _qualifies(each, qualifiers)]
    owned = (f for f in qualified if f".{f.symbol.parent}".endswith(f".{'.'.join(qualifiers)}"))
    qualified = (list(owned) if qualifiers else []) or qualified  # a class before its folder
    is_variable = len(qualifiers) == 1 and qualifiers[0].islower()
    if qualified or not is_variable or qualifiers[0] in sys.stdlib_module_names:
        return qualified
    return [each for each in same if each.symbol.kind == "method"]


def class_of(index: Index, name: str) -> str:
    """`Box` for a module's `box = Box()`. Any other name stands for itself."""
    same = [it.symbol for it in index.named(name) if it.symbol.name == name]
    made = re.search(r"= *(?:new )?([A-Z]\w*)\(", same[0].signature) if len(same) == 1 else None
    return made[1] if made and same[0].kind == "constant" and index.named(made[1]) else name


def _qualifies(found: Found, qualifiers: list[str]) -> bool:
    owners = found.symbol.name.split(".")[:-1]
    known = [part.lower() for part in (*found.path.parent.parts, found.path.stem, *owners)]
    return all(qualifier.lower() in known for qualifier in qualifiers)


def narrowed(draft: Draft, found: list[Found], request: Request) -> list[Found]:
    """Of namesakes, the real definitions: no test's, stub, overload, alias or local function."""
    for is_preferred in (
        lambda f: f.symbol.role not in STAND_INS and f.symbol.kind != "impl",
        lambda f: not matches.is_aside(draft, f),
        lambda f: f.symbol.kind != "constant",
        lambda f: f.symbol.kind != "function" or not f.symbol.parent,
        lambda f: f.path.stem in request.identifiers,
    ):
        found = [each for each in found if is_preferred(each)] or found  # type: ignore[no-untyped-call]
    return found


def at_home(name: Name, found: list[Found], homes: set[tuple[Path, str]]) -> list[Found]:
    """Of namesakes, the members of a class that the request names, or else those of no class."""
    members = [each for each in found if (each.path, each.symbol.parent) in homes]
    is_local = not name.is_code and all(each.symbol.kind == "function" for each in found)
    others = [] if is_local or (homes and name.text.startswith("__")) else found
    return members or [each for each in found if not each.symbol.parent] or others


def is_unknown(draft: Draft, index: Index, request: Request, name: Name, texts: list[Path]) -> bool:
    short = name.parts[-1]
    if not name.is_code or name.parts[0] in sys.stdlib_module_names or hasattr(builtins, short):
        return False
    if owners := _owners(index, name):
        held = re.compile(rf"\b(?:self|this)\.{re.escape(short)}\b")
        return not any(held.search(matches.source_of(draft, each)) for each in owners)
    is_called = request.arguments(short) is not None
    return not any(files.holding(draft, texts, short, is_called))


def _owners(index: Index, name: Name) -> list[Found]:
    found = index.named(name.parts[-2]) if len(name.parts) > 1 else []
    return [each for each in found if matches.is_type(each.symbol)]


def elsewhere(draft: Draft, index: Index, unknown: list[Name]) -> Iterator[Found]:
    """What names mean that a class inherits, or that a file outside the search defines."""
    like = next(filter(files.is_source, index.files), None) if unknown else None
    every = draft.root.files(suffixes=languages.suffixes_like(like)) if like else []
    others = sorted(set(every) - set(index.files))
    for name in unknown:
        short, owners = name.parts[-1], _owners(index, name)
        paths = list(islice(files.holding(draft, others, short), 30))
        with closing(Index(draft.root, paths)) as wider:
            same = [*index.named(short), *(wider.named(short) if paths else [])]
        homes = {word for it in owners for word in re.findall(r"\w+", it.symbol.signature)} or {""}
        same = [f for f in same if f.symbol.short_name == short and f.symbol.parent in homes]
        yield from [each for each in same if not matches.is_aside(draft, each)][:1]
