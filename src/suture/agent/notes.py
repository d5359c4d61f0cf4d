"""Text for the model: results, and notes that leave a server's cached prefix undisturbed."""

from typing import Any

from langchain.agents.middleware import ModelRequest
from langchain_core.messages import HumanMessage, SystemMessage, ToolCall, ToolMessage


def after_system_prompt(request: ModelRequest[Any], text: str) -> ModelRequest[Any]:
    """For text that is the same from one request to the next."""
    system = request.system_message
    if system is None:
        return request.override(system_message=SystemMessage(text))
    content, block = system.content, {"type": "text", "text": text}
    longer = f"{content}\n\n{text}" if isinstance(content, str) else [*content, block]
    return request.override(system_message=system.model_copy(update={"content": longer}))


def after_messages(request: ModelRequest[Any], text: str) -> ModelRequest[Any]:
    """For text that comes and goes. It is sent with this request and is no part of the history."""
    return request.override(messages=[*request.messages, HumanMessage(text, id=PASSING)])


PASSING = "suture-passing-note"


def failure(call: ToolCall, text: str) -> ToolMessage:
    return ToolMessage(text, tool_call_id=call["id"], name=call["name"], status="error")


def reworded(result: ToolMessage, text: str) -> ToolMessage:
    return result.model_copy(update={"content": text})


def clip(text: str, characters: int) -> str:
    """The start and, since errors come last, more of the end."""
    if len(text) <= characters:
        return text
    third = characters // 3
    return f"{text[:third]}\n[{len(text) - 3 * third} characters left out]\n{text[-2 * third :]}"
