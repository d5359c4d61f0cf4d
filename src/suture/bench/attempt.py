"""What a condition works with: the task, the model, the clock and the transcript."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.utils import message_chunk_to_message
from msgspec import structs

from suture.agent import replies
from suture.bench import tools
from suture.bench.cases import Brief
from suture.bench.chat import chat_model
from suture.bench.plan import Scenario
from suture.bench.results import StopReason
from suture.models.backend import Stream, Streaming
from suture.models.base import Model, Prompt, Timeout
from suture.models.names import Options
from suture.models.opening import open_backend
from suture.models.recorded import RecordedModel
from suture.transcripts.records import ToolResult
from suture.transcripts.writer import Transcript
from suture.version import __version__

SPARE_TOKENS = 1024
_ROLES = {"human": "user", "ai": "assistant"}


@dataclass(frozen=True)
class Finish:
    text: str
    """The final answer or, if `stop` is "declined", the reason."""
    stop: StopReason = "done"
    diff: str = ""


class Attempt:
    """One run of one scenario. Its clock starts when it is made.

    Ask the model through `chat` or `model`. They apply the sweep's settings, write the transcript
    and raise when time or window runs out; let those errors pass.
    """

    def __init__(
        self,
        scenario: Scenario,
        brief: Brief,
        workdir: Path,
        transcript: Transcript,
        *,
        url: str | None,
        window: int,
        limit: float,
    ) -> None:
        self.config, self.condition, self.seed = scenario.config, scenario.condition, scenario.seed
        self.brief, self.workdir, self.transcript = brief, workdir, transcript
        self.url, self.window, self.limit = url, window, limit
        self.version = __version__
        """Of the suture that is measured."""
        self.cut_off = False
        """Whether the reply that ended the run was cut short."""
        self.tool_calls = self.ops_total = self.ops_valid = 0
        # Room to retype the file, so that only a reply that runs away is cut short.
        roomy = SPARE_TOKENS + brief.file.stat().st_size // 2
        self.max_tokens = min(self.config.max_tokens or roomy, window)
        self._start = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def seconds_left(self) -> float:
        left = self.limit - self.seconds
        if left <= 0:
            raise Timeout("The scenario's time is up.")
        return left

    def _options(self) -> Options:
        return Options(self.url, self.window, self.seconds_left())

    @property
    def model(self) -> Model:
        """The model as suture's own commands use it."""
        return RecordedModel(self.config.label, _Sampled(self), self.transcript)

    def chat(
        self, messages: Sequence[BaseMessage], offered: Sequence[dict[str, Any]] = ()
    ) -> AIMessage:
        """One turn through LangChain. `offered` holds tool schemas in OpenAI's form."""
        sampling = {"temperature": self.config.temperature, "seed": self.seed}
        model = chat_model(self.config.model_name, self._options(), self.max_tokens, **sampling)
        start = time.monotonic()
        chunks: list[Any] = []
        try:
            for chunk in (model.bind_tools(offered) if offered else model).stream(list(messages)):
                chunks.append(chunk)  # one by one, so that a timeout keeps what was said
        except Exception as error:
            self._write(messages, chunks, start, stop="error", error=str(error))
            raise
        reply = self._write(messages, chunks, start)
        self.cut_off = replies.cut_off(reply)
        return reply

    def _write(
        self, asked: Sequence[BaseMessage], chunks: list[Any], start: float, **fields: object
    ) -> AIMessage:
        reply = message_chunk_to_message(AIMessageChunk(content="") + chunks)
        assert isinstance(reply, AIMessage)
        if not any(it.type == "tool" for it in asked):  # else the earlier records are the prompt
            said = [{"role": _ROLES.get(m.type, m.type), "content": str(m.text)} for m in asked]
            fields["prompt"] = said
        text = "".join([reply.text, *(call["args"] or "" for call in reply.invalid_tool_calls)])
        call = replies.record(reply, self.config.label, time.monotonic() - start)
        self.transcript.add(structs.replace(call, purpose="bench", text=text, **fields))
        return reply

    def use_tool(
        self,
        name: str,
        arguments: Mapping[str, Any],
        call_id: str = "",
        offered: Collection[str] = tools.BY_NAME,
    ) -> str:
        """Run one of the published tools on the file. Any fault is told to the model."""
        start = time.monotonic()
        self.tool_calls += 1
        try:
            result = self._use(name, arguments, offered)
        except (tools.BadCall, SyntaxError) as error:
            result = tools.failure(str(error))
        seconds = time.monotonic() - start
        self.transcript.add(
            ToolResult(
                call_id=call_id, name=name, text=result, error=tools.failed(result), seconds=seconds
            )
        )
        return result

    def _use(self, name: str, arguments: Mapping[str, Any], offered: Collection[str]) -> str:
        if name not in offered:
            raise tools.BadCall(f"there is no tool named {name!r}")
        edits = name in tools.EDITING
        self.ops_total += edits
        checked = tools.checked(name, arguments)
        self.ops_valid += edits
        if edits and self.brief.question:
            raise tools.BadCall("the file is read-only for this task")
        return str(tools.BY_NAME[name](self.brief.file, **checked))

    def note(self, name: str, text: str, *, failed: bool) -> None:
        """Keep something that is not the model's own words, such as a program's output."""
        self.transcript.add(ToolResult(call_id="", name=name, text=text, error=failed, seconds=0))


@dataclass(frozen=True)
class _Sampled(Streaming):
    """Gives each question the time that is left, and the repeat's temperature and seed: greedy
    repeats would be one sample counted several times."""

    attempt: Attempt

    def _opened(self) -> Streaming:
        return open_backend(self.attempt.config.model_name, self.attempt._options())

    def write(self, prompt: Prompt) -> Stream:
        temperature = self.attempt.config.temperature
        # At temperature 0 the questions are exactly those of the command.
        seed = prompt.seed + (self.attempt.seed if temperature else 0)
        sampled = replace(prompt, temperature=max(prompt.temperature, temperature), seed=seed)
        return self._opened().write(sampled)

    def window(self) -> int:
        return self.attempt.window

    def is_free(self) -> bool:
        return self._opened().is_free()

    def batches(self) -> bool:
        return self._opened().batches()
