"""What `suture edit` and `suture fix` share: a project and a model, and the account of the run."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from suture import settings
from suture.cli import options, status, terminal
from suture.cli.model_choice import OnDemand
from suture.cli.review import Rejection
from suture.cli.shared import open_project
from suture.errors import Refused, SutureError, describe
from suture.fix.edit_tests import FailedTest
from suture.fix.fixing import NotFixed
from suture.fix.suite import Suite
from suture.guided.asking import Asker
from suture.guided.write import Declined
from suture.source import atomic
from suture.source.model import Change
from suture.transcripts.records import Outcome, Status, User
from suture.transcripts.writer import Transcript

Account = dict[str, object]


@contextmanager
def accounting(as_json: bool, **own: object) -> Iterator[Account]:
    """Gives the fields of `--json` to fill in, and prints them however the run ends."""
    started = time.monotonic()
    account: Account = {"ok": True, "message": "", "diff": "", "files": [], "written": False, **own}
    account |= {"tokens_in": 0, "tokens_out": 0, "model_calls": 0, "transcript": None}
    try:
        yield account
    except BaseException as error:
        message = describe(error)[1] if isinstance(error, Exception) else "Interrupted."
        account |= {"ok": False, "message": message}
        raise
    finally:
        if as_json:
            terminal.say_json(account | {"seconds": round(time.monotonic() - started, 3)})


class Run:
    """Leaving it records how it ended, by whether its change was written."""

    def __init__(
        self,
        given: options.Edit | options.Fix,
        request: str,
        paths: Sequence[Path],
        progress: status.Status,
        account: Account,
    ) -> None:
        if given.test is not None and not given.test.strip():
            raise SutureError("--test needs a command, such as --test 'pytest -q'.")
        self.project, self.status, self._account = open_project(paths), progress, account
        command = "edit" if isinstance(given, options.Edit) else "fix"
        self._transcript = Transcript.start(command, self.project.root)
        self.project.history.transcript = self._transcript.path
        chosen = settings.load(self.project.root, model=given.model, url=given.url)
        model = OnDemand(chosen, self._transcript, given.yes, progress.paused, progress.wrote)
        self.asker = Asker(model, progress)
        self._transcript.add(User(text=request))
        self.tests = Suite(given.test, Path.cwd(), given.test_timeout) if given.test else None
        self.message = ""
        """For a run that did its job, whatever went wrong afterwards."""
        self.previewed: Change | None = None
        self._written: Change | None = None

    def commit(self, change: Change, label: str) -> None:
        try:
            self.project.commit(change, label)
        except KeyboardInterrupt:  # one that comes too late to stop the write is raised after it
            if all(atomic.content(file.path) == file.after for file in change.files):
                self._written = change
            raise
        self._written = change

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        change, asker = self._written or self.previewed or Change((), ""), self.asker
        files = [self.project.paths.show(file.path) for file in change.files]
        self._account |= {"diff": change.diff, "files": files, "written": bool(self._written)}
        self._account |= {"tokens_in": asker.tokens_in, "tokens_out": asker.tokens_out}
        self._account |= {"model_calls": asker.calls, "transcript": str(self._transcript.path)}
        self._transcript.add(self._outcome(error, change))
        self.status.clear()
        asker.model.close()
        if self._written and not error:
            terminal.note(f"Wrote {', '.join(files)}. `suture undo` takes it back.")

    def _outcome(self, error: BaseException | None, change: Change) -> Outcome:
        spent = round(sum(self.tests.spent), 3) if self.tests else None
        if error and not self._written:
            (how, cause), said = _ending(error), str(error) or "Interrupted."
            return Outcome(ok=False, message=said, status=how, cause=cause, test_seconds=spent)
        how = "accepted" if self._written else "previewed" if self.previewed else "answered"
        return Outcome(
            ok=True, message=self.message, diff=change.diff, status=how, test_seconds=spent
        )


def _ending(error: BaseException) -> tuple[Status, str | None]:
    if isinstance(error, Rejection):
        return "rejected", None
    if isinstance(error, Declined):
        return "declined", error.cause
    if isinstance(error, Refused):
        return "declined", "test" if isinstance(error, FailedTest | NotFixed) else "request"
    return ("failed" if isinstance(error, Exception) else "interrupted"), None
