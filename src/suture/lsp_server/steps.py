"""What each command asks of the editing pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from suture import settings
from suture.errors import Refused
from suture.guided import find, pipeline
from suture.guided.asking import Asker
from suture.guided.pipeline import Proposal
from suture.guided.plan import Action, Place, Plan, Step
from suture.lsp_server import comments, running
from suture.lsp_server.actions import Command, Range, lines_of
from suture.lsp_server.buffers import Buffer, project_with
from suture.lsp_server.job import Job
from suture.lsp_server.model import JobModel
from suture.models.base import Model
from suture.source import languages, names
from suture.source.model import FileChange, Symbol
from suture.source.search import files

MAX_DIAGNOSTIC = 600


@dataclass(frozen=True)
class Task:
    request: str
    propose: Callable[[str, int], Proposal]
    """Takes the user's hints, and which sample to make. Sample 0 is the model's likeliest."""
    is_tested: bool = False


class Work:
    """One command on a project."""

    def __init__(self, job: Job, model: Model) -> None:
        self._job = job
        self._project = project_with(job.root, job.buffers)
        self._asker = Asker(JobModel(model, job), job.meter)

    def asked(self, request: str, place: Place | None = None, paths: Sequence[Path] = ()) -> Task:
        """The user's own words may mean any kind of step, so the model reads them first."""
        run = partial(pipeline.propose, self._project, self._asker, request, paths, at=place)
        return self._task(request, lambda hint: run(hint=hint))

    def fix_tests(self) -> Task | None:
        """None if the user won't have the tests run."""
        suite = running.agreed_suite(self._job)
        if not suite:
            return None
        search = partial(running.fixed, self._project, self._asker, suite)
        return Task("Make the failing tests pass.", lambda *_: search(), is_tested=True)

    def _known(self, step: Step, request: str, *related: Place) -> Task:
        plan = Plan((step,), related)
        run = partial(pipeline.carry_out, self._project, self._asker, plan, request)
        return self._task(request, lambda hint: run(feedback=hint))

    def _task(self, request: str, write: Callable[[str], Proposal]) -> Task:
        def propose(hint: str, sample: int) -> Proposal:
            with self._asker.sampling(sample):
                proposal = write(hint)
            if settings.runs_edits():
                return running.called(self._project, self._asker, request, proposal)
            return proposal

        return Task(request, propose)


class BufferWork(Work):
    """One command on some lines of one buffer."""

    def __init__(self, job: Job, model: Model, selected: Range) -> None:
        self.buffer, self._first, self._last = _selected(job, selected)
        super().__init__(job, model)

    def read_ahead(self) -> None:
        step = Step(Action.CHANGE, self._place(self._first, self._last))
        pipeline.read_ahead(self._project, self._asker, step)

    def comment_line(self) -> int:
        """Where a comment about this selection belongs."""
        symbol = self._symbol()
        return symbol.start_line if symbol and symbol.kind != "class" else self._first

    def task(self) -> Task:
        command, selection = self._job.command, self._job.selection
        if command is Command.COMMENT:
            return self._comment()
        place = self._place(self._first, self._last)
        if command is Command.EDIT:
            return self.asked(selection.instruction or "", place)
        if command is Command.FIX:
            if not selection.diagnostic:
                raise Refused(f"{command} needs a diagnostic: the text of the problem.")
            request = f"Fix this problem: {selection.diagnostic.strip()[:MAX_DIAGNOSTIC]}"
            return self._known(Step(Action.CHANGE, place), request)
        symbol = self._symbol()
        if symbol is None:
            raise Refused("Put the cursor in one function or class, and ask again.")
        whole = Place(self.buffer.path, symbol.label)
        if command is Command.DOCUMENT:
            return self._known(Step(Action.DOCUMENT, whole), f"Document {symbol.name}.")
        if command is Command.ANNOTATE:
            return self._known(Step(Action.ANNOTATE, whole), f"Add type hints to {symbol.name}.")
        tests = files.tests_for(self._project.draft(), whole.path, whole.symbol)
        action = Action.ADD if tests in self._job.buffers or tests.exists() else Action.CREATE
        step = Step(action, Place(tests), detail="test", tested=(symbol.short_name,))
        return self._known(step, f"Write a test for `{symbol.name}`.", whole)

    def _comment(self) -> Task:
        found, self.buffer = comments.taken(self.buffer, self._first, self._last)
        buffers = {**self._job.buffers, self.buffer.path: self.buffer}
        self._project = project_with(self._project.paths, buffers)
        request = " ".join(comment.words for comment in found if comment.words)
        path = self.buffer.path
        lines = comments.subject(self.buffer, found[0], self._project.outline(path))
        place = self._place(*lines) if lines else None
        task = self.asked(request, place, () if place else [path])

        def propose(hint: str, sample: int) -> Proposal:
            """The comment goes even if all that it asked for is in other files."""
            proposal, data = task.propose(hint, sample), self.buffer.encode()
            change = proposal.change
            if change and all(file.path != path for file in change.files):
                change = replace(change, files=(*change.files, FileChange(path, data, data)))
            return replace(proposal, change=change)

        return Task(request, propose)

    def _place(self, first: int, last: int) -> Place:
        return find.at(self._project.draft(), self.buffer.path, first, last)

    def _symbol(self) -> Symbol | None:
        """The smallest that holds the selection, less any blank lines at its ends."""
        lines, path = self.buffer.lines, self.buffer.path
        numbers = range(self._first, min(self._last, len(lines)) + 1)
        filled = [n for n in numbers if lines[n - 1].strip()] or [self._first]
        symbols = self._project.outline(path) if languages.for_path(path) else ()
        return names.innermost((it for it in symbols if it.end_line >= filled[-1]), filled[0])


def _selected(job: Job, selected: Range) -> tuple[Buffer, int, int]:
    """The buffer, and the first and last line in it, counted from 1."""
    name = job.path.name
    if not (buffer := job.buffers.get(job.path)):
        raise Refused(f"The editor hasn't sent suture the text of {name}. Open it again.")
    if job.selection.version not in (None, buffer.version):
        raise Refused(f"{name} has changed since that was selected. Select it again.")
    buffer.encode()
    buffer.check_line_ends()
    first, last = lines_of(selected)
    count = max(len(buffer.lines), 1)
    if first > count + 1:  # a cursor may stand after the last line end
        raise Refused(f"{name} has no line {first}. Select the code again.")
    return buffer, min(first, count), min(last, count)
