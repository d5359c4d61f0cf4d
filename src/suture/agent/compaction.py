"""Replace the earlier messages with a summary, before the window fills."""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from suture.agent.history import SUMMARY_HEADING, History
from suture.agent.notes import clip
from suture.models.base import Message, Model, ModelError, Prompt
from suture.transcripts.records import Compaction

FULL = 0.75
"""The share of the window at which to compact. The rest is room for the reply."""

_CHARACTERS_PER_TOKEN = 3  # code runs denser than prose, and too low a count overflows
_INSTRUCTION = (
    "Summarise this coding session for whoever continues it: what the user wants, what was found, "
    "which files were changed, and what is left to do. Be brief. Keep paths and names exact."
)


def size(messages: Sequence[AnyMessage]) -> int:
    """A high estimate of the messages' tokens."""
    calls = sum(len(json.dumps(m.tool_calls)) for m in messages if isinstance(m, AIMessage))
    return (calls + sum(len(m.text) + 20 for m in messages)) // _CHARACTERS_PER_TOKEN


def pinned_block(rules: Sequence[str]) -> str:
    return "\n".join(["These rules still hold:", *(f"- {rule}" for rule in rules)])


def compact(history: History, model: Model, window: int, pinned: Sequence[str]) -> bool:
    """Returns False if there was nothing to summarise."""
    messages = history.messages()
    starts = [i for i, message in enumerate(messages) if not isinstance(message, ToolMessage)]
    if len(starts) < 2:
        return False
    latest = messages[starts[-1] :]
    asked_last = latest[0].type == "human" and latest[0].text == history.request
    kept = len(latest) if asked_last or size(latest) < window * 0.4 else 0
    log = _log(messages[: len(messages) - kept], window)
    question = f"{log}\n\n{pinned_block(pinned)}\nCopy them into the summary." if pinned else log
    asked = (Message("system", _INSTRUCTION), Message("user", question))
    try:
        summary = model.ask(Prompt("summary", asked, min(window // 16, 1000))).text.strip()
    except ModelError:
        summary = ""
    # With no summary to be had, the end of the log is better than a conversation that can't go on.
    summary = summary or log[-window // 4 :]
    if not asked_last:
        summary += f"\n\nThe user's latest request, word for word:\n{history.request}"
    history.add(Compaction(summary=summary, kept=kept))
    return True


def _log(messages: Sequence[AnyMessage], characters: int) -> str:
    """The conversation in brief: a CPU takes minutes to read all of it again."""
    lines = []
    for message in messages:
        if isinstance(message, ToolMessage):
            lines.append(f"Result: {message.text[: characters // 32]}")
        elif isinstance(message, AIMessage):
            calls = [f"{c['name']} {json.dumps(c['args'])[:200]}" for c in message.tool_calls]
            lines.append(f"Assistant: {' '.join([message.text[:600], *calls]).strip()}")
        else:
            who = "" if message.text.startswith(SUMMARY_HEADING) else "User: "
            lines.append(who + message.text[: characters // 3])
    return clip("\n".join(lines), characters)
