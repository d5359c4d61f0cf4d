"""Tell the model what the conversation actions do, only when it has them."""

from langchain_core.tools import BaseTool

from suture.agent.extensions.base import Extension, Request
from suture.agent.notes import after_system_prompt

CONTRACT = {
    "compact": "compact replaces the earlier messages with a summary; details are lost.",
    "start_afresh": "start_afresh drops every message: put all that you still need in its task.",
    "switch_model": "switch_model keeps the messages, and takes only a model that is allowed.",
}
TIMING = "Conversation actions take effect after the turn's other calls. They change no file."


class SessionActionsBrief(Extension):
    label = "session-actions-brief"

    def on_request(self, request: Request) -> Request | None:
        offered = {tool.name for tool in request.tools if isinstance(tool, BaseTool)}
        actions = [name for name in CONTRACT if name in offered]
        if not actions:
            return None
        if self.first_time(" ".join(actions)):
            self.decide("brief", tools=actions)
        return after_system_prompt(request, " ".join([TIMING, *map(CONTRACT.__getitem__, actions)]))
