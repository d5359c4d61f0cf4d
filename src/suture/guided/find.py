"""Make the short list of places that a request may be about. No model is asked."""

import builtins
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.guided import files, search, stretches
from suture.guided.plan import Place
from suture.guided.request import Name, Request
from suture.guided.stretches import at
from suture.source import names, private
from suture.source.draft import Draft
from suture.source.index import Found, Index

__all__ = ["Shortlist", "at", "lookup", "place_of", "shortlist"]

_LISTED = 3
"""Of the symbols that are found by searching."""
_PLAUSIBLE = 0.3
_CLOSE = 0.7


@dataclass
class Shortlist:
    named: list[Found] = field(default_factory=list)
    """The request gives these by name, by a traceback or by a line's number."""
    searched: list[Found] = field(default_factory=list)
    """These match its wording, the best first."""
    recent: list[Found] = field(default_factory=list)
    """The project's last change touched these."""
    files: dict[str, Path] = field(default_factory=dict)
    """By the word that the model sees. Some may not exist yet."""
    unknown: list[str] = field(default_factory=list)
    """Names in the request that the code doesn't hold anywhere."""
    pointed: Place | None = None
    """The lines that the user selected."""
    is_settled: bool = False
    """Whether the request surely names a function or a constant, so that nothing was searched."""

    @property
    def symbols(self) -> list[Found]:
        return list(dict.fromkeys([*self.named, *self.searched, *self.recent]))


def place_of(found: Found) -> Place:
    return Place(found.path, found.symbol.label)


def shortlist(
    draft: Draft,
    index: Index,
    request: Request,
    scope: Sequence[Path],
    named_files: dict[str, Path],
    pointed: Place | None = None,
) -> Shortlist:
    given = {draft.root.show(path): path for path in scope if not path.is_dir()}
    found = Shortlist(files={draft.root.show(p): p for p in named_files.values()} | given)
    file_words = {part for word in named_files for part in (word, word.rpartition("/")[2])}
    words = [name for name in request.names if name.text not in file_words][:200]
    by_word = {name: _narrowed(draft, lookup(index, name), request) for name in words}
    homes = [f for each in by_word.values() for f in each if search.is_type(f.symbol)]
    by_word = {name: it for name, each in by_word.items() if (it := _at_home(name, each, homes))}
    found.unknown = [n.text for n in words if n not in by_word and _is_unknown(draft, index, n)]
    if pointed:
        found.pointed, found.files = pointed, found.files | _only(draft, pointed.path)
    found.named = list(dict.fromkeys(_first_hand(draft, index, request, pointed)))
    sure = {
        name
        for name, each in by_word.items()
        if name.is_code or (name == words[0] and not each[0].symbol.parent)
        if not all(search.is_type(f.symbol) for f in each)
    }
    found.is_settled = bool(found.named or pointed or sure)
    for name, each in by_word.items():
        # Beside a name that is sure, a word that some class has as a member is just a word.
        is_word = name not in sure and (
            len(each) > 3 or (found.is_settled and each[0].symbol.parent)
        )
        found.named += [f for f in each[:4] if f not in found.named and not is_word]
    found.named = found.named[:12]
    is_elsewhere = any(not files.is_source(p) or not p.exists() for p in named_files.values())
    if not found.is_settled and not is_elsewhere:
        ranked = search.ranked(draft, index, request, found.named, homes[:3])
        floor = (
            max(_PLAUSIBLE * (2 if found.unknown else 1), _CLOSE * ranked[0][1]) if ranked else 0
        )
        found.searched = [each for each, score in ranked[:_LISTED] if score >= floor]
        if (
            len(index.files) == 1
            and files.is_source(index.files[0])
            and stretches.is_small(draft, index.files[0])
        ):
            few = [Found(index.files[0], each) for each in draft.symbols(index.files[0])]
            few = [each for each in few if each.symbol.kind in ("function", "method")]
            found.searched += [f for f in few if len(few) <= _LISTED and f not in found.searched]
        if not found.files and (text := files.best_text(draft, request, scope)):
            found.files = _only(draft, text)
    if len(index.files) == 1 and not found.files:
        found.files = _only(draft, index.files[0])
    _leave_out_private(draft, found, given)
    return found


def _only(draft: Draft, path: Path) -> dict[str, Path]:
    return {draft.root.show(path): path}


def _leave_out_private(draft: Draft, found: Shortlist, given: dict[str, Path]) -> None:
    """Only a path on the command line is the user's word that a model may see a private file."""
    chosen = {*given.values(), found.pointed.path if found.pointed else None}
    paths = {*found.files.values(), *(each.path for each in found.symbols)} - chosen
    hidden = paths - set(private.public(draft.root.path, paths)) if paths else set()
    for name, path in found.files.items():
        if path in hidden and path.exists():
            raise Refused(
                f"git ignores {name}, or it may hold credentials, so the model isn't shown it. "
                "To edit it all the same, give its path after the request."
            )
    for each in (found.named, found.searched):
        each[:] = [it for it in each if it.path not in hidden]


def lookup(index: Index, name: Name) -> list[Found]:
    """The symbols that a name can mean. `Box.size` must be in Box, `box.size()` in any class."""
    *qualifiers, short = [part for part in name.parts if part not in ("self", "cls", "this")] or [
        ""
    ]
    same = index.named(short)
    exact = [each for each in same if each.symbol.short_name == short]
    same = exact or (same if name.is_code else [])
    if not name.is_code and name.text.islower():
        same = [each for each in same if each.symbol.kind != "constant" or not each.symbol.parent]
    if number := re.search(r"#\d+$", name.text):
        same = [each for each in same if each.symbol.label.endswith(number[0])]
    qualified = [each for each in same if _qualifies(each, qualifiers)]
    is_variable = len(qualifiers) == 1 and qualifiers[0].islower()
    if qualified or not is_variable or qualifiers[0] in sys.stdlib_module_names:
        return qualified
    return [each for each in same if each.symbol.kind == "method"]


def _qualifies(found: Found, qualifiers: list[str]) -> bool:
    owners = found.symbol.name.split(".")[:-1]
    known = [part.lower() for part in (*found.path.parent.parts, found.path.stem, *owners)]
    return all(qualifier.lower() in known for qualifier in qualifiers)


def _narrowed(draft: Draft, found: list[Found], request: Request) -> list[Found]:
    """Of namesakes, the real definitions: no test's, stub, overload, alias or local function."""
    for is_preferred in (
        lambda f: f.symbol.role not in ("overload", "prototype") and f.symbol.kind != "impl",
        lambda f: not search.is_aside(draft, f),
        lambda f: f.symbol.kind != "constant",
        lambda f: f.symbol.kind != "function" or not f.symbol.parent,
        lambda f: f.symbol.role in ("setter", "deleter") and request.holds(f.symbol.role),
        lambda f: f.symbol.role not in ("setter", "deleter"),
        lambda f: request.holds(f.path.stem),
    ):
        found = [each for each in found if is_preferred(each)] or found  # type: ignore[no-untyped-call]
    return found


def _at_home(name: Name, found: list[Found], homes: list[Found]) -> list[Found]:
    """Of namesakes, the members of a class that the request names, or else those of no class."""
    named = {(home.path, home.symbol.name) for home in homes}
    members = [each for each in found if (each.path, each.symbol.parent) in named]
    is_common = not name.is_code or name.text.startswith("__")
    others = [] if homes and is_common else found
    return members or [each for each in found if not each.symbol.parent] or others


def _is_unknown(draft: Draft, index: Index, name: Name) -> bool:
    short = name.parts[-1]
    if not name.is_code or name.parts[0] in sys.stdlib_module_names or hasattr(builtins, short):
        return False
    if len(name.parts) > 1 and any(search.is_type(f.symbol) for f in index.named(name.parts[-2])):
        return True
    word = re.compile(rf"(?<!\w){re.escape(short)}(?!\w)")
    return not any(word.search(search.source_of(draft, f)) for f in index.containing(short, 20))


def _first_hand(draft: Draft, index: Index, request: Request, pointed: Place | None) -> list[Found]:
    """The symbol that is selected, at `FILE:LINE`, or innermost in a traceback."""
    if pointed:
        path = pointed.path
        return [Found(path, draft.symbol(path, pointed.symbol))] if pointed.symbol else []
    for file, function in request.frames:
        name = Path(file.replace("\\", "/")).name
        if found := [each for each in index.named(function) if each.path.name == name]:
            return found[:3]
    for file, line in re.findall(r"([\w./-]+\.\w+):(\d{1,7})\b", request.text):
        for path in (p for p in index.files if p.as_posix().endswith(f"/{file}")):
            if symbol := names.innermost(draft.symbols(path), int(line)):
                return [Found(path, symbol)]
    return []


def touched(draft: Draft, index: Index, diff: str) -> list[Found]:
    """The symbols, among the files searched, that hold the lines which a diff added."""
    found: dict[Found, None] = {}
    path, number = None, 0
    for line in diff.split("\n"):
        if line.startswith("+++ b/"):
            path = draft.root.resolve(line[6:].strip())
        elif hunk := re.match(r"@@ \S+ \+(\d+)", line):
            number = int(hunk[1])
        elif line[:1] in "+ " and path and path in index.files:
            try:
                symbol = line[:1] == "+" and names.innermost(draft.symbols(path), number)
            except SutureError:
                continue
            if symbol:
                found[Found(path, symbol)] = None
            number += 1
    return list(found)[:3]
