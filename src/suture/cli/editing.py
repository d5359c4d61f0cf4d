"""One run of `suture edit`: propose, review, test, and account for it."""

import time
from dataclasses import dataclass
from pathlib import Path

from suture.cli import model_choice, review, terminal
from suture.cli.shared import offering_overrides, open_project
from suture.cli.status import Status
from suture.errors import Refused
from suture.guided import trial
from suture.guided.asking import Asker
from suture.guided.pipeline import Proposal, propose
from suture.source.model import Change, Gate
from suture.transcripts.records import Outcome, User
from suture.transcripts.writer import Transcript

TEST_ROUNDS = 3


@dataclass(frozen=True)
class Options:
    paths: list[Path]
    yes: bool
    dry_run: bool
    test: str | None
    test_timeout: float
    allow: list[Gate]
    as_json: bool
    model: str | None
    url: str | None


class EditRun:
    def __init__(self, request: str, options: Options) -> None:
        self._started = time.monotonic()
        self._request, self._options = request, options
        self._status = Status()
        self._project = open_project(options.paths)
        self._transcript = Transcript.start("edit", self._project.root)
        self._project.history.transcript = self._transcript.path
        model = model_choice.open_for_command(
            self._project.root,
            model=options.model,
            url=options.url,
            transcript=self._transcript,
            assume_yes=options.yes,
            pause=self._status.paused,
        )
        self._asker = Asker(model, self._status)
        self._proposal = Proposal()
        self._change = Change((), "")

    def run(self) -> None:
        self._transcript.add(User(text=self._request))
        try:
            self._until_done()
        except BaseException as error:
            self._change = Change((), "")
            self._transcript.add(Outcome(ok=False, message=str(error) or "Interrupted."))
            raise
        else:
            answer, diff = self._proposal.answer, self._change.diff
            self._transcript.add(Outcome(ok=True, message=answer, diff=diff))
        finally:
            self._status.clear()
            self._asker.model.close()

    def account(self) -> dict[str, object]:
        """The fields of `--json`, whether or not the run succeeded."""
        show = self._project.paths.show
        return {
            "diff": self._change.diff,
            "files": [show(file.path) for file in self._change.files],
            "written": bool(self._change.files) and not self._options.dry_run,
            "answer": self._proposal.answer,
            "warnings": list(self._proposal.warnings),
            "tokens_in": self._asker.tokens_in,
            "tokens_out": self._asker.tokens_out,
            "model_calls": self._asker.calls,
            "seconds": round(time.monotonic() - self._started, 3),
            "transcript": str(self._transcript.path),
        }

    def _until_done(self) -> None:
        options, lesson = self._options, ""
        hints: list[str] = []
        failed: list[str] = []
        while change := self._propose("\n".join(filter(None, [*hints, lesson]))):
            if change.diff in failed:
                raise Refused("The retry made the same change, which fails. Nothing was changed.")
            if not options.as_json or not (options.yes or options.dry_run):
                review.show(change, self._proposal.warnings, options.as_json)
            chosen: Change | review.Retry = change
            if not options.yes and not options.dry_run:
                chosen = review.review(self._project, change, options.allow, options.as_json)
            if isinstance(chosen, review.Retry):
                hints.append(f"Hint: {chosen.hint or 'The first answer was wrong. Try another.'}")
                continue
            try:
                return self._write(chosen)
            except trial.FailedTest as failure:
                failed.append(chosen.diff)
                if len(failed) == TEST_ROUNDS or not self._asker.calls:
                    raise
                terminal.note(str(failure))
                lesson = trial.feedback(chosen, failure)
        if not options.as_json:
            terminal.say(self._proposal.answer)

    def _propose(self, feedback: str) -> Change | None:
        with offering_overrides():
            self._proposal = propose(
                self._project,
                self._asker,
                self._request,
                [path.absolute() for path in self._options.paths],
                feedback=feedback,
                allow=self._options.allow,
            )
        self._status.clear()
        return self._proposal.change

    def _write(self, change: Change) -> None:
        options, label = self._options, " ".join(self._request.split())[:80]
        if options.test:
            self._status.stage(f"Testing: {options.test}")
            try:
                trial.commit_if_passing(
                    self._project, change, label, options.test, options.test_timeout
                )
            finally:
                self._status.clear()
        elif not options.dry_run:
            self._project.commit(change, label)
        self._change = change
        if not options.dry_run:
            files = ", ".join(self._project.paths.show(file.path) for file in change.files)
            tested = "The test passed. " if options.test else ""
            terminal.note(f"{tested}Wrote {files}. `suture undo` takes it back.")
