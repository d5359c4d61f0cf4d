"""Where commands and the background process meet.

Two locks, which the system frees when their holder dies, keep this safe. The process holds `alive`
for its whole life, so an address is never trusted after a kill. A command holds `turn` while it
starts the process, so two commands never start two. It keeps `turn` while it uses an engine that
takes one prompt at a time.
"""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import filelock

from suture.models.base import ModelError
from suture.models.wire import Deadline, Server
from suture.version import __version__

POLL_SECONDS = 0.02
STOP_SECONDS = 60.0


@dataclass(frozen=True)
class Spec:
    """All that decides how the model is loaded."""

    path: str
    identity: str
    """Changes when the file does."""
    window: int
    threads: int | None = None
    engine: str = "llama.cpp"
    """The one that is wanted, or `auto`."""
    weights: str = ""
    """The folder for OpenVINO's form of the model."""
    tuning: dict[str, Any] = field(default_factory=dict)
    """Other values for the engine's parameters, for benchmarks and tests."""
    idle: float | None = None
    version: str = __version__

    def serves(self, wanted: "Spec") -> bool:
        return self.window >= wanted.window and replace(self, window=wanted.window) == wanted


@dataclass(frozen=True)
class Running:
    server: Server
    spec: Spec
    pid: int
    engine: str

    @property
    def batches(self) -> bool:
        """Whether it takes several prompts at once."""
        return self.engine == "openvino"

    def is_busy(self) -> bool:
        """With a prompt whose command doesn't hold the turn."""
        with suppress(ModelError):
            return self.batches and bool(self.server.call("/props", None, Deadline(10))["is_busy"])
        return False


class Place:
    """The folder through which commands and the process meet."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record, self.log = folder / "process.json", folder / "process.log"
        self.alive, self.turn = folder / "alive.lock", folder / "turn.lock"
        self.states = folder / "states"
        self.loaded = self.states / "loaded.recent"
        """Names the prefix that the model has in memory."""
        self.ahead = folder / "ahead"
        """Holds prompts to read when nobody is waiting."""

    def prepare(self) -> None:
        self.states.mkdir(parents=True, exist_ok=True)
        self.ahead.mkdir(exist_ok=True)
        self.folder.chmod(0o700)

    def touch(self) -> None:
        """Say that the model is wanted."""
        with suppress(OSError):
            os.utime(self.record)

    def forget(self) -> None:
        """Remove what lasts only as long as one process, which includes users' questions."""
        self.record.unlink(missing_ok=True)
        for path in self.states.glob("*.recent"):
            path.unlink(missing_ok=True)

    def is_alive(self) -> bool:
        if not self.alive.exists():
            return False
        try:
            with filelock.FileLock(self.alive, blocking=False):
                return False
        except filelock.Timeout:
            return True

    def running(self) -> Running | None:
        try:
            record = json.loads(self.record.read_bytes())
            advice = f"The model's process ended. Try again; its log is {self.log}."
            server = Server(record["url"], record["key"], if_down=advice)
            found = Running(server, Spec(**record["spec"]), record["pid"], record["engine"])
        except (OSError, ValueError, KeyError, TypeError):  # none, or another version's
            return None
        return found if self.is_alive() else None

    def stop(self) -> bool:
        """End the process, and say whether there was one. No signal is sent, since the number
        of a process that has died may be another's by now."""
        was_alive = self.is_alive()
        give_up = time.monotonic() + STOP_SECONDS
        while self.is_alive():
            if time.monotonic() > give_up:
                raise ModelError(f"The model's process won't stop. End the one using {self.alive}.")
            self.record.unlink(missing_ok=True)
            time.sleep(POLL_SECONDS)
        self.forget()
        return was_alive
