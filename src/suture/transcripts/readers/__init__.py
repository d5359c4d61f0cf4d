"""One reader a format. A file is recognised by what it holds, never by its name."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

import zstandard

from suture.errors import SutureError
from suture.transcripts.events import Event
from suture.transcripts.readers import claude, codex, own, pi
from suture.transcripts.readers.lines import Lines

_ZSTD = b"\x28\xb5\x2f\xfd"
_UTF16 = (b"\xff\xfe", b"\xfe\xff")
_BUFFER = 2**18


class NotATranscript(SutureError):
    """As opposed to a transcript that can't be read."""


class Reader(Protocol):
    def usual_folders(self) -> list[Path]: ...

    def recognises(self, record: dict[str, Any]) -> bool: ...

    def read(self, lines: Lines, name: str) -> Iterator[Event]:
        """`name` is the file's, and tells apart the records that have no identity of their own."""


READERS: dict[str, Reader] = {"suture": own, "pi": pi, "claude": claude, "codex": codex}


@dataclass(frozen=True)
class Reading:
    format: str
    lines: Lines
    events: Iterator[Event]


@contextmanager
def reading(path: Path) -> Iterator[Reading]:
    """Stream a transcript. A `SutureError` here completes the sentence "The file is ..."."""
    with path.open("rb", buffering=_BUFFER) as file:
        start = file.peek(4)[:4]  # type: ignore[attr-defined]
        if not start:
            raise NotATranscript("empty, so it is not a transcript")
        if start.startswith(_UTF16):
            raise SutureError("in UTF-16, which no agent's transcript is. Save it as UTF-8")
        stream: IO[bytes] = file
        if start == _ZSTD:
            unpacked: Any = zstandard.ZstdDecompressor().stream_reader(file)
            stream = io.BufferedReader(unpacked, _BUFFER)
        lines = Lines(stream)
        for record in lines.peek():
            for name, reader in READERS.items():
                if reader.recognises(record):
                    yield Reading(name, lines, reader.read(lines, str(path)))
                    return
    raise NotATranscript(
        "not a transcript of suture, pi, Claude Code or Codex, which write one JSON object a line"
    )
