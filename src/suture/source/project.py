"""The engine's front door. Every write to a user's file goes through a `Project`."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from suture import folders
from suture.errors import SutureError
from suture.source.draft import Draft
from suture.source.history import History
from suture.source.journal import Step
from suture.source.model import Change, Gate, Symbol
from suture.source.root import Root


class Editing(Draft):
    """A draft that is written when its block ends. `change` then says what was."""

    change = Change((), "")


class Project:
    """Relative paths count from the root. Pass a model's paths through `confine` first."""

    def __init__(
        self, root: Path | Root, state: Path | None = None, origin: Path | None = None
    ) -> None:
        """`state` is where the undo history is kept, if not in the user's state folder."""
        self.paths = root if isinstance(root, Root) else Root(root.resolve())
        self.root = self.paths.path
        self.trusted: Callable[[Path], bool] = lambda _root: False
        """May a checker run the project's code? It is asked only when that matters."""
        self.history = History(state or folders.state(), self.paths, origin)
        self.recovered = self.history.recover()
        """What was rolled back on opening, after a killed process. Tell the user."""

    @classmethod
    def of(cls, paths: Sequence[Path] = ()) -> "Project":
        """The project of the paths that the user named; with none, that of the current folder."""
        here = Path.cwd()
        return cls(Root.of(paths, here), origin=Root.around(here).path)

    @classmethod
    def last_changed(cls) -> "Project":
        """Where an undo in the current folder belongs.

        That is its own project, unless a later step was made from it in another one, or from a
        folder above it on its files alone.
        """
        own = cls(Root.around(Path.cwd()))
        above = [] if (own.root / ".git").exists() else own.root.parents
        latest, chosen = own._last_time(), own
        for root in filter(Path.is_dir, (*own.history.others(), *above)):
            if not History(folders.state(), Root(root)).exists():
                continue
            other = cls(root)
            if other.history.rolled_back:
                return other
            if latest < other._last_time() < math.inf and (step := other.history.last()):
                inside = all(file.path.is_relative_to(own.root) for file in step.files)
                if step.origin == own.root or (inside and root in above):
                    latest, chosen = step.time, other
        if chosen is not own:
            chosen.recovered[:0] = own.recovered
        return chosen

    def _last_time(self) -> float:
        """Infinite where this project's own history must be dealt with first."""
        try:
            step = self.history.last()
        except SutureError:
            return math.inf
        return math.inf if self.history.rolled_back else step.time if step else 0

    def confine(self, path: Path | str) -> Path:
        return self.paths.confine(path)

    def outline(self, path: Path | str) -> Sequence[Symbol]:
        return self.draft().symbols(path)

    def show(self, path: Path | str, name: str) -> str:
        return self.draft().show(path, name)

    def draft(self, allow: Collection[Gate] = ()) -> Draft:
        """For edits that someone reviews first: `check` it, then `commit` the result."""
        return Draft(self.paths, allow, cache(partial(self.trusted, self.root)))

    @contextmanager
    def editing(
        self, label: str, allow: Collection[Gate] = (), dry_run: bool = False
    ) -> Iterator[Editing]:
        """Read, edit, check and write under the lock, so that concurrent edits all land."""
        with self.history.locked():
            self.recovered += self.history.recover()
            draft = Editing(self.paths, allow, cache(partial(self.trusted, self.root)))
            yield draft
            draft.change = draft.check()
            if not dry_run:  # nothing has waited, so the gates' answer is fresh
                self.commit(replace(draft.change, recheck=None), label)

    def commit(self, change: Change, label: str) -> None:
        """Write all of a change or none. Refuses if what was saved meanwhile spoils it."""
        if change.files:
            self.history.write(change, label)

    def undo(self) -> Step:
        return self.history.undo()
