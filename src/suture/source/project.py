"""The engine's front door. Every write to a user's file goes through a `Project`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from suture import folders
from suture.source.draft import Draft
from suture.source.history import History, Step
from suture.source.model import Change, Gate, Symbol
from suture.source.root import Root


class Editing(Draft):
    """A draft that is written when its block ends. `change` then says what was."""

    change = Change((), "")


class Project:
    """Relative paths count from the root. Pass a model's paths through `confine` first."""

    def __init__(
        self, root: Path, state: Path | None = None, unsaved: Mapping[Path, bytes] | None = None
    ) -> None:
        """`state` is where the undo history is kept, if not in the user's state folder."""
        self.paths = Root(root.resolve(), unsaved or {})
        self.root = self.paths.path
        self.history = History(state or folders.state(), self.root, self.paths.show)
        self.recovered = self.history.recover()
        """What was rolled back on opening, after a killed process. Tell the user."""

    @classmethod
    def around(cls, folder: Path) -> "Project":
        """The project of the enclosing git work tree, else of the folder itself."""
        return cls(Root.around(folder).path)

    def confine(self, path: Path | str) -> Path:
        return self.paths.confine(path)

    def outline(self, path: Path | str) -> Sequence[Symbol]:
        return self.draft().symbols(path)

    def show(self, path: Path | str, name: str) -> str:
        return self.draft().show(path, name)

    def draft(self, allow: Collection[Gate] = ()) -> Draft:
        """For edits that someone reviews first: `check` it, then `commit` the result."""
        return Draft(self.paths, allow)

    @contextmanager
    def editing(self, label: str, allow: Collection[Gate] = ()) -> Iterator[Editing]:
        """Read, edit, check and write under the lock, so that concurrent edits all land."""
        with self.history.locked():
            self.recovered += self.history.recover()
            draft = Editing(self.paths, allow)
            yield draft
            draft.change = draft.check()
            self.commit(draft.change, label)

    def commit(self, change: Change, label: str) -> None:
        """Write all of a change or none. Refuses if a file changed since the draft read it."""
        if change.files:
            with self.history.locked(), self.history.trial(change, label):
                pass

    def undo(self) -> Step:
        return self.history.undo()
