"""Every write is recorded first, which gives all-or-nothing, rollback and undo.

A step's record is named `N.open` until all of its files are written and any test has passed, then
`N.done`. An undo is a write too: its record goes from `N.open` to `N.undone`, and is then removed
with the steps that it took back. The next command settles a record whose process is gone.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from suture.errors import Refused, SutureError
from suture.source import atomic, diffs, journal, rollback
from suture.source.atomic import Swap
from suture.source.history_folder import HistoryFolder, inode
from suture.source.journal import SavedFile
from suture.source.journal import Step as Step
from suture.source.model import Change
from suture.source.root import Root

_LOCK_SECONDS = 120
_RECOVERY_LOCK_SECONDS = 2


class NotRolledBack(SutureError):
    """A change on trial could not be taken back whole, so all of it stays."""


class History:
    """One project's steps. Methods that write take the lock themselves; it is re-entrant."""

    def __init__(self, state: Path, root: Root, origin: Path | None = None) -> None:
        """`origin` is the project that the user is in, from where `undo` must find these steps."""
        self._state, self._root = state, root
        self._origin = None if origin == root.path else origin
        self._folder = HistoryFolder.of(state, root.path)
        # One lock for all projects, because two roots can hold the same file.
        self._lock = FileLock(state / "write.lock", poll_interval=0.01)
        self.transcript: Path | None = None
        """Stored with each new step, so that its undo can be noted there."""
        self.rolled_back = False
        """Whether the latest `recover` took a change back."""

    @contextmanager
    def locked(self, seconds: float = _LOCK_SECONDS) -> Iterator[None]:
        self._state.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire(seconds)
        except Timeout:
            raise SutureError(
                f"Another suture has been writing for {seconds} s. Stop it, then try again."
            ) from None
        try:
            yield
        finally:
            self._lock.release()

    def exists(self) -> bool:
        return bool(self._folder.entries("*"))

    def steps(self) -> list[Step]:
        """What `undo` would take back, the latest first."""
        return [self._read(entry) for entry in reversed(self._folder.entries("done"))]

    def last(self) -> Step | None:
        entries = self._folder.entries("done")
        return self._read(entries[-1]) if entries else None

    def last_diff(self) -> str:
        """What the last step changed, as a unified diff for reading."""
        return "".join(
            diffs.unified(
                self._root.show(swap.path),
                None if swap.before is None else _lines(swap.before),
                _lines(swap.after),
            )
            for entry in self._folder.entries("done")[-1:]
            for swap in journal.contents(entry, self._root.path)
            if swap.after is not None
        )

    def others(self) -> list[Path]:
        """Other projects that were changed by commands run in this one."""
        owner = self._folder.owner()
        return [Path(root) for root in owner.others] if owner else []

    @contextmanager
    def trial(self, change: Change, label: str) -> Iterator[None]:
        """Write `change`. It is rolled back unless the block ends without an exception.

        If later work stands in the way of that, the whole change stays and `NotRolledBack` is
        raised in place of the block's exception.
        """
        swaps = [Swap(file.path, file.before, file.after) for file in change.files]
        with self._writing(swaps, label, change=change) as entry:
            yield
            with self.locked(), atomic.uninterrupted():
                entry.rename(entry.with_suffix(".done"))
                self._folder.prune()

    def undo(self) -> Step:
        with self.locked():
            step = self._read(self._latest())
            self.undo_all([step])
            return step

    def undo_all(self, steps: Sequence[Step]) -> None:
        """Take back all of these steps, or refuse and take back none."""
        with self.locked():
            done = {self._read(e): e for e in self._latest_holding(steps)}
            if gone := [step for step in steps if step not in done]:
                raise Refused(f"The edit ({gone[0].label}) is no longer in the undo history.")
            chosen = {step: entry for step, entry in done.items() if step in steps}
            swaps = self._reversed(chosen)
            names = tuple(entry.name for entry in chosen.values())
            label = "undo of " + "; ".join(step.label for step in chosen)
            with self._writing(swaps, label, undoes=names) as entry, atomic.uninterrupted():
                self._finish_undo(entry.rename(entry.with_suffix(".undone")))

    def forget(self) -> Step:
        """Drop the last step, or an unfinished one that can't be settled. No file is touched."""
        with self.locked():
            entry = (self._abandoned() or [self._latest()])[0]
            try:
                step = self._read(entry)
            except journal.Damaged:
                step = Step("a damaged record", 0, ())
            entry.unlink()
            return step

    def recover(self) -> list[str]:
        """Settle what killed processes left, and say what was done. It never raises."""
        notes = []
        self.rolled_back = False
        try:
            if self._folder.left_behind(self._root.path):
                with self.locked(_RECOVERY_LOCK_SECONDS):
                    found = self._folder.left_behind(self._root.path)
                    if found and not any(map(_is_alive, found[0].entries("open"))):
                        self._folder.take_over(*found, self._root.path)
            if self._abandoned():
                with self.locked(_RECOVERY_LOCK_SECONDS):
                    for entry in self._abandoned():
                        notes.append(self._recover(entry))
                        entry.with_suffix(".lock").unlink(missing_ok=True)
        except (SutureError, OSError) as error:
            notes.append(
                f"An unfinished change could not be settled: {_reason(error)} The next command "
                "tries again; `suture undo --forget` leaves the files as they are."
            )
        return notes

    @contextmanager
    def _writing(
        self,
        swaps: list[Swap],
        label: str,
        undoes: tuple[str, ...] = (),
        change: Change | None = None,
    ) -> Iterator[Path]:
        """Record and write, and roll back if the block raises while the record is open."""
        alive = entry = None
        identity = inode(self._root.path)
        try:
            with self.locked():
                if identity is None:
                    raise Refused(f"{self._root.path} was moved or removed. Nothing was written.")
                atomic.check(swaps, self._root.show)
                if change and change.recheck:
                    change.recheck()
                self._folder.claim(self._root.path)
                if self._origin:
                    HistoryFolder.of(self._state, self._origin).claim(self._origin, self._root.path)
                entry = self._folder.next_entry()
                alive = FileLock(entry.with_suffix(".lock"))
                alive.acquire()
                files = tuple(SavedFile(swap.path, journal.digest(swap.after)) for swap in swaps)
                folders = atomic.missing_folders(swap.path for swap in swaps)
                step = Step(
                    label, time.time(), files, folders, self._origin, self.transcript, undoes
                )
                journal.write(entry, self._root.path, step, swaps)
                try:
                    atomic.swap_all(swaps, self._root.show)
                except Refused:  # before any file was replaced
                    atomic.remove_empty(folders)
                    entry.unlink()
                    raise
            yield entry
        except BaseException as error:
            with atomic.uninterrupted():
                if entry and entry.exists():
                    self._abandon(entry, identity, error)
            raise
        finally:
            if alive:
                alive.release()
                Path(alive.lock_file).unlink(missing_ok=True)

    def _abandon(self, entry: Path, identity: int | None, cause: BaseException) -> None:
        root = _followed(self._root.path, identity)
        if root is None:
            raise NotRolledBack(
                f"{self._root.path} was moved, so the change is still in its files. The next "
                "suture command there takes it back."
            ) from cause
        with self.locked():
            note, rolled_back = self._settle(entry, Root(root))
        if not rolled_back:
            raise NotRolledBack(note) from cause

    def _recover(self, entry: Path) -> str:
        step = self._read(entry)
        if entry.suffix == ".undone":
            self._finish_undo(entry)
            self.rolled_back = True
            return f"Finished an interrupted {step.label}."
        note, rolled_back = self._settle(entry, self._root, killed=True)
        self.rolled_back |= rolled_back and not step.undoes
        return note

    def _settle(self, entry: Path, root: Root, killed: bool = False) -> tuple[str, bool]:
        """Roll an open step back whole or else keep it whole. Gives a note, and which it was."""
        step, swaps = journal.read(entry, root.path), journal.contents(entry, root.path)
        cut_off = {swap.path for swap in swaps if atomic.staging_path(swap.path).exists()}
        atomic.remove_staged(cut_off)
        now = {swap.path: atomic.content(swap.path) for swap in swaps}
        unwritten = [swap for swap in swaps if now[swap.path] == swap.before]
        saved = [swap for swap in swaps if now[swap.path] not in (swap.before, swap.after)]
        why = f"{', '.join(root.show(swap.path) for swap in saved)} changed meanwhile."
        # Days may have passed since a kill, and the user may have built on the change.
        if killed and not unwritten and (saved or _worked_on_since(root, step)):
            why = why if saved else "The project was worked on since."
        elif (writes := rollback.plan(swaps)) is not None:
            try:
                atomic.swap_all(writes, root.show)
            except (Refused, OSError) as error:
                if unwritten:
                    raise
                why = _reason(error)
            else:
                atomic.remove_empty(step.folders)
                entry.unlink()
                return f"Rolled back an unfinished change ({step.label}).", True
        if unwritten[:1] == swaps[:1] and all(now[swap.path] != swap.after for swap in swaps):
            entry.unlink()  # files are replaced in order, so none was
            return f"Dropped a change that was never written ({step.label}).", True
        atomic.swap_all(
            [swap for swap in unwritten if swap.path in cut_off and swap.after], root.show
        )
        note = f"An unfinished change ({step.label}) stays in place, with no test passed: {why}"
        if step.undoes:
            self._finish_undo(entry.rename(entry.with_suffix(".undone")))
            return note, False
        note += "".join(self._keep_copy(swap, root) for swap in saved)
        entry.rename(entry.with_suffix(".done"))
        self._folder.prune()
        first = "Once you have taken back those edits, " if saved else ""
        return f"{note} {first}`suture undo` takes back the change.", False

    def _keep_copy(self, swap: Swap, root: Root) -> str:
        if swap.before is None:
            return ""
        copy = self._folder.path / "kept" / f"{journal.digest(swap.before)[:12]}-{swap.path.name}"
        atomic.write(copy, swap.before, new_mode=0o600)
        return f" What {root.show(swap.path)} held before is in {copy}."

    def _reversed(self, steps: dict[Step, Path]) -> list[Swap]:
        """The writes that take back these steps, which come latest first."""
        now: dict[Path, bytes | None] = {}
        wanted: dict[Path, bytes | None] = {}
        for step, entry in steps.items():
            changed = []
            swaps = journal.contents(entry, self._root.path)
            for file, swap in zip(step.files, swaps, strict=True):
                if file.path not in now:
                    now[file.path] = wanted[file.path] = atomic.content(file.path)
                held = wanted[file.path]
                if held != swap.before and journal.digest(held) != file.after_hash:
                    changed.append(self._root.show(file.path))
                wanted[file.path] = swap.before
            if changed:
                raise Refused(
                    f"{', '.join(changed)} changed after suture's edit ({step.label}), and undo "
                    "would discard that work. Take it back first, or drop this step from the "
                    "history with `suture undo --forget`."
                )
        return [Swap(path, now[path], wanted[path]) for path in now if now[path] != wanted[path]]

    def _finish_undo(self, entry: Path) -> None:
        for name in self._read(entry).undoes:
            with suppress(FileNotFoundError):
                atomic.remove_empty(self._read(entry.with_name(name)).folders)
                entry.with_name(name).unlink()
        entry.unlink()

    def _read(self, entry: Path) -> Step:
        return journal.read(entry, self._root.path)

    def _abandoned(self) -> list[Path]:
        entries = [*self._folder.entries("open"), *self._folder.entries("undone")]
        return [entry for entry in sorted(entries, reverse=True) if not _is_alive(entry)]

    def _latest(self) -> Path:
        if not (entries := self._folder.entries("done")):
            raise Refused("There is nothing to undo in this project.")
        return entries[-1]

    def _latest_holding(self, steps: Sequence[Step]) -> Iterator[Path]:
        """The records from the latest back, until all of `steps` are among them."""
        missing = set(steps)
        for entry in reversed(self._folder.entries("done")):
            if not missing:
                return
            missing.discard(self._read(entry))
            yield entry


def _is_alive(entry: Path) -> bool:
    if not (lock := entry.with_suffix(".lock")).exists():
        return False
    try:
        with FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True


def _followed(root: Path, identity: int | None) -> Path | None:
    """Where the project is now. The current folder moves along with it."""
    places = [root]
    with suppress(OSError):
        places += [Path.cwd(), *Path.cwd().parents, *root.parent.iterdir()]
    return next((place for place in places if inode(place) == identity), None)


def _worked_on_since(root: Root, step: Step) -> bool:
    """Whether a commit was made, or another file of the same kind was saved."""
    own = {file.path for file in step.files}
    others = set(root.files(suffixes={path.suffix.lower() for path in own})) - own
    marks = [root.path / ".git" / "logs" / "HEAD", *others]
    return any(path.exists() and path.stat().st_mtime > step.time for path in marks)


def _reason(error: SutureError | OSError) -> str:
    return f"{error.strerror or error}." if isinstance(error, OSError) else str(error)


def _lines(data: bytes) -> list[str]:
    return [line.decode(errors="replace") for line in data.splitlines(keepends=True)]
