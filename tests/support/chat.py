"""A conversation with a scripted model, in a project of a few files."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from support import servers

from suture.agent import config, history
from suture.agent.approvals import Approvals
from suture.agent.backends import Backend
from suture.agent.control import Display
from suture.agent.session import Session
from suture.agent.setup import Setup
from suture.models.scripted import ScriptedModel
from suture.source.project import Project
from suture.transcripts import records
from suture.transcripts.writer import Transcript

BOX = "def area(width, height):\n    return width + height\n\n\ndef name():\n    return 'box'\n"
TEST_BOX = "from box import area\n\n\ndef test_area():\n    assert area(2, 3) == 6\n"
FILES = {"box.py": BOX, "notes.txt": "one\ntwo\nthree\n"}
PYTHON = sys.executable

# Enough tokens read that the prompt doesn't look cut.
openai_says = partial(servers.openai_says, tokens=(900, 7))


def call(tool: str, /, **arguments) -> dict:
    return {"name": tool, "args": arguments}


def as_constrained(*calls: dict) -> str:
    return json.dumps({"calls": [{"name": it["name"], "arguments": it["args"]} for it in calls]})


@dataclass
class Script:
    replies: list
    """Text, a call, a list of calls, a message, an exception, or a function that gives one."""
    requests: list[list] = field(default_factory=list)
    tools: list[list[dict]] = field(default_factory=list)


class ScriptedChat(BaseChatModel):
    script: object

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, *, tool_choice=None, **settings):
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools], **settings)

    def _reply(self, messages, settings) -> AIMessage:
        self.script.requests.append(messages)
        self.script.tools.append(settings.get("tools", []))
        reply = self.script.replies.pop(0)
        reply = reply() if callable(reply) else reply
        if isinstance(reply, BaseException):
            raise reply
        if isinstance(reply, str | AIMessage):
            return AIMessage(reply) if isinstance(reply, str) else reply
        calls, turn = [reply] if isinstance(reply, dict) else reply, len(self.script.requests)
        return AIMessage("", tool_calls=[{**c, "id": f"c{turn}.{i}"} for i, c in enumerate(calls)])

    def _generate(self, messages, stop=None, run_manager=None, **settings):
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages, settings))])

    def _stream(self, messages, stop=None, run_manager=None, **settings):
        yield ChatGenerationChunk(message=AIMessageChunk(""))
        whole = self._reply(messages, settings).model_dump(exclude={"type", "id"})
        yield ChatGenerationChunk(message=AIMessageChunk(**whole))


class Shown(Display):
    def __init__(self):
        self.notes, self.pieces, self.diffs = [], [], []

    def note(self, text):
        self.notes.append(text)

    def text(self, piece):
        self.pieces.append(piece)

    def wrote(self, diff):
        self.diffs.append(diff)


@dataclass
class Talk:
    session: Session
    script: Script
    model: ScriptedModel
    """Answers side questions, and the loop's own when calls are constrained."""
    shown: Shown
    opened: list[str]

    def ask(self, request="Do it."):
        return self.session.ask(request)

    def records(self, kind) -> list:
        return [it for it in history.read(self.session.history.transcript.path) if type(it) is kind]

    def results(self) -> list:
        """In the order of their calls."""
        by_id = {result.call_id: result for result in self.records(records.ToolResult)}
        calls = [it for reply in self.records(records.ModelCall) for it in reply.tool_calls]
        return [by_id[it.id] for it in calls if it.id in by_id]

    def texts(self) -> list[str]:
        return [result.text for result in self.results()]

    def decisions(self, extension: str) -> list:
        made = self.records(records.Decision)
        return [it for it in made if it.extension == extension and it.action != "loaded"]

    def sent(self, index: int = -1) -> list[tuple]:
        return [
            (m.type, m.content, getattr(m, "tool_calls", [])) for m in self.script.requests[index]
        ]


def write_files(root: Path, files: dict) -> None:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


@contextmanager
def talking(
    root: Path,
    *replies,
    files=FILES,
    side=(),
    approvals=None,
    window=8192,
    small=False,
    resume=None,
    **settings,
) -> Iterator[Talk]:
    write_files(root, files)
    script, model, shown, opened = Script(list(replies)), ScriptedModel(side), Shown(), []

    def open_backend(name):
        opened.append(name)
        return Backend(name, model, ScriptedChat(script=script), "native", window, small)

    project = Project(root)
    approvals = approvals or Approvals(everything=True)
    made = Setup(project, config.parse(settings, "test"), approvals, "first", open_backend, shown)
    with Session(made, resume or Transcript.start("chat", project.root)) as session:
        yield Talk(session, script, model, shown, opened)


def ran(root: Path, *replies, request="Do it.", **options) -> Talk:
    """One request, ended by a plain answer."""
    with talking(root, *replies, "Done.", **options) as talk:
        talk.outcome = talk.ask(request)
    return talk
