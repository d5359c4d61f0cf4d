"""Write a change, run the user's test command, and keep the change only if it passes."""

import re
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.guided.trial import processes
from suture.source.model import Change
from suture.source.project import Project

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
        done = processes.run(command, Path.cwd(), timeout)
        if done.not_found:
            said = done.output.strip()
            raise SutureError(f"The test could not be run, so nothing changed: {said}")
        if done.status != 0:
            raise FailedTest(done.limit or f"failed with status {done.status}", done.output)


def feedback(change: Change, failure: FailedTest) -> str:
    """What a model needs to do better: what it wrote, and the lines that say why it failed."""
    added = [line[1:] for line in change.diff.split("\n") if re.match(r"\+(?!\+\+)", line)]
    lines = [line.strip()[:160] for line in failure.output.split("\n") if line.strip()]
    telling = list(dict.fromkeys(filter(_TELLING.search, lines))) or lines
    return "\n".join(["You tried:", *added[:12], "A test then failed:", *telling[-6:]])
