"""suture's own transcripts."""

import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from suture.errors import SutureError
from suture.transcripts import events, records, writer
from suture.transcripts.events import Event, key_of
from suture.transcripts.readers.actions import action_of
from suture.transcripts.readers.lines import Lines

_MOST_KEPT = 10_000
_REFUSALS = ("Not approved: ", "The user declined", "Declined: ")


def usual_folders() -> list[Path]:
    return [writer.usual_folder()]


def recognises(record: dict[str, Any]) -> bool:
    if record.get("type") == "model":  # in case the header is torn
        return {"purpose", "stop", "seconds"} <= record.keys()
    if record.get("type") != "suture":
        return False
    if isinstance(version := record.get("format"), int) and version > records.FORMAT:
        raise SutureError(f"in transcript format {version}, from a newer suture. Upgrade suture")
    return True


def read(lines: Lines, name: str) -> Iterator[Event]:
    has_tools = False
    messages: deque[int] = deque(maxlen=_MOST_KEPT)
    requests = _Requests()
    for record in lines.records(cast("type[records.Record]", records.AnyRecord)):
        line = lines.number
        yield from requests.see(record)
        match record:
            case records.Header():
                name = record.id
                yield events.Start(record.project, subagent=record.parent is not None)
            case records.Tools():
                has_tools = True
                yield events.Offered(tuple(record.names))
            case records.User():
                messages.append(line)
                yield events.Prompt(key_of(f"{name} {lines.events}"), line, record.time)
            case records.Notice():
                messages.append(line)
            case records.ModelCall():
                if record.purpose == "agent":
                    messages.append(line)
                yield from _model(record, key_of(f"{name} {lines.events}"), line, has_tools)
            case records.ToolResult():
                messages.append(line)
                yield _result(record, line)
            case records.Compaction():
                kept = min(max(record.kept, 0), len(messages))
                yield events.Compaction(messages[-kept] if kept else line)
            case records.Decision():
                turn, tokens = (_count(record.detail.get(key)) for key in ("turn", "tokens"))
                yield events.Note(line, record.action, turn, record.extension, record.mode, tokens)
            case records.Latency():
                turn = _count(record.turn) or 0
                yield events.Note(line, record.kind, turn, seconds=record.seconds)
    yield from requests.cut_short()


class _Requests:
    """Follows each request from the user's words to its outcome, adding up the model's time."""

    def __init__(self) -> None:
        self._begun = False
        self._seconds: list[float | None] = [None, None, None]

    def see(self, record: records.Record) -> Iterator[Event]:
        match record:
            case records.User():
                yield from self.cut_short()
                self._begun = True
            case records.ModelCall():
                spent = record.seconds, record.read_seconds, record.write_seconds
                for kind, seconds in enumerate(spent):
                    if seconds is not None:
                        self._seconds[kind] = (self._seconds[kind] or 0) + seconds
            case records.Outcome():
                yield self._end(record)
            case records.Undo():
                yield events.Undone(record.written)

    def cut_short(self) -> Iterator[Event]:
        """A request with no outcome was killed, or is still running."""
        if self._begun:
            yield self._end(records.Outcome(time=0, ok=False, message="Interrupted."))

    def _end(self, outcome: records.Outcome) -> events.Ending:
        seconds = [math.nan if s is None else s for s in (*self._seconds, outcome.test_seconds)]
        self._begun, self._seconds = False, [None, None, None]
        status = outcome.status or _status(outcome)
        return events.Ending(outcome.time, status, outcome.cause or "", *seconds)


def _status(outcome: records.Outcome) -> records.Status:
    """For an outcome that doesn't state its own."""
    if outcome.ok:
        return "accepted" if outcome.diff else "answered"
    if outcome.message.startswith("Rejected."):
        return "rejected"
    return "interrupted" if outcome.message == "Interrupted." else "declined"


def _model(record: records.ModelCall, key: int, line: int, has_tools: bool) -> Iterator[Event]:
    total, cached = _count(record.tokens_in), _count(record.tokens_cached)
    fresh = None if total is None else max(total - (cached or 0), 0)
    usage = events.Usage(fresh, _count(record.tokens_out), cached, None)
    # Beside an agent's loop other questions are only spending; in `suture edit` they are the turns.
    in_loop = record.purpose == "agent" or bool(record.tool_calls) or not has_tools
    answered = bool(record.text or record.tool_calls or record.tokens_out)
    yield events.Reply(key, line, record.time, record.model, usage, turn=in_loop and answered)
    for call in record.tool_calls:
        action = action_of(call.name, call.arguments)
        yield events.Call(key, call.id, line, record.time, call.name, call.arguments, action)


def _result(record: records.ToolResult, line: int) -> events.Result:
    refused = record.error and any(record.text.find(words, 0, 40) >= 0 for words in _REFUSALS)
    return events.Result(
        record.call_id, line, record.text, record.error, record.time, record.seconds, refused
    )


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 2**31 else None
