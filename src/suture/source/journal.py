"""One step of the undo history, as a file.

Format 2 is a line of JSON and then each file's old and new content, compressed. So a step can be
listed without reading its contents. Format 1 is one JSON object, with only the old contents.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from suture.errors import SutureError
from suture.source import atomic
from suture.source.atomic import Swap

FORMAT = 2


class Damaged(SutureError):
    pass


@dataclass(frozen=True)
class SavedFile:
    path: Path
    after_hash: str


@dataclass(frozen=True)
class Step:
    label: str
    time: float
    files: tuple[SavedFile, ...]
    folders: tuple[Path, ...] = ()
    """Those that it created, the deepest first."""
    origin: Path | None = None
    """The project that the command was run in, if that is another one."""
    transcript: Path | None = None
    undoes: tuple[str, ...] = ()
    """For an undo under way, the records of the steps that it takes back."""


def digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def write(entry: Path, root: Path, step: Step, swaps: Sequence[Swap]) -> None:
    """Paths count from the root, so that the record still holds when the project is moved."""

    def name(path: Path) -> str:
        return str(path.relative_to(root) if path.is_relative_to(root) else path)

    packed = [[_pack(swap.before), _pack(swap.after)] for swap in swaps]
    head = {
        "format": FORMAT,
        "label": step.label,
        "time": step.time,
        "files": [
            {"path": name(file.path), "after_sha256": file.after_hash, "sizes": [*map(len, pair)]}
            for file, pair in zip(step.files, packed, strict=True)
        ],
        "folders": [name(folder) for folder in step.folders],
        "origin": step.origin and str(step.origin),
        "transcript": step.transcript and str(step.transcript),
        "undoes": step.undoes,
    }
    parts = [json.dumps(head).encode(), b"\n", *(part for pair in packed for part in pair)]
    atomic.write(entry, b"".join(parts), new_mode=0o600)


def read(entry: Path, root: Path) -> Step:
    with _readable(entry), entry.open("rb") as file:
        head = json.loads(file.readline())
        if head["format"] > FORMAT:
            raise SutureError(f"{entry} was written by a newer suture. Upgrade to use it.")
        origin, transcript = head.get("origin"), head.get("transcript")
        return Step(
            head["label"],
            head["time"],
            tuple(SavedFile(root / each["path"], each["after_sha256"]) for each in head["files"]),
            tuple(root / folder for folder in head.get("folders", ())),
            origin and Path(origin),
            transcript and Path(transcript),
            tuple(head.get("undoes", ())),
        )


def contents(entry: Path, root: Path) -> list[Swap]:
    """What each file held before and after. Format 1 knows `after` only while the file holds it."""
    swaps = []
    with _readable(entry), entry.open("rb") as file:
        head = json.loads(file.readline())
        for each in head["files"]:
            path = root / each["path"]
            if head["format"] == 1:
                before = _unpack(base64.b64decode(each["before"] or ""))
                now = atomic.content(path)
                after = now if digest(now) == each["after_sha256"] else None
            else:
                before, after = (_unpack(file.read(size), size) for size in each["sizes"])
            swaps.append(Swap(path, before, after))
    return swaps


def _pack(data: bytes | None) -> bytes:
    return b"" if data is None else zlib.compress(data, 1)


def _unpack(data: bytes, size: int = 0) -> bytes | None:
    return zlib.decompress(data) if data or size else None


@contextmanager
def _readable(entry: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, zlib.error):
        raise Damaged(
            f"The undo record {entry} is damaged. `suture undo --forget` drops it."
        ) from None
