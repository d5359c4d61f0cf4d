"""The embedded model as a chat model. Tool calls are written and read as `<tool_call>` JSON,
because SmolLM3's template leaves earlier calls out and llama.cpp then finds no new ones."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field

from suture.models.base import Reply
from suture.models.chat import calls
from suture.models.embedded.rendering import Rendered, Renderer
from suture.models.embedded.runtime import Runtime
from suture.models.names import Name, Options
from suture.models.wire import overflow

_ROLES = {"system": "system", "ai": "assistant", "AIMessageChunk": "assistant"}
_HOW_TO_CALL = """\
You can call these tools:
<tools>
{tools}
</tools>
To call one, write:
{example}"""


def build(
    name: Name, options: Options, temperature: float, seed: int | None, max_tokens: int
) -> BaseChatModel:
    return ChatEmbedded(
        model=name.target,
        runtime=Runtime(name, options),
        temperature=temperature,
        seed=seed,
        max_tokens=max_tokens,
    )


class ChatEmbedded(BaseChatModel):
    model: str
    runtime: Runtime = Field(exclude=True, repr=False)
    temperature: float
    seed: int | None
    max_tokens: int

    @property
    def _llm_type(self) -> str:
        return "suture-embedded"

    def bind_tools(
        self,
        tools: Sequence[dict[str, Any] | type | Callable[..., Any] | BaseTool],
        *,
        tool_choice: str | None = None,
        **kwargs: Any,
    ) -> Runnable[LanguageModelInput, AIMessage]:
        described = [convert_to_openai_tool(tool) for tool in tools]
        return self.bind(tools=described, tool_choice=tool_choice, **kwargs)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, **kwargs))

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        tools = [tool["function"] for tool in kwargs.get("tools") or ()]
        names = [tool["name"] for tool in tools]
        prefill = _forced_start(kwargs.get("tool_choice"), names)
        seed = kwargs.get("seed", self.seed)
        request = {
            "temperature": kwargs.get("temperature", self.temperature),
            "seed": -1 if seed is None else seed,
            "stop": stop or [],
            # Where these tags are control tokens, they would be dropped from the text.
            "preserved_tokens": [calls.OPEN, calls.CLOSE],
        }
        max_tokens = kwargs.get("max_tokens", self.max_tokens)
        splitter = calls.Splitter(names)
        splitter.take(prefill)
        with self.runtime.turn() as turn:
            prompt = _render(turn.renderer, messages, tools, prefill)
            with closing(turn.write(prompt, max_tokens, request)) as parts:
                while isinstance(part := next(parts), str):
                    yield ChatGenerationChunk(message=AIMessageChunk(content=splitter.take(part)))
        if part.cut_off and part.tokens_in + part.tokens_out >= turn.window:
            raise overflow(f"it and its reply need more than {turn.window:,} tokens")
        yield self._last_chunk(part, *splitter.finish(cut_off=part.cut_off))

    def _last_chunk(self, reply: Reply, text: str, found: list[calls.Call]) -> ChatGenerationChunk:
        chunks = [
            tool_call_chunk(
                name=call.name,
                # The text starts with its tag, so LangChain can't mend it into a different call.
                args=call.text if call.arguments is None else json.dumps(call.arguments),
                id=calls.new_id(),
                index=index,
            )
            for index, call in enumerate(found)
        ]
        message = AIMessageChunk(
            content=text,
            tool_call_chunks=chunks,
            usage_metadata={
                "input_tokens": reply.tokens_in,
                "output_tokens": reply.tokens_out,
                "total_tokens": reply.tokens_in + reply.tokens_out,
                "input_token_details": {"cache_read": reply.tokens_cached or 0},
            },
            response_metadata={
                "model_name": self.model,
                "finish_reason": "length" if reply.cut_off else "tool_calls" if found else "stop",
                "read_seconds": reply.read_seconds,
                "write_seconds": reply.write_seconds,
            },
            chunk_position="last",
        )
        return ChatGenerationChunk(message=message)


def _forced_start(choice: object, names: list[str]) -> str:
    if isinstance(choice, dict):
        choice = choice.get("function", {}).get("name")
    if choice in names:
        return f'{calls.OPEN}\n{{"name": {json.dumps(choice)}, "arguments":'
    return f'{calls.OPEN}\n{{"name":' if names and choice in ("any", "required", True) else ""


def _render(
    renderer: Renderer, messages: list[BaseMessage], tools: list[dict[str, Any]], prefill: str
) -> Rendered:
    plain = [{"role": _ROLES.get(it.type, "user"), "content": _content(it)} for it in messages]
    has_system = bool(plain) and plain[0]["role"] == "system"
    if tools:
        wrapped = [{"type": "function", "function": tool} for tool in tools]
        sample = renderer.text([{"role": "user", "content": "Hello"}], wrapped)
        if calls.OPEN in sample and '"arguments"' in sample:  # the template teaches this form
            return renderer.render(plain, int(has_system), prefill, wrapped)
        lesson = _HOW_TO_CALL.format(
            tools="\n".join(json.dumps(tool, ensure_ascii=False) for tool in tools),
            example=calls.written("TOOL", {"PARAMETER": "VALUE"}),
        )
        system = f"{plain.pop(0)['content']}\n\n{lesson}" if has_system else lesson
        plain.insert(0, {"role": "system", "content": system})
    return renderer.render(plain, int(has_system or bool(tools)), prefill)


def _content(message: BaseMessage) -> str:
    parts = [str(message.text)]
    if isinstance(message, AIMessage):
        parts += (calls.written(call["name"], call["args"]) for call in message.tool_calls)
        parts += (f"{call['args']}{calls.CLOSE}" for call in message.invalid_tool_calls)
    return "\n".join(filter(None, parts))
