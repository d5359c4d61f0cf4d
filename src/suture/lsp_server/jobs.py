"""Carry out the editor's commands, one at a time and in order, away from the protocol's thread."""

import logging
import queue
import threading
from dataclasses import dataclass
from pathlib import Path

from lsprotocol.types import MessageType

from suture.errors import Refused, SutureError
from suture.lsp_server import comments, steps
from suture.lsp_server.actions import Command, Selection, brief, lines_of
from suture.lsp_server.buffers import Buffer, Buffers
from suture.lsp_server.delivery import deliver
from suture.lsp_server.editor import Cancelled, Editor, Meter, path_of
from suture.lsp_server.model import Models
from suture.source.model import Change, FileChange
from suture.source.root import Root
from suture.transcripts.records import Outcome, User


@dataclass(frozen=True, eq=False)
class Job:
    command: Command
    selection: Selection
    buffers: Buffers
    """As they were when the command came."""
    meter: Meter


class Jobs:
    def __init__(self, editor: Editor, models: Models) -> None:
        self._editor, self._models = editor, models
        self._queue = queue.SimpleQueue[Job]()
        self._unfinished: set[Job] = set()
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def busy(self) -> bool:
        return any(job.command is not Command.READ_AHEAD for job in list(self._unfinished))

    def add(self, job: Job) -> None:
        if self._unfinished:
            job.meter.stage("Waiting for an earlier edit" if self.busy else "Reading the code")
        self._unfinished.add(job)
        self._queue.put(job)

    def cancel(self, token: str | None = None) -> None:
        """One job, or all."""
        for job in list(self._unfinished):
            if token in (None, job.meter.token):
                self._unfinished.discard(job)
                job.meter.end("Cancelled")

    def _work(self) -> None:
        while job := self._queue.get():
            try:
                job.meter.check()
                ending = self._run(job)
            except Cancelled:
                continue
            except Exception as error:
                ending, told = "No edit", _described(error)
                if job in self._unfinished and job.command is not Command.READ_AHEAD:
                    self._editor.say(*told)
            self._unfinished.discard(job)
            job.meter.end(ending)

    def _run(self, job: Job) -> str:
        buffer, lines = _selected(job)
        root = _root_of(buffer.path, self._editor.folders())
        model, transcript = self._models.for_project(root.path)
        work = steps.Work(root, job.buffers, buffer, model, job.meter)
        if job.command is Command.READ_AHEAD:
            work.read_ahead(*lines)
            return ""
        if job.command is Command.EDIT and job.selection.instruction is None:
            line = work.first_line_of(*lines)
            self._open_comment(job, root, buffer, line)
            work.read_ahead(line, line)
            return "Ready for your request"
        task = work.task(job.command, job.selection, *lines)
        transcript.add(User(text=task.request))
        try:
            proposal = task.propose()
            label = f"suture: {brief(task.request)}"
            edited = []
            if proposal.change:
                edited = deliver(self._editor, job.meter, root, job.buffers, proposal.change, label)
        except BaseException as error:
            transcript.add(Outcome(ok=False, message=str(error) or "Cancelled."))
            raise
        diff = proposal.change.diff if proposal.change else ""
        transcript.add(Outcome(ok=True, message=proposal.answer, diff=diff))
        others = [it for it in edited if it.path != buffer.path]
        if others and len(others) == len(edited):
            self._editor.show(others[0].uri)
        names = ", ".join(root.show(it.path) for it in others)
        notes = [proposal.answer, *proposal.warnings, names and f"Changed, and not saved: {names}."]
        if any(notes):
            kind = MessageType.Warning if proposal.warnings else MessageType.Info
            self._editor.say(" ".join(notes), kind)
        return "Done"

    def _open_comment(self, job: Job, root: Root, buffer: Buffer, line: int) -> None:
        """The protocol can't ask for text, so the buffer itself is the prompt."""
        prompted = comments.opened(buffer, line)
        change = Change((FileChange(buffer.path, buffer.encode(), prompted.encode()),), "")
        deliver(self._editor, job.meter, root, job.buffers, change, "suture: open a comment")
        self._editor.show(buffer.uri, line - 1, len(prompted.lines[line - 1].rstrip("\r\n")))
        self._editor.say(f'Type your request on line {line}, then choose "Carry out this comment".')


def _selected(job: Job) -> tuple[Buffer, tuple[int, int]]:
    selection = job.selection
    path = path_of(selection.uri)
    if path is None:
        raise Refused("This buffer has no file name. Give it one, and ask again.")
    if path not in job.buffers:
        raise Refused(f"The editor hasn't sent suture the text of {path.name}. Open it again.")
    buffer = job.buffers[path]
    if selection.version not in (None, buffer.version):
        raise Refused(f"{path.name} has changed since that was selected. Select it again.")
    buffer.encode()
    buffer.check_line_ends()
    first, last = lines_of(selection.range)
    count = max(len(buffer.lines), 1)
    if first > count + 1:  # a cursor may stand after the last line end
        raise Refused(f"{path.name} has no line {first}. Select the code again.")
    return buffer, (min(first, count), min(last, count))


def _root_of(path: Path, folders: list[Path]) -> Root:
    """As if the file were named on a command line, in the editor's folder that holds it."""
    return Root.of([path], next((it for it in path.parents if it in folders), path.parent))


def _described(error: Exception) -> tuple[str, MessageType]:
    if isinstance(error, SutureError):
        return str(error), MessageType.Warning if isinstance(error, Refused) else MessageType.Error
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror}", MessageType.Error
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return (
        f"suture failed unexpectedly ({type(error).__name__}: {error}). Please report it; the "
        "editor's log of language servers shows where it happened.",
        MessageType.Error,
    )
