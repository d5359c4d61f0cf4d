"""After three single-call turns, ask for independent calls together."""

from collections.abc import Callable
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage

from suture.agent.extensions.base import Extension, Request
from suture.agent.notes import PASSING, after_messages
from suture.rules import batch_nudge


class BatchNudge(Extension):
    label = "batch-nudge"
    default_mode = "off"

    def __init__(self, turn: Callable[[], int] | None = None, **common: Any) -> None:
        """`turn` gives the number of the turn about to start. By default, requests are counted."""
        super().__init__(**common)
        self._turn = turn
        self._requests = 0

    def on_request(self, request: Request) -> Request | None:
        self._requests += 1
        calls_per_turn: list[int] = []
        for message in request.messages:
            if isinstance(message, AIMessage):
                calls_per_turn.append(len(message.tool_calls))
            elif isinstance(message, HumanMessage) and message.id != PASSING:
                calls_per_turn.clear()
        if not batch_nudge.due(calls_per_turn):
            return None
        self.decide("nudge", turn=self._turn() if self._turn else self._requests)
        return after_messages(request, batch_nudge.TEXT)
