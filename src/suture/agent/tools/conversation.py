"""A nested run, and the actions on the conversation itself."""

from typing import Protocol

from suture.agent.tools.base import TEXT, Tool, tool


class Conversation(Protocol):
    """Actions wait until the turn's other calls have ended."""

    def delegate(self, task: str, model: str) -> str: ...

    def compact_soon(self) -> None: ...

    def start_afresh_soon(self, task: str) -> None: ...

    def switch_model_soon(self, name: str) -> None: ...


def conversation_tools(conversation: Conversation) -> list[Tool]:
    def delegate(task: str, model: str = "") -> str:
        return conversation.delegate(task, model)

    def compact() -> str:
        conversation.compact_soon()
        return "Compacted."

    def start_afresh(task: str) -> str:
        conversation.start_afresh_soon(task)
        return "Starting afresh."

    def switch_model(model: str) -> str:
        conversation.switch_model_soon(model)
        return f"Switched to {model}."

    return [
        tool(delegate, "Give a task to a new agent, and get its answer.", task=TEXT, model=TEXT),
        tool(compact, "Summarise this conversation to free room."),
        tool(start_afresh, "Forget this conversation, and go on with a task.", task=TEXT),
        tool(switch_model, "Go on with another model.", model=TEXT),
    ]
