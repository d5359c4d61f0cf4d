"""Make the short list of places that a request may be about. No model is asked."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.guided import meanings
from suture.guided.plan import MAX_STEPS, Place
from suture.source import names, private
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.search import files, matches, sections, stretches
from suture.source.search.request import Name, Request

_MOST_SELECTED = 200
_MOST_TESTED = 60
_LISTED = 3
"""Of the symbols that are found by searching."""
_PLAUSIBLE, _SURE = 0.3, 0.5
"""Scores, where accounting for every word of the request is worth about 1."""
_CLOSE, _TIED = 0.7, 0.9
"""Shares of the best score."""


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
    used: Collection[Path] = ()
    """Files that don't exist, and that the request seems to want the program to deal with."""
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
    tested: Collection[str] = ()
    """The names in the tests that the request wants to pass as they are."""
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

    def settle_on(self, named: list[Found]) -> None:
        """The request turns out to name these, so what the search found has no claim."""
        self.named, self.leading = [*self.named, *named], []
        self.searched = [each for each in self.searched if each.symbol.kind == "constant"]
        self.files = {word: it for word, it in self.files.items() if it != self.likely_text}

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
    tested: Collection[str] = (),
) -> Shortlist:
    given = {draft.root.show(path): path for path in scope if not path.is_dir()}
    named_files = {it: p for it, p in named_files.items() if not _is_member(draft, index, it, p)}
    found = Shortlist(scope, files={draft.root.show(p): p for p in named_files.values()} | given)
    found.tested = tested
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
    for method, home in {} if found.is_settled else matches.operands(index, request).items():
        if not any(it.symbol.parent == home.symbol.name for it in index.named(method)):
            found.named, found.is_settled = [home], True
            found.unknown.append(method)
    if found.is_settled:
        found.searched = [] if pointed else matches.special_methods(index, request)[:_LISTED]
        found.leading = found.searched if len(found.searched) == 1 else []
    elif not is_elsewhere:
        about = " ".join(
            it for it in request.text.split(" ") if it.strip("`,.:") not in named_files
        )
        _add_searched(draft, index, Request(about), found)
        if not (found.files or found.named or tested):
            script = stretches.sole_script(draft, index.files, request)
            text = script or files.best_text(draft, request, scope)
            if text and not (found.searched and sections.is_prose(text)):
                found.files, found.likely_text = _only(draft, text), text
    if not (pointed or found.cited or request.frames) and (found.is_settled or is_elsewhere):
        held = _sole_holders(draft, index, request, found)
        found.searched, found.leading = [*found.searched, *held], [*found.leading, *held]
    if len(index.files) == 1 and not found.files:
        found.files = _only(draft, index.files[0])
    _leave_out_private(draft, found, given)
    return found


def _is_member(draft: Draft, index: Index, word: str, path: Path) -> bool:
    """`Response.json` is no file to be made where `Response` is a class."""
    if files.is_source(path) or files.exists(draft, path):
        return False
    owner = word.partition(".")[0]
    return any(f.symbol.name == owner and matches.is_type(f.symbol) for f in index.named(owner))


def _add_named(
    draft: Draft, index: Index, request: Request, words: list[Name], found: Shortlist
) -> None:
    in_capitals = {word for word in found.tested if word[1:].isupper()}  # so not just shouted
    words = [Name(it.text, it.is_code or it.text in in_capitals) for it in words]
    made = ((it.text, meanings.class_of(index, it.text)) for it in words if it.text[0].isupper())
    words += [Name(home, is_code=True) for name, home in made if home != name]
    by_word = {
        name: meanings.narrowed(draft, meanings.lookup(index, name), request) for name in words
    }
    every = [(name, f) for name, each in by_word.items() for f in each]
    homes = {(f.path, f.symbol.name) for _, f in every if matches.is_type(f.symbol)}
    homes |= {(f.path, f.symbol.parent) for name, f in every if len(name.parts) > 1}
    closures = {(f.path, f.symbol.parent) for _, f in every if _is_in_closure(draft, f)}
    selected = {(f.path, f.symbol.parent) for f in found.named if found.pointed and f.symbol.parent}
    homes |= selected or closures
    texts = [*(it for it in found.files.values() if files.exists(draft, it)), *index.files]
    texts = [it for it in texts if not (found.tested and files.is_test(draft, it))]
    unknown = [
        n for n in words if not by_word[n] and meanings.is_unknown(draft, index, request, n, texts)
    ]
    found.unknown = [name.text for name in unknown]
    found.elsewhere = files.public(draft, list(meanings.elsewhere(draft, index, unknown[:5])))
    found.is_settled = bool(found.named or found.pointed or found.cited)
    for name in words:
        each = meanings.at_home(name, by_word[name], homes)
        if each and all(files.implementation(f.path) for f in each):
            # It only declares what the request is about, unless it is a type or its file is named.
            own = (f for f in each if f.symbol.name == name.text or f.path in found.files.values())
            found.named += [f for f in own if f not in found.named][:4]
            continue
        if by_word[name] and not each and name.text.startswith("__"):
            found.unknown.append(name.text)  # only other classes have it
        if not each or (not name.is_code and len(each) > 3):
            continue
        is_member = bool(each[0].symbol.parent)
        is_variable = each[0].symbol.kind == "constant" and name.text.islower()
        if not name.is_code and is_variable and name != words[0]:
            continue
        is_away = is_member and (each[0].path, each[0].symbol.parent) not in homes
        is_untested = found.tested and name.text.islower()  # as `run` may be
        if not name.is_code and name.text not in found.tested and (is_away or is_untested):
            found.unsure += each
            continue
        found.named += [f for f in each[:4] if f not in found.named][: 12 - len(found.named)]
        is_sure = name.is_code or (name == words[0] and not is_member)
        found.is_settled |= is_sure and not all(matches.is_type(f.symbol) for f in each)


def _add_searched(draft: Draft, index: Index, request: Request, found: Shortlist) -> None:
    unsure = found.unsure
    homes = [each for each in found.named if matches.is_type(each.symbol)]
    tried = found.tested if len(found.tested) < _MOST_TESTED else ()  # more would point nowhere
    used = [it for name in sorted(tried) for it in index.named(name)[:3]]
    ranked = matches.ranked(draft, index, request, [*found.named, *unsure, *used], homes[:3])
    own = (it for it in ranked if not (found.tested and matches.is_aside(draft, it[0])))
    ranked = sorted(((f, n + _PLAUSIBLE * (f in used)) for f, n in own), key=lambda it: -it[1])
    del ranked[_LISTED:]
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


def _sole_holders(draft: Draft, index: Index, request: Request, found: Shortlist) -> list[Found]:
    """What a named function prints or looks up may be spelled out in a helper or a table."""
    has_text = any(not files.is_source(it) and it.exists() for it in found.files.values())
    held: list[Found] = []
    for text in () if has_text else [it for it in request.quoted if len(it) > 3][:3]:
        holders = (f for mark in "'\"" for f in index.containing(f"{mark}{text}{mark}"))
        code = (f for f in holders if not matches.is_aside(draft, f))
        own = [f for f in code if text in matches.code_of(draft, f)]
        held += own if len(own) == 1 and own[0] not in found.symbols else []
    return held[:1]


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
