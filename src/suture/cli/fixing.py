"""One run of `suture fix`: agree on the tests, search, review, and account for it."""

import os
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from suture.cli import model_choice, review, terminal
from suture.cli.outcome import Recorder
from suture.cli.shared import open_project
from suture.cli.status import Status
from suture.errors import SutureError
from suture.fix import fixing, remembered
from suture.fix.search import Technique
from suture.fix.suite import Suite
from suture.guided.asking import Asker
from suture.running import confinement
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
        self._asker: Asker | None = None
        self._suite: Suite | None = None
        self._recorder: Recorder | None = None

    def run(self) -> None:
        options = self._options
        if options.test is not None and not options.test.strip():
            raise SutureError("--test needs a command, such as --test 'pytest -q'.")
        project = open_project(self._paths)
        transcript = Transcript.start("fix", project.root)
        recorder = self._recorder = Recorder(project, transcript)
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
        error: BaseException | None = None
        try:
            self._search_and_write(recorder, self._asker)
        except BaseException as raised:
            error = raised
            self._tried = error.tried if isinstance(error, fixing.NotFixed) else self._tried
            raise
        finally:
            named = [f"Technique: {technique}" for technique in self._fix.techniques]
            spent = self._suite.spent if self._suite else None
            recorder.record(error, "\n".join([*self._fix.evidence, *named]), spent)
            self._status.clear()
            model.close()
        recorder.announce()

    def account(self) -> dict[str, object]:
        """The fields of `--json`, whether or not the run succeeded."""
        asker, recorder = self._asker, self._recorder
        files = recorder.files if recorder else []
        return {
            "diff": self._fix.change.diff if files else "",
            "files": files,
            "written": bool(files),
            "test": self._suite.command if self._suite else None,
            "evidence": list(self._fix.evidence),
            "techniques": list(self._fix.techniques),
            "tried": self._tried,
            "tokens_in": asker.tokens_in if asker else 0,
            "tokens_out": asker.tokens_out if asker else 0,
            "model_calls": asker.calls if asker else 0,
            "seconds": round(time.monotonic() - self._started, 3),
            "transcript": str(recorder.transcript.path) if recorder else None,
        }

    def _search_and_write(self, recorder: Recorder, asker: Asker) -> None:
        options, project = self._options, recorder.project
        if warning := confinement.warning():
            terminal.note(warning)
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
            return
        if options.yes and found.doubts:
            raise found.unsure()
        if not options.yes and not review.confirm("Apply? [y]es, [n]o: "):
            raise review.Rejection("Rejected. Nothing was written.")
        label = " ".join(f"fix {self._request or suite.command}".split())[:80]
        recorder.commit(found.change, label)

    def _agreed(self, project: Project) -> Suite:
        options = self._options
        if options.test:
            return Suite(options.test, Path.cwd(), options.test_timeout)
        folder, command = remembered.nearest_command(project.root)
        if not command:
            raise SutureError(f"No tests were found in {folder}. Give their command with --test.")
        if not options.yes and not (command := review.agree_on_tests(command, folder)):
            raise review.Rejection("The tests were not run, and nothing was changed.")
        return Suite(command, folder, options.test_timeout)
