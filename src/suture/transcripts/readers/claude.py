"""Claude Code: one line a content block, and tool results inside `user` records."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct, field
from msgspec.structs import replace

from suture.transcripts import events
from suture.transcripts.events import Call, Event, Reply, Result, key_of
from suture.transcripts.readers.actions import action_of
from suture.transcripts.readers.lines import Count, Lines, moment, text_of
from suture.transcripts.readers.recent import remember

_OWN_TYPES = {"file-history-snapshot", "queue-operation"}
_IGNORED = _OWN_TYPES | {
    *("progress", "summary", "system", "attachment", "mode", "permission-mode", "tag"),
    *("ai-title", "custom-title", "last-prompt", "agent-name", "pr-link"),
    *("file-history-delta", "worktree-state", "relocated", "atis-latch"),
    "cost-state",  # a running total of usage that the replies already give
}
_ADVISOR = "advisor_message"
_NOT_IN_TOTAL = (_ADVISOR, "compaction")
_NOT_TYPED = (
    *("[Request interrupted", "<local-command-", "<task-notification>"),
    *("<command-name>", "<command-message>", "<bash-"),
)
_IDE_NOTES = re.compile(r"(?:\s*<(ide_\w+)>.*?</\1>)+\s*", re.DOTALL)
_REFUSED = re.compile(
    r"user doesn't want to|Sibling tool call errored|Cancelled: parallel|Request interrupted"
    r"|Permission to use|requested permissions|PreToolUse|blocked by (?:a )?hook"
)


class _Block(Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Any = None
    is_error: bool | None = None


class _Counts(events.Usage, frozen=True):
    input: Count | None = field(default=None, name="input_tokens")
    output: Count | None = field(default=None, name="output_tokens")
    cache_read: Count | None = field(default=None, name="cache_read_input_tokens")
    cache_write: Count | None = field(default=None, name="cache_creation_input_tokens")


class _Pass(_Counts, frozen=True):
    type: str = "message"
    model: str | None = None


class _Usage(_Counts, frozen=True):
    iterations: list[_Pass] | None = None
    """The passes that the server made for one reply. The counts beside them sum only some."""


class _Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: str | list[_Block] | None = None
    usage: _Usage | None = None


class _Attachment(Struct, gc=False, rename="camel"):
    type: str = ""
    command_mode: str | None = None


class _Record(Struct, gc=False, rename="camel"):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    timestamp: Any = None
    cwd: str | None = None
    agent_id: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    message: _Message | None = None
    attachment: _Attachment | None = None
    tool_use_result: Raw = Raw()

    def original_file(self) -> str | None:
        try:
            return msgspec.json.decode(self.tool_use_result, type=_Edited).original_file
        except (ValueError, RecursionError):
            return None


class _Edited(Struct, rename="camel"):
    original_file: str | None = None


def usual_folders() -> list[Path]:
    moved, config = os.environ.get("CLAUDE_CONFIG_DIR"), os.environ.get("XDG_CONFIG_HOME")
    # Some versions of Claude Code kept their sessions in the second.
    homes = [moved] if moved else ["~/.claude", f"{config or '~/.config'}/claude"]
    return [Path(home).expanduser() / "projects" for home in homes]


def recognises(record: dict[str, Any]) -> bool:
    kind, message = record.get("type"), record.get("message")
    if kind in ("user", "assistant"):
        return isinstance(message, dict) and ("content" in message or "usage" in message)
    known = isinstance(kind, str) and kind in _IGNORED
    return known and (kind in _OWN_TYPES or "sessionId" in record or "leafUuid" in record)


def read(lines: Lines, name: str) -> Iterator[Event]:
    reader = _Reader(lines, name)
    started, thread = False, ""
    for record in lines.records(_Record):
        kind = record.type
        if kind == "progress":  # most of a file's lines, and it embeds other agents' usage
            continue
        message = record.message
        if not started and (record.cwd or message):
            started = True
            yield events.Start(record.cwd or "", bool(record.is_sidechain))
        speaker = (record.agent_id or "sidechain") if record.is_sidechain else ""
        if speaker != thread and (message or record.uuid):
            thread = speaker
            yield events.Thread(thread)
        if kind == "assistant" and message:
            yield from reader.assistant(record, message)
        elif kind == "user" and message:
            yield from reader.user(record, message.content or "")
        else:
            yield from reader.other(record)


class _Reader:
    def __init__(self, lines: Lines, name: str) -> None:
        self.lines, self.name = lines, name
        self.last_message: _Message | None = None
        self.last_key = 0
        self.calls: dict[int, None] = {}
        self.prompts: set[int] = set()
        self.prompt_under: dict[str, int] = {}

    def _key(self, identifier: str | None) -> int:
        return key_of(identifier or f"{self.name}:{self.lines.number}")

    def assistant(self, record: _Record, message: _Message) -> list[Event]:
        if message.model == "<synthetic>" or record.is_api_error_message:
            return []
        found: list[Event] = []
        line, time = self.lines.number, None
        last = self.last_message
        # Most lines only add a block to the message before, and repeat its usage.
        if not (last and message.id and message.id == last.id and message.usage == last.usage):
            self.last_key, time = self._key(message.id or record.uuid), moment(record.timestamp)
            usage = message.usage
            reply = Reply(self.last_key, line, time, message.model or "", usage)
            found = (
                _by_pass(reply, usage, usage.iterations) if usage and usage.iterations else [reply]
            )
        self.last_message, key = message, self.last_key
        for block in message.content if isinstance(message.content, list) else ():
            if block.type == "tool_use" and (call := hash((key, block.id))) not in self.calls:
                remember(self.calls, call, None)
                time = time or moment(record.timestamp)
                action = action_of(block.name, block.input)
                found.append(Call(key, block.id, line, time, block.name, block.input, action))
        return found

    def user(self, record: _Record, content: str | list[_Block]) -> list[Event]:
        line, time = self.lines.number, moment(record.timestamp)
        found: list[Event] = []
        if not isinstance(content, str):
            for block in content:
                if block.type == "tool_result":
                    found.append(_result(record, block, line, time, alone=len(content) == 1))
            if found:
                return found
            content = "\n".join(block.text for block in content if block.text)
        key = self._key(record.uuid)
        if not _typed(record, content) or key in self.prompts:
            return []
        self.prompts.add(key)
        # Parallel calls also fork the tree of records. Only a second prompt under one is a rewind.
        if record.parent_uuid:
            first = self.prompt_under.setdefault(record.parent_uuid, line)
            if first != line:
                found.append(events.Branch(line, first - 1))
        return [*found, events.Prompt(key, line, time)]

    def other(self, record: _Record) -> list[Event]:
        line = self.lines.number
        if record.subtype == "compact_boundary":
            return [events.Compaction(line)]
        if record.attachment and _queued_by_a_person(record.attachment) and not record.is_sidechain:
            key, time = self._key(record.uuid), moment(record.timestamp)
            return [events.Prompt(key, line, time, mid_turn=True)]
        if record.type not in _IGNORED:
            self.lines.unknown()
        return []


def _by_pass(reply: Reply, total: _Usage, passes: list[_Pass]) -> list[Event]:
    """Every pass is paid for, but the context is that of the largest."""
    if len(passes) == 1 and passes[0].type == "message":
        return [reply]
    summed = [each for each in passes if each.type not in _NOT_IN_TOTAL]

    def count(name: str) -> int | None:
        stated: int | None = getattr(total, name)
        added: int = sum(getattr(each, name) or 0 for each in summed)
        return min(added, 2**31 - 1) if added > (stated or 0) else stated

    usage = events.Usage(*map(count, events.Usage.__struct_fields__))
    sizes = [
        (each.input or 0) + (each.cache_read or 0) + (each.cache_write or 0)
        for each in passes
        if each.type != _ADVISOR
    ]
    found: list[Event] = [replace(reply, usage=usage, context=max(sizes, default=None))]
    for number, each in enumerate(passes):
        if each.type in _NOT_IN_TOTAL:
            key, model = key_of(f"{reply.key} {number}"), each.model or reply.model
            found.append(Reply(key, reply.line, reply.time, model, each, turn=False, aside=True))
    return found


def _result(record: _Record, block: _Block, line: int, time: float, alone: bool) -> Result:
    text, error = text_of(block.content), bool(block.is_error)
    return Result(
        block.tool_use_id,
        line,
        text,
        error,
        time,
        refused=error and _REFUSED.search(text, 0, 200) is not None,
        unchanged=text.find("unchanged since last read", 0, 100) >= 0,
        original=record.original_file if alone else None,
    )


def _typed(record: _Record, text: str) -> bool:
    if record.is_meta or record.is_compact_summary or record.is_sidechain:
        return False
    if notes := _IDE_NOTES.match(text):
        text = text[notes.end() :]
        if not text:
            return False
    return not text.lstrip().startswith(_NOT_TYPED)


def _queued_by_a_person(attachment: _Attachment) -> bool:
    return attachment.type == "queued_command" and attachment.command_mode in (None, "prompt")
