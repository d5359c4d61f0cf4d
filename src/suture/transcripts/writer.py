"""Append records to a transcript as they happen, so that a killed process loses none."""

import contextlib
import json
import os
import threading
import time
import uuid
from pathlib import Path

import msgspec

from suture import folders
from suture.transcripts import retention
from suture.transcripts.records import FORMAT, AnyRecord, Header, Undo
from suture.version import __version__


def usual_folder() -> Path:
    return folders.state() / "transcripts"


class Transcript:
    """A transcript file. One that exists is continued."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    @classmethod
    def start(
        cls, command: str, project: Path, path: Path | None = None, parent: str | None = None
    ) -> "Transcript":
        if path is None:
            retention.prune(usual_folder())
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:8]}"
        transcript = cls(path or usual_folder() / f"{name}.jsonl")
        transcript.path.parent.mkdir(parents=True, exist_ok=True)
        transcript.add(
            Header(
                format=FORMAT,
                version=__version__,
                id=name,
                command=command,
                project=str(project),
                parent=parent,
            )
        )
        return transcript

    def add(self, record: AnyRecord) -> None:
        # json escapes lone surrogates, which msgspec's encoder refuses.
        line = json.dumps(msgspec.to_builtins(record)).encode() + b"\n"
        with self._lock, open(self.path, "a+b", opener=_private) as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # a kill tore the last line: don't join it
                    line = b"\n" + line
            file.write(line)


def record_undo(path: Path | None, written: float) -> None:
    """Note an undo in the transcript that made the change, if that is still there."""
    if path and path.is_file():
        with contextlib.suppress(OSError):  # the undo is done, and must not seem to have failed
            Transcript(path).add(Undo(written=written))


def _private(path: str, flags: int) -> int:
    """A transcript holds the user's code, so only the user may read it."""
    return os.open(path, flags, 0o600)
