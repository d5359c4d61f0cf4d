"""A mark on disk while a request has writes, so that the next command can tell of a kill."""

import json
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path

from filelock import FileLock, Timeout

from suture import folders
from suture.source import atomic, history_folder, journal

FORMAT = 1


class Mark:
    """Its lock is held until `clear`. A mark whose lock is free has lost its process."""

    def __init__(self, root: Path, conversation: str) -> None:
        self._conversation = conversation
        self._file = _folder(root) / f"{uuid.uuid4().hex}.json"
        self._alive = _lock(self._file)

    def set(self, before: Mapping[str, bytes | None], steps: int) -> None:
        """`before` is what each file held before the request wrote it."""
        if not self._alive.is_locked:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._alive.acquire()
        files = {name: journal.digest(data) for name, data in before.items()}
        mark = {"format": FORMAT, "conversation": self._conversation, "steps": steps}
        atomic.write(self._file, json.dumps(mark | {"files": files}).encode())

    def clear(self) -> None:
        if self._alive.is_locked:
            _remove(self._file, self._alive)


def reports(root: Path) -> Iterator[str]:
    """Each killed request whose writes are still there is told of once."""
    for file in sorted(_folder(root).glob("*.json")):
        try:
            (alive := _lock(file)).acquire()
        except (Timeout, OSError):
            continue
        try:
            mark = json.loads(file.read_bytes())
            now = {name: journal.digest(atomic.content(root / name)) for name in mark["files"]}
            if left := [name for name, was in mark["files"].items() if now[name] != was]:
                yield (
                    f"The agent was killed part-way, and its writes to {', '.join(left)} are still "
                    f"there. `suture undo --list` shows its {mark['steps']} step(s) to take back. "
                    f"To go on instead: suture chat --resume {mark['conversation']}"
                )
        except (ValueError, KeyError, TypeError, AttributeError):
            yield "The agent was killed part-way. `suture undo --list` shows what it wrote."
        except OSError:
            pass  # its process cleared it just now
        _remove(file, alive)


def _folder(root: Path) -> Path:
    return folders.state() / "unfinished" / history_folder.key(root)


def _lock(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), timeout=0, thread_local=False)


def _remove(file: Path, alive: FileLock) -> None:
    file.unlink(missing_ok=True)
    alive.release()
    Path(alive.lock_file).unlink(missing_ok=True)
