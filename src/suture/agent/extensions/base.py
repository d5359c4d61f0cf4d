"""What every extension shares: its mode, its log, and giving way when it crashes."""

import asyncio
import copy
import functools
import logging
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import ToolMessage
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

from suture.transcripts.records import Decision
from suture.transcripts.writer import Transcript, usual_folder

Mode = Literal["on", "off", "shadow"]
MODES: tuple[Mode, ...] = ("on", "off", "shadow")
Request = ModelRequest[Any]
Response = ModelResponse[Any]
Result = ToolMessage | Command[Any]
T = TypeVar("T")

_LOG = logging.getLogger("suture")


@functools.cache
def _shared_transcript(folder: Path) -> Transcript:
    return Transcript.start("extensions", Path.cwd())


class Extension(AgentMiddleware[Any, Any, Any]):
    """Subclasses override the hooks `on_request`, `on_response`, `on_call` and `on_result`.

    A hook returns a replacement, or None to change nothing, and never alters its arguments. It
    needn't look at the mode: in shadow, what it returns is dropped here.
    """

    label: ClassVar[str]
    default_mode: ClassVar[Mode] = "on"

    def __init__(
        self,
        *,
        mode: Mode | None = None,
        transcript: Transcript | None = None,
        say: Callable[[str], None] = _LOG.warning,
    ) -> None:
        """Decisions go to `transcript`, or to a new one in suture's usual folder."""
        self.transcript = transcript or _shared_transcript(usual_folder())
        self.say = say
        self.lock = threading.RLock()
        self.mode: Mode = "off"
        self.turn = 0
        """The number of the conversation's latest request to the model, from 1."""
        self.spent: Counter[str] = Counter()
        self._said: set[str] = set()
        self.set_mode(mode or self.default_mode)

    @property
    def name(self) -> str:
        return self.label

    def set_mode(self, mode: Mode) -> None:
        if mode not in MODES:
            raise ValueError(f"{mode!r} is no mode. Use on, off or shadow.")
        self.mode = mode
        self.decide("loaded")

    def on_request(self, request: Request) -> Request | None:
        """Before the model is asked."""
        return None

    def on_response(self, request: Request, response: Response) -> None:
        """After the model has replied to `request`."""

    def on_call(self, request: ToolCallRequest) -> ToolCallRequest | ToolMessage | None:
        """Before a tool runs. A message takes the place of running it."""
        return None

    def on_result(self, request: ToolCallRequest, result: ToolMessage) -> ToolMessage | None:
        """After a tool has run."""
        return None

    def resume(self, decisions: Sequence[Decision]) -> None:
        """Take up a saved conversation, given what this extension decided in it."""

    def decide(self, action: str, **detail: Any) -> None:
        """Put a decision on disk."""
        if (mode := self.mode) != "off":
            self.transcript.add(
                Decision(extension=self.label, mode=mode, action=action, detail=detail)
            )

    def first_time(self, key: str) -> bool:
        with self.lock:
            known = key in self._said
            self._said.add(key)
        return not known

    def spend(self, kind: str, most: int, reason: str) -> int:
        """The number of this act among those of its kind. After `most`, 0, and the user is told."""
        with self.lock:
            if self.spent[kind] < most:
                self.spent[kind] += 1
                return self.spent[kind]
        if self.first_time(f"bound {reason}"):
            self.decide("bound", reason=reason)
            self.say(f"{self.label} gives way: {reason}.")
        return 0

    def guarded(self, hook: Callable[..., T | None], *arguments: Any) -> T | None:
        if self.mode == "off":
            return None
        try:
            replacement = hook(*arguments)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            self.decide("crashed", error=problem)
            self.mode = "off"
            self.say(f"{self.label} crashed and is now off ({problem}).")
            return None
        return replacement if self.mode == "on" else None

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        self.turn += 1
        request = self.guarded(self.on_request, request) or request
        response = handler(request)
        self.guarded(self.on_response, request, response)
        return response

    async def awrap_model_call(
        self, request: Request, handler: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        self.turn += 1
        request = self.guarded(self.on_request, request) or request
        response = await handler(request)
        self.guarded(self.on_response, request, response)
        return response

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        step = self._before(request)
        return step if isinstance(step, ToolMessage) else self._after(step, handler(step))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        # In threads, so that one call's slow hook doesn't hold up the rest of its batch.
        step = await asyncio.to_thread(self._before, request)
        if isinstance(step, ToolMessage):
            return step
        return await asyncio.to_thread(self._after, step, await handler(step))

    def _before(self, request: ToolCallRequest) -> ToolCallRequest | ToolMessage:
        own = request.override(tool_call=copy.deepcopy(request.tool_call))
        return self.guarded(self.on_call, own) or request

    def _after(self, request: ToolCallRequest, result: Result) -> Result:
        if not isinstance(result, ToolMessage):
            return result
        return self.guarded(self.on_result, request, result.model_copy()) or result
