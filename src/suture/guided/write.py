"""Have the model write one step, or several in one file, until a candidate passes."""

import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from suture.errors import Refused
from suture.guided import check, hints, order, quotes, spacing
from suture.guided.asking import Doubtful, Rejected, Unchanged
from suture.guided.job import Job
from suture.guided.plan import Action
from suture.guided.writers import add, annotate, docstring, guard, rewrite, tests
from suture.source import diffs, supply, usual_imports
from suture.source.draft import Draft
from suture.source.index import Index
from suture.source.model import Change, Gate, GateRefused
from suture.source.search import files, stretches

ATTEMPTS = 3
RETRY_TOKENS = 500
"""No second attempt starts after this many tokens, a minute on a small CPU, and no third after
half as many: its result would count as unsure anyway."""

# Without their own writers, SmolLM3 lost some guards, and nearly every type hint.
_WRITERS: dict[Action, Callable[[Job], None]] = {
    Action.GUARD: guard.write,
    Action.DOCUMENT: docstring.write,
    Action.ANNOTATE: annotate.write,
    Action.ADD: add.write,
    Action.CREATE: add.create,
}


class Declined(Refused):
    """No edit could be made with confidence. The best one that was rejected may be shown."""

    def __init__(
        self, message: str, cause: str, diff: str = "", candidate: Change | None = None
    ) -> None:
        super().__init__(message)
        self.cause, self.diff, self.candidate = cause, diff, candidate
        """A short label; the rejected edit; and that edit, if it passes the gates."""


@dataclass(frozen=True)
class Written:
    draft: Draft
    doubt: str = ""
    """Why the candidate, which passes the gates, was rejected all the same."""
    is_unsure: bool = False
    """Whether the model might as well have written something else, as in its sampled last try."""


def written(
    job: Job, is_last: bool, may_stay: bool = False, veto: Callable[[Draft], None] | None = None
) -> Written:
    """Raises `Declined` if no candidate passes the gates.

    The language's own checker is asked only after the last step, since earlier ones may leave the
    code unfinished. If the place `may_stay`, the model isn't pressed to change it.
    """
    doubted: Written | None = None
    fault: Refused = Unchanged()
    spent, diff, what = job.asker.tokens_out, "", ", ".join(s.describe() for s in job.steps)
    for number in range(ATTEMPTS):
        again = f" (attempt {number + 1} of {ATTEMPTS})" if number else ""
        job.asker.progress.stage(f"Writing: {what}{again}")
        told = f"{job.feedback}\nYour last answer was wrong. {fault}" if number else job.feedback
        attempt = replace(
            job, draft=job.draft.fork(), number=number, feedback=told.strip(), replies=[], doubts=[]
        )
        try:
            _attempt(job.draft, attempt, is_last, veto, is_wary=isinstance(fault, Unchanged))
            is_unsure = any(reply.is_unsure for reply in attempt.replies[-1:])
            return Written(attempt.draft, is_unsure=is_unsure or number == ATTEMPTS - 1)
        except (Rejected, GateRefused) as rejection:
            fault, diff = rejection, _diff(job.draft, attempt.draft, job.path) or diff
        if isinstance(fault, Doubtful) and not doubted and passes(attempt.draft, is_last):
            doubted = Written(attempt.draft, doubt=str(fault))
        # Pressed to change code in which it sees nothing to change, a model makes something up.
        is_stuck = isinstance(fault, Unchanged) and (number or may_stay)
        if is_stuck or job.asker.tokens_out - spent > RETRY_TOKENS / (number + 1):
            break
    if doubted:
        return doubted
    raise no_sound_edit(what, fault, diff)


def _attempt(
    before: Draft, job: Job, is_last: bool, veto: Callable[[Draft], None] | None, is_wary: bool
) -> None:
    step = job.step
    is_alone = len(job.steps) == 1 or step.action is Action.CREATE
    _WRITERS.get(step.action if is_alone else Action.CHANGE, rewrite.write)(job)
    if step.action is Action.CREATE:
        before = before.fork()
        before.write(job.path, "")
    if job.draft.text(job.path) == before.text(job.path):
        raise Unchanged
    if files.is_source(job.path):
        hints.restore(before, job)
        check.refuse_same_code(before, job.draft, job.path)
        spacing.set_apart(before, job.draft, job.path)
        _supply_imports(job)
    # A later step may remove the last use of what an earlier one deleted.
    job.draft.fork(allow=[Gate.USES]).check(quick=True)
    if files.is_source(job.path):
        check.judge(before, job, is_wary)
    if job.doubts:
        raise Doubtful(job.doubts[0])
    if veto:
        veto(job.draft)
    if is_last:
        if job.module and job.step.place.symbol:
            supply.remove_orphans(job.draft, job.path, job.module)
        check.doubt_unset_members(job.draft, job.path)
        try:
            job.draft.check()
        except GateRefused as fault:
            if not (job.number and not job.module and _is_in_the_callers(fault, before, job)):
                raise
    if not step.is_prose:
        quotes.judge(job, before.text(job.path))


def _is_in_the_callers(fault: GateRefused, before: Draft, job: Job) -> bool:
    """Whether a signature is new, and the checker objects only to code outside that function."""
    places = order.changed_functions(before, job.draft, job.path)
    own = [job.draft.symbol(job.path, place.symbol) for place in places]
    lines = re.findall(rf"{re.escape(job.draft.root.show(job.path))}:(\d+):", str(fault))
    return bool(own) and not any(s.start_line <= int(n) <= s.end_line for s in own for n in lines)


def _supply_imports(job: Job) -> None:
    offered = "\n".join(reply.text for reply in job.replies)
    offered = tests.with_imports(job, offered) if job.step.detail == "test" else offered
    if job.language != "Python":
        usual_imports.supply(job.draft, job.path, stretches.IMPORT.findall(offered))
    elif job.module:
        supply.supply(job.draft, job.path, job.request.text, offered, lambda name: _home(job, name))
        if job.step.detail == "test" and job.step.action is Action.CREATE:
            tests.drop_idle_imports(job)


def _home(job: Job, name: str) -> Path | None:
    """The one file of the project that defines a name which the request gives, or a test uses."""
    if named := [place.path for place in job.plan.related if place.symbol == name]:
        return named[0]
    if name not in job.request.identifiers and job.step.detail != "test":
        return None
    with closing(Index(job.draft.root, [], job.asker.progress.stage)) as index:
        found = {
            f.path for f in index.named(name) if f.symbol.name == name and f.path.suffix == ".py"
        }
    found = {path for path in found if not files.is_test(job.draft, path)}
    return found.pop() if len(found) == 1 else None


def passes(draft: Draft, is_last: bool) -> bool:
    try:
        draft.check(quick=not is_last)
    except GateRefused:
        return False
    return True


def _diff(before: Draft, after: Draft, path: Path) -> str:
    if path not in after.edited:
        return ""
    old = before.document(path).lines() if path in before.edited or path.exists() else None
    new = after.document(path)
    return "" if old == new.lines() else diffs.unified(new.name, old, new.lines())


def no_sound_edit(what: str, fault: Refused, diff: str) -> Declined:
    """The model was told what to do differently. The user is told only what was wrong."""
    if isinstance(fault, Unchanged):
        return Declined(
            f"The model saw nothing to change ({what}), so nothing was written. If the code isn't "
            "already as you want it, say more exactly what should be different.",
            "unchanged",
        )
    why, cause = "Its replies were not what was asked for.", "reply"
    if isinstance(fault, GateRefused):
        why = " ".join(
            re.split(r"(?<=[^.]\.) (?=[A-Z])", it.message)[0] for it in fault.problems[:3]
        )
        cause = f"gate: {fault.problems[0].gate or 'syntax'}"
    elif isinstance(fault, Doubtful):
        why, cause = str(fault), "doubt"
    advice = "Say more exactly what should change, or select the lines."
    return Declined(
        f"The model wrote no sound edit ({what}), so nothing was changed. {why}\n{advice}",
        cause,
        diff,
    )
