"""Carry out the editor's commands, one at a time and in order, away from the protocol's thread."""

import logging
import queue
import threading
from dataclasses import dataclass

from lsprotocol.types import MessageType

from suture.errors import Refused, SutureError, describe
from suture.lsp_server import comments, steps
from suture.lsp_server.actions import Command, Position, Range, Selection, brief
from suture.lsp_server.buffers import Buffer
from suture.lsp_server.delivery import deliver, edits_of
from suture.lsp_server.job import Job
from suture.lsp_server.meter import Cancelled
from suture.lsp_server.model import Models
from suture.lsp_server.review import Rejected, Review
from suture.source.model import Change, FileChange
from suture.transcripts.records import Outcome, Status, User
from suture.transcripts.writer import Transcript


@dataclass(frozen=True)
class _Ending:
    progress: str
    message: str = ""
    kind: MessageType = MessageType.Info


class Jobs:
    def __init__(self, models: Models) -> None:
        self._models = models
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
                job.editor.say(ending.message, ending.kind)
        finally:
            job.meter.leave()

    def _run(self, job: Job) -> _Ending:
        selection = job.selection
        job.editor.check_takes_edits()
        model, transcript = self._models.for_project(job.root.path)
        if job.command is Command.FIX_TESTS:
            task = steps.Work(job, model).fix_tests()
            return _carry_out(job, task, transcript) if task else _Ending("Cancelled")
        if selection.range is None:
            if job.command is not Command.EDIT or selection.instruction is None:
                raise Refused(f"{job.command} needs a range: the lines that it is about.")
            return _carry_out(job, steps.Work(job, model).asked(selection.instruction), transcript)
        work = steps.BufferWork(job, model, selection.range)
        if job.command is Command.READ_AHEAD:
            work.read_ahead()
            return _Ending("")
        if job.command is Command.EDIT and selection.instruction is None:
            line = work.comment_line()
            _open_comment(job, work.buffer, line)
            # A job of its own, so that the message below needn't wait for the reading.
            ahead = Selection(work.buffer.uri, Range(Position(line - 1), Position(line)))
            self.add(Job(job.editor, Command.READ_AHEAD, ahead, job.buffers))
            said = f'Type your request on line {line}, then choose "Carry out this comment".'
            return _Ending("Ready for your request", said)
        return _carry_out(job, work.task(), transcript)


def _carry_out(job: Job, task: steps.Task, transcript: Transcript) -> _Ending:
    transcript.add(User(text=task.request))
    try:
        taken = Review(job, task).run()
        if isinstance(taken, str):
            transcript.add(Outcome(ok=True, message=taken, status="answered"))
            return _Ending("Done", taken)
        if taken.change.recheck:  # another program may have saved files meanwhile
            taken.change.recheck()
        deliver(job, taken.edits, f"suture: {brief(task.request)}")
    except BaseException as error:
        transcript.add(Outcome(ok=False, message=str(error) or "Cancelled.", status=_status(error)))
        raise
    transcript.add(Outcome(ok=True, message="", diff=taken.change.diff, status="accepted"))
    others = [it.buffer for it in taken.edits if it.buffer.path != job.path]
    if len(others) == len(taken.edits):
        job.editor.show(others[0].uri)
    names = ", ".join(job.root.show(it.path) for it in others)
    notes = " ".join([*taken.notes, names and f"Changed, and not saved: {names}."])
    return _Ending("Done", notes, MessageType.Warning if taken.notes else MessageType.Info)


def _open_comment(job: Job, buffer: Buffer, line: int) -> None:
    """The protocol can't ask for text, so the buffer itself is the prompt."""
    prompted = comments.opened(buffer, line)
    change = Change((FileChange(buffer.path, buffer.encode(), prompted.encode()),), "")
    deliver(job, edits_of(change, job.buffers), "suture: open a comment")
    job.editor.show(buffer.uri, line - 1, len(prompted.lines[line - 1].rstrip("\r\n")))


def _status(error: BaseException) -> Status:
    if isinstance(error, Refused):
        return "rejected" if isinstance(error, Rejected) else "declined"
    return "failed" if isinstance(error, Exception) else "interrupted"


def _described(error: Exception) -> tuple[str, MessageType]:
    if isinstance(error, SutureError | OSError):
        kind = MessageType.Warning if isinstance(error, Refused) else MessageType.Error
        return describe(error)[1], kind
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return (
        f"suture failed unexpectedly ({type(error).__name__}: {error}). Please report it; the "
        "editor's log of language servers shows where it happened.",
        MessageType.Error,
    )
