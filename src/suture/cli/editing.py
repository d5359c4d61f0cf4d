"""One run of `suture edit` in a terminal, where the user reviews the change."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from suture import settings
from suture.cli import review, terminal
from suture.cli.options import Edit
from suture.cli.outcome import Run, accounting
from suture.cli.shared import offering_overrides
from suture.cli.status import Status
from suture.errors import SutureError
from suture.fix import rounds
from suture.guided import find
from suture.guided.write import Declined
from suture.running import confinement
from suture.source.model import Change
from suture.source.project import Project


def edit(options: Edit) -> None:
    with accounting(options.as_json, answer="", warnings=[]) as account:
        if options.dry_run and (options.yes or options.test is not None):
            other = "--yes" if options.yes else "--test"
            raise SutureError(f"--dry-run writes nothing, so it can't be combined with {other}.")
        at = _selection(options.at) if options.at is not None else None
        paths = [*(options.paths or ()), *(at[:1] if at else ())]
        status = Status(review.confirm if _is_attended(options) else None)
        with Run(options, options.request, paths, status, account) as run, offering_overrides():
            try:
                task = _task(run, options, at)
                proposal = rounds.run(run.project, run.asker, task, _Reviewer(run, options))
            finally:
                run.asker.read_examples_when_idle()
            run.message, run.previewed = proposal.answer, proposal.change
            account |= {"answer": proposal.answer, "warnings": list(proposal.warnings)}
        if proposal.answer and not options.as_json:
            terminal.say(proposal.answer)


def _is_attended(options: Edit) -> bool:
    return not options.yes and sys.stdin.isatty()


def _task(run: Run, options: Edit, at: tuple[Path, int, int] | None) -> rounds.Task:
    task = rounds.Task(
        options.request,
        [path.absolute() for path in options.paths or ()],
        find.at(run.project.draft(), *at) if at else None,
        options.allow or [],
        run.tests,
        options.dry_run,
        settings.runs_edits() if options.run is None else options.run,
    )
    if (task.tests or task.run) and (warning := confinement.warning()):
        terminal.note(warning)
    return task


class _Reviewer(rounds.Reviewer):
    def __init__(self, run: Run, options: Edit) -> None:
        self._run, self._options = run, options
        self._offer = review.TestOffer(run.project, run.status, options.test_timeout)

    def review(self, change: Change, warnings: Sequence[str]) -> Change | rounds.Retry:
        run, options = self._run, self._options
        run.status.clear()
        if not options.as_json or not (options.yes or options.dry_run):
            review.show(change, warnings, options.as_json)
        if options.yes or options.dry_run:
            return change
        run.asker.read_examples_when_idle()
        offer = None if run.tests else self._offer
        given = run.project, change, options.allow or (), options.as_json, offer
        return review.review(*given, self.can_go_back)

    def reconsider(self, declined: Declined) -> Change | rounds.Retry:
        self._run.status.clear()
        if declined.candidate and _is_attended(self._options) and not self._options.dry_run:
            return self.review(declined.candidate, [str(declined), *declined.candidate.warnings])
        if declined.diff:
            terminal.note(f"The best attempt, which was not written:\n{declined.diff}")
        raise declined

    def note(self, text: str) -> None:
        self._run.status.clear()
        terminal.note(text)

    def commit(self, project: Project, change: Change, label: str) -> None:
        self._run.commit(change, label)


def _selection(text: str) -> tuple[Path, int, int]:
    found = re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", text)
    if not found:
        raise SutureError("--at takes a file and lines, such as shop.py:12 or shop.py:12-18.")
    return Path(found[1]).absolute(), int(found[2]), int(found[3] or found[2])
