"""Propose, review, test and try again: the loop of `suture edit`, for any front end."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from suture.errors import Refused
from suture.fix import behaviour, fixing
from suture.fix.edit_tests import EditTests, FailedTest, lesson
from suture.fix.suite import Suite
from suture.guided import named_tests
from suture.guided.asking import Asker, Rejected
from suture.guided.candidates import NO_OTHER, Candidates
from suture.guided.pipeline import NOT_RUN, UNSURE, Proposal, propose
from suture.guided.plan import Place
from suture.guided.write import Declined
from suture.models.base import is_free
from suture.running.reports import Run
from suture.source.model import Change, Gate, GateRefused
from suture.source.project import Project
from suture.source.search.files import is_test_file

TEST_ROUNDS = 3
_LABEL = 300  # characters of a request that the undo history keeps, for a follow-up to see


@dataclass(frozen=True)
class Task:
    request: str
    paths: Sequence[Path | str] = ()
    at: Place | None = None
    allow: Collection[Gate] = ()
    tests: Suite | None = None
    dry_run: bool = False
    run: bool = False  # the user agrees that the changed code may be called
    before: Run | None = None  # how the tests ran, if the caller has run them
    keeps_tests: bool = False  # the tests that the request names are surely not to be edited


@dataclass(frozen=True)
class Retry:
    hint: str
    lesson: str = ""  # why the change failed a test that the reviewer ran
    step: int = 0  # 1 for the next candidate and -1 for the one before, in place of a hint


class Reviewer:
    """Decides on a change. This one accepts whatever passed; a front end overrides it."""

    can_go_back = False
    """Whether a candidate comes before the one in view."""

    def review(self, change: Change, warnings: Sequence[str]) -> Change | Retry:
        """The change to write, which the user may have edited. Raises `Refused` to reject it."""
        return change

    def reconsider(self, declined: Declined) -> Change | Retry:
        """A person may still want the candidate of a declined request, or have a hint."""
        raise declined

    def note(self, text: str) -> None:
        """Something happened that the user should hear of."""

    def commit(self, project: Project, change: Change, label: str) -> None:
        project.commit(change, label)


def run(project: Project, asker: Asker, task: Task, reviewer: Reviewer | None = None) -> Proposal:
    """The proposal that was written, shown in a dry run, or given as an answer."""
    rounds = _Rounds(project, asker, task, reviewer or Reviewer())
    return rounds.first_look() or rounds.run()


class _Rounds:
    def __init__(self, project: Project, asker: Asker, task: Task, reviewer: Reviewer) -> None:
        self._project, self._asker, self._task, self._reviewer = project, asker, task, reviewer
        self._tests = EditTests(project, task.tests, task.before) if task.tests else None
        self._hints, self._failed, self._calls = list[str](), list[str](), dict[str, list[str]]()
        self._lesson, self._step = "", 0
        self._seen = Candidates(self._asked, lambda it: it.change and it.change.diff)
        self._may_be_repair = bool(self._tests) and not task.at
        self._due: list[str] = []
        """The failing tests that the request names."""
        self._can_vary = False
        """Whether the model had a part in the proposal, so that another try could differ."""

    def first_look(self) -> Proposal | None:
        """Run the tests as they are. The request may be about one that fails."""
        if not (tests := self._tests):
            return None
        request, at = self._task.request, self._task.at
        self._asker.progress.stage(f"Running {tests.suite.command}")
        self._due = fixing.pointed_at(tests.before, tests.suite, request)
        # A request that names a test says what it wants, and the failure distracts a small model.
        if self._due:
            return self._repair()
        self._lesson = tests.failing_about(re.findall(r"[\w$]+", f"{request} {at and at.symbol}"))
        return None

    def run(self) -> Proposal:
        while True:
            try:
                proposal = self._propose()
            except Refused as refusal:
                if not isinstance(refusal, GateRefused) and (repair := self._repair()):
                    return repair
                if not isinstance(refusal, Declined):
                    raise
                if self._tests and self._due and not (self._lesson or refusal.candidate):
                    self._lesson = self._tests.failing(self._due[0])
                    continue
                if refusal.candidate:
                    self._seen.add(Proposal(refusal.candidate, warnings=(str(refusal),)))
                self._reviewer.can_go_back = self._seen.at > 0
                done = self._settle(Proposal(), self._reviewer.reconsider(refusal))
            else:
                if not (change := proposal.change):
                    return proposal
                if self._is_a_guess(proposal) and (repair := self._repair()):
                    return repair
                if not (seen := self._called(proposal, change)):
                    continue
                done = self._settle(seen, self._reviewed(seen, change))
            if done:
                return done

    def _reviewed(self, proposal: Proposal, change: Change) -> Change | Retry:
        """Code that the model was unsure of needs a person to read it, or tests to try it."""
        self._reviewer.can_go_back = self._seen.at > 0
        if proposal.is_unsure and not (self._tests or self._task.dry_run):
            advice = "Read it at the prompt, give --test, or say more exactly what should change."
            return self._reviewer.reconsider(
                Declined(f"{UNSURE} {advice}", "unsure", change.diff, change)
            )
        return self._reviewer.review(change, proposal.warnings)

    def _repair(self) -> Proposal | None:
        """Hand over to `fix`, if tests fail and the model takes the request to be about that."""
        tests, request, reviewer = self._tests, self._task.request, self._reviewer
        due, self._may_be_repair = self._may_be_repair and not self._failed, False
        if (
            not due
            or not tests
            or tests.before.ok
            or named_tests.kind(self._asker, request) != "repair"
        ):
            return None
        given = tests.suite, request, [*map(Path, self._task.paths)]
        found = fixing.fix(self._project, self._asker, *given, before=tests.before)
        if not found.change.files:
            return Proposal(answer=" ".join(found.evidence))
        notes = (*found.change.warnings, *found.evidence)
        doubted = reviewer.reconsider(found.unsure()) if found.doubts else None
        chosen = doubted or reviewer.review(found.change, notes)
        return self._settle(Proposal(warnings=notes), chosen) or self.run()

    def _is_a_guess(self, proposal: Proposal) -> bool:
        """Whether the model changed no code that the request names, tests aside."""
        named = (it.place for it in proposal.steps if it.place.short_name in self._task.request)
        show = self._project.paths.show
        return self._can_vary and all(is_test_file(show(place.path)) for place in named)

    def _propose(self) -> Proposal:
        step, self._step, seen = self._step, 0, self._seen
        if step and seen.all:
            if not seen.step(step):
                self._reviewer.note(NO_OTHER)
            return seen.all[seen.at]
        seen.add(proposal := self._asked())
        if proposal.change and proposal.change.diff in self._failed:
            seen.at = len(seen.all) - 1
            if is_free(self._asker.model) and seen.step(1):
                return seen.all[seen.at]
            message = "The retry made the same change, which fails. Nothing was changed."
            raise Declined(message, "test")
        return proposal

    def _asked(self, sample: int = 0) -> Proposal:
        task, calls, hint = self._task, self._asker.calls, "\n".join(self._hints)
        self._can_vary = True
        given = self._project, self._asker, task.request, task.paths
        with self._asker.sampling(sample):
            proposal = propose(
                *given,
                at=task.at,
                hint=hint,
                feedback=self._lesson,
                allow=task.allow,
                keeps_tests=task.keeps_tests,
            )
        self._can_vary = self._asker.calls > calls
        true = (it for it in proposal.warnings if not (self._tests and it.startswith(NOT_RUN)))
        return replace(proposal, warnings=tuple(true))

    def _called(self, proposal: Proposal, change: Change) -> Proposal | None:
        """With what running the change shows. None if that sends it back to the model."""
        if not self._task.run:
            return proposal
        request = self._task.request
        try:
            seen = behaviour.check(self._project, self._asker, request, change, self._calls)
        except Rejected as error:
            message = f"With the edit, {error}"
            failure = Declined(f"{message} Nothing was changed.", "run", change.diff)
            self._try_again(change, lesson(change, ["Then:", str(error)]), message, failure)
            return None
        return replace(proposal, warnings=(*proposal.warnings, *seen))

    def _settle(self, proposal: Proposal, chosen: Change | Retry) -> Proposal | None:
        """Test and write what the reviewer chose. None if there is to be another round."""
        if isinstance(chosen, Retry):
            if not chosen.step:
                hint = chosen.hint or "The first answer was wrong. Try another."
                self._hints.append(f"Hint: {hint}")
            self._lesson, self._step = chosen.lesson or self._lesson, chosen.step
            return None
        if self._tests:
            self._asker.progress.stage(f"Testing: {self._tests.suite.command}")
            names = [step.place.short_name for step in proposal.steps]
            try:
                self._reviewer.note(self._tests.preview(chosen, names, self._due))
            except FailedTest as failure:
                self._try_again(chosen, failure.feedback, str(failure), failure)
                return None
        if not self._task.dry_run:
            label = " ".join(self._task.request.split())[:_LABEL]
            self._reviewer.commit(self._project, chosen, label)
        return replace(proposal, change=chosen)

    def _try_again(self, change: Change, lesson: str, note: str, failure: Refused) -> None:
        self._failed.append(change.diff)
        if len(self._failed) == TEST_ROUNDS or not self._can_vary:
            raise failure
        self._reviewer.note(note)
        self._lesson = lesson
