"""Send raw HTTP, search-page scraping and shell searches to the proper tool, if there is one."""

from langchain_core.messages import ToolMessage
from langgraph.prebuilt.tool_node import ToolCallRequest

from suture.agent.extensions.base import Extension
from suture.agent.notes import failure
from suture.rules import tool_choice

REDIRECTS = 3

_JOBS = {
    "grep": "search in files",
    "find": "find files",
    "fetch": "get a web page",
    "web_search": "search the web",
}


class ToolChoice(Extension):
    label = "tool-choice"

    def on_call(self, request: ToolCallRequest) -> ToolMessage | None:
        call = request.tool_call
        kind = "shell" if call["name"] == "bash" else call["name"]
        argument = call["args"].get("command" if kind == "shell" else "url")
        if not isinstance(argument, str):
            return None
        better = tool_choice.redirect(kind, argument, [t.name for t in request.runtime.tools])
        if better is None:
            return None
        reason = f"it has redirected {REDIRECTS} calls to {better.tool}"
        if not self.spend(better.job, REDIRECTS, reason):
            return None
        self.decide("redirect", call_id=call["id"], job=better.job, tool=better.tool)
        return failure(call, f"Not run. To {_JOBS[better.job]}, call the {better.tool} tool.")
