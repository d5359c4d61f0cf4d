"""Run a command with limits on time, memory and output, and leave none of its processes behind."""

import contextlib
import io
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
GAP = "\n[...]\n"
_POLL_SECONDS = 0.1
_WINDOWS = sys.platform == "win32"
# Python tells stale bytecode by size and whole seconds, so it can miss a quick, small edit.
_QUIET = {"PYTHONDONTWRITEBYTECODE": "1", "NO_COLOR": "1", "PAGER": "cat", "GIT_PAGER": "cat"}
# The shell's input is a pipe that only suture holds open. If suture is killed outright, the pipe
# closes, and the process that waits on it ends the command's whole group.
_WATCHED = 'exec 3<&0 <"$0"; ( (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'


@dataclass(frozen=True)
class Finished:
    status: int | None  # None: it was stopped at a limit
    output: str
    seconds: float = 0.0
    peak_bytes: int = 0
    limit: str = ""  # why it was stopped, as in `did not finish in 5 s`
    normal_seconds: float = 0.0
    """How long it took or, if it was stopped, how long it went on printing."""
    busy: bool = False  # towards its end it was computing, not waiting

    @property
    def not_found(self) -> bool:
        """The shell could not start the command."""
        return self.status in ((9009,) if _WINDOWS else (126, 127))


def run(
    command: str | Sequence[str],
    folder: Path,
    timeout: float,
    check: Callable[[], None] | None = None,
    *,
    memory: int | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = os.devnull,
    kept: int = KEPT_BYTES,
) -> Finished:
    """Run a shell command line, or a program with its arguments.

    `check` is called while waiting, and raises to stop it. `memory` is in bytes, for all of its
    processes; by default, three quarters of the machine's. `env` replaces the environment, and
    `stdin` names a file. Of the output, `kept` bytes of the start and of the end are kept."""
    mark = f"SUTURE_COMMAND_{uuid.uuid4().hex}"
    memory = memory or psutil.virtual_memory().total * 3 // 4
    began, output = time.monotonic(), _Output(kept)
    env = {**(os.environ if env is None else env), **_QUIET, mark: "1"}
    if not _WINDOWS:
        command = ["/bin/sh", "-c", _WATCHED, stdin, *words(command)]
    with Path(stdin).open("rb") as source:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=env,
            stdin=source if _WINDOWS else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    reader = threading.Thread(target=output.drain, args=(process.stdout,), daemon=True)
    family: set[psutil.Process] = set()
    status, peak, limit, busy = None, 0, "", 0.0
    try:
        reader.start()
        while status is None and not limit:
            if check:
                check()
            try:
                reader.join(_POLL_SECONDS)  # it wakes as soon as the output ends
                status = process.wait(0 if reader.is_alive() else _POLL_SECONDS)
            except subprocess.TimeoutExpired:
                resident, computing = _usage(process.pid, family)
                peak, busy = max(peak, resident), 0.8 * busy + 0.2 * computing
                if peak > memory:
                    limit = f"used more than {memory >> 20} MiB of memory"
                elif time.monotonic() - began > timeout:
                    limit = f"did not finish in {timeout:.3g} s"
    finally:
        _end(process, family, mark)
    seconds = time.monotonic() - began
    reader.join(2)
    normal = output.latest - began + 0.5 if limit else seconds
    return Finished(status, output.text(), seconds, peak, limit, normal, busy > 0.5)


def words(command: str | Sequence[str]) -> Sequence[str]:
    return ["/bin/sh", "-c", command] if isinstance(command, str) else command


class _Output:
    def __init__(self, kept: int) -> None:
        self._start, self._end, self._kept = bytearray(), bytearray(), kept
        self.latest = time.monotonic()

    def drain(self, pipe: io.BufferedReader) -> None:
        with pipe:
            while data := pipe.read1():
                (self._start if len(self._start) < self._kept else self._end).extend(data)
                del self._end[: -self._kept]
                self.latest = time.monotonic()

    def text(self) -> str:
        gap = GAP.encode() if len(self._end) >= self._kept else b""
        return bytes(self._start + gap + self._end).decode(errors="replace")


def _usage(pid: int, family: set[psutil.Process]) -> tuple[int, bool]:
    """The memory of a process and its descendants, which `family` tracks, and if any is busy."""
    with contextlib.suppress(psutil.Error):
        first = psutil.Process(pid)
        family.update([first, *first.children(recursive=True)])
    total, busy = 0, False
    for member in list(family):
        try:
            total += member.memory_info().rss
            busy |= member.cpu_percent() > 10
        except psutil.Error:
            family.discard(member)
    return total, busy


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
