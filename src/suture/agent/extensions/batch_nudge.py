"""After three single-call turns, ask for independent calls together."""

from langchain_core.messages import AIMessage, HumanMessage

from suture.agent.extensions.base import Extension, Request
from suture.agent.notes import PASSING, after_messages
from suture.rules import batch_nudge


class BatchNudge(Extension):
    label = "batch-nudge"
    default_mode = "off"

    def on_request(self, request: Request) -> Request | None:
        calls_per_turn: list[int] = []
        for message in request.messages:
            if isinstance(message, AIMessage):
                calls_per_turn.append(len(message.tool_calls))
            elif isinstance(message, HumanMessage) and message.id != PASSING:
                calls_per_turn.clear()
        if not batch_nudge.due(calls_per_turn):
            return None
        self.decide("nudge", turn=self.turn)
        return after_messages(request, batch_nudge.TEXT)
