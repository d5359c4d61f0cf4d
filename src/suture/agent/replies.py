"""Make any back end's reply into one that the loop can act on, and into a transcript record."""

import re
import uuid
from collections.abc import Collection, Mapping
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import tool_call

from suture.agent.history import PURPOSE
from suture.models.base import Call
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
    calls = [Call(it["name"], it["args"]) for it in message.tool_calls]
    calls += [Call(it["name"] or "", None, it["args"] or "") for it in message.invalid_tool_calls]
    if cut_off(message):
        calls = []
    elif not calls:
        splitter = Splitter([*offered, *_LOOKS_LIKE_A_CALL.findall(text)])
        shown = splitter.take(text)
        rest, calls = splitter.finish(cut_off=False)
        text = shown + rest
    made = [_tool_call(it) for it in calls]
    return message.model_copy(
        update={"content": text.strip(), "tool_calls": made, "invalid_tool_calls": []}
    )


def _tool_call(call: Call) -> Mapping[str, Any]:
    arguments = {UNREADABLE: call.text[:200]} if call.arguments is None else call.arguments
    return tool_call(name=call.name or NAMELESS, args=arguments, id=uuid.uuid4().hex[:9])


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
