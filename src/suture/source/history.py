"""Every write is recorded first, which gives all-or-nothing, recovery from a kill, and undo.

A step's record is named `N.open` until all of its files are written, then `N.done`. An undo is a
write too: its record goes from `N.open` to `N.undone`, and is then removed with the steps that it
took back. A write holds the lock throughout, so whoever has the lock and finds a record that is
open or undone knows that its process is gone.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from suture.errors import Refused, SutureError
from suture.source import atomic, diffs, journal
from suture.source.atomic import Swap
from suture.source.history_folder import HistoryFolder
from suture.source.journal import SavedFile, Step
from suture.source.model import Change
from suture.source.root import Root

_LOCK_SECONDS = 120
_RECOVERY_LOCK_SECONDS = 2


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
        kept = (it for it in self._last_swaps() if it.after is not None)
        return "".join(diffs.readable(self._root.show(it.path), it.before, it.after) for it in kept)

    def last_stands(self) -> bool:
        """False if its files were put back some other way, such as by git."""
        return any(atomic.content(it.path) != it.before for it in self._last_swaps())

    def _last_swaps(self) -> Iterator[Swap]:
        for entry in self._folder.entries("done")[-1:]:
            yield from journal.contents(entry, self._root.path)

    def others(self) -> list[Path]:
        """Other projects that were changed by commands run in this one."""
        owner = self._folder.owner()
        return [Path(root) for root in owner.others] if owner else []

    def write(self, change: Change, label: str) -> None:
        swaps = [
            Swap(it.to or it.path, None if it.to else it.before, it.after) for it in change.files
        ]
        swaps += [Swap(it.path, it.before, None) for it in change.files if it.to]
        with self.locked():
            atomic.check(swaps, self._root.show)
            if change.recheck:
                change.recheck()
            self._write(swaps, label)

    def undo(self) -> Step:
        with self.locked():
            step = self._read(self._latest())
            self.undo_all([step])
            return step

    def undo_all(self, steps: Sequence[Step]) -> None:
        """Take back all of these steps, or refuse and take back none."""
        with self.locked():
            chosen: dict[Step, Path] = {}
            for entry in reversed(self._folder.entries("done")):
                if len(chosen) < len(steps) and (step := self._read(entry)) in steps:
                    chosen[step] = entry
            if gone := [step for step in steps if step not in chosen]:
                raise Refused(f"The edit ({gone[0].label}) is no longer in the undo history.")
            label = "undo of " + "; ".join(step.label for step in chosen)
            self._write(self._reversed(chosen), label, tuple(e.name for e in chosen.values()))

    def forget(self) -> Step:
        """Drop the last step, or an unfinished one that can't be settled. No file is touched."""
        with self.locked():
            entry = (self._unfinished() or [self._latest()])[0]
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
            if self._folder.left_behind(self._root.path) or self._unfinished():
                with self.locked(_RECOVERY_LOCK_SECONDS):
                    if found := self._folder.left_behind(self._root.path):
                        self._folder.take_over(*found, self._root.path)
                    for entry in self._unfinished():
                        notes.append(self._settle(entry))
        except (SutureError, OSError) as error:
            reason = f"{error.strerror or error}." if isinstance(error, OSError) else error
            notes.append(
                f"An unfinished change could not be settled: {reason} The next command "
                "tries again; `suture undo --forget` leaves the files as they are."
            )
        return notes

    def _write(self, swaps: list[Swap], label: str, undoes: tuple[str, ...] = ()) -> None:
        root = self._root.path
        if not root.is_dir():
            raise Refused(f"{root} was moved or removed. Nothing was written.")
        self._folder.claim(root)
        if self._origin:
            HistoryFolder.of(self._state, self._origin).claim(self._origin, root)
        files = tuple(SavedFile(swap.path, journal.digest(swap.after)) for swap in swaps)
        folders = atomic.missing_folders(swap.path for swap in swaps)
        step = Step(label, time.time(), files, folders, self._origin, self.transcript, undoes)
        with atomic.uninterrupted():
            journal.write(entry := self._folder.next_entry(), root, step, swaps)
            try:
                atomic.swap_all(swaps, self._root.show)
            except Exception:
                self._roll_back(entry, swaps)
                raise
            self._close(entry)

    def _close(self, entry: Path) -> None:
        """All of a step's files are written."""
        if not (undone := self._read(entry).undoes):
            entry.rename(entry.with_suffix(".done"))
            self._folder.prune()
            return
        entry = entry.rename(entry.with_suffix(".undone"))
        for each in filter(Path.exists, map(entry.with_name, undone)):
            atomic.remove_empty(self._read(each).folders)
            each.unlink()
        entry.unlink()

    def _roll_back(self, entry: Path, swaps: list[Swap]) -> None:
        written = [swap for swap in swaps if atomic.content(swap.path) == swap.after]
        atomic.swap_all([Swap(it.path, it.after, it.before) for it in written], self._root.show)
        atomic.remove_staged(swap.path for swap in swaps)
        atomic.remove_empty(self._read(entry).folders)
        entry.unlink()

    def _settle(self, entry: Path) -> str:
        """Roll a killed step back whole or, if the user has built on it, keep it whole."""
        step, swaps = self._read(entry), journal.contents(entry, self._root.path)
        entry.with_suffix(".lock").unlink(missing_ok=True)  # earlier versions left one
        if entry.suffix == ".undone":
            self._close(entry)
            self.rolled_back = True
            return f"Finished an interrupted {step.label}."
        now = {swap.path: atomic.content(swap.path) for swap in swaps}
        unwritten = [swap for swap in swaps if now[swap.path] == swap.before]
        saved = [self._root.show(s.path) for s in swaps if now[s.path] not in (s.before, s.after)]
        # Files are replaced in order, so if the first wasn't, nothing of the step was there to see.
        is_unseen = unwritten[:1] == swaps[:1] and all(now[s.path] != s.after for s in swaps)
        if is_unseen or not (saved or (not unwritten and _worked_on_since(self._root, step))):
            self._roll_back(entry, swaps)
            self.rolled_back |= not step.undoes
            return f"Rolled back an unfinished change ({step.label})."
        atomic.swap_all([it for it in unwritten if _was_cut_off(it, step)], self._root.show)
        atomic.remove_staged(now)
        self._close(entry)
        why = f"{', '.join(saved)} changed" if saved else "the project was worked on"
        return f"An unfinished change ({step.label}) stays in place, because {why} since."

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

    def _read(self, entry: Path) -> Step:
        return journal.read(entry, self._root.path)

    def _unfinished(self) -> list[Path]:
        return sorted([*self._folder.entries("open"), *self._folder.entries("undone")])[::-1]

    def _latest(self) -> Path:
        if not (entries := self._folder.entries("done")):
            raise Refused("There is nothing to undo in this project.")
        return entries[-1]


def _was_cut_off(swap: Swap, step: Step) -> bool:
    """Whether a file that is as before was never reached. Otherwise the user has put it back."""
    if swap.after is None:
        return swap.before is not None and swap.path.stat().st_ctime < step.time
    return atomic.staging_path(swap.path).exists()


def _worked_on_since(root: Root, step: Step) -> bool:
    """Whether a commit was made, or another file of the same kind was saved."""
    own = {file.path for file in step.files}
    others = set(root.files(suffixes={path.suffix.lower() for path in own})) - own
    marks = [root.path / ".git" / "logs" / "HEAD", *others]
    return any(path.exists() and path.stat().st_mtime > step.time for path in marks)
