"""From a plain request to a checked change. Nothing here writes a file."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.guided import arguments, callers, checks, drift, moves, needs
from suture.guided.asking import Asker, Rejected
from suture.guided.locate import Locator, file_named
from suture.guided.plan import left_out, plan
from suture.guided.request import MAX_CHARACTERS, Request, paths_in
from suture.guided.steps import Action, Step
from suture.guided.writers import add, annotate, change, direct, docstring, guard
from suture.guided.writers.base import Attempt
from suture.models.base import Model
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.model import Change, Gate, GateRefused, Symbol
from suture.source.project import Project

ATTEMPTS = 3
RETRY_TOKENS = 500
"""No attempt starts once a step's replies come to this many tokens: a minute on a small CPU."""

_WRITERS: dict[Action, Callable[[Attempt], None]] = {
    Action.CHANGE: change.write,
    Action.GUARD: guard.write,
    Action.DOCUMENT: docstring.write,
    Action.ANNOTATE: annotate.write,
    Action.ADD: add.write,
}
_DIRECT: dict[Action, Callable[[Attempt], None]] = {
    Action.DELETE: direct.delete,
    Action.RENAME: direct.rename,
    Action.MOVE: direct.move,
    Action.IMPORT: direct.add_import,
    Action.UNIMPORT: direct.remove_imports,
}


class _Unchanged(Refused):
    """The model saw nothing to change."""


@dataclass(frozen=True)
class Proposal:
    """A change that has passed the gates, or the answer to a question."""

    change: Change | None = None
    answer: str = ""
    found: tuple[Symbol, ...] = ()
    steps: tuple[Step, ...] = ()
    warnings: tuple[str, ...] = ()


def propose(
    project: Project,
    model: Model | Asker,
    request: str,
    paths: Sequence[Path | str] = (),
    *,
    feedback: str = "",
    allow: Collection[Gate] = (),
) -> Proposal:
    """Raises `Refused`, with the reason, where no edit can be made with confidence.

    `feedback` goes to the model with each question: a hint, or a failed test's output.
    """
    asker = model if isinstance(model, Asker) else Asker(model)
    if not request.strip():
        raise SutureError("The request is empty. Say what should change.")
    if len(request) > MAX_CHARACTERS:
        raise Refused(f"The request is longer than {MAX_CHARACTERS} characters. Shorten it.")
    draft = project.draft(allow)
    text, for_callers = callers.split(request.strip())
    scope = _scope(draft, text, paths)
    with closing(Index(project.paths, scope, asker.progress.stage)) as index:
        if not index.files:
            raise Refused("There are no source files here. Give a file's path.")
        locator = Locator(draft, index, asker)
        steps = plan(Request(text), locator)
        passed_over = left_out(Request(text), locator, steps)
    if all(step.action is Action.FIND for step in steps):
        return _answer(draft, steps)
    if for_callers is not None:
        callers.refuse_unless_known(steps, draft)
    warnings = [
        f"The request doesn't name {symbol.name}. Check that it is the code you meant."
        for symbol in dict.fromkeys(step.target for step in steps if _is_guess(step, text))
        if symbol
    ]
    draft, rewrites = _carried_out(draft, steps, asker, feedback, warnings, text)
    for rewrite in rewrites:
        rewrite = replace(rewrite, after=draft)
        if for_callers is not None:
            rewrite = _with_callers(rewrite, for_callers, asker, warnings)
        draft = rewrite.after
        warnings += rewrite.notes(for_callers is not None)
    made = draft.check()
    added = "\n".join(re.findall(r"(?m)^[+-].*", made.diff))
    warnings += [
        f"The request also names {n}, which is unchanged." for n in passed_over if n not in added
    ]
    if not made.files:
        raise Refused("The code is already as the request asks.")
    return Proposal(made, steps=tuple(steps), warnings=(*made.warnings, *warnings))


def _is_guess(step: Step, text: str) -> bool:
    """Whether the place was found by what the request describes, and not by its name."""
    if not step.target or step.action is Action.ADD or step.line:
        return False
    return step.target.short_name.lower() not in f"{text} {step.request.text}".lower()


def _scope(draft: Draft, text: str, paths: Sequence[Path | str]) -> list[Path]:
    """The files to look in. A file that the request itself names narrows a whole project."""
    scope = [draft.root.resolve(path) for path in paths]
    for path in scope:
        if not path.is_dir():
            draft.symbols(path)  # a named file that can't be edited is an error, not a miss
    words = [w for w in paths_in(text) if w != moves.destination_word(Request(text))]
    if not words or any(path.is_file() for path in scope):
        return scope
    files = Index(draft.root, scope).files
    named = {word: file_named(draft.root, files, word) for word in words}
    for word, match in named.items():
        if match is None and not any(file.name == Path(word).name for file in files):
            if Request(text).says(f"(?:in|to|from|of)(?: the)?(?: file)? {Request(word).gist}"):
                raise Refused(f"There is no file {word} among those searched. Check the name.")
    return [path for path in named.values() if path] or scope


def _answer(draft: Draft, steps: list[Step]) -> Proposal:
    found = tuple(Found(step.path, step.target) for step in steps if step.target)
    lines = (
        f"{draft.root.show(f.path)}:{f.symbol.start_line}-{f.symbol.end_line}  "
        f"{f.symbol.label}  {f.symbol.signature}"
        for f in found
    )
    return Proposal(
        answer="\n".join(lines), found=tuple(f.symbol for f in found), steps=tuple(steps)
    )


def _carried_out(
    draft: Draft, steps: list[Step], asker: Asker, feedback: str, warnings: list[str], text: str
) -> tuple[Draft, list[callers.Rewrite]]:
    rewrites = []
    for step in steps:
        if step.action in _DIRECT:
            asker.progress.stage(step.describe().capitalize())
            _DIRECT[step.action](Attempt(draft, step, asker, 0, ""))
        elif step.action in _WRITERS:
            before = draft
            draft = _written(draft, step, asker, feedback, warnings, _is_guess(step, text))
            if step.action in callers.REWRITES:
                rewrites.append(callers.Rewrite(step, before, draft))
    return draft, rewrites


def _written(
    draft: Draft, step: Step, asker: Asker, feedback: str, warnings: list[str], may_stay: bool
) -> Draft:
    """A draft with one step done, after as many attempts as it takes or is allowed."""
    reason, number, spent = "", 0, asker.tokens_out
    for number in range(ATTEMPTS):
        again = f" (attempt {number + 1} of {ATTEMPTS})" if number else ""
        where = draft.root.show(step.path)
        asker.progress.stage(f"Writing: {step.describe()} in {where}{again}")
        told = "\n".join(
            filter(None, [feedback, reason and f"Your last answer was wrong. {reason}"])
        )
        attempt = Attempt(draft.fork(), step, asker, number, told)
        try:
            _WRITERS[step.action](attempt)
            needs.supply(attempt.draft, step)
            _pass_gates(attempt.draft)
            warnings += _judge(Attempt(draft, step, asker, number, told), attempt)
        except (Rejected, GateRefused) as fault:
            reason = str(fault)
            # Pressed to change code in which it sees nothing to change, a model makes something up.
            is_stuck = reason == checks.UNCHANGED and (number or may_stay)
            if is_stuck or asker.tokens_out - spent > RETRY_TOKENS:
                break
        else:
            return attempt.draft
    tried = f"{number + 1} attempts" if number else "1 attempt"
    raise (_Unchanged if reason == checks.UNCHANGED else Refused)(
        f"No good edit ({step.describe()}) in {tried}, so nothing was changed. "
        f"The last was rejected: {reason}\nA more specific request may work."
    )


def _with_callers(
    rewrite: callers.Rewrite, how: str, asker: Asker, warnings: list[str]
) -> callers.Rewrite:
    rewrite = rewrite if how else rewrite.with_calls_refitted()
    draft = rewrite.after
    for step, is_needed in rewrite.updates(how):
        try:
            draft = _written(draft, step, asker, rewrite.account(), warnings, not is_needed)
        except _Unchanged:
            if is_needed:
                raise
            assert step.target
            warnings.append(f"The caller {step.target.name} is unchanged. Check that it may be.")
        else:
            rewrite = rewrite.with_caller_done(step, draft)
    return rewrite


def _pass_gates(draft: Draft) -> None:
    # A later step may remove the last use of what an earlier one deleted.
    draft.fork(allow=[Gate.USES]).check()


def _judge(before: Attempt, after: Attempt) -> list[str]:
    """Check a Python candidate against the request, and return what the user should know."""
    step, module, old_module = after.step, after.module, before.module
    if not module or not old_module or step.action in (Action.DOCUMENT, Action.ANNOTATE):
        return []
    if step.action is Action.ADD:
        known = {symbol.name for symbol in old_module.symbols}
        if new := next((d for d in module.definitions if d.symbol.name not in known), None):
            checks.judge(step.request, module, new)
        return []
    old, new = before.definition, after.definition
    assert old and new
    checks.judge(step.request, module, new, old.node)
    if step.only_calls and not arguments.differ_only_in_calls(old.node, new.node, step.only_calls):
        raise Rejected(f"Change only what is passed to {step.only_calls}().")
    if not after.number:  # only a hint: there may be another good way
        checks.unused_hint(step.request, module, new)
    return drift.contradictions(old.node, new.node)
