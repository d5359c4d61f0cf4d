"""Propose, review, test and try again: the loop of `suture edit`, for any front end."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from suture.guided import trial
from suture.guided.asking import Asker
from suture.guided.pipeline import Proposal, propose
from suture.guided.plan import Place
from suture.guided.write import Declined
from suture.source.model import Change, Gate
from suture.source.project import Project

TEST_ROUNDS = 3
_LABEL = 300
"""Characters of a request that the undo history keeps, for a follow-up to see."""


@dataclass(frozen=True)
class Task:
    request: str
    paths: Sequence[Path | str] = ()
    at: Place | None = None
    allow: Collection[Gate] = ()
    test: str | None = None
    test_timeout: float = 600
    dry_run: bool = False


@dataclass(frozen=True)
class Retry:
    hint: str


class Reviewer:
    """Decides on a change. This one accepts whatever passed; a front end overrides it."""

    def review(self, change: Change, warnings: Sequence[str]) -> Change | Retry:
        """The change to write, which the user may have edited. Raises `Refused` to reject it."""
        return change

    def reconsider(self, declined: Declined) -> Change | Retry:
        """A person may still want the candidate of a declined request, or have a hint."""
        raise declined

    def note(self, text: str) -> None:
        """Something happened that the user should hear of."""


def run(project: Project, asker: Asker, task: Task, reviewer: Reviewer | None = None) -> Proposal:
    """The proposal that was written, shown in a dry run, or given as an answer."""
    reviewer = reviewer or Reviewer()
    hints: list[str] = []
    failed: list[str] = []
    lesson = ""
    while True:
        try:
            proposal = _propose(project, asker, task, "\n".join(hints), lesson)
        except Declined as declined:
            proposal, chosen = Proposal(), reviewer.reconsider(declined)
        else:
            if not proposal.change:
                return proposal
            if proposal.change.diff in failed:
                raise Declined(
                    "The retry made the same change, which fails. Nothing was changed.", "test"
                )
            chosen = reviewer.review(proposal.change, proposal.warnings)
        if isinstance(chosen, Retry):
            hints.append(f"Hint: {chosen.hint or 'The first answer was wrong. Try another.'}")
            continue
        try:
            _write(project, asker, task, chosen)
        except trial.FailedTest as failure:
            failed.append(chosen.diff)
            if len(failed) == TEST_ROUNDS or not asker.calls:
                raise
            reviewer.note(str(failure))
            lesson = trial.feedback(chosen, failure)
        else:
            return replace(proposal, change=chosen)


def _propose(project: Project, asker: Asker, task: Task, hint: str, lesson: str) -> Proposal:
    return propose(
        project,
        asker,
        task.request,
        task.paths,
        at=task.at,
        hint=hint,
        feedback=lesson,
        allow=task.allow,
    )


def _write(project: Project, asker: Asker, task: Task, change: Change) -> None:
    label = " ".join(task.request.split())[:_LABEL]
    if task.test:
        asker.progress.stage(f"Testing: {task.test}")
        trial.commit_if_passing(project, change, label, task.test, task.test_timeout)
    elif not task.dry_run:
        project.commit(change, label)
