"""Claude Code: one line a content block, and tool results inside `user` records."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from suture.transcripts import events
from suture.transcripts.events import Event, key_of
from suture.transcripts.readers.actions import action_of
from suture.transcripts.readers.lines import Count, Lines, moment, text_of

_OWN_TYPES = {"file-history-snapshot", "queue-operation"}
_IGNORED = _OWN_TYPES | {
    *("progress", "summary", "system", "attachment", "mode", "permission-mode", "tag"),
    *("ai-title", "custom-title", "last-prompt", "agent-name", "pr-link"),
}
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


class _Usage(Struct, gc=False):
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None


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


class _Edited(Struct, rename="camel"):
    original_file: str | None = None


def usual_folders() -> list[Path]:
    return [Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"]


def recognises(record: dict[str, Any]) -> bool:
    kind, message = record.get("type"), record.get("message")
    if kind in ("user", "assistant"):
        return isinstance(message, dict) and ("content" in message or "usage" in message)
    known = isinstance(kind, str) and kind in _IGNORED
    return known and (kind in _OWN_TYPES or "sessionId" in record or "leafUuid" in record)


def read(lines: Lines, name: str) -> Iterator[Event]:
    reader = _Reader(lines, name)
    for record in lines.records(_Record):
        if record.type != "progress":  # most of a file, and it embeds other agents' usage
            yield from reader.read(record)


class _Reader:
    def __init__(self, lines: Lines, name: str) -> None:
        self.lines, self.name = lines, name
        self.project: str | None = None
        self.thread = ""
        self.calls: set[int] = set()
        self.prompts: set[int] = set()
        self.prompt_under: dict[str, int] = {}

    def read(self, record: _Record) -> Iterator[Event]:
        if self.project is None and (record.cwd or record.message):
            self.project = record.cwd or ""
            yield events.Start(self.project, bool(record.is_sidechain))
        thread = (record.agent_id or "sidechain") if record.is_sidechain else ""
        if thread != self.thread and record.uuid:
            self.thread = thread
            yield events.Thread(thread)
        if record.type == "assistant" and record.message:
            yield from self._assistant(record, record.message)
        elif record.type == "user" and record.message:
            yield from self._user(record, record.message.content or "")
        elif record.subtype == "compact_boundary":
            yield events.Compaction(self.lines.number)
        elif record.attachment and _queued_by_a_person(record.attachment) and not thread:
            time = moment(record.timestamp)
            yield events.Prompt(self._key(record.uuid), self.lines.number, time, mid_turn=True)
        elif record.type not in _IGNORED:
            self.lines.skip("unknown_records")

    def _key(self, identifier: str | None) -> int:
        return key_of(identifier or f"{self.name}:{self.lines.number}")

    def _assistant(self, record: _Record, message: _Message) -> Iterator[Event]:
        if message.model == "<synthetic>" or record.is_api_error_message:
            return
        key, line = self._key(message.id or record.uuid), self.lines.number
        time, usage = moment(record.timestamp), None
        if spent := message.usage:
            usage = events.Usage(
                spent.input_tokens,
                spent.output_tokens,
                spent.cache_read_input_tokens,
                spent.cache_creation_input_tokens,
            )
        yield events.Reply(key, line, time, message.model or "", usage)
        for block in message.content if isinstance(message.content, list) else ():
            if block.type == "tool_use" and (call := hash((key, block.id))) not in self.calls:
                self.calls.add(call)
                action = action_of(block.name, block.input)
                yield events.Call(key, block.id, line, time, block.name, block.input, action)

    def _user(self, record: _Record, content: str | list[_Block]) -> Iterator[Event]:
        line, time = self.lines.number, moment(record.timestamp)
        if not isinstance(content, str):
            if results := [block for block in content if block.type == "tool_result"]:
                original = partial(_original, record.tool_use_result)
                for block in results:
                    text, error = text_of(block.content), bool(block.is_error)
                    yield events.Result(
                        *(block.tool_use_id, line, text, error, time),
                        refused=error and _REFUSED.search(text, 0, 200) is not None,
                        unchanged="unchanged since last read" in text[:100],
                        original=original if len(results) == 1 else None,
                    )
                return
            content = "\n".join(block.text for block in content if block.text)
        key = self._key(record.uuid)
        if not _typed(record, content) or key in self.prompts:
            return
        self.prompts.add(key)
        # Parallel calls also fork the tree of records. Only a second prompt under one is a rewind.
        if record.parent_uuid:
            first = self.prompt_under.setdefault(record.parent_uuid, line)
            if first != line:
                yield events.Branch(line, first - 1)
        yield events.Prompt(key, line, time)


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


def _original(details: Raw) -> str | None:
    try:
        return msgspec.json.decode(details, type=_Edited).original_file
    except ValueError:
        return None
