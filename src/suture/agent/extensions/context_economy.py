"""Send a pointer in place of a tool result that the model can already see.

Only the request changes, not the history: when the first copy leaves the context, the next one
is sent whole again.
"""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, ToolCall, ToolMessage

from suture.agent.extensions.base import Extension, Request
from suture.agent.notes import reworded
from suture.rules import tokens
from suture.rules.context_economy import fingerprint
from suture.transcripts.records import Decision


class ContextEconomy(Extension):
    label = "context-economy"

    def resume(self, decisions: Sequence[Decision]) -> None:
        for decision in decisions:
            self.first_time(decision.detail.get("call_id", ""))

    def on_request(self, request: Request) -> Request:
        firsts: dict[bytes, str] = {}
        calls: dict[str | None, ToolCall] = {}
        messages = list(request.messages)
        for index, message in enumerate(messages):
            if isinstance(message, AIMessage):
                calls.update((call["id"], call) for call in message.tool_calls)
            if not isinstance(message, ToolMessage) or not isinstance(message.content, str):
                continue
            call_id, key = message.tool_call_id, fingerprint(message.content)
            if key is None:
                continue
            if first := firsts.get(key):
                messages[index] = reworded(message, _pointer(calls.get(first)))
                if self.first_time(call_id):
                    size = tokens.estimate(message.content)
                    self.decide("pointer", call_id=call_id, first=first, tokens=size)
            firsts.setdefault(key, call_id)
        return request.override(messages=messages)


def _pointer(call: ToolCall | None) -> str:
    source = f"{call['name']} {json.dumps(call['args'])[:100]}" if call else "an earlier call"
    return f"[The same, byte for byte, as the result of {source} above.]"
