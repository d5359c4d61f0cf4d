"""Any back end as a LangChain chat model.

`finish_reason` in `response_metadata` is "stop", "tool_calls" or "length", and a reply that was
cut off ("length") carries no tool call.
"""

import json
import secrets
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, Literal

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field

from suture.models import wire
from suture.models.backend import Stream, Streaming, with_calls
from suture.models.base import Call, Message, Prompt, Reply
from suture.models.names import DEFAULT_TIMEOUT, Options
from suture.models.opening import open_backend

DEFAULT_MAX_TOKENS = 2048


def chat_model(
    name: str,
    *,
    url: str | None = None,
    window: int | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    think: bool = False,
    temperature: float = 0.0,
    seed: int | None = None,
    max_tokens: int = DEFAULT_MAX_TOKENS,
) -> BaseChatModel:
    """Nothing is contacted, downloaded or loaded until the first call."""
    options = Options(url, window, timeout or DEFAULT_TIMEOUT, threads, think)
    usual = {"temperature": temperature, "seed": seed, "max_tokens": max_tokens}
    return Chat(model=name, backend=open_backend(name, options), usual=usual)


class Chat(BaseChatModel):
    model: str
    backend: Streaming = Field(exclude=True, repr=False)
    usual: dict[str, Any]

    @property
    def _llm_type(self) -> str:
        return "suture"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: str | None = None, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        """`tool_choice` is ignored, as Ollama ignores it."""
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools], **kwargs)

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
        given = self.usual | kwargs
        prompt = Prompt(
            "chat",
            tuple(map(_message, messages)),
            given["max_tokens"],
            stop=tuple(stop or ()),
            temperature=given["temperature"],
            seed=secrets.randbits(31) if given["seed"] is None else given["seed"],
            tools=tuple(given.get("tools") or ()),
        )
        return chunks(self.model, with_calls(prompt, self.backend.write(prompt)), self.backend)


def chunks(model: str, stream: Stream, backend: Streaming) -> Iterator[ChatGenerationChunk]:
    """Calls wait for the last, because LangChain completes half-written JSON without a word."""
    with closing(stream):
        try:
            while True:
                if piece := next(stream):
                    yield ChatGenerationChunk(message=AIMessageChunk(content=piece))
        except StopIteration as end:
            reply: Reply = end.value
    used = reply.tokens_in + reply.tokens_out
    if reply.cut_off and (window := backend.window()) and used >= window:
        raise wire.overflow(f"it and its reply need more than {window:,} tokens")
    message = AIMessageChunk(
        content="",
        tool_call_chunks=[
            tool_call_chunk(
                name=call.name,
                args=f"(not JSON) {call.text}"
                if call.arguments is None
                else json.dumps(call.arguments),
                id=call.id or f"call_{uuid.uuid4().hex[:12]}",
                index=index,
            )
            for index, call in enumerate(reply.calls)
        ],
        chunk_position="last",
        **metadata(reply, model_name=model),
    )
    yield ChatGenerationChunk(message=message)


def metadata(reply: Reply, **more: str) -> dict[str, Any]:
    """How a reply ended and what it cost, as fields of a LangChain message."""
    usage = {
        "input_tokens": reply.tokens_in,
        "output_tokens": reply.tokens_out,
        "total_tokens": reply.tokens_in + reply.tokens_out,
        "input_token_details": {} if (n := reply.tokens_cached) is None else {"cache_read": n},
    }
    response = {
        "finish_reason": "length" if reply.cut_off else "tool_calls" if reply.calls else "stop",
        "read_seconds": reply.read_seconds,
        "write_seconds": reply.write_seconds,
    }
    return {
        "response_metadata": more | response,
        "usage_metadata": usage if reply.tokens_in else None,
    }


def _message(message: BaseMessage) -> Message:
    text = str(message.text)
    if isinstance(message, AIMessage):
        calls = [Call(it["name"], it["args"], id=it["id"] or "") for it in message.tool_calls]
        for it in message.invalid_tool_calls:
            calls.append(Call(it["name"] or "", None, it["args"] or "", it["id"] or ""))
        return Message("assistant", text, tuple(calls))
    if isinstance(message, ToolMessage):
        return Message("tool", text, call_id=message.tool_call_id)
    role: Literal["system", "user"] = "system" if message.type == "system" else "user"
    return Message(role, text)
