"""Make any back end's reply into one that the loop can act on, and into a transcript record."""

import re
import uuid
from collections.abc import Collection
from typing import Any

from langchain_core.messages import AIMessage

from suture.agent.history import PURPOSE
from suture.models.calls import Splitter
from suture.transcripts.records import ModelCall, ToolCall

NAMELESS = "unnamed"
UNREADABLE = "unreadable_arguments"
"""The one argument of a call whose own were not JSON."""

_LOOKS_LIKE_A_CALL = re.compile(r'"name"\s*:\s*"([\w.-]+)"\s*,\s*"(?:arguments|parameters)"')


def cut_off(message: AIMessage) -> bool:
    return message.response_metadata.get("finish_reason") == "length"


def repaired(message: AIMessage, offered: Collection[str]) -> AIMessage:
    """Calls written as text become calls, broken ones become calls that fail with a reason, and
    each gets an id of its own, since servers repeat theirs or send none."""
    text = str(message.text)
    calls: list[tuple[str | None, dict[str, Any]]] = [
        *((call["name"], call["args"]) for call in message.tool_calls),
        *((call["name"], _unreadable(call["args"])) for call in message.invalid_tool_calls),
    ]
    if cut_off(message):
        calls = []
    elif not calls:
        splitter = Splitter([*offered, *_LOOKS_LIKE_A_CALL.findall(text)])
        shown = splitter.take(text)
        rest, found = splitter.finish(cut_off=False)
        text = shown + rest
        calls = [
            (c.name, _unreadable(c.text) if c.arguments is None else c.arguments) for c in found
        ]
    made = [
        {"type": "tool_call", "id": uuid.uuid4().hex[:9], "name": name or NAMELESS, "args": args}
        for name, args in calls
    ]
    return message.model_copy(
        update={"content": text.strip(), "tool_calls": made, "invalid_tool_calls": []}
    )


def _unreadable(text: str | None) -> dict[str, Any]:
    return {UNREADABLE: (text or "")[:200]}


def record(message: AIMessage, model: str, seconds: float) -> ModelCall:
    usage = message.usage_metadata
    return ModelCall(
        model=model,
        purpose=PURPOSE,
        stop="cut_off" if cut_off(message) else "done",
        text=str(message.text),
        seconds=seconds,
        tool_calls=[ToolCall(c["id"] or "", c["name"], c["args"]) for c in message.tool_calls],
        tokens_in=usage["input_tokens"] if usage else None,
        tokens_cached=usage.get("input_token_details", {}).get("cache_read") if usage else None,
        tokens_out=usage["output_tokens"] if usage else None,
        read_seconds=message.response_metadata.get("read_seconds"),
        write_seconds=message.response_metadata.get("write_seconds"),
    )
