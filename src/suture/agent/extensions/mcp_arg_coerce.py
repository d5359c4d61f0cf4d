"""Repair arguments such as `"false"` for `false`, where the tool's schema says what was meant."""

from langgraph.prebuilt.tool_node import ToolCallRequest

from suture.agent.extensions.base import Extension
from suture.agent.schemas import schema_of
from suture.rules.arg_coerce import coerce


class McpArgCoerce(Extension):
    label = "mcp-arg-coerce"

    def on_call(self, request: ToolCallRequest) -> ToolCallRequest | None:
        if request.tool is None:
            return None
        call = request.tool_call
        coerced = coerce(call["args"], schema_of(request.tool))
        changed = [name for name, value in call["args"].items() if coerced[name] != value]
        if not changed:
            return None
        self.decide("coerce", call_id=call["id"], tool=call["name"], arguments=changed)
        return request.override(tool_call={**call, "args": coerced})
