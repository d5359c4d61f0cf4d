"""Make failing tests pass: `fix`, which every front end calls."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.fix import output, trying
from suture.fix.case import Case
from suture.fix.search import Found, Search, Technique
from suture.fix.suite import Run, Suite
from suture.fix.suspects import Suspect
from suture.guided.asking import Asker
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
    """The caller has the user's consent to run `suite`. Every file is left as it was.

    A test that `request` or `paths` points at is the one to fix; other paths confine the change.
    `budget` is in seconds, from the end of the first run, which is `before` if already made.
    """
    paths = [project.paths.resolve(path) for path in paths]
    if missing := [path for path in paths if not path.exists()]:
        raise SutureError(f"{project.paths.show(missing[0])} does not exist. Check the path.")
    if before is None:
        asker.progress.stage(f"Running {suite.command}")
        before = suite.first_run()
    if before.ok:
        return Fix(Change((), ""), (f"`{suite.command}` passes, so there is nothing to fix.",))
    tests = [it for it in paths if is_test_file(project.paths.show(it) + "/" * it.is_dir())]
    within = [path for path in paths if path not in tests]
    pointed = pointed_at(before, suite, request, tests)
    if tests and not pointed and all(".py" in it for it in before.failed or [""]):
        said = f"No test fails in {', '.join(map(project.paths.show, tests))}."
        return Fix(Change((), ""), (said, f"These fail: {output.listed(before.failed)}."))
    deadline = time.monotonic() + budget
    tried: Counter[Technique] = Counter()
    draft, run = project.draft(), before
    steps: list[Found] = []
    with trying.watched(project):
        while not run.ok and (
            left := [it for it in run.failed or [""] if not pointed or it in pointed]
        ):
            asker.progress.stage(f"Looking for the fault behind {left[0] or 'the failure'}")
            case = Case(project, draft, suite, run, left[0])
            suspects = case.suspects(request, within)
            search = Search(case, suspects, asker, request, deadline, tried)
            if not (found := search.run() if suspects else None):
                mended = [it for it in before.failed if it not in run.failed]
                late = time.monotonic() >= deadline
                raise NotFixed(_account(case, suspects, tried, mended, late), tried)
            steps.append(found)
            draft, run = found.draft, found.run
    evidence = _evidence(suite, before, steps)
    return Fix(draft.check(), evidence, tuple(it.technique for it in steps), tried)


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
        file = Path(test.partition("::")[0])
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
    case: Case,
    suspects: Sequence[Suspect],
    tried: Counter[Technique],
    mended: list[str],
    late: bool,
) -> str:
    show, stopped = case.project.paths.show, case.before.done.limit
    lines = [f"  | {line}" for line in output.gist(case.scene.printed) if "Traceback" not in line]
    lines.append(f"No fix was found for {case.test or 'the failure'}, so nothing was changed.")
    if stopped:
        lines.append(f"The test {stopped}. If it is only slow, set --test-timeout.")
    if not suspects:
        lines.append("The failure points at no code that may be changed, other than tests.")
    else:
        counts = ", ".join(f"{count} {technique}" for technique, count in tried.items())
        lines.append(f"Candidates tried: {counts or 'none'}." + " The --budget ran out." * late)
        lines.append("The fault is probably in:")
        lines += [
            f"  {show(it.path)}:{it.first} {it.name}: {', '.join(it.why)}" for it in suspects[:3]
        ]
    if mended:
        lines.append(
            f"A fix was found for {output.listed(mended)}. Name those tests to get it alone."
        )
    return "\n".join(lines)
