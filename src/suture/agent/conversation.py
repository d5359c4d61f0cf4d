"""A nested run, and the actions on the conversation itself."""

from collections.abc import Callable
from functools import partial

from suture.agent.context import Context
from suture.agent.tools.base import TEXT, Tool, tool


def conversation_tools(context: Context, nested_run: Callable[[str, str], str]) -> list[Tool]:
    def delegate(task: str, model: str = "") -> str:
        return nested_run(task, model)

    def compact() -> str:
        context.soon.append(context.compact)
        return "Compacted."

    def start_afresh(task: str) -> str:
        context.soon.append(partial(context.start_afresh, task.strip() or context.history.request))
        return "Starting afresh."

    def switch_model(model: str) -> str:
        context.soon.append(partial(context.switch_model, context.chosen_by_the_model(model)))
        return f"Switched to {model}."

    return [
        tool(delegate, "Give a task to a new agent, and get its answer.", task=TEXT, model=TEXT),
        tool(compact, "Summarise this conversation to free room."),
        tool(start_afresh, "Forget this conversation, and go on with a task.", task=TEXT),
        tool(switch_model, "Go on with another model.", model=TEXT),
    ]
