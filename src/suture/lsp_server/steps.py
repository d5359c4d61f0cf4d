"""What each command asks of the editing pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from suture import settings
from suture.errors import Refused
from suture.guided import find, pipeline
from suture.guided.asking import Asker, Progress
from suture.guided.pipeline import Proposal
from suture.guided.plan import Action, Place, Plan, Step
from suture.lsp_server import comments, running
from suture.lsp_server.actions import Command, Selection
from suture.lsp_server.buffers import Buffer, Buffers, project_with
from suture.lsp_server.editor import Editor
from suture.lsp_server.meter import Meter
from suture.lsp_server.model import JobModel
from suture.models.base import Model
from suture.source import languages, names
from suture.source.model import FileChange, Symbol
from suture.source.root import Root
from suture.source.search import files

MAX_DIAGNOSTIC = 600


@dataclass(frozen=True)
class Task:
    request: str
    propose: Callable[[str, int], Proposal]
    """Takes the user's hints, and which sample to make. Sample 0 is the model's likeliest."""
    is_tested: bool = False


class _Shown(Progress):
    def __init__(self, editor: Editor, meter: Meter) -> None:
        self._editor, self._meter = editor, meter

    def stage(self, text: str) -> None:
        self._meter.stage(text)

    def wrote(self, text: str) -> None:
        self._meter.wrote(text)

    def confirm(self, question: str) -> bool:
        return self._editor.confirm(self._meter, question)


class Work:
    """One command on a project."""

    def __init__(
        self, root: Root, buffers: Buffers, model: Model, editor: Editor, meter: Meter
    ) -> None:
        self._buffers, self._editor, self._meter = buffers, editor, meter
        self._project = project_with(root, buffers)
        self._asker = Asker(JobModel(model, editor, meter), _Shown(editor, meter))

    def asked(self, request: str, place: Place | None = None, paths: Sequence[Path] = ()) -> Task:
        """The user's own words may mean any kind of step, so the model reads them first."""
        run = partial(pipeline.propose, self._project, self._asker, request, paths, at=place)
        return self._task(request, lambda hint: run(hint=hint))

    def fix_tests(self, near: Path) -> Task | None:
        """None if the user won't have the tests run."""
        suite = running.agreed_suite(self._editor, self._meter, self._project.root, near)
        if not suite:
            return None
        search = partial(running.fixed, self._project, self._asker, suite)
        return Task("Make the failing tests pass.", lambda *_: search(), is_tested=True)

    def _known(self, step: Step, request: str) -> Task:
        run = partial(pipeline.carry_out, self._project, self._asker, Plan((step,)), request)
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
    """One command on one buffer. Lines count from 1, and include the last."""

    def __init__(
        self,
        root: Root,
        buffers: Buffers,
        model: Model,
        editor: Editor,
        meter: Meter,
        buffer: Buffer,
    ) -> None:
        super().__init__(root, buffers, model, editor, meter)
        self._buffer = buffer

    def read_ahead(self, first: int, last: int) -> None:
        step = Step(Action.CHANGE, self._place(first, last))
        pipeline.read_ahead(self._project, self._asker, step)

    def first_line_of(self, first: int, last: int) -> int:
        """Where a comment about this selection belongs."""
        symbol = self._symbol(first, last)
        return symbol.start_line if symbol and symbol.kind != "class" else first

    def task(self, command: Command, selection: Selection, first: int, last: int) -> Task:
        if command is Command.COMMENT:
            return self._comment(first, last)
        place = self._place(first, last)
        if command is Command.EDIT:
            return self.asked(selection.instruction or "", place)
        if command is Command.FIX:
            if not selection.diagnostic:
                raise Refused(f"{command} needs a diagnostic: the text of the problem.")
            request = f"Fix this problem: {selection.diagnostic.strip()[:MAX_DIAGNOSTIC]}"
            return self._known(Step(Action.CHANGE, place), request)
        symbol = self._symbol(first, last)
        if symbol is None:
            raise Refused("Put the cursor in one function or class, and ask again.")
        whole = Place(self._buffer.path, symbol.label)
        if command is Command.DOCUMENT:
            return self._known(Step(Action.DOCUMENT, whole), f"Document {symbol.name}.")
        if command is Command.ANNOTATE:
            return self._known(Step(Action.ANNOTATE, whole), f"Add type hints to {symbol.name}.")
        tests = files.tests_for(self._project.draft(), whole.path, whole.symbol)
        action = Action.ADD if tests in self._buffers or tests.exists() else Action.CREATE
        step = Step(action, Place(tests), detail="test")
        return self._known(step, f"Write a test for `{symbol.name}`.")

    def _comment(self, first: int, last: int) -> Task:
        found, self._buffer = comments.taken(self._buffer, first, last)
        buffers = {**self._buffers, self._buffer.path: self._buffer}
        self._project = project_with(self._project.paths, buffers)
        request = " ".join(comment.words for comment in found if comment.words)
        path = self._buffer.path
        lines = comments.subject(self._buffer, found[0], self._project.outline(path))
        task = (
            self.asked(request, self._place(*lines)) if lines else self.asked(request, paths=[path])
        )

        def propose(hint: str, sample: int) -> Proposal:
            """The comment goes even if all that it asked for is in other files."""
            proposal, data = task.propose(hint, sample), self._buffer.encode()
            change = proposal.change
            if change and all(file.path != path for file in change.files):
                change = replace(change, files=(*change.files, FileChange(path, data, data)))
            return replace(proposal, change=change)

        return Task(request, propose)

    def _place(self, first: int, last: int) -> Place:
        return find.at(self._project.draft(), self._buffer.path, first, last)

    def _symbol(self, first: int, last: int) -> Symbol | None:
        """The smallest that holds the selection, less any blank lines at its ends."""
        lines, path = self._buffer.lines, self._buffer.path
        filled = [n for n in range(first, min(last, len(lines)) + 1) if lines[n - 1].strip()] or [
            first
        ]
        symbols = self._project.outline(path) if languages.for_path(path) else ()
        return names.innermost((it for it in symbols if it.end_line >= filled[-1]), filled[0])
