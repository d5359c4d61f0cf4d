"""Judge an edit by the user's tests, against how they ran before it."""

import re
from collections.abc import Collection
from functools import cached_property

from suture.errors import Refused, SutureError
from suture.fix import output, trying
from suture.fix.suite import Run, Suite
from suture.source.model import Change
from suture.source.project import Project


class CannotRun(SutureError):
    """The shell doesn't know the command."""


class FailedTest(Refused):
    def __init__(self, run: Run, change: Change, before: Run) -> None:
        # The heading of the test's own traceback would look like a crash of suture's.
        lines = [f"  | {it}" for it in run.text.splitlines() if not it.startswith("Traceback")]
        ending = f"The test {run.reason}, so the edit was rolled back."
        super().__init__("\n".join([*lines[-15:], ending]))
        test = next((it for it in run.failed if it not in before.failed), "")
        self.feedback = lesson(change, ["A test then failed:", *_told(run, test)])


class EditTests:
    def __init__(self, project: Project, suite: Suite) -> None:
        """The caller has the user's consent to run `suite`."""
        self._project, self.suite = project, suite

    @cached_property
    def before(self) -> Run:
        """A missing module is no error here, since the edit may be what adds it."""
        run = self.suite.run()
        if run.done.not_found:
            raise CannotRun(f"The test could not be run, so nothing changed: {run.text.strip()}")
        return run

    def failing_about(self, names: Collection[str]) -> str:
        """For the model: a test that already fails and calls one of these symbols."""
        for test in () if self.before.ok else self.before.failed or ("",):
            section = output.section(self.before.text, test)
            called = {a or b for a, b in re.findall(r"(?m)([\w$]+) ?\(|\bin (\w+)$", section)}
            if not called.isdisjoint(names):
                return "\n".join(["This test fails now:", *_told(self.before, test)])
        return ""

    def commit(self, change: Change, label: str, names: Collection[str]) -> str:
        """Write a change to these symbols unless it fails the tests, and say how they went.

        The journal holds the old files until then, so even a kill rolls them back.
        """
        _ = self.before
        with self._project.history.trial(change, label):
            return self._verdict(change, names)

    def preview(self, change: Change) -> str:
        """The same verdict, with the files left as they were."""
        _ = self.before
        with trying.watched(self._project), trying.applied(self._project, change):
            return self._verdict(change, ())

    def _verdict(self, change: Change, names: Collection[str]) -> str:
        run = self.suite.run()
        if run.ok:
            return "The test passed."
        # Where nothing passes and the failure is about the edit, the command was given to prove it.
        unproven = not output.passed(run.text) and self.failing_about(names)
        if unproven or not run.no_worse_than(self.before):
            raise FailedTest(run, change, self.before)
        return (
            f"No test that passed now fails. Failing before and after: {output.listed(run.failed)}."
        )


def lesson(change: Change, what_happened: list[str]) -> str:
    """What a model needs to do better: what it wrote, and the lines that say why it failed."""
    added = [line[1:] for line in change.diff.split("\n") if re.match(r"\+(?!\+\+)", line)]
    return "\n".join(["You tried:", *added[:12], *what_happened])


def _told(run: Run, test: str) -> list[str]:
    section = output.section(run.text, test)
    statements = re.findall(r"(?m)^>\s+(.{1,160})|^\s+((?:self\.)?assert.{1,160})", section)
    stopped = [f"It {run.done.limit}."] if run.done.limit else []
    return [*(a or b for a, b in statements[:1]), *(stopped or output.gist(section))]
