"""One run of `suture fix`: agree on the tests, search, review, and account for it."""

import os
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from suture.cli import model_choice, review, terminal
from suture.cli.shared import open_project
from suture.cli.status import Status
from suture.errors import Refused, SutureError
from suture.fix import fixing, remembered
from suture.fix.search import Technique
from suture.fix.suite import Suite
from suture.guided.asking import Asker
from suture.source.model import Change
from suture.source.project import Project
from suture.transcripts import records
from suture.transcripts.writer import Transcript


@dataclass(frozen=True)
class Options:
    paths: list[Path]
    test: str | None
    yes: bool
    budget: float
    test_timeout: float | None
    as_json: bool
    model: str | None
    url: str | None


class FixRun:
    def __init__(self, request: str, options: Options) -> None:
        self._started = time.monotonic()
        self._request, self._options = request.strip(), options
        self._paths = [path.absolute() for path in options.paths]
        if os.path.exists(request):  # noqa: PTH110  # a long request is no error to it
            self._request, self._paths = "", [Path(request).absolute(), *self._paths]
        self._status = Status()
        self._fix = fixing.Fix(Change((), ""), ())
        self._tried: Counter[Technique] = Counter()
        self._files: list[str] = []
        self._asker: Asker | None = None
        self._suite: Suite | None = None
        self._transcript: Transcript | None = None
        self._ending: records.Status = "declined"

    def run(self) -> None:
        options = self._options
        if options.test is not None and not options.test.strip():
            raise SutureError("--test needs a command, such as --test 'pytest -q'.")
        project = open_project(self._paths)
        transcript = self._transcript = Transcript.start("fix", project.root)
        project.history.transcript = transcript.path
        model = model_choice.open_for_command(
            project.root,
            model=options.model,
            url=options.url,
            transcript=transcript,
            assume_yes=options.yes,
            pause=self._status.paused,
            on_thought=self._status.wrote,
        )
        self._asker = Asker(model, self._status)
        transcript.add(records.User(text=self._request or "Make the failing tests pass."))
        try:
            self._search_and_write(project, self._asker)
        except BaseException as error:
            self._tried = error.tried if isinstance(error, fixing.NotFixed) else self._tried
            if not isinstance(error, Refused):
                self._ending = "failed" if isinstance(error, Exception) else "interrupted"
            self._record(transcript, False, str(error) or "Interrupted.")
            raise
        else:
            named = [f"Technique: {technique}" for technique in self._fix.techniques]
            self._record(transcript, True, "\n".join([*self._fix.evidence, *named]))
        finally:
            self._status.clear()
            model.close()
        if self._files:
            terminal.note(f"Wrote {', '.join(self._files)}. `suture undo` takes it back.")

    def account(self) -> dict[str, object]:
        """The fields of `--json`, whether or not the run succeeded."""
        asker = self._asker
        return {
            "diff": self._fix.change.diff if self._files else "",
            "files": self._files,
            "written": bool(self._files),
            "test": self._suite.command if self._suite else None,
            "evidence": list(self._fix.evidence),
            "techniques": list(self._fix.techniques),
            "tried": self._tried,
            "tokens_in": asker.tokens_in if asker else 0,
            "tokens_out": asker.tokens_out if asker else 0,
            "model_calls": asker.calls if asker else 0,
            "seconds": round(time.monotonic() - self._started, 3),
            "transcript": str(self._transcript.path) if self._transcript else None,
        }

    def _record(self, transcript: Transcript, ok: bool, message: str) -> None:
        transcript.add(
            records.Outcome(
                ok=ok,
                message=message,
                diff=self._fix.change.diff if self._files else "",
                status=self._ending,
                cause="test" if self._ending == "declined" else None,
                test_seconds=round(sum(self._suite.spent), 3) if self._suite else None,
            )
        )

    def _search_and_write(self, project: Project, asker: Asker) -> None:
        options = self._options
        suite = self._suite = self._agreed(project)
        found = self._fix = fixing.fix(
            project, asker, suite, self._request, self._paths, budget=options.budget
        )
        self._tried = found.tried
        self._status.clear()
        if found.change.files and not (options.as_json and options.yes):
            review.show(found.change, found.change.warnings, options.as_json)
        say = terminal.note if found.change.files or options.as_json else terminal.say
        say("\n".join(found.evidence))
        if not found.change.files:
            self._ending = "answered"
            return
        if not options.yes and not review.confirm("Apply? [y]es, [n]o: "):
            self._ending = "rejected"
            raise Refused("Rejected. Nothing was written.")
        project.commit(found.change, " ".join(f"fix {self._request or suite.command}".split())[:80])
        self._files = [project.paths.show(file.path) for file in found.change.files]
        self._ending = "accepted"

    def _agreed(self, project: Project) -> Suite:
        options = self._options
        if options.test:
            return Suite(options.test, Path.cwd(), options.test_timeout)
        folder, command = remembered.nearest_command(project.root)
        if not command:
            raise SutureError(f"No tests were found in {folder}. Give their command with --test.")
        if not options.yes:
            self._ending = "rejected"
            if not (command := review.agree_on_tests(command, folder)):
                raise Refused("The tests were not run, and nothing was changed.")
            self._ending = "declined"
        return Suite(command, folder, options.test_timeout)
