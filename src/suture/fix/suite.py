"""A project's test command, and runs of it in a private copy of the project."""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from suture import settings
from suture.errors import SutureError
from suture.running import output, reports
from suture.running.copy import Copy
from suture.running.reports import Run
from suture.source.model import Change
from suture.source.project import Project

TIMEOUT = 600.0
_OF_PATHS = ("-c", "--rootdir")


class CannotRun(SutureError):
    """The command shows nothing about the code, as when it is unknown or runs no test."""


@dataclass(frozen=True)
class Suite:
    command: str
    folder: Path
    timeout: float | None = None
    check: Callable[[], None] | None = None  # called while a test runs; raises to stop it
    spent: list[float] = field(default_factory=list, compare=False)
    """The seconds that each run took."""

    def only(self, test: str) -> str:
        """The command for one test, where the runner is known. The caller checks that it fails."""
        if not test or os.name == "nt" or re.search(r"[|&;<>$`*#]", self.command):
            return self.command
        words, name = shlex.split(self.command), output.short_name(test)
        programs = [Path(word).stem for word in words]
        if "pytest" in programs:
            at = programs.index("pytest") + 1
            given = {it for it in words if os.access(self.folder / output.file_of(it), os.F_OK)}
            kept = (b for a, b in pairwise(words[at - 1 :]) if b not in given or a in _OF_PATHS)
            words[at:] = [*kept, re.sub(r" \[.*\{.*\}\]$", "", test)]
        elif "unittest" in words:
            words += ["-k", name]
        elif programs[:2] == ["go", "test"]:
            words += ["-run", f"^{name.partition('/')[0]}$"]
        elif programs[:2] == ["cargo", "test"]:
            words += [test]
        return shlex.join(words)

    def cannot_run(self, cause: str) -> CannotRun:
        return CannotRun(
            f"The test could not be run, so nothing changed: {cause}\n"
            f"Make `{self.command}` run your tests in {self.folder}, or give another with --test."
        )


def open_copy(project: Project) -> Copy:
    unsaved = project.paths.unsaved.items()
    own = {path: data for path, data in unsaved if path.is_relative_to(project.root)}
    return Copy(project.root, settings.writable(), own)


def contents(change: Change) -> dict[Path, bytes]:
    return {file.path: file.after for file in change.files}


class Trial:
    """The caller has the user's consent to run `suite`."""

    def __init__(self, project: Project, suite: Suite) -> None:
        self.suite, self.copy, self._peak = suite, open_copy(project), 0

    def run(
        self, files: Mapping[Path, bytes], only: str = "", usual: float = 0, trace: bool = False
    ) -> Run:
        """With `usual`, it may take only a few times as many seconds, and as much memory."""
        suite, timeout = self.suite, self.suite.timeout or TIMEOUT
        timeout = min(timeout, 4 * usual + 2) if usual else timeout
        self.copy.reset(files)
        job = (suite.only(only), suite.folder, only, 0.8 * timeout * trace)
        memory = 2**30 + 3 * self._peak if usual else None
        run = reports.run(self.copy, *job, timeout=timeout, check=suite.check, memory=memory)
        self._peak = max(self._peak, 0 if usual or run.done.limit else run.done.peak_bytes)
        suite.spent.append(run.done.seconds)
        return run

    def first_run(self) -> Run:
        """A run of the code as it is. Tests that can't start are the user's to set up."""
        run = self.run({})
        cause = run.text.strip()[-300:] if run.done.not_found else ""
        if not run.ok and not run.passed:
            failures = [run.about(it) for it in run.failed[:20]]
            cause = cause or output.broken_setup(run.text, failures, self.suite.folder)
        if cause := cause or "it ran no test." * run.is_empty:
            raise self.suite.cannot_run(cause)
        return run
