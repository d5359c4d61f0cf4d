"""Run a shell command with a timeout, and leave none of its processes behind."""

import contextlib
import io
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

KEPT_BYTES = 200_000
"""Of a command's output, this much of the start and this much of the end."""


@dataclass(frozen=True)
class Finished:
    status: int | None
    """None: it ran out of time."""
    output: str


def run(command: str, folder: Path, timeout: float, check: Callable[[], None]) -> Finished:
    """`check` is called while waiting, and raises to stop the command."""
    mark = f"SUTURE_COMMAND_{uuid.uuid4().hex}"
    # Python tells stale bytecode by size and whole seconds, so it can miss a quick, small edit.
    quiet = {"PYTHONDONTWRITEBYTECODE": "1", "NO_COLOR": "1", "PAGER": "cat", "GIT_PAGER": "cat"}
    start, end = bytearray(), bytearray()
    process = subprocess.Popen(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | quiet | {mark: "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    reader = threading.Thread(target=_drain, args=(process.stdout, start, end), daemon=True)
    status = None
    try:
        reader.start()
        deadline = time.monotonic() + timeout
        while status is None and time.monotonic() < deadline:
            check()
            with contextlib.suppress(subprocess.TimeoutExpired):
                status = process.wait(0.1)
    finally:
        _end(process, mark)
    reader.join(2)
    gap = b"\n[...]\n" if len(end) >= KEPT_BYTES else b""
    return Finished(status, bytes(start + gap + end).decode(errors="replace"))


def _drain(pipe: io.BufferedReader, start: bytearray, end: bytearray) -> None:
    with pipe:
        while data := pipe.read1():
            (start if len(start) < KEPT_BYTES else end).extend(data)
            del end[:-KEPT_BYTES]


def _end(process: subprocess.Popen[bytes], mark: str) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        # A daemon leaves the process group, but keeps the variable that is this command's alone.
        for environment in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                if mark.encode() in environment.read_bytes():
                    os.kill(int(environment.parent.name), signal.SIGKILL)
    process.wait()
