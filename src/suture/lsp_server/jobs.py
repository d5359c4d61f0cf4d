"""Carry out the editor's commands, one at a time and in order, away from the protocol's thread."""

import logging
import queue
import threading
from dataclasses import dataclass
from pathlib import Path

from lsprotocol.types import MessageType

from suture.errors import Refused, SutureError
from suture.lsp_server import comments, steps
from suture.lsp_server.actions import Command, Position, Range, Selection, brief, lines_of
from suture.lsp_server.buffers import Buffer, Buffers
from suture.lsp_server.delivery import deliver, edits_of
from suture.lsp_server.editor import Editor, path_of
from suture.lsp_server.meter import Cancelled, Meter
from suture.lsp_server.model import Models
from suture.lsp_server.review import Rejected, Review
from suture.source.model import Change, FileChange
from suture.source.root import Root
from suture.transcripts.records import Outcome, Status, User
from suture.transcripts.writer import Transcript


@dataclass(frozen=True, eq=False)
class Job:
    command: Command
    selection: Selection
    buffers: Buffers
    """As they were when the command came."""
    meter: Meter


@dataclass(frozen=True)
class _Ending:
    progress: str
    message: str = ""
    kind: MessageType = MessageType.Info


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
            threading.Thread(target=self._attend, args=(job,), daemon=True).start()
            job.meter.wait_for_turn()

    def _attend(self, job: Job) -> None:
        try:
            job.meter.check()
            ending = self._run(job)
        except Cancelled:
            ending = _Ending("Cancelled")
        except Rejected:
            ending = _Ending("Rejected")
        except Exception as error:
            ending = _Ending("No edit", *_described(error))
        is_awaited = job in self._unfinished and job.command is not Command.READ_AHEAD
        self._unfinished.discard(job)
        try:
            job.meter.end(ending.progress)
            if is_awaited and ending.message.strip():
                job.meter.flush()
                self._editor.say(ending.message, ending.kind)
        finally:
            job.meter.leave()

    def _run(self, job: Job) -> _Ending:
        editor, selection = self._editor, job.selection
        editor.check_takes_edits()
        if (path := path_of(selection.uri)) is None:
            raise Refused("This buffer has no file name. Give it one, and ask again.")
        root = _root_of(path, editor.folders())
        model, transcript = self._models.for_project(root.path)
        if job.command is Command.FIX_TESTS:
            task = steps.Work(root, job.buffers, model, editor, job.meter).fix_tests(path)
            return self._carry_out(job, root, task, transcript) if task else _Ending("Cancelled")
        if selection.range is None:
            if job.command is not Command.EDIT or selection.instruction is None:
                raise Refused(f"{job.command} needs a range: the lines that it is about.")
            whole = steps.Work(root, job.buffers, model, editor, job.meter)
            return self._carry_out(job, root, whole.asked(selection.instruction), transcript)
        buffer, lines = _selected(job, path, selection.range)
        work = steps.BufferWork(root, job.buffers, model, editor, job.meter, buffer)
        if job.command is Command.READ_AHEAD:
            work.read_ahead(*lines)
            return _Ending("")
        if job.command is Command.EDIT and selection.instruction is None:
            line = work.first_line_of(*lines)
            self._open_comment(job, root, buffer, line)
            # A job of its own, so that the message below needn't wait for the reading.
            at = Range(Position(line - 1), Position(line))
            ahead = Selection(buffer.uri, at)
            self.add(Job(Command.READ_AHEAD, ahead, job.buffers, editor.meter(None)))
            said = f'Type your request on line {line}, then choose "Carry out this comment".'
            return _Ending("Ready for your request", said)
        return self._carry_out(job, root, work.task(job.command, selection, *lines), transcript)

    def _carry_out(self, job: Job, root: Root, task: steps.Task, transcript: Transcript) -> _Ending:
        transcript.add(User(text=task.request))
        try:
            taken = Review(self._editor, job.meter, root, job.buffers, task).run()
            if isinstance(taken, str):
                transcript.add(Outcome(ok=True, message=taken, status="answered"))
                return _Ending("Done", taken)
            if taken.change.recheck:  # another program may have saved files meanwhile
                taken.change.recheck()
            label = f"suture: {brief(task.request)}"
            deliver(self._editor, job.meter, root, job.buffers, taken.edits, label)
        except BaseException as error:
            message = str(error) or "Cancelled."
            transcript.add(Outcome(ok=False, message=message, status=_status(error)))
            raise
        transcript.add(Outcome(ok=True, message="", diff=taken.change.diff, status="accepted"))
        own = path_of(job.selection.uri)
        others = [it.buffer for it in taken.edits if it.buffer.path != own]
        if len(others) == len(taken.edits):
            self._editor.show(others[0].uri)
        names = ", ".join(root.show(it.path) for it in others)
        notes = " ".join([*taken.notes, names and f"Changed, and not saved: {names}."])
        return _Ending("Done", notes, MessageType.Warning if taken.notes else MessageType.Info)

    def _open_comment(self, job: Job, root: Root, buffer: Buffer, line: int) -> None:
        """The protocol can't ask for text, so the buffer itself is the prompt."""
        prompted = comments.opened(buffer, line)
        change = Change((FileChange(buffer.path, buffer.encode(), prompted.encode()),), "")
        edits = edits_of(change, job.buffers)
        deliver(self._editor, job.meter, root, job.buffers, edits, "suture: open a comment")
        self._editor.show(buffer.uri, line - 1, len(prompted.lines[line - 1].rstrip("\r\n")))


def _selected(job: Job, path: Path, selected: Range) -> tuple[Buffer, tuple[int, int]]:
    if path not in job.buffers:
        raise Refused(f"The editor hasn't sent suture the text of {path.name}. Open it again.")
    buffer = job.buffers[path]
    if job.selection.version not in (None, buffer.version):
        raise Refused(f"{path.name} has changed since that was selected. Select it again.")
    buffer.encode()
    buffer.check_line_ends()
    first, last = lines_of(selected)
    count = max(len(buffer.lines), 1)
    if first > count + 1:  # a cursor may stand after the last line end
        raise Refused(f"{path.name} has no line {first}. Select the code again.")
    return buffer, (min(first, count), min(last, count))


def _root_of(path: Path, folders: list[Path]) -> Root:
    """As if the file were named on a command line, in the editor's folder that holds it."""
    around = (path, *path.parents)
    return Root.of([path], next((it for it in around if it in folders), path.parent))


def _status(error: BaseException) -> Status:
    if isinstance(error, Refused):
        return "rejected" if isinstance(error, Rejected) else "declined"
    return "failed" if isinstance(error, Exception) else "interrupted"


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
