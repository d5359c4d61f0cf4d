"""The agent's loop. One turn reads from top to bottom:

Turns.before_model       stop at a bound; compact; take the messages from the transcript
Turns.wrap_model_call    choose the model, and the calls that a small one may make
  the extensions, then Calls.wrap_model_call: ask it, and record its reply
Turns.after_model        send back a broken reply; check an answer against what happened
Turns.wrap_tool_call     for each call: wait its turn, record its result, notice repeats
  the extensions, then Calls.wrap_tool_call: run it, and turn any error into advice
"""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, hook_config
from langchain_core.messages import AIMessage, RemoveMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.prebuilt.tool_node import ToolCallRequest
from langsmith import tracing_context

from suture.agent import compaction, replies, schemas
from suture.agent.approvals import DECLINED, Declined
from suture.agent.constrained import ANSWER, Menu, examples
from suture.agent.context import Context
from suture.agent.control import Halt
from suture.agent.extensions.base import Extension, Request, Response, Result
from suture.agent.history import PURPOSE
from suture.agent.leads import leads, tests_to_run
from suture.agent.notes import after_messages, clip, failure, reworded
from suture.agent.ordering import EDITORS, WRITERS, Batch, Repeats
from suture.agent.tools import files, shell
from suture.agent.watching import Streamed, passing_on_signals
from suture.agent.workspace import Missed, Workspace
from suture.errors import SutureError
from suture.models.base import ModelError, Overflow
from suture.rules import tokens
from suture.transcripts.records import ModelCall, ToolResult, Tools

STUMBLES = 3
AGAIN = "\n[You made this same call before, and nothing has changed. Do something else.]"
_PARALLEL_CALLS = 16
_SEARCHES = ("grep", "find", "ls", "outline")


class Turns(AgentMiddleware[Any, Any, Any]):
    """The outermost middleware, made anew for each request of the user's."""

    def __init__(self, space: Workspace, context: Context, nested: bool) -> None:
        """A nested run's answer is for the agent that started it: it isn't shown or judged."""
        self._space, self._context, self._history = space, context, context.history
        self._nested = nested
        self._batch = Batch(space.project.root)
        self._repeats = Repeats()
        self._barred: set[str] = set()
        self._outcomes: set[str] = set()
        self._called: set[str] = set()
        self._objected: set[str] = set()
        self._stumbles = 0
        self.count = 0
        self.answer = ""
        self.problem = ""
        """Why the request isn't done, though the model has answered."""

    def run(
        self, own: Sequence[BaseTool], extensions: Sequence[Extension], system: Callable[[], str]
    ) -> None:
        space, context = self._space, self._context
        every = [*(tool for it in extensions for tool in getattr(it, "tools", ())), *own]
        if (names := [tool.name for tool in every]) != space.offered:
            space.offered = names
            self._history.add(Tools(names=names))
        prompt = system()
        described = [(tool.name, tool.description, schemas.schema_of(tool)) for tool in every]
        shown = [it.content for it in examples(names) if context.backend.calls != "native"]
        fixed = json.dumps([described, shown, context.config.pinned])
        context.overhead = tokens.estimate(prompt + fixed)
        if space.brief and (found := leads(space)):
            context.tell(found)
            self._barred.update(_SEARCHES)  # for one turn, or it would search all the same
        middleware = [self, *extensions, Calls(space, context)]
        # Tracing would send the user's code to LangSmith if its variables happen to be set.
        with passing_on_signals(space.interrupted), tracing_context(enabled=False):
            create_agent(context.chat(), own, system_prompt=prompt, middleware=middleware).invoke(
                {"messages": []},
                {"callbacks": [Streamed(space, self._nested)], "max_concurrency": _PARALLEL_CALLS},
            )

    def before_model(self, state: Any, runtime: Any) -> dict[str, Any]:
        self._space.check()
        if self.count >= self._context.config.max_turns:
            raise Halt(f"Stopped after {self.count} turns. --max-turns allows more.")
        self.count += 1
        self._space.verdict.turn += 1
        self._context.between_turns()
        return {"messages": [RemoveMessage(REMOVE_ALL_MESSAGES), *self._history.messages()]}

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        menu = self._menu()
        try:
            return handler(self._for_model(request, menu))
        except Overflow:
            if not self._context.compact():
                raise
        except ModelError as error:
            if "does not support tools" not in str(error) or not self._context.constrain():
                raise
        return handler(self._for_model(request.override(messages=self._history.messages()), menu))

    def _for_model(self, request: Request, menu: Menu) -> Request:
        native = self._context.backend.calls == "native"
        settings = {"stream": True} if native else {"menu": menu}
        return request.override(model=self._context.chat(), model_settings=settings)

    def _menu(self) -> Menu:
        """If it could, a small model would repeat a call for ever, invent a test command, or make
        up an answer when its first call fails."""
        space, held = self._space, {}
        barred = set(self._barred)
        self._barred.discard(ANSWER)
        if space.brief and self.count == 2 and self._outcomes == {"error"}:
            barred.add(ANSWER)
        if space.verdict.is_carried_out:  # either would start on the same request again
            barred.update(("change", "fix"))
        if space.brief and space.test_command:
            held["fix"] = {"test": space.verdict.failing_tests() or [space.test_command]}
        return {name: held.get(name, {}) for name in (*space.offered, ANSWER) if name not in barred}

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
                self._context.constrain()
        else:
            self._stumbles, self.answer = 0, str(reply.text)
            notice = "" if self._nested or reply.tool_calls else self._judge()
        if not notice:
            return None
        self._context.tell(notice)
        self._space.display.note(f"Told the model: {notice}")
        return {"jump_to": "model"}

    def _stumbled(self, notice: str) -> str:
        self._stumbles += 1
        if self._stumbles >= STUMBLES:
            raise Halt(f"Stopped: {STUMBLES} replies in a row were empty or cut off.")
        return notice

    def _judge(self) -> str:
        """Set `problem`. Returns what to tell the model, if it should have another try."""
        space, verdict = self._space, self._space.verdict
        if unmade := verdict.unmade():
            self.problem = unmade
            if space.brief and self._first_time("write"):
                self._barred.add(ANSWER)
                return f"Your edit failed, so {unmade}\nCorrect the call, and make it again."
            return ""
        if space.brief and self._called.isdisjoint(("shell", "fix")) and not verdict.tests:
            if (unrun := tests_to_run(space)) and self._first_time("unrun"):
                self._barred.add(ANSWER)
                return f"No test has been run. Run {' '.join(unrun)}."
        shell.rerun_tests(space)
        changed = bool(space.writes.made or space.writes.by_commands)
        can_write = space.approvals.may("write") and any(it in WRITERS for it in space.offered)
        if (failing := verdict.failing_tests()) and (changed or can_write):
            self.problem = f"`{failing[0]}` still fails."
            if (changed or space.brief) and self._first_time("tests"):
                result = verdict.tests[failing[0]].failure if changed else ""
                return f"{self.problem}\n{result}".strip() + shell.advice(space)
            return ""
        self.problem = verdict.unapproved()
        for line in shell.findings(space):
            space.display.note(line)
        return ""

    def _first_time(self, objection: str) -> bool:
        fresh = objection not in self._objected and self.count < self._context.config.max_turns
        self._objected.add(objection)
        return fresh

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        call, space = request.tool_call, self._space
        name = call["name"]
        with self._batch.turn(call, space.check):
            space.display.call("delegate: " * self._nested + name, call["args"])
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
            failed, text = result.status == "error", str(result.text)
            self._outcomes.add(result.status)
            self._called.add(name)
            if failed and not text.startswith(DECLINED):
                _note_unwritten(space, call, text, refused=False)
            if (repeat := self._repeats.note(call, failed)) != "new":
                self._barred.add(name)
                text += AGAIN * failed
            else:  # until then, the model would take turns between two calls that it has made
                self._barred.clear()
            if repeat == "stuck":
                how = "failing call" if failed else "call"
                space.halt = f"Stopped: the model kept making the same {how} to {name}."
            call_id, seconds = result.tool_call_id, time.monotonic() - started
            self._history.add(
                ToolResult(call_id=call_id, name=name, text=text, error=failed, seconds=seconds)
            )
            space.display.result(name, text, failed)
            return reworded(result, text)


class Calls(AgentMiddleware[Any, Any, Any]):
    """The innermost middleware, which sees what the model and the tools really get."""

    def __init__(self, space: Workspace, context: Context) -> None:
        self._space, self._context, self._history = space, context, context.history

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        if self._history.compacted and (pinned := self._context.config.pinned):
            request = after_messages(request, compaction.pinned_block(pinned))
        self._space.seen = files.whole_texts(request.messages)
        name, started = self._context.backend.name, time.monotonic()
        self._space.display.waiting()
        try:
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
        call, tool, space = request.tool_call, request.tool, self._space
        if tool is None:
            name = "" if call["name"] == replies.NAMELESS else call["name"]
            return failure(call, schemas.wrong_name(name, space.offered))
        if replies.UNREADABLE in call["args"]:
            return failure(call, f"The arguments are not JSON. Call {schemas.signature(tool)}.")
        try:
            if problem := schemas.wrong_arguments(tool, call["args"]):
                return failure(call, problem)
            result = handler(request)
        except Exception as error:
            text = _explained(call["name"], error)
            result = failure(call, space.without_private_lines(text))
            if not isinstance(error, Missed | Declined):
                _note_unwritten(space, call, text, refused=True)
        assert isinstance(result, ToolMessage)
        # Half a surrogate pair can't be sent to a server, and would spoil every later request.
        text = str(result.text).encode(errors="replace").decode()
        return reworded(result, clip(text, space.room + 400))


def _explained(tool: str, error: Exception) -> str:
    if isinstance(error, SutureError):
        return str(error)
    if isinstance(error, OSError):
        return f"{tool} failed: {error.strerror or error}."
    return f"{tool} failed: {type(error).__name__}: {error}"


def _note_unwritten(space: Workspace, call: ToolCall, reason: str, refused: bool) -> None:
    if call["name"] in EDITORS:
        arguments = call["args"]
        wanted = next((arguments[it] for it in ("new", "content", "code") if it in arguments), "")
        space.verdict.not_written(str(arguments.get("path", "")), reason, refused, str(wanted))
