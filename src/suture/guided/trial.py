"""Write a change, run the user's test command, and keep the change only if it passes."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.source.model import Change
from suture.source.project import Project

_TAIL_BYTES = 64 * 1024
_NOT_RUN = (126, 127)
_TELLING = re.compile(r"^E\s|^>\s|Error\b|\bassert|^(?:Expected|Got)\b|FAIL", re.IGNORECASE)


class FailedTest(Refused):
    def __init__(self, reason: str, output: str) -> None:
        # The heading of the test's own traceback would look like a crash of suture's.
        lines = [f"  | {line}" for line in output.splitlines() if not line.startswith("Traceback")]
        super().__init__(
            "\n".join([*lines[-15:], f"The test {reason}, so the edit was rolled back."])
        )
        self.output = output


def commit_if_passing(
    project: Project, change: Change, label: str, command: str, timeout: float
) -> None:
    """The journal holds the old files until the test passes, so even a kill rolls them back."""
    with project.history.trial(change, label):
        status, output = _run(command, Path.cwd(), timeout)
        if status in _NOT_RUN:
            raise SutureError(f"The test could not be run, so nothing changed: {output.strip()}")
        if status is None:
            raise FailedTest(f"did not finish in {timeout:g} s", output)
        if status:
            raise FailedTest(f"failed with status {status}", output)


def feedback(change: Change, failure: FailedTest) -> str:
    """What a model needs to do better: what it wrote, and the lines that say why it failed."""
    added = [line[1:] for line in change.diff.split("\n") if re.match(r"\+(?!\+\+)", line)]
    lines = [line.strip()[:160] for line in failure.output.split("\n") if line.strip()]
    telling = list(dict.fromkeys(filter(_TELLING.search, lines))) or lines
    return "\n".join(["You tried:", *added[:12], "A test then failed:", *telling[-6:]])


def _run(command: str, folder: Path, timeout: float) -> tuple[int | None, str]:
    """The status (None after a timeout) and the end of the output."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command,
            shell=True,  # the user's own command line
            cwd=folder,
            # Python would take bytecode of the edit for the file that is put back, if both have
            # the same size and are written in the same second.
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        status = None
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                status = process.wait(timeout)
        finally:
            with contextlib.suppress(OSError, AttributeError):  # Windows has no process groups
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
        output.seek(max(output.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        return status, output.read().decode(errors="replace")
