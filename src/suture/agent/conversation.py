"""The tools that act on the conversation itself."""

from functools import partial

from suture.agent.context import Context


def compact(context: Context) -> str:
    """Summarise this conversation to free room."""
    context.soon.append(context.compact)
    return "Compacted."


def start_afresh(context: Context, task: str) -> str:
    """Forget this conversation, and go on with a task."""
    context.soon.append(partial(context.start_afresh, task.strip() or context.history.request))
    return "Starting afresh."


def switch_model(context: Context, model: str) -> str:
    """Go on with another model."""
    context.soon.append(partial(context.switch_model, context.chosen_by_the_model(model)))
    return f"Switched to {model}."


TOOLS = (compact, start_afresh, switch_model)
