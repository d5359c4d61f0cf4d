"""The mentions of a name, sorted for a rename: first by the syntax, then by the compiler.

A mention is a use if the compiler rejects it with the old name and not with the new. It is
something else if it is the other way about. Where both names pass or both fail, it stays a doubt.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from suture.source.checkers.base import Diagnostic
from suture.source.draft import Draft
from suture.source.model import Problem, Use
from suture.source.uses import libraries, mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.files import PYTHON, Splice, spliced

Place = tuple[Path, int]
Ask = Callable[[Use, bool], bool]
"""Given a doubt, and whether it can be renamed: should it be? It raises `Refused` to stop."""

_ROUNDS = 12
_MANIFESTS = ("package.json", "go.mod", "Cargo.toml")


@dataclass
class Plan:
    draft: Draft
    home: Path
    old: str
    new: str
    sure: dict[Place, str] = field(default_factory=dict)
    """What takes the old name's place at each use."""
    open: dict[Place, str] = field(default_factory=dict)
    """The same, for the mentions in code that only types can settle."""
    doubts: list[Use] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    moved: dict[Path, Path] = field(default_factory=dict)
    """A file that is named after the symbol, and its new name."""
    is_unique: bool = False
    """It is a Python method, and nothing else in the project has its name."""

    def texts(self, more: Collection[Place] = ()) -> dict[Path, str]:
        """Each file that holds a mention, with the sure ones renamed, and `more` of the open."""
        splices: dict[Path, list[Splice]] = {path: [] for path, _ in (*self.sure, *self.open)}
        splices |= {path: [] for path in self.moved}
        for (path, at), text in (self.sure | {each: self.open[each] for each in more}).items():
            splices[path].append(Splice(at, at + len(self.old), text))
        return {path: spliced(self.draft.text(path), own) for path, own in splices.items()}

    def complaints(self, texts: Mapping[Path, str]) -> list[Diagnostic]:
        trial = self.draft.fork()
        trial.moved |= self.moved
        for path, text in texts.items():
            trial.write(path, text)
        return trial.complaints()

    def carry_out(self, name: str, ask: Ask | None) -> None:
        draft = self.draft
        draft.report(self.problems)
        self.open = {place: text for place, text in self.open.items() if place not in self.sure}
        self._ask_the_compiler()
        self._take_unique_calls()
        doubts = [mentions.use_at(path, draft.text(path), at) for path, at in self.open]
        doubts += [use for use in self.doubts if (use.path, use.offset) not in self.sure]
        if ask:
            self._ask_the_user(doubts, ask)
        else:
            draft.report(mentions.in_doubt(draft, name, doubts))
        self.open = {}
        is_alone = not draft.edited and self.home.suffix.lower() in PYTHON
        for path, text in self.texts().items():
            draft.write(path, text)
        draft.renamed = (self.old, self.new) if is_alone else ()
        draft.moved |= self.moved
        draft.vouch(self.old)

    def _ask_the_compiler(self) -> None:
        """One error can hide another, so each question is put until it brings no more answers."""
        uses: set[Place] = set()
        failing: set[Place] = set()
        for _ in range(_ROUNDS if self.open else 0):
            failing = self._rejected(uses)
            if failing <= uses:
                break
            uses |= failing
        for place in uses - failing:
            self.sure[place] = self.open.pop(place)
        # Another package may see a built or published copy of this one, which keeps the old name.
        rest = {at for at in self.open if self._package(at[0]) == self._package(self.home)}
        rest -= failing
        self.is_unique &= not failing
        while rest and (others := self._rejected(rest) & rest):
            rest -= others
            self.open = {place: text for place, text in self.open.items() if place not in others}
            self.is_unique = False

    def _rejected(self, renamed: Collection[Place]) -> set[Place]:
        """The open mentions at which the compiler complains of the name that they then have."""
        errors = self.complaints(self.texts(renamed))
        changed = self.sure | {each: self.open[each] for each in renamed}
        found = set()
        for path, at in self.open:
            text, file = self.draft.text(path), self.draft.root.show(path)
            start, end = text.rfind("\n", 0, at) + 1, f"{text}\n".find("\n", at)
            before = (changed.get((path, n), self.old) for n in range(start, at))
            column = at - start + 1 + sum(len(each) - len(self.old) for each in before)
            alone = sum((path, n) in self.open for n in range(start, end)) == 1
            word = mentions.word(self.new if (path, at) in changed else self.old)
            line = text.count("\n", 0, at) + 1
            here = (
                e for e in errors if (e.file, e.line) == (file, line) and word.search(e.message)
            )
            if any(alone or 0 <= column - each.column <= len("->") for each in here):
                found.add((path, at))
        return found

    def _package(self, path: Path) -> Path | None:
        return next((f for f in path.parents if any((f / n).exists() for n in _MANIFESTS)), None)

    def _take_unique_calls(self) -> None:
        """A method that neither the project nor a library has twice is the one that is called."""
        texts = {path: self.draft.text(path) for path, _ in self.open}
        calls = [texts[path].startswith(f".{self.old}(", at - 1) for path, at in self.open]
        if self.is_unique and calls and all(calls):
            if not libraries.may_have(Corpus(self.draft), self.home, self.old, texts):
                self.sure, self.open = self.sure | self.open, {}

    def _ask_the_user(self, doubts: list[Use], ask: Ask) -> None:
        corpus = Corpus(self.draft)
        for place, use in sorted({(use.path, use.offset): use for use in doubts}.items()):
            found = mentions.word(self.old).match(corpus.readable(use.path) or "", use.offset)
            if ask(use, bool(found)) and found:
                self.sure[place] = self.open.get(place, self.new)
