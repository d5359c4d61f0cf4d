"""Find the background process, or start it."""

import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import filelock

from suture import folders
from suture.models.base import ModelError, Timeout
from suture.models.embedded import engines
from suture.models.embedded.place import POLL_SECONDS, Place, Running, Spec
from suture.models.wire import Deadline, Unreachable

_NOTICES = logging.getLogger("suture")
"""Python prints its warnings on stderr, unless the program directs them elsewhere."""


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
        running = None
        try:
            running = self._find(deadline) or self._start(deadline)
            if running.batches:
                lock.release()
            yield running
        except Unreachable:  # it may still hold its lock while it dies
            if running and (now := self.place.running()) and now.pid == running.pid:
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

    def _find(self, deadline: Deadline) -> Running | None:
        """The process, if it serves. One that is loading, or is answering others, is waited for."""
        while self.place.is_alive():
            running = self.place.running()
            if running and running.spec.serves(self.spec):
                return running
            if running.is_busy() if running else not self.place.record.exists():
                deadline.left()
                time.sleep(POLL_SECONDS)
            else:
                break
        return None

    def _start(self, deadline: Deadline) -> Running:
        if engines.choose(self.spec).engine == "openvino":
            if not Path(self.spec.weights).exists():
                _NOTICES.warning("Converting the model for OpenVINO. This is done only once.")
            if isinstance(outcome := self._launch("openvino", deadline), Running):
                return outcome
            engines.give_up(self.spec, outcome)
            _NOTICES.warning("Using %s", engines.choose(self.spec))
        if isinstance(outcome := self._launch("llama.cpp", deadline), Running):
            return outcome
        raise ModelError(
            f"llama.cpp couldn't load {self.spec.path} ({outcome}). If the file is damaged, get it "
            "again; if memory is short, lower SUTURE_WINDOW or choose a smaller model."
        )

    def _launch(self, engine: str, deadline: Deadline) -> Running | str:
        """The process, or why it ended."""
        # A second try covers being stopped, and losing to a process that an interrupted command
        # had just started.
        for _ in range(2):
            self.place.stop()
            self._child = child = self._spawn(engine)
            if child.stdin:  # a chat model has no `close`: its process goes when it does
                weakref.finalize(self, child.stdin.close)
            while child.poll() is None:
                running = self.place.running()
                if running and running.spec.serves(self.spec):
                    return running
                deadline.left()
                time.sleep(POLL_SECONDS)
            if child.returncode and not self.place.is_alive():
                break
        lines = self.place.log.read_text(encoding="utf-8", errors="replace").splitlines()
        errors = [line.partition(" E ")[2] for line in lines if " E " in line]
        return (errors or lines[::-1] or [f"exit status {child.returncode}"])[0].strip()

    def _spawn(self, engine: str) -> subprocess.Popen[bytes]:
        lifetime = "private" if self._private else "shared"
        arguments = [
            str(self.place.folder.resolve()),
            json.dumps(asdict(self.spec)),
            engine,
            lifetime,
        ]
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
