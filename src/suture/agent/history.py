"""A conversation's messages, derived from its transcript: a resumed one is the same one."""

import json
import threading
from collections.abc import Iterator
from pathlib import Path

import msgspec
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage

from suture.errors import SutureError
from suture.transcripts import records
from suture.transcripts.records import AnyRecord, ModelCall, ToolResult
from suture.transcripts.writer import Transcript, usual_folder

PURPOSE = "agent"
UNFINISHED = "This call was interrupted. It may not have run."
SUMMARY_HEADING = "Summary of the conversation so far:"


class History:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.turns = 0
        self.compacted = False
        self.counted = 0
        """The tokens up to the end of the model's last reply, if its server counted them."""
        self.request = ""
        """What the user said last."""
        self.decisions: list[records.Decision] = []
        """Those that were on disk when the conversation was opened."""
        self._said: list[AnyMessage] = []
        self._waiting: dict[str, ToolMessage] = {}
        self._lock = threading.Lock()
        for record in read(transcript.path):
            self._take(record)

    @property
    def id(self) -> str:
        return self.transcript.path.stem

    def add(self, record: AnyRecord) -> None:
        with self._lock:
            self.transcript.add(record)
            self._take(record)

    def messages(self) -> list[AnyMessage]:
        """Every call has a result, in the order of the calls, as servers require."""
        return [message.model_copy() for message in (*self._said, *self._waiting.values())]

    def _take(self, record: AnyRecord) -> None:
        match record:
            case records.User(text=text):
                self.request = text
                self._say(HumanMessage(text))
            case records.Notice(text=text):
                self._say(HumanMessage(text))
            case ModelCall() if record.purpose == PURPOSE:
                self.turns += 1
                if record.stop == "done" and (record.text or record.tool_calls):
                    self._reply(record)
            case ToolResult() if record.call_id in self._waiting:
                self._answer(record.call_id, record.name, record.text, record.error)
            case records.Compaction(summary=summary, kept=kept):
                self.compacted, self.counted = True, 0
                recent = self.messages()[-kept:] if kept else []
                start = [HumanMessage(f"{SUMMARY_HEADING}\n{summary}")] if summary else []
                self._said, self._waiting = [*start, *recent], {}
            case records.Decision():
                self.decisions.append(record)

    def _say(self, message: AnyMessage) -> None:
        self._said += [*self._waiting.values(), message]
        self._waiting = {}

    def _reply(self, record: ModelCall) -> None:
        calls = [{"id": c.id, "name": c.name, "args": c.arguments} for c in record.tool_calls]
        self._say(AIMessage(record.text, tool_calls=calls))
        self.counted = record.tokens_in + (record.tokens_out or 0) if record.tokens_in else 0
        for call in record.tool_calls:
            self._answer(call.id, call.name, UNFINISHED, error=True)

    def _answer(self, call_id: str, name: str, text: str, error: bool) -> None:
        status = "error" if error else "success"
        self._waiting[call_id] = ToolMessage(text, tool_call_id=call_id, name=name, status=status)


def read(path: Path) -> Iterator[AnyRecord]:
    """A transcript's records, less torn lines and kinds that a later version added."""
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            try:
                record: AnyRecord = msgspec.convert(json.loads(line), AnyRecord)
            except (ValueError, RecursionError, msgspec.ValidationError):
                continue
            if isinstance(record, records.Header) and record.format > records.FORMAT:
                raise SutureError(f"{path} has format {record.format}. Upgrade suture to read it.")
            yield record


def saved(root: Path) -> Iterator[tuple[Path, str]]:
    """The project's conversations, the most recently used first, each with its first request."""
    for path in sorted(usual_folder().glob("*.jsonl"), key=lambda it: -it.stat().st_mtime_ns):
        try:
            found = read(path)
            header = next(found, None)
        except SutureError:
            continue
        if not isinstance(header, records.Header) or header.command not in ("chat", "run"):
            continue
        if header.project == str(root) and header.parent is None:
            opening = next((it.text for it in found if isinstance(it, records.User)), None)
            if opening is not None:
                yield path, opening


def find(root: Path, wanted: str) -> Path:
    """A conversation by a part of its id, or `last`."""
    found = (path for path, _ in saved(root) if wanted == "last" or wanted in path.stem)
    first = next(found, None)
    if first is None:
        which = "" if wanted == "last" else f" {wanted}"
        raise SutureError(f"This project has no conversation{which}. See `suture chat --list`.")
    if wanted != "last" and (second := next(found, None)):
        raise SutureError(f"{wanted} could be {first.stem} or {second.stem}. Give more of the id.")
    return first
