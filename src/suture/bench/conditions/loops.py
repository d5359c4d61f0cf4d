"""The tool loop of the two published conditions that have one. They differ only in their tools."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage, ToolMessage

from suture.bench import tools
from suture.bench.attempt import Attempt, Finish
from suture.transcripts.records import Tools


def tools_raw(attempt: Attempt) -> Finish:
    """Raw Line-Editing Loop: search, read and overwrite by line number, with no check."""
    return _loop(attempt, ("find_text", "read_lines", "replace_lines"))


def harness(attempt: Attempt) -> Finish:
    """Structured Specialist Harness: find, read and edit by function name, behind a syntax gate."""
    return _loop(attempt, ("list_functions", "get_function", "apply_edit"))


def _loop(attempt: Attempt, names: Sequence[str]) -> Finish:
    system = (
        f"You work on the source file {attempt.brief.file.name}, which you can read and change "
        "only through the tools. When the task is done, reply without calling a tool."
    )
    messages: list[BaseMessage] = [SystemMessage(system), HumanMessage(attempt.brief.request)]
    schemas = [tools.schema(name) for name in names]
    attempt.transcript.add(Tools(names=list(names)))
    for _ in range(attempt.config.max_turns):
        reply = attempt.chat(messages, schemas)
        if attempt.cut_off or not (reply.tool_calls or reply.invalid_tool_calls):
            return Finish(reply.text)
        messages.append(reply)
        for call in reply.tool_calls:
            result = attempt.use_tool(call["name"], call["args"], call["id"] or "", names)
            messages.append(ToolMessage(result, tool_call_id=call["id"] or ""))
        for broken in reply.invalid_tool_calls:
            result = tools.failure("the arguments are not a JSON object")
            attempt.note(broken["name"] or "", result, failed=True)
            messages.append(ToolMessage(result, tool_call_id=broken["id"] or ""))
    return Finish("", "max_turns")
