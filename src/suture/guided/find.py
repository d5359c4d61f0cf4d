"""Make the short list of places that a request may be about. No model is asked."""

import builtins
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.guided.plan import MAX_STEPS, Place
from suture.source import languages, names, private
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.search import files, matches, stretches
from suture.source.search.request import Name, Request

_MOST_SELECTED = 200
_LISTED = 3
"""Of the symbols that are found by searching."""
_PLAUSIBLE, _SURE = 0.3, 0.5
"""Scores, where accounting for every word of the request is worth about 1."""
_CLOSE, _TIED = 0.7, 0.9
"""Shares of the best score."""
STAND_INS = ("overload", "prototype", "constructor")
"""The roles of definitions that bear another's name."""


@dataclass
class Shortlist:
    scope: Sequence[Path] = ()
    """The paths that were given beside the request."""
    named: list[Found] = field(default_factory=list)
    """The request gives these by name, by a traceback or by a line's number."""
    searched: list[Found] = field(default_factory=list)
    """These match its wording, the best first."""
    leading: list[Found] = field(default_factory=list)
    """Those of them that match well, and about as well as the best."""
    unsure: list[Found] = field(default_factory=list)
    """Members that an ordinary word of the request may name, as `close` may."""
    recent: list[Found] = field(default_factory=list)
    """The project's last change touched these."""
    files: dict[str, Path] = field(default_factory=dict)
    """By the word that the model sees. Some may not exist yet."""
    private: dict[Path, str] = field(default_factory=dict)
    """Those of `files` of which a model may know only the name."""
    unknown: list[str] = field(default_factory=list)
    """Names in the request that the searched files don't hold anywhere."""
    elsewhere: list[Found] = field(default_factory=list)
    """What such names mean in another file, or in a base class. These are no places to edit."""
    likely_text: Path | None = None
    """One of `files` that the request doesn't name, and that has a setting like its words."""
    pointed: Place | None = None
    """The lines that the user selected."""
    cited: list[Place] = field(default_factory=list)
    """The lines that the request gives by their numbers."""
    is_settled: bool = False
    """Whether the request surely names a function or a constant, so that nothing was searched."""

    @property
    def symbols(self) -> list[Found]:
        return list(dict.fromkeys([*self.named, *self.searched, *self.recent]))

    def refuse_private(self, paths: Iterable[Path]) -> None:
        for name in (self.private[it] for it in paths if it in self.private and it.exists()):
            raise Refused(
                f"git ignores {name}, or it may hold credentials, so the model isn't shown it. "
                "To edit it all the same, give its path after the request."
            )

    def in_doubt(self, request: Request) -> list[Found]:
        """Those of `unsure` that are worth a question. A model takes most words for names, so
        beside a sure name only one that opens the first of several clauses is."""
        # A writer finds work in a wrong function, and leaves a wrong constant alone.
        if self.pointed or any(f.symbol.kind == "constant" for f in self.leading):
            return []
        first = re.findall(r"^(\w+) [^,;.\n]*[,;.\n]\s*\w", request.text)
        unsure = (f for f in self.unsure if f not in self.named)
        return [f for f in unsure if not self.named or f.symbol.short_name in first]

    def selection_in(self, found: Found) -> Place | None:
        """What the user selected or cited, if that is this symbol or some of its lines."""
        given = [self.pointed] if self.pointed else self.cited
        own = found.path, found.symbol.label
        return next((at for at in given if (at.path, at.symbol) == own), None)


def place_of(found: Found) -> Place:
    return Place(found.path, found.symbol.label)


def at(draft: Draft, path: Path, first: int, last: int) -> Place:
    """The place that a selection means: the symbol that holds it, or else its own lines."""
    path = draft.root.resolve(path)
    lines = draft.text(path).removesuffix("\n").split("\n")
    if not 1 <= first <= min(last, len(lines)):
        raise SutureError(
            f"{draft.root.show(path)} has lines 1 to {len(lines)}. Name some of those."
        )
    filled = [n for n in range(first, min(last, len(lines)) + 1) if lines[n - 1].strip()]
    first, last = (filled[0], filled[-1]) if filled else (first, first)
    symbols = draft.symbols(path) if files.is_source(path) else []
    if inner := names.innermost((s for s in symbols if s.end_line >= last), first):
        is_whole = (first, last) == (inner.start_line, inner.end_line)
        return Place(path, inner.label, None if is_whole else (first, last))
    for symbol in symbols:  # half a definition can't be rewritten
        if symbol.start_line <= last and first <= symbol.end_line:
            first, last = min(first, symbol.start_line), max(last, symbol.end_line)
    if last - first >= _MOST_SELECTED:
        raise Refused(f"That is more than {_MOST_SELECTED} lines. Select fewer.")
    return Place(path, lines=(first, last))


def shortlist(
    draft: Draft,
    index: Index,
    request: Request,
    scope: Sequence[Path],
    named_files: dict[str, Path],
    pointed: Place | None = None,
) -> Shortlist:
    given = {draft.root.show(path): path for path in scope if not path.is_dir()}
    found = Shortlist(scope, files={draft.root.show(p): p for p in named_files.values()} | given)
    paths = [*named_files, *(file for file, _ in request.frames)]
    file_words = {part for path in paths for part in (path, *re.split(r"[/()\[\]+@]", path))}
    words = [name for name in request.names if name.text not in file_words][:200]
    if pointed:
        found.pointed, found.files = pointed, found.files | _only(draft, pointed.path)
    found.named = [] if pointed else _in_a_traceback(index, request)
    found.cited = [] if pointed or found.named else _cited(draft, request, named_files)
    if found.named:  # the other frames only called it
        words = [it for it in words if all(it.parts[-1] != name for _, name in request.frames)]
    for place in (it for it in (pointed, *found.cited) if it and it.symbol):
        found.named.append(Found(place.path, draft.symbol(place.path, place.symbol)))
    _add_named(draft, index, request, words, found)
    is_elsewhere = any(not files.is_source(p) or not p.exists() for p in named_files.values())
    if found.is_settled:
        found.searched = [] if pointed else matches.special_methods(index, request)[:_LISTED]
        found.leading = found.searched if len(found.searched) == 1 else []
    elif not is_elsewhere:
        about = " ".join(
            it for it in request.text.split(" ") if it.strip("`,.:") not in named_files
        )
        _add_searched(draft, index, Request(about), found)
        if not found.files:
            script = stretches.sole_script(draft, index.files, request)
            if text := script or files.best_text(draft, request, scope):
                found.files, found.likely_text = _only(draft, text), text
    if len(index.files) == 1 and not found.files:
        found.files = _only(draft, index.files[0])
    _leave_out_private(draft, found, given)
    return found


def _add_named(
    draft: Draft, index: Index, request: Request, words: list[Name], found: Shortlist
) -> None:
    by_word = {name: _narrowed(draft, lookup(index, name), request) for name in words}
    every = [(name, f) for name, each in by_word.items() for f in each]
    homes = {(f.path, f.symbol.name) for _, f in every if matches.is_type(f.symbol)}
    homes |= {(f.path, f.symbol.parent) for name, f in every if len(name.parts) > 1}
    closures = {(f.path, f.symbol.parent) for _, f in every if _is_in_closure(draft, f)}
    selected = {(f.path, f.symbol.parent) for f in found.named if found.pointed and f.symbol.parent}
    homes |= selected or closures
    texts = [path for path in found.files.values() if files.exists(draft, path)]
    unknown = [n for n in words if not by_word[n] and _is_unknown(draft, index, request, n, texts)]
    found.unknown = [name.text for name in unknown]
    found.elsewhere = files.public(draft, list(_elsewhere(draft, index, unknown[:5])))
    found.is_settled = bool(found.named or found.pointed or found.cited)
    for name in words:
        each = _at_home(name, by_word[name], homes)
        if not each or (not name.is_code and len(each) > 3):
            continue
        is_member = bool(each[0].symbol.parent)
        is_variable = each[0].symbol.kind == "constant" and name.text.islower()
        if not name.is_code and is_variable and name != words[0]:
            continue
        if not name.is_code and is_member and (each[0].path, each[0].symbol.parent) not in homes:
            found.unsure += each
            continue
        found.named += [f for f in each[:4] if f not in found.named][: 12 - len(found.named)]
        is_sure = name.is_code or (name == words[0] and not is_member)
        found.is_settled |= is_sure and not all(matches.is_type(f.symbol) for f in each)


def _add_searched(draft: Draft, index: Index, request: Request, found: Shortlist) -> None:
    unsure = found.unsure
    homes = [each for each in found.named if matches.is_type(each.symbol)]
    ranked = matches.ranked(draft, index, request, [*found.named, *unsure], homes[:3])[:_LISTED]
    top = ranked[0][1] if ranked else 0
    floor = max(_SURE if found.unknown else _PLAUSIBLE, _CLOSE * top)
    found.searched = [each for each, score in ranked if score >= floor]
    del found.searched[1 if found.unknown else _LISTED :]  # something new is likely meant
    found.leading = [each for each, score in ranked if score >= max(_SURE, _TIED * top)]
    found.named += [each for each in unsure if each in found.leading]
    if found.searched[:1] and found.searched[0] in found.named:
        found.searched = [each for each in found.searched if each in found.leading[:2]]
        found.is_settled = not ranked[0][0].symbol.parent
    elif len(index.files) == 1 and files.is_source(path := index.files[0]):
        symbols = draft.symbols(path) if stretches.is_small(draft, path) else []
        few = [Found(path, each) for each in symbols if each.kind in ("function", "method")]
        found.searched += [f for f in few if len(few) <= _LISTED and f not in found.searched]


def _is_in_closure(draft: Draft, found: Found) -> bool:
    parent = found.symbol.parent
    return bool(parent) and matches.enclosing(draft, found.path, parent) == parent


def _only(draft: Draft, path: Path) -> dict[str, Path]:
    return {draft.root.show(path): path}


def _leave_out_private(draft: Draft, found: Shortlist, given: dict[str, Path]) -> None:
    """Only a path on the command line is the user's word that a model may see a private file."""
    chosen = {*given.values(), found.pointed.path if found.pointed else None}
    paths = {*found.files.values(), *(it.path for it in found.symbols + found.unsure)} - chosen
    hidden = paths - set(private.public(draft.root.path, paths)) if paths else set()
    found.private = {path: name for name, path in found.files.items() if path in hidden}
    if hidden >= set(found.files.values()):  # beside another file, it may be only a name
        found.refuse_private(found.private)
    for each in (found.named, found.searched, found.unsure):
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
    owned = (f for f in qualified if f".{f.symbol.parent}".endswith(f".{'.'.join(qualifiers)}"))
    qualified = (list(owned) if qualifiers else []) or qualified  # a class before its folder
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
        lambda f: f.symbol.role not in STAND_INS and f.symbol.kind != "impl",
        lambda f: not matches.is_aside(draft, f),
        lambda f: f.symbol.kind != "constant",
        lambda f: f.symbol.kind != "function" or not f.symbol.parent,
        lambda f: f.path.stem in request.identifiers,
    ):
        found = [each for each in found if is_preferred(each)] or found  # type: ignore[no-untyped-call]
    return found


def _at_home(name: Name, found: list[Found], homes: set[tuple[Path, str]]) -> list[Found]:
    """Of namesakes, the members of a class that the request names, or else those of no class."""
    members = [each for each in found if (each.path, each.symbol.parent) in homes]
    is_local = not name.is_code and all(each.symbol.kind == "function" for each in found)
    others = [] if is_local or (homes and name.text.startswith("__")) else found
    return members or [each for each in found if not each.symbol.parent] or others


def _is_unknown(
    draft: Draft, index: Index, request: Request, name: Name, texts: list[Path]
) -> bool:
    short = name.parts[-1]
    if not name.is_code or name.parts[0] in sys.stdlib_module_names or hasattr(builtins, short):
        return False
    if owners := _owners(index, name):
        held = re.compile(rf"\b(?:self|this)\.{re.escape(short)}\b")
        return not any(held.search(matches.source_of(draft, each)) for each in owners)
    is_called = request.arguments(short) is not None
    return not any(files.holding(draft, [*texts, *index.files], short, is_called))


def _owners(index: Index, name: Name) -> list[Found]:
    found = index.named(name.parts[-2]) if len(name.parts) > 1 else []
    return [each for each in found if matches.is_type(each.symbol)]


def _elsewhere(draft: Draft, index: Index, unknown: list[Name]) -> Iterator[Found]:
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


def _in_a_traceback(index: Index, request: Request) -> list[Found]:
    """The innermost function that is the project's."""
    for file, function in request.frames:
        if found := [each for each in index.named(function) if each.path.name == Path(file).name]:
            return found[:3]
    return []


def _cited(draft: Draft, request: Request, named_files: dict[str, Path]) -> list[Place]:
    """One place for all that are in the same definition, or among the same statements."""
    spans: dict[Place, list[int]] = {}
    for word, first, last in [it for it in request.cited if it[0] in named_files][:MAX_STEPS]:
        with suppress(SutureError):  # no such lines, as in an old message
            place = at(draft, named_files[word], first, last)
            run = None if place.symbol else stretches.run_at(draft, place.path, first)
            key = Place(place.path, place.symbol, None if place.symbol else run or place.lines)
            spans.setdefault(key, []).extend((first, last, *(run or ())))
    return [at(draft, place.path, min(lines), max(lines)) for place, lines in spans.items()]


def is_there(draft: Draft, place: Place) -> bool:
    return not place.symbol or any(s.label == place.symbol for s in draft.symbols(place.path))


def named_now(draft: Draft, request: Request, before: Sequence[Place]) -> tuple[Place, ...]:
    """What a request names, once some of its steps have added or renamed definitions."""
    new = []
    for path in filter(files.is_source, draft.edited):
        if named := [s for s in draft.symbols(path) if s.short_name in request.identifiers]:
            old = {symbol.name for symbol in draft.language(path).symbols(draft.original(path))}
            new += [Place(path, symbol.label) for symbol in named if symbol.name not in old]
    return tuple(place for place in dict.fromkeys([*new, *before]) if is_there(draft, place))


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
