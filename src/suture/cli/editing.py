"""One run of `suture edit` in a terminal: ask the user, and account for what happened."""

import re
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from suture import settings
from suture.cli import model_choice, review, terminal
from suture.cli.outcome import Recorder
from suture.cli.shared import offering_overrides, open_project
from suture.cli.status import Status
from suture.errors import SutureError
from suture.fix import rounds
from suture.fix.suite import Suite
from suture.guided import find
from suture.guided.asking import Asker
from suture.guided.pipeline import Proposal
from suture.guided.write import Declined
from suture.running import confinement
from suture.source.model import Change, Gate
from suture.source.project import Project
from suture.transcripts.records import User
from suture.transcripts.writer import Transcript


@dataclass(frozen=True)
class Options:
    paths: list[Path]
    at: str | None
    yes: bool
    dry_run: bool
    test: str | None
    test_timeout: float
    run: bool | None
    allow: list[Gate]
    as_json: bool
    model: str | None
    url: str | None


class EditRun(rounds.Reviewer):
    def __init__(self, request: str, options: Options) -> None:
        self._started = time.monotonic()
        self._request, self._options = request, options
        self._at = _selection(options.at) if options.at is not None else None
        self._is_attended = not options.yes and bool(sys.stdin and sys.stdin.isatty())
        self._status = Status(review.confirm if self._is_attended else None)
        self._project = open_project([*options.paths, *(self._at[:1] if self._at else ())])
        self._transcript = Transcript.start("edit", self._project.root)
        self._project.history.transcript = self._transcript.path
        self._recorder = Recorder(self._project, self._transcript)
        model = model_choice.open_for_command(
            self._project.root,
            model=options.model,
            url=options.url,
            transcript=self._transcript,
            assume_yes=options.yes,
            pause=self._status.paused,
            on_thought=self._status.wrote,
        )
        self._asker = Asker(model, self._status)
        self._proposal = Proposal()
        self._tests = (
            Suite(options.test, Path.cwd(), options.test_timeout) if options.test else None
        )
        self._offer = review.TestOffer(self._project, self._status, options.test_timeout)

    def run(self) -> None:
        self._transcript.add(User(text=self._request))
        error: BaseException | None = None
        try:
            with offering_overrides():
                task = self._task()
                if (task.tests or task.run) and (warning := confinement.warning()):
                    terminal.note(warning)
                self._proposal = rounds.run(self._project, self._asker, task, self)
        except BaseException as raised:
            error = raised
            raise
        finally:
            spent = self._tests.spent if self._tests else None
            self._recorder.record(error, self._proposal.answer, spent, self._proposal.change)
            self._status.clear()
            self._asker.read_examples_when_idle()
            self._asker.model.close()
        self._recorder.announce()
        if not self._proposal.change and not self._options.as_json:
            terminal.say(self._proposal.answer)

    def account(self) -> dict[str, object]:
        """The fields of `--json`, whether or not the run succeeded."""
        change = self._recorder.written or self._proposal.change or Change((), "")
        show = self._project.paths.show
        return {
            "diff": change.diff,
            "files": [show(file.path) for file in change.files],
            "written": bool(self._recorder.files),
            "answer": self._proposal.answer,
            "warnings": list(self._proposal.warnings),
            "tokens_in": self._asker.tokens_in,
            "tokens_out": self._asker.tokens_out,
            "model_calls": self._asker.calls,
            "seconds": round(time.monotonic() - self._started, 3),
            "transcript": str(self._transcript.path),
        }

    def review(self, change: Change, warnings: Sequence[str]) -> Change | rounds.Retry:
        options = self._options
        self._status.clear()
        if not options.as_json or not (options.yes or options.dry_run):
            review.show(change, warnings, options.as_json)
        if options.yes or options.dry_run:
            return change
        self._asker.read_examples_when_idle()
        offer = None if self._tests else self._offer
        return review.review(self._project, change, options.allow, options.as_json, offer)

    def reconsider(self, declined: Declined) -> Change | rounds.Retry:
        self._status.clear()
        if declined.candidate and self._is_attended and not self._options.dry_run:
            return self.review(declined.candidate, [str(declined), *declined.candidate.warnings])
        if declined.diff:
            terminal.note(f"The best attempt, which was not written:\n{declined.diff}")
        raise declined

    def note(self, text: str) -> None:
        self._status.clear()
        terminal.note(text)

    def commit(self, project: Project, change: Change, label: str) -> None:
        self._recorder.commit(change, label)

    def _task(self) -> rounds.Task:
        options = self._options
        return rounds.Task(
            self._request,
            [path.absolute() for path in options.paths],
            find.at(self._project.draft(), *self._at) if self._at else None,
            options.allow,
            self._tests,
            options.dry_run,
            settings.runs_edits() if options.run is None else options.run,
        )


def _selection(text: str) -> tuple[Path, int, int]:
    found = re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", text)
    if not found:
        raise SutureError("--at takes a file and lines, such as shop.py:12 or shop.py:12-18.")
    return Path(found[1]).absolute(), int(found[2]), int(found[3] or found[2])
