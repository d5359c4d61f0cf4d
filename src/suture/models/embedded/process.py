"""Find, start and stop the background process.

Two locks, which the system frees when their holder dies, keep this safe. The process holds `alive`
for its whole life, so an address is never trusted after a kill. A command holds `turn` while it
starts or uses the process, so two commands never start two processes or mix their prompts.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import filelock

from suture import folders
from suture.models.base import ModelError, Timeout
from suture.models.wire import Deadline, Server, Unreachable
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
    tuning: dict[str, Any] = field(default_factory=dict)
    """Other values for llama.cpp's parameters, for benchmarks and tests."""
    idle: float | None = None
    version: str = __version__

    def serves(self, wanted: "Spec") -> bool:
        return self.window >= wanted.window and replace(self, window=wanted.window) == wanted


@dataclass(frozen=True)
class Running:
    server: Server
    spec: Spec
    pid: int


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
            found = Running(server, Spec(**record["spec"]), record["pid"])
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


def keeps_warm() -> bool:
    return os.environ.get("SUTURE_WARM", "").strip().lower() not in ("0", "false", "no", "off")


def shared_place() -> Place:
    return Place(folders.cache() / "warm")


class Process:
    """The user's shared process or, if `private`, one that ends with this one and keeps nothing."""

    def __init__(self, spec: Spec, *, private: bool) -> None:
        self.spec = spec
        self._private = private
        self._child: subprocess.Popen[bytes] | None = None
        self.place = Place(Path(tempfile.mkdtemp(prefix="suture-"))) if private else shared_place()

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[Running]:
        self.place.prepare()
        self.place.touch()
        # An asynchronous caller may begin a turn in one thread and end it in another.
        lock = filelock.FileLock(self.place.turn, thread_local=False)
        try:
            lock.acquire(timeout=deadline.left(), poll_interval=POLL_SECONDS)
        except filelock.Timeout:
            raise Timeout(
                f"Another suture command kept the model busy for {deadline.seconds:g} s. "
                "Let it finish, or set SUTURE_WARM=0 to load a second copy."
            ) from None
        try:
            running = self.place.running()
            if running is None or not running.spec.serves(self.spec):
                running = self._start(deadline)
            yield running
        except Unreachable:  # it may still hold its lock while it dies
            self.place.record.unlink(missing_ok=True)
            raise
        finally:
            self.place.touch()
            lock.release()

    def close(self) -> None:
        if not self._private:
            return
        if self._child:
            self._child.kill()
            self._child.wait()
            self._child = None
        shutil.rmtree(self.place.folder, ignore_errors=True)

    def _start(self, deadline: Deadline) -> Running:
        # A second try covers losing to a process that an interrupted command had just started.
        for _ in range(2):
            self.place.stop()
            self._child = child = self._spawn()
            if child.stdin:  # a chat model has no `close`: its process goes when it does
                weakref.finalize(self, child.stdin.close)
            while child.poll() is None:
                running = self.place.running()
                if running and running.spec.serves(self.spec):
                    return running
                deadline.left()
                time.sleep(POLL_SECONDS)
            if not self.place.is_alive():
                break
        lines = self.place.log.read_text(encoding="utf-8", errors="replace").splitlines()
        errors = [line.partition(" E ")[2] for line in lines if " E " in line]
        reason = (errors or lines[::-1] or [f"exit status {child.returncode}"])[0].strip()
        raise ModelError(
            f"llama.cpp couldn't load {self.spec.path} ({reason}). If the file is damaged, get it "
            "again; if memory is short, lower SUTURE_WINDOW or choose a smaller model."
        )

    def _spawn(self) -> subprocess.Popen[bytes]:
        lifetime = "private" if self._private else "shared"
        arguments = [str(self.place.folder), json.dumps(asdict(self.spec)), lifetime]
        with self.place.log.open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "suture.models.embedded.host", *arguments],
                stdin=subprocess.PIPE if self._private else subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.place.folder.anchor,
                env=_environment(),
                start_new_session=True,
                # On Windows: a hidden console of its own, which no user can close.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )


def _environment() -> dict[str, str]:
    # An idle OpenMP thread spins for milliseconds by default, on the very core that its partner
    # is waiting for whenever anything else is running.
    environment = {"GOMP_SPINCOUNT": "100", **os.environ}
    if paths := environment.get("PYTHONPATH"):  # the process starts in another folder
        absolute = (str(Path(path).absolute()) for path in paths.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(absolute)
    return environment
