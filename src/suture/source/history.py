"""The journal: every write is recorded first, which gives all-or-nothing, rollback and undo.

A step is one JSON file. It is named `N.open` until all of its files are written and any test has
passed, then `N.done`. An open step whose process is gone is rolled back by the next command.
"""

import base64
import hashlib
import json
import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from suture.errors import Refused, SutureError
from suture.source import atomic
from suture.source.model import Change

FORMAT = 1
STEPS_KEPT = 200
_LOCK_SECONDS = 120


@dataclass(frozen=True)
class SavedFile:
    path: Path
    before: bytes | None
    after_hash: str

    def holds_later_work(self) -> bool:
        now = _content(self.path)
        return now != self.before and _hash(now) != self.after_hash


@dataclass(frozen=True)
class Step:
    label: str
    time: float
    files: tuple[SavedFile, ...]


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _hash(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def _encode(change: Change, label: str) -> bytes:
    files = [
        {
            "path": str(file.path),
            "before": None if file.before is None else _pack(file.before),
            "after_sha256": _hash(file.after),
        }
        for file in change.files
    ]
    step = {"format": FORMAT, "label": label, "time": time.time(), "files": files}
    return json.dumps(step).encode()


def _pack(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _read(entry: Path) -> Step:
    try:
        step = json.loads(entry.read_bytes())
        if step["format"] > FORMAT:
            raise SutureError(f"{entry} was written by a newer suture. Upgrade to use it.")
        files = tuple(
            SavedFile(
                Path(file["path"]),
                file["before"] and zlib.decompress(base64.b64decode(file["before"])),
                file["after_sha256"],
            )
            for file in step["files"]
        )
        return Step(step["label"], step["time"], files)
    except (ValueError, KeyError, TypeError, zlib.error):
        raise SutureError(f"The undo record {entry} is damaged. Delete it to go on.") from None


class History:
    """One project's steps. Methods that write take the lock themselves; it is re-entrant."""

    def __init__(self, state: Path, root: Path, show: Callable[[Path], str]) -> None:
        self._folder = state / "history" / _hash(os.fsencode(root))[:20]
        self._show = show
        # One lock for all projects, because two roots can hold the same file.
        self._lock = FileLock(state / "write.lock", timeout=_LOCK_SECONDS, poll_interval=0.01)

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise SutureError(
                f"Another suture has been writing for {_LOCK_SECONDS} s. Stop it, then try again."
            ) from None
        try:
            yield
        finally:
            self._lock.release()

    def steps(self) -> list[Step]:
        """What `undo` would take back, the latest first."""
        return [_read(entry) for entry in reversed(self._entries("done"))]

    @contextmanager
    def trial(self, change: Change, label: str) -> Iterator[None]:
        """Write `change`. It is rolled back unless the block ends without an exception."""
        with self.locked():
            self._check_unchanged(change)
            last = max((int(entry.stem) for entry in self._entries("*")), default=0)
            entry = self._folder / f"{last + 1:09}.open"
            alive = FileLock(entry.with_suffix(".lock"))
            alive.acquire()
            try:
                atomic.write(entry, _encode(change, label), new_mode=0o600)
                self._write(change)
            except BaseException:
                self._abandon(entry, alive)
                raise
        try:
            yield
        except BaseException:
            with self.locked():
                self._abandon(entry, alive)
            raise
        with self.locked():
            entry.rename(entry.with_suffix(".done"))
            _release(alive)
            for old in self._entries("done")[:-STEPS_KEPT]:
                old.unlink()

    def undo(self) -> Step:
        with self.locked():
            entry = self._latest()
            step = _read(entry)
            if changed := [self._show(f.path) for f in step.files if f.holds_later_work()]:
                raise Refused(
                    f"{', '.join(changed)} changed after suture's edit ({step.label}), and undo "
                    "would discard that work. Take it back first, or drop this step from the "
                    "history with `suture undo --forget`."
                )
            # Reopened first, so that the next command finishes an undo that is killed.
            self._roll_back(entry.rename(entry.with_suffix(".open")))
            return step

    def forget(self) -> Step:
        with self.locked():
            entry = self._latest()
            step = _read(entry)
            entry.unlink()
            return step

    def recover(self) -> list[str]:
        """Roll back what killed processes left unfinished, and say what was done."""
        if not self._entries("open"):
            return []
        notes = []
        with self.locked():
            for entry in reversed(self._entries("open")):
                alive = FileLock(entry.with_suffix(".lock"), timeout=0)
                try:
                    alive.acquire()
                except Timeout:
                    continue
                try:
                    notes.append(self._roll_back(entry))
                finally:
                    _release(alive)
        return notes

    def _entries(self, state: str) -> list[Path]:
        return sorted(self._folder.glob(f"[0-9]*.{state}"))

    def _latest(self) -> Path:
        if not (entries := self._entries("done")):
            raise Refused("There is nothing to undo in this project.")
        return entries[-1]

    def _check_unchanged(self, change: Change) -> None:
        for file in change.files:
            name = self._show(file.path)
            if _content(file.path) != file.before:
                raise Refused(f"{name} changed since it was read, so it was left alone. Try again.")
            if file.before is not None and not os.access(file.path, os.W_OK):
                raise Refused(f"{name} is read-only. Make it writable, then try again.")

    def _write(self, change: Change) -> None:
        staged = [atomic.stage(file.path, file.after) for file in change.files]
        self._check_unchanged(change)  # an editor takes no lock, and staging takes time
        for ready, file in zip(staged, change.files, strict=True):
            ready.replace(file.path)

    def _abandon(self, entry: Path, alive: FileLock) -> None:
        try:
            if entry.exists():
                step = _read(entry)
                note = self._roll_back(entry)
                if any(file.holds_later_work() for file in step.files):
                    raise Refused(note)
        finally:
            _release(alive)

    def _roll_back(self, entry: Path) -> str:
        step = _read(entry)
        note = f"Rolled back an unfinished change ({step.label})."
        for file in step.files:
            if (staged := atomic.staging_path(file.path)).exists():
                staged.unlink()
            if file.holds_later_work():
                note += self._keep_copy(file)
            elif _content(file.path) == file.before:
                continue
            elif file.before is None:
                file.path.unlink()
            else:
                atomic.write(file.path, file.before)
        entry.unlink()
        return note

    def _keep_copy(self, file: SavedFile) -> str:
        note = f" {self._show(file.path)} was changed by something else meanwhile, and stays as is."
        if file.before is None:
            return note
        copy = self._folder / "kept" / f"{_hash(file.before)[:12]}-{file.path.name}"
        atomic.write(copy, file.before, new_mode=0o600)
        return f"{note} Its earlier content is in {copy}."


def _release(lock: FileLock) -> None:
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
