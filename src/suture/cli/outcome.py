"""Record how a run of `suture edit` or `suture fix` ended, by whether its change was written."""

from collections.abc import Sequence
from dataclasses import dataclass

from suture.cli import terminal
from suture.cli.review import Rejection
from suture.errors import Refused
from suture.fix.edit_tests import FailedTest
from suture.fix.fixing import NotFixed
from suture.guided.write import Declined
from suture.source import atomic
from suture.source.model import Change
from suture.source.project import Project
from suture.transcripts.records import Outcome, Status
from suture.transcripts.writer import Transcript


@dataclass
class Recorder:
    project: Project
    transcript: Transcript
    written: Change | None = None

    def commit(self, change: Change, label: str) -> None:
        try:
            self.project.commit(change, label)
        except KeyboardInterrupt:  # one that comes too late to stop the write is raised after it
            if all(atomic.content(file.path) == file.after for file in change.files):
                self.written = change
            raise
        self.written = change

    @property
    def files(self) -> list[str]:
        return (
            [self.project.paths.show(it.path) for it in self.written.files] if self.written else []
        )

    def record(
        self,
        error: BaseException | None,
        message: str,
        test_seconds: Sequence[float] | None,
        previewed: Change | None = None,
    ) -> None:
        """`message` is for a run that did its job, whatever went wrong afterwards."""
        status: Status = "accepted" if self.written else "previewed" if previewed else "answered"
        cause, change = None, self.written or previewed
        if failed := bool(error and not self.written):
            (status, cause), message, change = _ending(error), str(error) or "Interrupted.", None
        outcome = Outcome(
            ok=not failed,
            message=message,
            diff=change.diff if change else "",
            status=status,
            cause=cause,
            test_seconds=None if test_seconds is None else round(sum(test_seconds), 3),
        )
        self.transcript.add(outcome)

    def announce(self) -> None:
        if self.written:
            terminal.note(f"Wrote {', '.join(self.files)}. `suture undo` takes it back.")


def _ending(error: BaseException | None) -> tuple[Status, str | None]:
    if isinstance(error, Rejection):
        return "rejected", None
    if isinstance(error, Declined):
        return "declined", error.cause
    if isinstance(error, Refused):
        return "declined", "test" if isinstance(error, FailedTest | NotFixed) else "request"
    return ("failed" if isinstance(error, Exception) else "interrupted"), None
