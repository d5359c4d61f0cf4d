"""Digests of the files that haven't changed. An audit goes on without it if it can't be used."""

import contextlib
import os
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

from suture import folders
from suture.transcripts.events import key_of
from suture.version import __version__

FORMAT = 1
_PACKAGE = Path(__file__).parent.parent


def _code() -> int:
    """A digest is only as good as the readers and rules that made it."""
    sources = sorted(
        path
        for part in ("audit", "rules", "transcripts")
        for path in (_PACKAGE / part).rglob("*.py")
    )
    return key_of(__version__ + "".join(path.read_text("utf-8") for path in sources))


class Cache:
    def __init__(self, enabled: bool) -> None:
        self._path = folders.cache() / "audit" / f"digests-{FORMAT}.sqlite"
        self._code = _code()
        self._database: sqlite3.Connection | None = None
        self._grew = False
        if enabled:
            with self._tolerant():
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._database = sqlite3.connect(self._path, timeout=1)
                self._database.execute("PRAGMA synchronous = NORMAL")
                self._database.execute(
                    "CREATE TABLE IF NOT EXISTS digests (path BLOB PRIMARY KEY, stamp TEXT, body BLOB)"
                )

    def stamp(self, status: os.stat_result) -> str:
        return f"{self._code} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def get(self, path: Path, stamp: str) -> bytes | None:
        if self._database:
            with self._tolerant():
                query = "SELECT body FROM digests WHERE path = ? AND stamp = ?"
                found = self._database.execute(query, (bytes(path), stamp)).fetchone()
                return bytes(found[0]) if found else None
        return None

    def put(self, path: Path, stamp: str, body: bytes) -> None:
        if self._database:
            with self._tolerant():
                row = (bytes(path), stamp, body)
                self._database.execute("INSERT OR REPLACE INTO digests VALUES (?, ?, ?)", row)
                self._grew = True

    def close(self, present: Collection[Path]) -> None:
        """Save what was put, and forget the transcripts that have been deleted."""
        database = self._database
        if not database:
            return
        with self._tolerant(), contextlib.closing(database), database:
            if self._grew:
                known = {path for (path,) in database.execute("SELECT path FROM digests")}
                others = known - {bytes(path) for path in present}
                gone = [(path,) for path in others if not os.path.lexists(path)]
                database.executemany("DELETE FROM digests WHERE path = ?", gone)

    @contextlib.contextmanager
    def _tolerant(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if self._database:
                self._database.close()
            self._database = None
            if type(error) is sqlite3.DatabaseError:  # damaged, rather than busy or read-only
                with contextlib.suppress(OSError):
                    self._path.unlink()
