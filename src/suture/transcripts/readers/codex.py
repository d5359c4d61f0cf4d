"""Codex CLI: what the model saw (`response_item`) beside what the screen showed (`event_msg`)."""

import math
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from suture.transcripts import events
from suture.transcripts.events import Event, key_of
from suture.transcripts.readers import codex_output, codex_script
from suture.transcripts.readers.actions import action_of
from suture.transcripts.readers.lines import Count, Lines, moment, text_of
from suture.transcripts.readers.recent import remember

_TYPES = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"}
_MAIL = "inter_agent_communication"
_NEWER_TYPES = {"token_usage_record", "world_state", _MAIL, "inter_agent_communication_metadata"}
_CALLS = {
    *("function_call", "custom_tool_call", "local_shell_call", "web_search_call"),
    *("tool_search_call", "image_generation_call"),
}
_IGNORED_ITEMS = {"ghost_snapshot", "compaction", "compaction_summary", "context_compaction"}
_SCRIPTS = ("exec", "wait")
"""`wait` goes on with a script that `exec` left running."""
_WRITTEN_TOGETHER = 0.002


class _Usage(Struct, frozen=True, gc=False):
    input_tokens: Count = 0
    cached_input_tokens: Count | None = None
    cache_write_input_tokens: Count | None = None
    output_tokens: Count | None = None


class _Info(Struct, gc=False):
    total_token_usage: dict[str, Any] | None = None
    last_token_usage: _Usage | None = None


class _Passthrough(Struct, gc=False):
    content_item_kinds: list[str] | None = None


class _Payload(Struct, gc=False):
    type: str = ""
    id: str | None = None
    cwd: str | None = None
    source: Any = None
    forked_from_id: str | None = None
    subagent_history_start_ordinal: Annotated[int, Meta(ge=0)] | None = None
    turn_id: str | None = None
    model: str | None = None
    role: str | None = None
    content: Any = None
    encrypted_content: str | None = None
    message: Any = None
    content_item_kinds: list[str] | None = None
    internal_chat_message_metadata_passthrough: _Passthrough | None = None
    name: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Any = None
    info: _Info | None = None
    usage: _Usage | None = None
    response_id: str | None = None
    item: dict[str, Any] | None = None
    num_turns: Count = 0
    changes: Any = None
    success: Any = None


class _Record(Struct, gc=False):
    type: str = ""
    timestamp: Any = None
    ordinal: int | None = None
    payload: _Payload | None = None


def usual_folders() -> list[Path]:
    home = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
    return [home / "sessions", home / "archived_sessions"]


def recognises(record: dict[str, Any]) -> bool:
    kind = record.get("type")
    return isinstance(kind, str) and kind in _TYPES and isinstance(record.get("payload"), dict)


def read(lines: Lines, name: str) -> Iterator[Event]:
    reader = _Reader(lines)
    for record in lines.records(_Record):
        if record.payload is None or not (record.type in _TYPES or record.type in _NEWER_TYPES):
            lines.unknown()
            continue
        inherited = record.ordinal is not None and record.ordinal < reader.own_history
        found = list(reader.read(record.type, record.payload, moment(record.timestamp)))
        if inherited:
            reader.reply = None
        else:
            yield from found


class _Twice:
    """Lets through one of each thing that several kinds of record report."""

    def __init__(self) -> None:
        self._reports: dict[object, Counter[str]] = {}

    def is_new(self, thing: object, source: str) -> bool:
        reports = self._reports.get(thing) or remember(self._reports, thing, Counter())
        most = max(reports.values(), default=0)
        reports[source] += 1
        return reports[source] > most


class _Reader:
    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.own_history = 0
        self.model = ""
        self.turn_id = ""
        self.keys: dict[int, int] = {}
        self.history = 0
        self.reply: int | None = None
        self.totals: dict[str, Any] | None = None
        self.responses: dict[str, None] = {}
        self.spending, self.prompts = _Twice(), _Twice()
        self.called_at: dict[str, float] = {}
        self.scripts: dict[str, codex_script.Script] = {}
        """The scripts that are running, by call id."""
        self.turn_starts: list[int] = []
        """The first line of each turn that a rollback could still remove."""

    def read(self, kind: str, payload: _Payload, time: float) -> Iterator[Event]:
        if kind == "turn_context" or payload.type == "task_started":
            self.model = payload.model or self.model
            if payload.turn_id and payload.turn_id != self.turn_id:
                self.turn_id, self.reply = payload.turn_id, None
        elif kind == _MAIL or (kind, payload.type) == ("response_item", "agent_message"):
            self.reply = None
            self.turn_starts.append(self.lines.number)
        elif kind == "response_item":
            yield from self._item(payload, time)
        elif kind == "event_msg":
            yield from self._shown(payload, time)
        elif kind == "session_meta":
            yield self._start(payload)
        elif kind == "compacted":
            yield events.Compaction(self.lines.number)
        elif payload.usage and payload.response_id not in self.responses:
            remember(self.responses, payload.response_id or "", None)
            yield from self._spent(payload.usage, kind, time)

    def _key(self, kind: str) -> int:
        """A replay may be restamped, so a copy is known by its turn, or else by all before it."""
        place = key_of(f"{self.turn_id or self.history} {kind}")
        return key_of(f"{place} {remember(self.keys, place, self.keys.get(place, 0) + 1)}")

    def _remember(self, content: str) -> None:
        self.history = key_of(f"{self.history} {content}")

    def _start(self, meta: _Payload) -> events.Start:
        self.own_history = self.own_history or meta.subagent_history_start_ordinal or 0
        origin: Any = meta.source
        subagent = isinstance(origin, dict) and "subagent" in origin
        for step in ("subagent", "thread_spawn", "parent_thread_id"):
            origin = origin.get(step) if isinstance(origin, dict) else None
        parents = [name for name in (meta.forked_from_id, origin) if isinstance(name, str)]
        family = (meta.id, *parents) if meta.id else tuple(parents)
        return events.Start(meta.cwd or "", subagent, family, forked=bool(parents))

    def _shown(self, payload: _Payload, time: float) -> Iterator[Event]:
        if payload.type == "user_message":
            yield from self._prompt(text_of(payload.message), payload.type, time)
        elif payload.type == "token_count" and payload.info and payload.info.last_token_usage:
            if payload.info.total_token_usage != self.totals:
                self.totals = payload.info.total_token_usage
                yield from self._spent(payload.info.last_token_usage, payload.type, time)
        elif payload.type == "item_completed" and payload.item:
            if codex_output.item_type(payload.item) == "usermessage":
                yield from self._prompt(text_of(payload.item.get("content")), payload.type, time)
            else:
                self._ran(payload.item)
        elif payload.type == "patch_apply_end":
            status = "failed" if payload.success is False else "completed"
            self._ran({"type": "FileChange", "changes": payload.changes, "status": status})
        elif payload.type == "thread_rolled_back":
            if removed := self.turn_starts[-payload.num_turns :] if payload.num_turns else []:
                del self.turn_starts[-len(removed) :]
                self.reply = None
                yield events.Branch(self.lines.number, removed[0] - 1)
        elif payload.usage and payload.type != "token_count":
            self.lines.unknown()

    def _ran(self, item: dict[str, Any]) -> None:
        """Such an item doesn't name the call that it belongs to, so the latest is taken."""
        if self.scripts:
            next(reversed(self.scripts.values())).items.append(item)

    def _prompt(self, text: str, source: str, time: float) -> Iterator[Event]:
        if self.prompts.is_new("prompt", source):
            self._remember(text)
            self.turn_starts.append(self.lines.number)
            yield events.Prompt(self._key(f"user {key_of(text)}"), self.lines.number, time)

    def _spent(self, spent: _Usage, source: str, time: float) -> Iterator[Event]:
        cached, written = spent.cached_input_tokens, spent.cache_write_input_tokens
        request = (spent.input_tokens, cached, spent.output_tokens)
        if self.spending.is_new(request, source):
            fresh = max(spent.input_tokens - (cached or 0) - (written or 0), 0)
            usage = events.Usage(fresh, spent.output_tokens, cached, written)
            # Its place among the items differs by version, so it is tied to no turn.
            key = self._key(f"spent {request}")
            yield events.Reply(key, self.lines.number, time, self.model, usage, turn=False)

    def _item(self, item: _Payload, time: float) -> Iterator[Event]:
        line = self.lines.number
        if item.type in _CALLS or item.type == "reasoning" or item.role == "assistant":
            if self.reply is None:
                self._remember(item.call_id or item.encrypted_content or text_of(item.content))
                self.reply, self.prompts = self._key("reply"), _Twice()
                self.scripts.clear()  # an aborted one never got its output
                yield events.Reply(self.reply, line, time, self.model, None)
            if item.type in _CALLS:
                yield self._call(item, self.reply, time)
        elif item.type.endswith("_output"):
            self.reply = None
            yield self._result(item, time)
        elif item.type == "message":
            self.reply = None
            extra = item.internal_chat_message_metadata_passthrough or item
            if "user.text" in (extra.content_item_kinds or item.content_item_kinds or ()):
                yield from self._prompt(text_of(item.content), item.type, time)
        elif item.type not in _IGNORED_ITEMS:
            self.lines.unknown()

    def _call(self, item: _Payload, reply: int, time: float) -> events.Call:
        line = self.lines.number
        name, call_id = item.name or item.type.removesuffix("_call"), item.call_id or f"line {line}"
        arguments = codex_output.parsed(item.arguments) or item.input or item.action
        remember(self.called_at, call_id, time)
        if name in _SCRIPTS:
            self.scripts[call_id] = codex_script.Script(text_of(item.input))
        return events.Call(reply, call_id, line, time, name, arguments, action_of(name, arguments))

    def _result(self, item: _Payload, time: float) -> events.Result:
        call_id = item.call_id or ""
        if time - self.called_at.pop(call_id, math.nan) < _WRITTEN_TOGETHER:
            time = math.nan
        result = codex_output.result(call_id, self.lines.number, time, item.output)
        script = self.scripts.pop(call_id, None)
        return codex_script.explained(result, script) if script else result
