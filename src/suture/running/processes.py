"""Run a command with limits on time, memory and output, and leave none of its processes behind."""

import contextlib
import io
import math
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

KEPT_BYTES = 200_000
"""Of a command's output, this much of the start and this much of the end."""

_POLL_SECONDS = 0.1
_NOT_FOUND = (9009,) if sys.platform == "win32" else (126, 127)
# Python tells stale bytecode by size and whole seconds, so it can miss a quick, small edit.
_QUIET = {"PYTHONDONTWRITEBYTECODE": "1", "NO_COLOR": "1", "PAGER": "cat", "GIT_PAGER": "cat"}
# The shell's input is a pipe that only suture holds open. If suture is killed outright, the pipe
# closes, and the process that waits on it ends the command's whole group.
_WATCHED = 'exec 3<&0 </dev/null; ( (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'


@dataclass(frozen=True)
class Finished:
    status: int | None
    """None: it was stopped at a limit."""
    output: str
    seconds: float = 0.0
    peak_bytes: int = 0
    limit: str = ""
    """Why it was stopped, as in `did not finish in 5 s`."""
    last_output: float = 0.0
    """How many seconds in it last printed something."""

    @property
    def not_found(self) -> bool:
        """The shell could not start the command."""
        return self.status in _NOT_FOUND


def run(
    command: str | Sequence[str],
    folder: Path,
    timeout: float,
    check: Callable[[], None] | None = None,
    *,
    memory: int | None = None,
    silence: float = math.inf,
    env: Mapping[str, str] | None = None,
) -> Finished:
    """Run a shell command line, or a program with its arguments.

    `check` is called while waiting, and raises to stop the command. `memory` is in bytes, for all
    of its processes together; by default, three quarters of the machine's. `silence` is how
    long it may print nothing. `env` replaces the environment.
    """
    mark = f"SUTURE_COMMAND_{uuid.uuid4().hex}"
    memory = memory or psutil.virtual_memory().total * 3 // 4
    began = time.monotonic()
    output = _Output(began)
    process = _start(command, folder, {**(os.environ if env is None else env), **_QUIET, mark: "1"})
    reader = threading.Thread(target=output.drain, args=(process.stdout,), daemon=True)
    family: set[psutil.Process] = set()
    status, peak, limit = None, 0, ""
    try:
        reader.start()
        while status is None and not limit:
            if check:
                check()
            try:
                status = process.wait(_POLL_SECONDS)
            except subprocess.TimeoutExpired:
                peak = max(peak, _resident(process.pid, family))
                if peak > memory:
                    limit = f"used more than {memory >> 20} MiB of memory"
                elif time.monotonic() - began > timeout:
                    limit = f"did not finish in {timeout:.3g} s"
                elif time.monotonic() - output.latest > silence:
                    limit = f"printed nothing for {silence:.3g} s"
    finally:
        _end(process, family, mark)
    seconds = time.monotonic() - began
    reader.join(2)
    return Finished(status, output.text(), seconds, peak, limit, output.latest - began)


def _start(
    command: str | Sequence[str], folder: Path, env: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    windows = sys.platform == "win32"
    if not windows:
        words = ["/bin/sh", "-c", command] if isinstance(command, str) else command
        command = ["/bin/sh", "-c", _WATCHED, "sh", *words]
    return subprocess.Popen(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL if windows else subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )


class _Output:
    def __init__(self, began: float) -> None:
        self._start, self._end = bytearray(), bytearray()
        self.latest = began

    def drain(self, pipe: io.BufferedReader) -> None:
        with pipe:
            while data := pipe.read1():
                (self._start if len(self._start) < KEPT_BYTES else self._end).extend(data)
                del self._end[:-KEPT_BYTES]
                self.latest = time.monotonic()

    def text(self) -> str:
        gap = b"\n[...]\n" if len(self._end) >= KEPT_BYTES else b""
        return bytes(self._start + gap + self._end).decode(errors="replace")


def _resident(pid: int, family: set[psutil.Process]) -> int:
    """The memory of a process and its descendants, which `family` keeps track of."""
    with contextlib.suppress(psutil.Error):
        first = psutil.Process(pid)
        family.update([first, *first.children(recursive=True)])
    total = 0
    for member in list(family):
        try:
            total += member.memory_info().rss
        except psutil.Error:
            family.discard(member)
    return total


def _end(process: subprocess.Popen[bytes], family: set[psutil.Process], mark: str) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    # A daemon leaves the process group, but keeps the variable that is this command's alone.
    for each in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if each in family or mark in each.environ():
                each.kill()
    process.kill()
    process.wait()
    if process.stdin:
        process.stdin.close()
