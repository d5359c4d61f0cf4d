"""pi: one line a response, in a tree of entries from version 2 on."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from suture.errors import SutureError
from suture.transcripts import events
from suture.transcripts.events import Event, key_of
from suture.transcripts.readers.actions import action_of
from suture.transcripts.readers.lines import Count, Lines, moment
from suture.transcripts.readers.recent import remember

_IGNORED = {
    *("model_change", "thinking_level_change", "custom", "custom_message", "label"),
    "session_info",
}


class _Block(Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str = ""
    name: str = ""
    arguments: Any = None


class _Usage(events.Usage, frozen=True):
    input: Count | None = None
    output: Count | None = None
    cache_read: Count | None = field(default=None, name="cacheRead")
    cache_write: Count | None = field(default=None, name="cacheWrite")


class _NestedCall(Struct, gc=False):
    name: str = ""
    arguments: Any = None
    status: str = ""
    error: str | None = None


class _NestedCalls(Struct, gc=False):
    calls: list[_NestedCall] = []


class _Tool(Struct, gc=False):
    name: str = ""


class _Message(Struct, gc=False, rename="camel"):
    role: str = ""
    content: str | list[_Block] | None = None
    model: str | None = None
    usage: _Usage | None = None
    timestamp: Any = None
    tool_call_id: str = ""
    is_error: bool | None = None
    nested_calls: _NestedCalls | None = None
    tools_added: list[_Tool] | None = None


class _Entry(Struct, gc=False, rename="camel"):
    type: str = ""
    id: str | None = None
    parent_id: str | None = ""
    timestamp: Any = None
    cwd: str | None = None
    parent_session: str | None = None
    branched_from: str | None = None
    message: _Message | None = None
    usage: _Usage | None = None
    model: str | None = None
    target_id: str | None = None
    summary: str | None = None
    first_kept_entry_id: str | None = None
    first_kept_entry_index: Count | None = None


def usual_folders() -> list[Path]:
    usual = Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser() / "sessions"
    moved = os.environ.get("PI_CODING_AGENT_SESSION_DIR")
    return [Path(moved).expanduser(), usual] if moved else [usual]


def recognises(record: dict[str, Any]) -> bool:
    if record.get("type") == "session":
        return "id" in record and ("cwd" in record or "version" in record)
    message = record.get("message")
    return record.get("type") == "message" and isinstance(message, dict) and "role" in message


def read(lines: Lines, name: str) -> Iterator[Event]:
    reader = _Reader(lines, name)
    for entry in lines.records(_Entry):
        yield from reader.read(entry)


class _Reader:
    def __init__(self, lines: Lines, name: str) -> None:
        self.lines, self.name = lines, name
        self.line_of: dict[str, int] = {}
        self.keys: dict[int, int] = {}
        self.last_id: str | None = None
        self.model = ""
        self.first_call = ""

    def read(self, entry: _Entry) -> Iterator[Event]:
        line = self.lines.number
        if entry.type == "session":
            nested = Path(self.name).parent.name.startswith("run-")
            forked = bool(entry.parent_session or entry.branched_from)
            yield events.Start(entry.cwd or "", subagent=nested, forked=forked)
            return
        if entry.id:
            if entry.parent_id not in (self.last_id, ""):
                parent = self.line_of.get(entry.parent_id, line - 1) if entry.parent_id else 0
                yield events.Branch(line, parent)
            self.last_id = entry.id
            remember(self.line_of, entry.id, line)
        if entry.type == "message" and entry.message:
            yield from self._message(entry, entry.message)
        elif entry.type in ("compaction", "branch_summary"):
            yield from self._summary(entry)
        elif entry.type == "usage":
            yield self._aside(entry, entry.usage, entry.model)
        elif entry.type == "context_edit":
            if target := self.line_of.get(entry.target_id or ""):
                yield events.Dropped(line, target)
        elif entry.type == "agent_start" and not self.keys:
            raise SutureError(
                "the event stream of `pi --mode json`, not a saved session. "
                "Name the session's file under ~/.pi/agent/sessions"
            )
        elif entry.type not in _IGNORED:
            self.lines.unknown()

    def _key(self, when: object, content: str) -> int:
        """Entry ids are short or absent, so a copy is known by its time and content."""
        key = key_of(f"{when or self.name} {content}")
        repeats = remember(self.keys, key, self.keys.get(key, -1) + 1)
        return key_of(f"{key} {repeats}") if repeats else key

    def _aside(self, entry: _Entry, usage: _Usage | None, model: str | None) -> events.Reply:
        """Spending such as warming the cache, or a tool's own use of a model."""
        key, time = self._key(entry.timestamp, f"aside {usage}"), moment(entry.timestamp)
        line, model = self.lines.number, model or self.model
        return events.Reply(key, line, time, model, usage, turn=False, aside=True)

    def _summary(self, entry: _Entry) -> Iterator[Event]:
        line = self.lines.number
        if entry.usage:
            key, time = self._key(entry.timestamp, entry.summary or ""), moment(entry.timestamp)
            yield events.Reply(key, line, time, self.model, entry.usage, turn=False)
        if entry.type == "compaction":
            by_index = (
                line if entry.first_kept_entry_index is None else entry.first_kept_entry_index + 1
            )
            yield events.Compaction(self.line_of.get(entry.first_kept_entry_id or "", by_index))

    def _message(self, entry: _Entry, message: _Message) -> Iterator[Event]:
        # The entry's time is when it was written; the message's own is when its request began.
        line, time = self.lines.number, moment(entry.timestamp)
        content, when = message.content or [], message.timestamp or entry.timestamp
        blocks = [_Block("text", content)] if isinstance(content, str) else content
        text = "\n".join(block.text for block in blocks if block.text)
        if message.usage and message.role != "assistant":
            yield self._aside(entry, message.usage, message.model)
        if message.tools_added:
            yield events.Offered(tuple(tool.name for tool in message.tools_added))
        if message.role == "user":
            yield events.Prompt(self._key(when, f"user {text}"), line, time)
        elif message.role == "toolResult":
            # Results are written in call order, so a later one's time includes its siblings'.
            time = time if message.tool_call_id == self.first_call else math.nan
            error, nested = bool(message.is_error), _nested(message.nested_calls)
            yield events.Result(message.tool_call_id, line, text, error, time, nested=nested)
        elif message.role == "assistant":
            usage = message.usage or _Usage()
            if not (blocks or usage.input or usage.output or usage.cache_read or usage.cache_write):
                return  # aborted or failed before it began
            calls = [block for block in blocks if block.type == "toolCall"]
            key = self._key(when, f"{usage.output} {[call.id for call in calls]} {text}")
            self.model = message.model or self.model
            self.first_call = calls[0].id if calls else ""
            yield events.Reply(key, line, time, self.model, usage)
            for call in calls:
                action = action_of(call.name, call.arguments)
                yield events.Call(key, call.id, line, time, call.name, call.arguments, action)


def _nested(made: _NestedCalls | None) -> tuple[events.Nested, ...]:
    if not made:
        return ()
    return tuple(
        events.Nested(c.name, action_of(c.name, c.arguments), c.status == "error", c.error or "")
        for c in made.calls
        if c.status != "unfinished"
    )
