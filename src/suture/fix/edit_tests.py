"""Judge an edit by the user's tests, against how they ran before it. Nothing is written."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from suture.errors import Refused
from suture.fix.suite import CannotRun as CannotRun
from suture.fix.suite import Suite, Trial, contents
from suture.running import output
from suture.running.reports import Run
from suture.source.model import Change
from suture.source.project import Project
from suture.source.search.files import is_source, is_test_file

_UNLOADABLE = b")]} this is not a program\n"


class FailedTest(Refused):
    def __init__(self, run: Run, change: Change, before: Run, due: Sequence[str] = ()) -> None:
        test = next((it for it in run.failed if it not in before.failed or it in due), "")
        # The heading of the test's own traceback would look like a crash of suture's.
        lines = [f"  | {it}" for it in run.about(test).splitlines() if it[:9] != "Traceback"]
        ending = f"The test {run.harm(before) or 'failed'}, so the edit was not written."
        super().__init__("\n".join([*lines[-15:], ending]))
        self.feedback = lesson(change, ["A test then failed:", *_told(run, test)])


class EditTests:
    def __init__(self, project: Project, suite: Suite, before: Run | None = None) -> None:
        """The caller has the user's consent to run `suite`. The copy lasts as long as this does."""
        self._project, self.suite, self._trial = project, suite, Trial(project, suite)
        self._known = before

    @cached_property
    def before(self) -> Run:
        """A missing module or test is no error here, since the edit may be what adds it."""
        if (run := self._known or self._trial.run({})).done.not_found:
            raise self.suite.cannot_run(run.text.strip()[-300:])
        return run

    def failing_about(self, names: Collection[str]) -> str:
        """For the model: a test that already fails and calls one of these symbols."""
        for test in () if self.before.ok else self.before.failed or ("",):
            said = self.before.about(test)
            called = {a or b for a, b in re.findall(r"(?m)([\w$]+) ?\(|\bin (\w+)$", said)}
            if not called.isdisjoint(names):
                return self.failing(test)
        return ""

    def failing(self, test: str) -> str:
        return "\n".join(["This test fails now:", *_told(self.before, test)])

    def preview(self, change: Change, names: Collection[str] = (), due: Sequence[str] = ()) -> str:
        """How the tests go with a change to these symbols. Raises `FailedTest` or `CannotRun`."""
        before, run = self.before, self._trial.run(contents(change))
        if run.is_empty and not before.passed:
            raise self.suite.cannot_run("it ran no test.")
        is_code = not all(is_test_file(self._project.paths.show(it.path)) for it in change.files)
        due = [it for it in due if is_code and it not in run.passed]
        if due or run.harm(before) or not (run.ok or run.passed):
            raise FailedTest(run, change, before, due)
        old = f"Failing before and after: {output.listed(run.failed)}."
        said = "The test passed." if run.ok else f"Every test that passed still does. {old}"
        return said + self._unloaded(change, run, names)

    def _unloaded(self, change: Change, run: Run, names: Collection[str]) -> str:
        """Tests that load the changed files can't pass once those files are made nonsense."""
        code = [it.path for it in change.files if it.before and is_source(it.path)]
        if not code or run.passed - self.before.passed or run.ok > self.before.ok:
            return ""
        if self._trial.run(contents(change) | dict.fromkeys(code, _UNLOADABLE)).harm(run):
            return ""
        shown = ", ".join(map(self._project.paths.show, code))
        if self._are_tested({*names, *(it.stem for it in code)}, run):
            raise CannotRun(
                f"The tests pass even if {shown} is destroyed, so they load another copy of it, "
                "such as an installed or built one. Nothing changed. Have --test build it first."
            )
        return f" But no test loads {shown}, so that shows nothing about this change."

    def _are_tested(self, words: set[str], run: Run) -> bool:
        def ran(path: Path) -> bool:
            named = path.name in self.suite.command or any(path.stem in it for it in run.passed)
            return named or not re.search(r"\.\w", self.suite.command + "".join(run.passed))

        paths = self._project.paths
        tests = (it for it in paths.files() if is_source(it) and is_test_file(paths.show(it)))
        texts = (it.read_text("utf-8", "replace") for it in tests if ran(it))
        return any(words.intersection(re.findall(r"[\w$]+", it)) for it in texts)


def lesson(change: Change, what_happened: list[str]) -> str:
    """What a model needs to do better: what it wrote, and the lines that say why it failed."""
    added = [line[1:] for line in change.diff.split("\n") if re.match(r"\+(?!\+\+)", line)]
    return "\n".join(["You tried:", *added[:12], *what_happened])


def _told(run: Run, test: str) -> list[str]:
    said = run.about(test)
    statements = re.findall(r"(?m)^>\s+(.{1,160})|^\s+((?:self\.)?assert.{1,160})", said)
    stopped = [f"It {run.done.limit}."] if run.done.limit else []
    return [*(a or b for a, b in statements[:1]), *(stopped or output.gist(said))]
