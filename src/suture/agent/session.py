"""One conversation with the agent: its tools and extensions, and each request from start to end."""

import contextvars
import threading
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Self

from suture.agent import conversation, prompt, setup, tools
from suture.agent.context import Context
from suture.agent.control import Halt
from suture.agent.extensions import loading
from suture.agent.history import History
from suture.agent.loop import Turns
from suture.agent.tools.base import tool
from suture.agent.verdict import Verdict
from suture.agent.workspace import Workspace
from suture.errors import SutureError
from suture.fix.remembered import usual_command
from suture.rules import tokens
from suture.source.writes import Writes
from suture.transcripts import records
from suture.transcripts.writer import Transcript


@dataclass(frozen=True)
class Outcome:
    ok: bool
    message: str
    """The model's answer, or why the request isn't done."""
    turns: int
    answer: str = ""
    """What the model said last, done or not."""


class Session:
    def __init__(
        self, made: setup.Setup, transcript: Transcript, parent: "Session | None" = None
    ) -> None:
        self._setup, self._parent = made, parent
        config, project = made.config, made.project
        self.history = History(transcript)
        self.space: Workspace = Workspace(
            project,
            made.approvals,
            made.display,
            config.command_timeout,
            parent.space.interrupted if parent else threading.Event(),
            parent.space.writes if parent else Writes(project, transcript.path),
            parent.space.verdict if parent else Verdict(project.paths),
            usual_command(project.root),
            unignored=parent.space.unignored if parent else set(),
        )
        opened = parent.context.opened if parent else {}
        self.context: Context = Context(made, self.history, self.space, opened)
        self._top = prompt.top_of_tree(project.root)  # once, so that a cached prompt stays good
        with ExitStack() as stack:
            own = [tool(it, self.space) for it in tools.BUILT_IN] + [tool(Session.delegate, self)]
            own += [tool(it, self.context) for it in conversation.TOOLS]
            remote = setup.mcp_tools(config, self.space, stack)
            self.tools = {it.name: it for it in (*own, *remote)}
            self.on = {*tools.DEFAULT, *(it.name for it in remote)}
            if config.tools is not None:
                self.on = tools.chosen(config.tools, list(self.tools), list(self.on))
            if parent:  # one level deep, with no tool that its parent lacks
                self.on = (parent.on & self.tools.keys()) - {"delegate"}
            self.extensions = loading.load(
                config.extensions,
                self.history,
                made.display.note,
                root=project.root,
                docs=setup.docs(config, self.space),
                judge=setup.judge(config, self.context.model),
            )
            self._closing = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()
        for backend in () if self._parent else self.context.opened.values():
            backend.model.close()

    def ask(self, request: str, *, all_or_nothing: bool = False) -> Outcome:
        """Work on one request until the model answers or is stopped."""
        space, window = self.space, self.context.backend.window
        if tokens.estimate(request) > window // 2:
            raise SutureError(
                f"The request would take over half of the model's window of {window:,} tokens. "
                "Put the long part in a file and name the file, or raise `window`."
            )
        space.halt, space.declined, space.warned_off_tests = None, False, False
        self.context.soon = []
        if self._parent is None:
            space.interrupted.clear()
            space.writes = Writes(space.project, self.history.transcript.path, all_or_nothing)
            space.verdict = Verdict(space.project.paths)
        space.request = request.encode(errors="replace").decode()
        space.stands_alone = not self.history.turns
        self.history.add(records.User(text=space.request))
        turns = Turns(space, self.context, nested=self._parent is not None)
        outcome = Outcome(False, "Interrupted.", 0)
        status: records.Status = "interrupted"
        try:
            turns.run(
                [it for name, it in self.tools.items() if name in tools.usable(self.on)],
                list(self.extensions.values()),
                lambda: prompt.system_prompt(space, self._top, window),
            )
            message = f"Not done: {turns.problem}" if turns.problem else turns.answer
            outcome = Outcome(not turns.problem, message, turns.count, turns.answer)
            status = (
                "declined" if turns.problem else "accepted" if space.writes.made else "answered"
            )
        except Halt as halt:
            status = "rejected" if space.declined else "declined"
            outcome = Outcome(False, str(halt), turns.count)
        except Exception as error:
            status = "failed"
            outcome = Outcome(False, str(error), turns.count)
            raise
        finally:
            self._end(outcome, status)
        return outcome

    def _end(self, outcome: Outcome, status: records.Status) -> None:
        """The files come first: the terminal may be gone, or the transcript's disk full."""
        diff = self.space.writes.diff
        said = "" if self._parent else self.space.writes.end(finished=outcome.ok)
        self.history.add(
            records.Outcome(ok=outcome.ok, message=outcome.message, diff=diff, status=status)
        )
        if diff and not self.space.writes.made:
            self.context.tell("The run did not finish, so its changes to files were taken back.")
        if said:
            self.space.display.note(said)

    def delegate(self, task: str, model: str = "") -> str:
        """Give a task to a new agent, and get its answer."""
        modes = {name: extension.mode for name, extension in self.extensions.items()}
        changes = {"mcp": {}, "tools": None, "extensions": modes}
        made = replace(
            self._setup,
            config=self._setup.config.model_copy(update=changes),
            model=self.context.chosen_by_the_model(model or self.context.backend.name),
        )
        transcript = Transcript.start("run", made.project.root, parent=self.history.id)
        with Session(made, transcript, parent=self) as nested:
            nested.history.compacted = True  # it has seen none of this conversation: pin the rules
            # An empty context, or LangGraph would make the nested run a part of this one.
            outcome = contextvars.Context().run(nested.ask, task)
        if nested.space.declined:
            raise Halt(outcome.message)
        if not outcome.ok:
            raise SutureError(outcome.message)
        return outcome.message
