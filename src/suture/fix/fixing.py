"""Make failing tests pass: `fix`, which every front end calls."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.fix import suspects
from suture.fix.case import Case
from suture.fix.search import Found, Search, Technique
from suture.fix.suite import Suite, Trial
from suture.fix.suspects import Suspect
from suture.guided.asking import Asker
from suture.guided.write import Declined
from suture.running import output
from suture.running.reports import Run
from suture.source.model import Change
from suture.source.project import Project
from suture.source.search.files import is_test_file

BUDGET = 240.0
_HOW = {
    Technique.MECHANICAL: "a small mechanical change to {}",
    Technique.MEND: "the model, mending {} with the failure in view",
    Technique.AFRESH: "the model, writing {} afresh from its description",
    Technique.LINE: "the model, writing one line of {} again",
    Technique.SAMPLED: "the model, on a later try at {}",
}


@dataclass(frozen=True)
class Fix:
    change: Change
    """Tested, but not written: commit it. It has no files if the tests passed already."""
    evidence: tuple[str, ...]
    techniques: tuple[Technique, ...] = ()
    """What found each part of the change."""
    tried: Counter[Technique] = field(default_factory=Counter)
    doubts: tuple[str, ...] = ()
    """If there are any, it may be written only once a person has seen it."""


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
    *,
    budget: float = BUDGET,
    before: Run | None = None,
) -> Fix:
    """The caller has the user's consent to run `suite`. It runs only in a private copy.

    A test that `request` or `paths` points at is the one to fix; other paths confine the change.
    `budget` is in seconds, from the end of the first run, which is `before` if already made.
    """
    paths = [project.paths.resolve(path) for path in paths]
    if missing := [path for path in paths if not path.exists()]:
        raise SutureError(f"{project.paths.show(missing[0])} does not exist. Check the path.")
    trial, tried = Trial(project, suite), Counter[Technique]()
    with trial.copy:
        if before is None:
            asker.progress.stage(f"Running {suite.command}")
            before = trial.first_run()
        if before.ok:
            return Fix(Change((), ""), (f"`{suite.command}` passes, so there is nothing to fix.",))
        if before.done.limit and not before.done.busy:
            raise NotFixed(
                f"The test {before.done.limit}. It was waiting, not computing, so it is slow or "
                "blocked, and nothing was changed. Allow it longer with --test-timeout.",
                tried,
            )
        tests = [it for it in paths if is_test_file(project.paths.show(it) + "/" * it.is_dir())]
        within = [path for path in paths if path not in tests]
        pointed = pointed_at(before, suite, request, tests)
        if tests and not pointed and all(".py" in it for it in before.failed or [""]):
            said = f"No test fails in {', '.join(map(project.paths.show, tests))}."
            return Fix(Change((), ""), (said, f"These fail: {output.listed(before.failed)}."))
        deadline, draft, run = time.monotonic() + budget, project.draft(), before
        steps: list[Found] = []
        while not run.ok and (
            left := [it for it in run.failed or [""] if not pointed or it in pointed]
        ):
            asker.progress.stage(f"Looking for the fault behind {left[0] or 'the failure'}")
            case = Case(trial, draft, run, left[0])
            ranked = suspects.rank(case.scene, case.ran, request, within)
            search = Search(case, ranked, asker, request, deadline, tried)
            if not (found := search.run() if ranked else None):
                mended = [it for it in before.failed if it not in run.failed]
                late = time.monotonic() >= deadline
                raise NotFixed(_account(case, ranked, tried, mended, late), tried)
            case.confirm(found.draft)
            steps.append(found)
            draft, run = found.draft, found.run
    doubts = tuple(doubt for it in steps if it.mutant for doubt in it.doubts)
    techniques = tuple(it.technique for it in steps)
    return Fix(draft.check(), _evidence(suite, before, steps), techniques, tried, doubts)


def unsure(found: Fix) -> Declined:
    said = "This change passes the tests, but the model did not second it, so it was not written."
    advice = "Add an assertion to the test, or review it yourself with `suture fix`."
    return Declined(
        " ".join([said, *found.doubts, advice]), "test", found.change.diff, found.change
    )


def is_repair(asker: Asker, request: str) -> bool:
    """The model's view of whether a request asks for failing tests to be made to pass."""
    return asker.choose("trial/kind", request[:900], ("repair", "question", "change")) == "repair"


def pointed_at(run: Run, suite: Suite, request: str, paths: Sequence[Path] = ()) -> list[str]:
    """The failing tests that a request names or, failing that, whose file it names."""
    words = {it.strip(".") for it in re.findall(r"[\w./-]+", request.replace("\\", "/"))}

    def named(test: str) -> bool:
        name = output.short_name(test)
        return name in request if " " in name else name in words and name != "test"

    def housed(test: str) -> bool:
        file = Path(re.split("::| > ", test)[0])
        given = any((suite.folder / file).resolve().is_relative_to(it) for it in paths)
        return given or any(Path(it).name == file.name for it in words)

    return list(filter(named, run.failed)) or list(filter(housed, run.failed))


def _evidence(suite: Suite, before: Run, steps: Sequence[Found]) -> tuple[str, ...]:
    after = steps[-1].run
    mended = [it for it in before.failed if it not in after.failed]
    lines = [f"Now passing: {output.listed(mended)}."] if mended else []
    if after.ok:
        lines.append(f"`{suite.command}` passes.")
    else:
        lines.append(f"Failing before and after: {output.listed(after.failed)}.")
    for step in steps:
        lines.append(f"Found by {_HOW[step.technique].format(step.suspect.name)}.")
        lines += [f"Check it: {doubt}" for doubt in step.doubts[:3]]
    return tuple(lines)


def _account(
    case: Case, ranked: Sequence[Suspect], tried: Counter[Technique], mended: list[str], late: bool
) -> str:
    show, stopped = case.draft.root.show, case.before.done.limit
    lines = [f"  | {line}" for line in output.gist(case.scene.printed) if "Traceback" not in line]
    lines.append(f"No fix was found for {case.test or 'the failure'}, so nothing was changed.")
    if stopped:
        lines.append(f"The test {stopped}. If it is only slow, set --test-timeout.")
    if not ranked:
        lines.append("The failure points at no code that may be changed, other than tests.")
    else:
        counts = ", ".join(f"{count} {technique}" for technique, count in tried.items())
        lines.append(f"Candidates tried: {counts or 'none'}." + " The --budget ran out." * late)
        lines.append("The fault is probably in:")
        lines += [
            f"  {show(it.path)}:{it.first} {it.name}: {', '.join(it.why)}" for it in ranked[:3]
        ]
    if mended:
        lines.append(
            f"A fix was found for {output.listed(mended)}. Name those tests to get it alone."
        )
    return "\n".join(lines)
