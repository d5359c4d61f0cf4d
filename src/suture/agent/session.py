"""One conversation with the agent."""

import contextvars
import json
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langsmith import tracing_context

from suture.agent import backends, compaction, prompt, setup, tools, unwritten
from suture.agent.backends import Backend
from suture.agent.constrained import ConstrainedChat
from suture.agent.control import Halt, NestedDisplay
from suture.agent.extensions import loading
from suture.agent.fixing import Fixing
from suture.agent.history import History
from suture.agent.loop import Calls, Turns
from suture.agent.schemas import schema_of
from suture.agent.watching import Lent, Streamed, passing_on_signals
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError
from suture.models.base import Model
from suture.models.recorded import RecordedModel
from suture.rules import tokens
from suture.transcripts import records
from suture.transcripts.writer import Transcript

_PARALLEL_CALLS = 16
_LONGEST_RESULT = 50_000


@dataclass(frozen=True)
class Outcome:
    ok: bool
    message: str
    """The model's answer, or why the request stopped."""
    turns: int
    answered: bool = False


class Session:
    def __init__(
        self, made: setup.Setup, transcript: Transcript, parent: "Session | None" = None
    ) -> None:
        self.setup, self.config = made, made.config
        self.history = History(transcript)
        self.space: Workspace = Workspace(
            made.project,
            made.approvals,
            made.display,
            made.config.command_timeout,
            parent.space.interrupted if parent else threading.Event(),
        )
        self._parent = parent
        self._backends: dict[str, Backend] = parent._backends if parent else {}
        self._soon: list[Callable[[], object]] = []
        self._overhead = 0
        with ExitStack() as stack:
            self.switch_model(made.model)
            remote = setup.mcp_tools(self.config, self.space, stack)
            self.tools = {
                t.name: t for t in [*tools.built_in(self.space, self, self.model), *remote]
            }
            self.on = {*tools.DEFAULT, *(tool.name for tool in remote)}
            if self.config.tools is not None:
                self.on = tools.chosen(self.config.tools, list(self.tools), list(self.on))
            if parent:  # one level deep, with no tool that its parent lacks
                self.on = (parent.on & self.tools.keys()) - {"delegate"}
            self.extensions = loading.load(
                self.config.extensions,
                self.history,
                made.display.note,
                root=made.project.root,
                docs=setup.docs(self.config, made.project),
                judge=setup.judge(self.config, self.model),
                turn=lambda: self.history.turns + 1,
            )
            self._closing = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()
        for backend in () if self._parent else self._backends.values():
            backend.model.close()

    def ask(self, request: str) -> Outcome:
        """Work on one request until the model answers or is stopped."""
        space = self.space
        space.halt, space.fixing, space.written, self._soon = None, Fixing(request), [], []
        if self._parent is None:
            space.interrupted.clear()
        if tokens.estimate(request) > self.backend.window // 2:
            raise SutureError(
                f"The request would take over half of the model's window of {self.backend.window:,}"
                " tokens. Put the long part in a file and name the file, or raise `window`."
            )
        self.history.add(records.User(text=request.encode(errors="replace").decode()))
        turns = Turns(self)
        outcome = Outcome(False, "Interrupted.", 0)
        try:
            # Tracing would send the user's code to LangSmith if its variables happen to be set.
            with passing_on_signals(space.interrupted), tracing_context(enabled=False):
                self._run(turns)
            outcome = Outcome(True, turns.answer, turns.count, answered=True)
            if space.fixing.active and (failure := space.fixing.failure):
                state = "was not run after the change" if space.fixing.edited else "still fails"
                outcome = Outcome(False, f"Not done: `{failure.command}` {state}.", turns.count)
            elif turns.unwritten.is_so and not space.written:
                said = f"{unwritten.VERDICT} The model said: {turns.answer}"
                outcome = Outcome(False, said, turns.count)
        except Halt as halt:
            outcome = Outcome(False, str(halt), turns.count)
        except Exception as error:
            outcome = Outcome(False, str(error), turns.count)
            raise
        finally:
            self.history.add(
                records.Outcome(ok=outcome.ok, message=outcome.message, diff=space.diff)
            )
        return outcome

    def _run(self, turns: Turns) -> None:
        own = [tool for name, tool in self.tools.items() if name in self.on]
        added = [tool for it in self.extensions.values() for tool in getattr(it, "tools", ())]
        if (names := [tool.name for tool in (*added, *own)]) != self.space.offered:
            self.space.offered = names
            self.history.add(records.Tools(names=names))
        system = prompt.system_prompt(self.space, self.backend.window)
        described = [(tool.name, tool.description, schema_of(tool)) for tool in (*added, *own)]
        self._overhead = tokens.estimate(system + json.dumps([described, self.config.pinned]))
        agent = create_agent(
            self.chat(),
            own,
            system_prompt=system,
            middleware=[turns, *self.extensions.values(), Calls(self)],
        )
        agent.invoke(
            {"messages": []},
            {"callbacks": [Streamed(self.space)], "max_concurrency": _PARALLEL_CALLS},
        )

    def between_turns(self) -> None:
        while self._soon:
            self._soon.pop(0)()
        if self.used() > self.backend.window * compaction.FULL:
            self.compact()

    def used(self) -> int:
        """About how many tokens the next request holds."""
        messages = self.history.messages()
        estimate = self._overhead + compaction.size(messages)
        if not self.history.counted:
            return estimate
        last = max(i for i, message in enumerate(messages) if isinstance(message, AIMessage))
        return self.history.counted + compaction.size(messages[last + 1 :])

    def chat(self) -> BaseChatModel:
        if self.backend.calls == "native":
            return self.backend.native
        ask = Lent(self.backend, self.space).answer
        return ConstrainedChat(ask=ask, max_tokens=backends.reply_tokens(self.backend.window))

    def model(self) -> Model:
        return RecordedModel(
            self.backend.name, Lent(self.backend, self.space), self.history.transcript
        )

    def constrain(self) -> bool:
        """Give up on the model's own tool calls, unless the user asked for them."""
        if self.backend.calls != "native" or self.config.calls != "auto":
            return False
        self.backend.calls = "constrained"
        self.space.display.note("The model's own tool calls don't work. Using constrained ones.")
        return True

    def compact(self) -> bool:
        if len(self.history.messages()) < 2:
            return False
        self.space.display.note("Compacting the conversation.")
        self.space.known.clear()
        return compaction.compact(
            self.history, self.model(), self.backend.window, self.config.pinned
        )

    def start_afresh(self, task: str = "") -> None:
        self.space.known.clear()
        self.history.add(records.Compaction(summary=""))
        if task:
            self.history.add(records.Notice(text=task))

    def switch_model(self, name: str) -> None:
        self.backend = self._backend(name)
        self.space.brief = self.backend.small
        self.space.room = min(self.backend.window * 16 // 10, _LONGEST_RESULT)

    def tell(self, text: str) -> None:
        """Let the model know of something that happened outside its turns."""
        self.history.add(records.Notice(text=text))

    def _backend(self, name: str) -> Backend:
        """The only place where a model is opened, so the allowed list holds for nested runs too."""
        backends.check_allowed(name, self.config.allowed_models)
        if name not in self._backends:
            self._backends[name] = self.setup.open_backend(name)
            if self.config.calls != "auto":
                self._backends[name].calls = self.config.calls
        return self._backends[name]

    def _chosen_by_the_model(self, name: str) -> str:
        """With no list, a model keeps to those the user opened: a new one may cost or download."""
        allowed = self.config.allowed_models or list(self._backends)
        if name not in allowed:
            raise Refused(f"{name} is not an allowed model. Use one of: {', '.join(allowed)}.")
        return self._backend(name).name

    def compact_soon(self) -> None:
        self._soon.append(self.compact)

    def start_afresh_soon(self, task: str) -> None:
        self._soon.append(partial(self.start_afresh, task.strip() or self.history.request))

    def switch_model_soon(self, name: str) -> None:
        self._soon.append(partial(self.switch_model, self._chosen_by_the_model(name)))

    def delegate(self, task: str, model: str) -> str:
        modes = {name: extension.mode for name, extension in self.extensions.items()}
        made = replace(
            self.setup,
            config=self.config.model_copy(update={"mcp": {}, "tools": None, "extensions": modes}),
            model=self._chosen_by_the_model(model or self.backend.name),
            display=NestedDisplay(self.setup.display),
        )
        transcript = Transcript.start("run", made.project.root, parent=self.history.id)
        with Session(made, transcript, parent=self) as nested:
            nested.history.compacted = True  # it has seen none of this conversation: pin the rules
            try:
                # An empty context, or LangGraph would make the nested run a part of this one.
                outcome = contextvars.Context().run(nested.ask, task)
            finally:
                self.space.written += nested.space.written
        after = self.space.fixing.wrote() if nested.space.written else ""
        if nested.space.declined:
            raise Halt(outcome.message)
        if not outcome.ok:
            raise SutureError(outcome.message)
        return outcome.message + after
