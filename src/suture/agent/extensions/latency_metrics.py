"""Wall clock for each request, tool call and turn. It changes nothing that is sent or returned."""

import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tracers.context import register_configure_hook
from langgraph.prebuilt.tool_node import ToolCallRequest

from suture.agent.extensions.base import Extension, Request, Response
from suture.transcripts.records import Latency


@dataclass(eq=False)
class _Clock(BaseCallbackHandler):
    """One turn's times. The first byte is the stream's first chunk, which is often empty."""

    turn: int
    started: float = field(default_factory=lambda: time.monotonic())
    first_byte: float | None = None
    first_token: float | None = None
    running: set[str | None] = field(default_factory=set)

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def on_llm_new_token(self, token: Any, **details: Any) -> None:
        now = self.elapsed()
        self.first_byte = now if self.first_byte is None else self.first_byte
        message = getattr(details.get("chunk"), "message", None)
        if self.first_token is None and (token or getattr(message, "tool_call_chunks", None)):
            self.first_token = now


# LangChain hands the value of this variable the callbacks of any model called in its context.
_clock: ContextVar[_Clock | None] = ContextVar("suture_latency", default=None)
register_configure_hook(_clock, inheritable=False)


class LatencyMetrics(Extension):
    label = "latency-metrics"

    def __init__(self, **common: Any) -> None:
        super().__init__(**common)
        self._calls: dict[str | None, _Clock] = {}
        self._started: dict[str | None, float] = {}

    def on_request(self, request: Request) -> None:
        _clock.set(_Clock(self.turn))

    def on_response(self, request: Request, response: Response) -> None:
        if (clock := _clock.get()) is None:
            return
        _clock.set(None)
        seconds = clock.elapsed()
        self.transcript.add(
            Latency(
                kind="request",
                turn=clock.turn,
                seconds=seconds,
                first_byte=clock.first_byte,
                first_token=clock.first_token,
                streaming=None if clock.first_token is None else seconds - clock.first_token,
            )
        )
        replies = [message for message in response.result if isinstance(message, AIMessage)]
        clock.running = {call["id"] for reply in replies for call in reply.tool_calls}
        self._calls.update(dict.fromkeys(clock.running, clock))
        self._end_if_done(clock)

    def on_call(self, request: ToolCallRequest) -> None:
        self._started[request.tool_call["id"]] = time.monotonic()

    def on_result(self, request: ToolCallRequest, result: ToolMessage) -> None:
        call = request.tool_call
        started, clock = self._started.pop(call["id"], None), self._calls.pop(call["id"], None)
        if started is None or clock is None:
            return
        seconds = time.monotonic() - started
        with self.lock:
            self.transcript.add(
                Latency(kind="tool", turn=clock.turn, seconds=seconds, name=call["name"])
            )
            clock.running.discard(call["id"])
            self._end_if_done(clock)

    def _end_if_done(self, clock: _Clock) -> None:
        if not clock.running:
            self.transcript.add(Latency(kind="turn", turn=clock.turn, seconds=clock.elapsed()))
