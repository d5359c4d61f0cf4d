"""Make failing tests pass: `fix`, which every front end calls."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.fix import suspects
from suture.fix.case import Case
from suture.fix.search import MECHANICAL, Found, Search, Technique
from suture.fix.suite import Suite, Trial
from suture.guided.asking import Asker
from suture.guided.write import Declined
from suture.running import output
from suture.running.reports import Run
from suture.source.model import Change
from suture.source.project import Project
from suture.source.search.files import is_test_file

_HOW = {
    "mechanical": "a small mechanical change to {}",
    "mend": "the model, mending {} with the failure in view",
    "afresh": "the model, writing {} afresh from its description",
    "line": "the model, writing one line of {} again",
    "sampled": "the model, on a later try at {}",
}
_SLOW = "The test {}. If it is only slow, allow it longer with --test-timeout."


@dataclass(frozen=True)
class Fix:
    change: Change
    """Tested, but not written: commit it. It has no files if the tests passed already."""
    evidence: tuple[str, ...]
    techniques: tuple[Technique, ...] = ()
    tried: Counter[Technique] = field(default_factory=Counter)
    doubts: tuple[str, ...] = ()
    """If there are any, it may be written only once a person has seen it."""

    def unsure(self) -> Declined:
        said = "This change passes the tests, but nothing seconds it, so it was not written."
        said += f" {' '.join(self.doubts)} Add an assertion, or review it with plain `suture fix`."
        return Declined(said, "test", self.change.diff, self.change)


class NotFixed(Refused):
    def __init__(self, message: str, tried: Counter[Technique]) -> None:
        super().__init__(message)
        self.tried = tried


def fix(
    project: Project,
    asker: Asker,
    suite: Suite,
    request: str = "",
    paths: Sequence[Path] = (),
    budget: float = 240,
    before: Run | None = None,
) -> Fix:
    """The caller has the user's consent to run `suite`. It runs only in a private copy.

    A test that `request` or `paths` points at is the one to fix; other paths confine the change.
    `budget` is in seconds, from the end of the first run, which is `before` if already made."""
    paths, show = [project.paths.resolve(path) for path in paths], project.paths.show
    if missing := [path for path in paths if not path.exists()]:
        raise SutureError(f"{show(missing[0])} does not exist. Check the path.")
    tests = [it for it in paths if is_test_file(show(it) + "/" * it.is_dir())]
    trial, tried, steps = Trial(project, suite), Counter[Technique](), list[Found]()
    with closing(trial.copy):
        asker.progress.stage(f"Running {suite.command}")
        run = before = before or trial.first_run()
        if before.ok:
            return Fix(Change((), ""), (f"`{suite.command}` passes, so there is nothing to fix.",))
        if before.done.limit and not before.done.busy:  # then it is no endless loop
            raise NotFixed(f"Nothing was changed. {_SLOW.format(before.done.limit)}", tried)
        pointed = pointed_at(before, suite, request, tests)
        if tests and not pointed and all(".py" in it for it in before.failed or [""]):
            said = f"No test fails in {', '.join(map(show, tests))}."
            return Fix(Change((), ""), (said, f"These fail: {output.listed(before.failed)}."))
        deadline, draft = time.monotonic() + budget, project.draft()
        while not run.ok and (left := [i for i in run.failed or [""] if i in (pointed or [i])]):
            asker.progress.stage(f"Looking for the fault behind {left[0] or 'the failure'}")
            case = Case(trial, draft, run, left[0])
            ranked = suspects.rank(case.scene, case.ran, request, [*{*paths} - {*tests}])
            search = Search(case, ranked, asker, request, deadline, tried)
            if not (found := search.run() if ranked else None):
                raise NotFixed(_account(search, before), tried)
            case.confirm(found.draft)
            draft, run, steps = found.draft, found.run, [*steps, found]
    mended = output.listed([it for it in before.failed if it not in run.failed])
    rest = f"Failing before and after: {output.listed(run.failed)}."
    lines = [f"Now passing: {mended}."] if mended else []
    lines.append(f"`{suite.command}` passes." if run.ok else rest)
    for step in steps:
        lines.append(f"Found by {_HOW[step.technique].format(step.suspect.symbol.name)}.")
        lines += [f"Check it: {doubt}" for doubt in step.doubts[:3]]
    doubts = tuple(doubt for it in steps if it.technique is MECHANICAL for doubt in it.doubts)
    return Fix(draft.check(), tuple(lines), tuple(it.technique for it in steps), tried, doubts)


def pointed_at(run: Run, suite: Suite, request: str, paths: Sequence[Path] = ()) -> list[str]:
    """The failing tests that a request names or, failing that, whose file it names."""
    words = {it.strip(".") for it in re.findall(r"[\w./-]+", request.replace("\\", "/"))} - {"test"}
    files = {it: (suite.folder / output.file_of(it)).resolve() for it in run.failed}
    names = {it: output.short_name(it) for it in run.failed}
    named = [it for it, name in names.items() if name in (request if " " in name else words)]
    given = [it for it, file in files.items() if any(map(file.is_relative_to, paths))]
    said = {Path(word).name for word in words}
    # Where a test's name has no file, as in TAP, its failure has.
    tests = [word for word in said if "." in word and is_test_file(word)]
    filed = [it for it in files if files[it].name in said]
    return named or given or filed or [i for i in files if any(w in run.about(i) for w in tests)]


def _account(search: Search, first: Run) -> str:
    case, show = search.case, search.case.draft.root.show
    lines = [f"  | {line}" for line in output.gist(case.scene.printed) if "Traceback" not in line]
    lines.append(f"No fix was found for {case.test or 'the failure'}, so nothing was changed.")
    lines += [_SLOW.format(first.done.limit)] * bool(first.done.limit)
    if not search.suspects:
        return "\n".join([*lines, "It points at no code that may be changed, other than tests."])
    counts = ", ".join(f"{count} {technique}" for technique, count in search.tried.items())
    late = " The --budget ran out." * (time.monotonic() >= search.deadline)
    lines += [f"Candidates tried: {counts or 'none'}.{late}", "The fault is probably in:"]
    for it in search.suspects[:3]:
        lines.append(f"  {show(it.path)}:{it.span[0]} {it.symbol.name}: {', '.join(it.why)}")
    if mended := output.listed([it for it in first.failed if it not in case.before.failed]):
        lines.append(f"A fix was found for {mended}. Name those tests to get it alone.")
    return "\n".join(lines)
