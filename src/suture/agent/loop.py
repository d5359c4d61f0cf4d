"""The two layers of middleware that are the agent itself. The extensions lie between them.

`Turns`, outermost, bounds the loop and keeps the history. `Calls`, innermost, makes the model call
or the tool call, and turns whatever goes wrong into something that the model can act on.
"""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from langchain.agents.middleware import AgentMiddleware, hook_config
from langchain_core.messages import AIMessage, RemoveMessage, ToolMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.prebuilt.tool_node import ToolCallRequest

from suture.agent import compaction, opening, replies, schemas
from suture.agent.constrained import ANSWER, Menu
from suture.agent.control import Halt
from suture.agent.extensions.base import Request, Response, Result
from suture.agent.failures import clip
from suture.agent.history import PURPOSE
from suture.agent.notes import after_messages, failure, reworded
from suture.agent.ordering import Batch
from suture.agent.repeats import Repeats
from suture.agent.unwritten import Unwritten
from suture.errors import SutureError
from suture.models.base import ModelError, Overflow
from suture.models.chat import translate_errors
from suture.transcripts.records import ModelCall, Notice, ToolResult

if TYPE_CHECKING:
    from suture.agent.session import Session

STUMBLES = 3
AGAIN = "\n[You made this same call before, and nothing has changed. Do something else.]"


class Turns(AgentMiddleware[Any, Any, Any]):
    """Made anew for each request of the user's."""

    def __init__(self, session: "Session") -> None:
        self._session, self._space, self._history = session, session.space, session.history
        self._batch = Batch(session.space.project.root)
        self._repeats = Repeats()
        self._repeated: set[str] = set()
        self._outcomes: set[str] = set()
        self._stumbles = 0
        self.unwritten = Unwritten()
        self.count = 0
        self.answer = ""

    def before_model(self, state: Any, runtime: Any) -> dict[str, Any]:
        self._space.check()
        if self.count >= self._session.config.max_turns:
            raise Halt(f"Stopped after {self.count} turns. --max-turns allows more.")
        self.count += 1
        self._session.between_turns()
        return {"messages": [RemoveMessage(REMOVE_ALL_MESSAGES), *self._history.messages()]}

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        menu = self._menu()
        try:
            return handler(self._for_model(request, menu))
        except Overflow:
            if not self._session.compact():
                raise
        except ModelError as error:
            if "does not support tools" not in str(error) or not self._session.constrain():
                raise
        return handler(self._for_model(request.override(messages=self._history.messages()), menu))

    def _for_model(self, request: Request, menu: Menu | None) -> Request:
        native = self._session.backend.calls == "native"
        settings = {"stream": True} if native else {"menu": menu}
        return request.override(model=self._session.chat(), model_settings=settings)

    def _menu(self) -> Menu | None:
        """If it could, a small model would repeat a call for ever, or make up an answer when
        its first call fails."""
        space = self._space
        menu = space.fixing.menu(space.offered, space.brief)
        if menu is None and space.brief and self.count == 1:
            menu = opening.menu(self._history.request, space)
        barred, self._repeated = self._repeated, set()
        if space.brief and self.count == 2 and self._outcomes == {"error"}:
            barred.add(ANSWER)
        if not barred:
            return menu
        every: Menu = menu or {name: {} for name in (*space.offered, ANSWER)}
        return {name: held for name, held in every.items() if name not in barred} or None

    @hook_config(can_jump_to=["model"])
    def after_model(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        reply: AIMessage = state["messages"][-1]
        self._batch = Batch(self._space.project.root, reply.tool_calls)
        if replies.cut_off(reply):
            notice = self._stumbled(
                "Your reply was cut off, so it was dropped. Write less at once."
            )
        elif not reply.tool_calls and not reply.text:
            tools = ", ".join(self._space.offered)
            notice = self._stumbled(f"Your reply was empty. Answer, or call one of: {tools}.")
            if self._stumbles > 1:
                self._session.constrain()
        else:
            self._stumbles, self.answer = 0, str(reply.text)
            notice = "" if reply.tool_calls else self._objection()
        if not notice:
            return None
        self._history.add(Notice(text=notice))
        self._space.display.note(f"Told the model: {notice}")
        return {"jump_to": "model"}

    def _objection(self) -> str:
        space = self._space
        if space.fixing.active:
            return space.fixing.objection() or ""
        if space.brief and (objection := self.unwritten.objection()):
            self._repeated.add(ANSWER)
            return objection
        return ""

    def _stumbled(self, notice: str) -> str:
        self._stumbles += 1
        if self._stumbles >= STUMBLES:
            raise Halt(f"Stopped: {STUMBLES} replies in a row were empty or cut off.")
        return notice

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        call, space = request.tool_call, self._space
        with self._batch.turn(call, space.check):
            space.display.call(call["name"], call["args"])
            started = time.monotonic()
            try:
                result = handler(request)
            except Halt as halt:
                space.halt, space.declined = space.halt or str(halt), True
                result = failure(call, str(halt).partition("\n")[0])
            except KeyboardInterrupt:
                space.interrupted.set()
                raise
            assert isinstance(result, ToolMessage)
            failed = result.status == "error"
            self._outcomes.add(result.status)
            self.unwritten.note(call["name"], failed, str(result.text))
            verdict = self._repeats.note(call, failed)
            if space.fixing.draws_again(call["name"], call["args"]):
                verdict = "new"
            if verdict == "stuck":
                how = "failing call" if failed else "call"
                space.halt = f"Stopped: the model kept making the same {how} to {call['name']}."
            if verdict != "new":
                self._repeated.add(call["name"])
            text = str(result.text) + AGAIN * (verdict != "new" and failed)
            self._history.add(
                ToolResult(
                    call_id=result.tool_call_id,
                    name=call["name"],
                    text=text,
                    error=failed,
                    seconds=time.monotonic() - started,
                )
            )
            space.display.result(call["name"], text, failed)
            return reworded(result, text)


class Calls(AgentMiddleware[Any, Any, Any]):
    def __init__(self, session: "Session") -> None:
        self._session, self._space, self._history = session, session.space, session.history

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        if self._history.compacted and (pinned := self._session.config.pinned):
            request = after_messages(request, compaction.pinned_block(pinned))
        name, started = self._session.backend.name, time.monotonic()
        self._space.display.waiting()
        try:
            with translate_errors():
                reply = handler(request).result[0]
        except BaseException as error:
            failed = isinstance(error, Exception)
            self._history.add(
                ModelCall(
                    model=name,
                    purpose=PURPOSE,
                    stop="error" if failed else "interrupted",
                    text="",
                    seconds=time.monotonic() - started,
                    error=str(error) if failed else None,
                )
            )
            raise
        assert isinstance(reply, AIMessage)
        reply = replies.repaired(reply, self._space.offered)
        self._history.add(replies.record(reply, name, time.monotonic() - started))
        return Response(result=[reply])

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        call, tool = request.tool_call, request.tool
        if tool is None:
            name = "" if call["name"] == replies.NAMELESS else call["name"]
            return failure(call, schemas.wrong_name(name, self._space.offered))
        if replies.UNREADABLE in call["args"]:
            return failure(call, f"The arguments are not JSON. Call {schemas.signature(tool)}.")
        try:
            if problem := schemas.wrong_arguments(tool, call["args"]):
                return failure(call, problem)
            result = handler(request)
        except SutureError as error:
            result = failure(call, str(error))
        except OSError as error:
            result = failure(call, f"{call['name']} failed: {error.strerror or error}.")
        except Exception as error:
            result = failure(call, f"{call['name']} failed: {type(error).__name__}: {error}")
        assert isinstance(result, ToolMessage)
        # Half a surrogate pair can't be sent to a server, and would spoil every later request.
        text = str(result.text).encode(errors="replace").decode()
        return reworded(result, clip(text, self._space.room + 400))
