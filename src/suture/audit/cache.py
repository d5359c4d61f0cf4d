"""Digests of the files that haven't changed. An audit goes on without it if it can't be used."""

import contextlib
import os
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec

from suture import folders
from suture.audit.tables import Digest
from suture.transcripts.events import key_of
from suture.version import __version__

FORMAT = 1
_SCHEMA = "CREATE TABLE IF NOT EXISTS digests (path BLOB PRIMARY KEY, stamp TEXT, body BLOB)"
_DECODER = msgspec.msgpack.Decoder(Digest)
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
    def __init__(self, enabled: bool, commands: bool) -> None:
        name = f"digests-{FORMAT}{'-with-commands' if commands else ''}.sqlite"
        self._path = folders.cache() / "audit" / name
        self._code = _code()
        self._database: sqlite3.Connection | None = None
        self._grew = False
        if enabled:
            with self._tolerant():
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._database = sqlite3.connect(self._path, timeout=1)
                self._database.execute("PRAGMA synchronous = OFF")
                self._database.execute(_SCHEMA)

    def stamp(self, status: os.stat_result) -> str:
        return f"{self._code} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def get(self, path: Path, stamp: str) -> Digest | None:
        if self._database:
            with self._tolerant():
                query = "SELECT rowid FROM digests WHERE path = ? AND stamp = ?"
                for (row,) in self._database.execute(query, (bytes(path), stamp)):
                    with self._database.blobopen("digests", "body", row, readonly=True) as blob:
                        return _DECODER.decode(blob.read())
        return None

    def put(self, path: Path, stamp: str, digest: Digest) -> None:
        if self._database:
            with self._tolerant():
                # Through a blob, because SQLite would copy a bound value twice.
                body = msgspec.msgpack.encode(digest)
                query = "INSERT OR REPLACE INTO digests VALUES (?, ?, zeroblob(?))"
                row = self._database.execute(query, (bytes(path), stamp, len(body))).lastrowid
                with self._database.blobopen("digests", "body", row or 0) as blob:
                    blob.write(body)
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
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            if self._database:
                self._database.close()
            self._database = None
            # Damaged, rather than busy or read-only: the next audit starts a new one.
            if type(error) is sqlite3.DatabaseError or isinstance(error, msgspec.DecodeError):
                with contextlib.suppress(OSError):
                    self._path.unlink()
