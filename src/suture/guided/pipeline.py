"""From a plain request to a checked change. Nothing here writes a file.

request -> find -> read -> plan -> write -> check -> proposal
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.guided import (
    answer,
    callers,
    check,
    direct,
    find,
    follow_up,
    meanings,
    named_tests,
    order,
    read,
)
from suture.guided.asking import Asker, Doubtful
from suture.guided.job import Job, python_module
from suture.guided.listing import Listing
from suture.guided.plan import ANSWERS, Action, Place, Plan, Step
from suture.guided.shares import share
from suture.guided.write import Declined, Written, no_sound_edit, passes, written
from suture.guided.writers import rewrite
from suture.models.base import Model
from suture.source.draft import Draft
from suture.source.index import Index
from suture.source.model import Change, Gate, GateRefused, Symbol
from suture.source.project import Project
from suture.source.python import arguments
from suture.source.search import files, sections
from suture.source.search.request import MAX_CHARACTERS, Request

UNSURE = "The model was unsure of what it wrote, and such edits are often wrong."
NOT_RUN = "Run only if you give --test: "
_ANSWER_THE_REST = "The change is made already. Say only what the code above does."
_BACKGROUND_LINES = 14
_MOST_WORDS, _SURE_NAME = 3, 0.85
"""How many words or missing files are asked about; the chance at which a word names a method."""


@dataclass(frozen=True)
class Proposal:
    """A change that has passed the gates, or the answer to a question."""

    change: Change | None = None
    answer: str = ""
    found: tuple[Symbol, ...] = ()
    steps: tuple[Step, ...] = ()
    warnings: tuple[str, ...] = ()
    is_unsure: bool = False
    """Whether the model was unsure of some of the code. The warnings say so too."""


def propose(
    project: Project,
    model: Model | Asker,
    request: str,
    paths: Sequence[Path | str] = (),
    *,
    at: Place | None = None,
    hint: str = "",
    feedback: str = "",
    allow: Collection[Gate] = (),
    keeps_tests: bool = False,
) -> Proposal:
    """Raises `Refused`, with the reason, where no edit can be made with confidence.

    A `hint` from the user can change the plan. `feedback`, such as a failed test's output, goes
    only to the writing.
    """
    asker = model if isinstance(model, Asker) else Asker(model)
    draft = project.draft(allow)
    plan = planned(project, draft, asker, request, paths, at, hint, keeps_tests)
    told = "\n".join(filter(None, [hint, feedback]))
    asked = named_tests.without(Request(request.strip()), plan.to_run)
    made = _Work(project, draft, asker, asked, plan, told).proposal()
    left = [f"{NOT_RUN}{it}." for it in plan.to_run]
    return replace(made, warnings=(*made.warnings, *left)) if made.change else made


def carry_out(
    project: Project, asker: Asker, plan: Plan, request: str, feedback: str = ""
) -> Proposal:
    """Like `propose`, for a caller that knows the steps. Only the writer sees the request."""
    draft, asked = project.draft(), named_tests.without(_checked(request), plan.to_run)
    paths = dict.fromkeys(step.place.path for step in plan.steps)
    sources = [path for path in paths if files.is_source(path) and files.exists(draft, path)]
    if sources and not plan.related:
        with closing(Index(project.paths, sources)) as index:
            found = (f for it in asked.names if it.is_code for f in meanings.lookup(index, it)[:1])
            plan = replace(plan, related=tuple(map(find.place_of, found)))
    return _Work(project, draft, asker, asked, plan, feedback).proposal()


def read_ahead(project: Project, asker: Asker, step: Step) -> None:
    """Have the model read both questions about a place, while the request is still being typed."""
    draft, unsaid = project.draft(), Request("")
    asker.will_read()
    with suppress(Refused):
        if step.action is Action.CHANGE and step.place.symbol:
            job = Job(draft, (step,), unsaid, asker, Plan((step,), selected=step.place))
            asker.read_ahead("change", rewrite.opening(job))
        with _listed(project, draft, asker, unsaid, (), step.place) as listing:
            asker.read_ahead("read", listing.question(""))


def planned(
    project: Project,
    draft: Draft,
    asker: Asker,
    text: str,
    paths: Sequence[Path | str] = (),
    at: Place | None = None,
    hint: str = "",
    keeps_tests: bool = False,
) -> Plan:
    request = _checked(text)
    asker.will_read()
    tests = {} if at else named_tests.of(draft, request)
    to_run = tuple(it for it in tests if keeps_tests or named_tests.is_to_run(asker, request, it))
    used = named_tests.uses(tests[it] for it in to_run)
    request = named_tests.without(request, to_run)
    with _listed(project, draft, asker, request, paths, at, used) as listing:
        earlier, found = follow_up.earlier(project, asker, listing), listing.found
        unsure = found.in_doubt(request)[:_MOST_WORDS]
        if named := [f for f in unsure if asker.is_name(text, f.symbol.short_name, _SURE_NAME)]:
            found.settle_on(named)
        plan = read.read(Listing(draft, listing.index, request, found), asker, earlier, hint)
    if plan.lacks_code:
        plan = plan.after(planned(project, draft, asker, plan.for_code, paths, at))
    if to_run and all(step.action in ANSWERS for step in plan.steps):
        raise Refused("It isn't clear what to change. To mend a failing test, use `suture fix`.")
    return replace(plan, selected=at, follows_up=bool(earlier), to_run=to_run or plan.to_run)


@contextmanager
def _listed(
    project: Project,
    draft: Draft,
    asker: Asker,
    request: Request,
    paths: Sequence[Path | str],
    at: Place | None,
    tested: Collection[str] = (),
) -> Iterator[Listing]:
    scope = [draft.root.resolve(path) for path in paths] or ([at.path] if at else [])
    for path in scope:
        if not path.is_dir():
            draft.text(path)  # a given file that can't be edited is an error, not a miss
    named = files.named(draft, request, scope)
    new = [it for it, p in named.items() if not (files.is_source(p) or files.exists(draft, p))]
    used = {named.pop(it) for it in new[:_MOST_WORDS] if asker.is_used(request.text, it)}
    searched = files.to_search(draft, request, scope, list(named.values()))
    with closing(Index(project.paths, searched, asker.progress.stage)) as index:
        found = find.shortlist(draft, index, request, scope, named, at, tested)
        found.used = used
        yield Listing(draft, index, request, found)


def _checked(request: str) -> Request:
    if not request.strip():
        raise SutureError("The request is empty. Say what should change.")
    if len(request) > MAX_CHARACTERS:
        raise Refused(f"The request is longer than {MAX_CHARACTERS} characters. Shorten it.")
    return Request(request.strip())


@dataclass
class _Work:
    """A plan being carried out. Each step starts from the draft that the one before it left."""

    project: Project
    draft: Draft
    asker: Asker
    request: Request
    plan: Plan
    feedback: str
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def proposal(self) -> Proposal:
        steps = list(self.plan.steps)
        if not (edits := [s for s in steps if s.action not in ANSWERS]):
            said = answer.answer(self.draft, steps, self.request, self.asker)
            places = [step.place for step in steps if step.place.symbol]
            found = tuple(self.draft.symbol(place.path, place.symbol) for place in places)
            return Proposal(answer=said, found=found, steps=tuple(steps))
        if len(edits) > 1:
            self.asker.progress.plan([step.describe() for step in edits])
        waiting = order.ordered(edits)
        while waiting:
            group = order.next_group(self.draft, waiting)
            waiting = [step for step in waiting if step not in group]
            waiting = self._do(group, waiting)
        made = self.draft.check()
        if not made.files:
            raise Declined("The code is already as the request asks.", "unchanged")
        changed = _changed_lines(made.diff)
        touched = "\n".join([*changed, *(s.subject for s in steps)])
        self.doubts += [
            f"It lacks the planned step `{line}`, which isn't possible."
            for line in self.plan.passed_over
            if not set(re.findall(r"\w+", line)[1:][-1:]) & set(re.findall(r"\w+", touched))
        ]
        self.doubts += check.unreachable(self.draft, steps)
        self.doubts += [
            f'It removes "{text}", which the request may want kept.'
            for text in self._lost_strings(changed)
            if self.asker.reading(self.request.text, f'"{text}"') == "keep"
        ]
        if self.doubts:
            message = f"The model's edit may not be what you meant. {' '.join(self.doubts)}"
            raise Declined(message, "doubt", made.diff, made)
        warnings = (*made.warnings, *self.notes, *self._unplanned(touched))
        once = tuple(dict.fromkeys(warnings))
        asked = [step for step in steps if step.action is Action.EXPLAIN]
        rest = Request(f"{self.request.text}\n{_ANSWER_THE_REST}")
        said = answer.answer(self.project.draft(), asked, rest, self.asker) if asked else ""
        return Proposal(made, said, steps=tuple(steps), warnings=once, is_unsure=UNSURE in once)

    def _do(self, group: list[Step], waiting: list[Step]) -> list[Step]:
        """Carry out some steps, and return those that are still to do."""
        step, before = group[0], self.draft
        if step.action in direct.ACTIONS:
            self.asker.progress.stage(f"Editing: {step.describe()}")
            self.draft = before.fork()
            direct.carry_out(self.draft, step)
            return [order.after_rename(each, step) for each in waiting]
        if step.action is Action.CALLERS:
            self._see_to_callers(self.project.draft(), step.place, is_asked=True)
            return waiting
        if order.is_done(before, step, self.plan):
            return [*group[1:], *waiting]
        with_callers = {each.place for each in waiting if each.action is Action.CALLERS}
        job = self._job(before, group, is_free=bool(with_callers))
        # A docstring or a test can't mend code, so the checker runs before those too.
        code = (
            it for it in waiting if it.detail != "test" and not sections.is_prose(it.place.path)
        )
        later = {each.action for each in code} - {Action.EXPORT}
        is_last = not later or (later == {Action.DOCUMENT} and step.action is not Action.DOCUMENT)
        is_outside = files.is_source(step.place.path) and not step.place.symbol
        try:
            done = written(job, is_last, may_stay=is_outside or step.place in self.plan.guessed)
        except Declined as declined:
            if declined.cause != "unchanged" or not before.edited:
                raise
            self.doubts.append(f"It saw nothing to change ({step.describe()}).")
            return [*group[1:], *waiting]
        self.draft = self._taken(done)
        changed = order.changed_functions(before, self.draft, step.place.path)
        is_broken = bool(changed) and is_last and not job.module and not passes(self.draft, is_last)
        for place in (each for each in changed if each not in with_callers):
            self._see_to_callers(before, place, is_asked=is_broken)
        if is_broken:
            self._doubt_the_callers(changed[0])
        return [*order.left_undone(before, self.draft, group), *waiting]

    def _job(self, draft: Draft, steps: Sequence[Step], is_free: bool = False) -> Job:
        told, earlier, request = [], [], self.request
        step, path = steps[0], steps[0].place.path
        if self.plan.for_code and not (step.is_prose or files.is_test(draft, path)):
            request = Request(self.plan.for_code)
        request = request if steps[1:] else share(self.asker, request, self.plan, step)
        related = find.named_now(draft, self.request, self.plan.related)
        if is_part := request != self.request:
            related = tuple(it for it in related if it.short_name in request.identifiers)
        if self.plan.follows_up and (last := self.project.history.last()):
            earlier = _told_of(draft, self.project.history.last_diff())
            told.append(f"Earlier request: {last.label}")
            if step.place.lines or not sections.is_prose(path):
                told += ["It was done so:", *earlier]
        if step.is_prose or not files.is_source(path):
            # A model would paste a diff into it.
            others = [it for it in self.plan.steps if it not in steps and not it.is_prose]
            code = "" if is_part else ", ".join(it.describe() for it in others)
            told += [f"Done in the code: {code}. Write only this text's part."] if code else []
        elif draft.edited:
            told += ["Already done, elsewhere:", *_told_of(draft, _diff_so_far(draft))]
        texts = [it.place.path.name for it in self.plan.steps if sections.is_prose(it.place.path)]
        if texts and files.is_source(path) and not self.plan.for_code:
            told.append(f"Someone else writes {', '.join(texts)}. Write only the code.")
        return Job(
            draft,
            tuple(steps),
            request,
            self.asker,
            replace(self.plan, related=related),
            background="\n".join(told),
            feedback=self.feedback,
            is_free=is_free,
            earlier=tuple(line[1:] for line in earlier if line.startswith("+")),
        )

    def _see_to_callers(self, before: Draft, place: Place, is_asked: bool) -> None:
        self.draft, notes = callers.updated(before, self.draft, place, is_asked, self._update)
        self.notes += notes

    def _doubt_the_callers(self, place: Place) -> None:
        """Code can't refit calls outside Python, and a model makes up what they pass."""
        try:
            self.draft.check()
        except GateRefused as fault:
            raise no_sound_edit(f"change {place.symbol}", fault, _diff_so_far(self.draft)) from None
        self.doubts.append(f"The callers of {place.symbol} had to change. Check what they pass.")

    def _update(self, draft: Draft, caller: callers.Caller) -> Draft:
        job = self._job(draft, [Step(Action.CHANGE, caller.place)])
        task = f"Now update only the calls of {caller.of}() in this code, if they need it."

        def veto(after: Draft) -> None:
            old, new = (python_module(each, job.path) for each in (draft, after))
            if caller.is_broken and old and new:
                if not arguments.differ_only_in_calls(old.tree, new.tree, caller.of):
                    raise Doubtful(f"Only what is passed to {caller.of}() may change.")

        try:
            done = written(replace(job, feedback=task), False, not caller.is_broken, veto)
        except Declined as declined:
            if caller.is_broken or declined.cause != "unchanged":
                raise
            name = caller.place.symbol or draft.root.show(job.path)
            self.notes.append(f"The caller {name} is unchanged. Check that it may be.")
            return draft
        return self._taken(done)

    def _taken(self, done: Written) -> Draft:
        self.doubts += [done.doubt] if done.doubt else []
        self.notes += [UNSURE] if done.is_unsure else []
        return done.draft

    def _lost_strings(self, changed: list[str]) -> list[str]:
        """What the request quotes, and code has as a whole string only before the change."""
        lines = changed if any(map(files.is_source, self.draft.edited)) else []
        return [
            text
            for text in self.request.quoted
            if {it[0] for it in lines for mark in "\"'`" if f"{mark}{text}{mark}" in it} == {"-"}
        ]

    def _unplanned(self, touched: str) -> list[str]:
        """Notes on what the user may have meant otherwise."""
        notes = [
            f"The request doesn't name {place.symbol or place.path.name}. "
            "Check that it is the code you meant."
            for place in self.plan.guessed
        ]
        written_as_code = {name.parts[-1] for name in self.request.names if name.is_code}
        return notes + [
            f"The request also names {place.symbol}, which is unchanged."
            for place in self.plan.related
            if place.short_name in written_as_code and place.short_name not in touched
            if all(step.place.symbol or step.place.path != place.path for step in self.plan.steps)
        ]


def _diff_so_far(draft: Draft) -> str:
    return draft.fork(allow=list(Gate)).check(quick=True).diff


def _changed_lines(diff: str) -> list[str]:
    return re.findall(r"(?m)^(?!\+\+\+ |--- )[+-].*\S.*", diff)


def _told_of(draft: Draft, diff: str) -> list[str]:
    """As much of a change as the model is shown."""
    lines = _changed_lines(files.public_part(draft, diff))
    return [line[:160] for line in lines[:_BACKGROUND_LINES]]
