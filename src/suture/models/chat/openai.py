"""`ChatOpenAI`, with one deadline a call, and checks that neither prompt nor reply was cut."""

import json
from collections.abc import Iterator
from typing import Any

import httpx2
import openai as client
from langchain_core import exceptions
from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage, ToolCallChunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI
from pydantic import Field, SecretStr

from suture.models import openai, wire
from suture.models.names import Name, Options


def build(
    name: Name, options: Options, temperature: float, seed: int | None, max_tokens: int
) -> BaseChatModel:
    server = openai.server(options.url)
    return CheckedOpenAI(
        model=name.target,
        base_url=server.url,
        api_key=SecretStr(server.key or "none"),
        temperature=temperature,
        seed=seed,
        timeout=options.timeout,
        max_retries=0,
        stream_usage=True,
        use_responses_api=False,
        # Local servers know `max_tokens`, which ChatOpenAI would rename.
        extra_body={**openai.EXTRAS, "max_tokens": max_tokens},
        # With a transport of its own, a client ignores the proxy variables.
        http_client=httpx2.Client(transport=httpx2.HTTPTransport()),
        server=server,
        limits=options,
    )


class CheckedOpenAI(ChatOpenAI):
    server: wire.Server = Field(exclude=True)
    limits: Options = Field(exclude=True)

    # LangChain's defaults run the checked, synchronous path in a thread.
    _astream = BaseChatModel._astream
    _agenerate = BaseChatModel._agenerate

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
        whole = AIMessageChunk(content="")
        facts: dict[str, Any] = {}
        for chunk in self._chunks(messages, stop, kwargs):
            assert isinstance(chunk.message, AIMessageChunk)
            whole += chunk.message
            facts |= chunk.generation_info or {}
            yield ChatGenerationChunk(message=AIMessageChunk(content=chunk.message.content))
        openai.check_whole(
            self.server,
            self.model_name,
            "\n".join(str(message.text) for message in messages),
            whole.usage_metadata["input_tokens"] if whole.usage_metadata else 0,
            facts.get("system_fingerprint"),
            self.limits.window,
        )
        # Calls wait until now because LangChain completes half-written JSON without a word.
        finished = facts.get("finish_reason") in ("stop", "tool_calls")
        found = [_strict(call) for call in whole.tool_call_chunks] if finished else []
        facts["finish_reason"] = "tool_calls" if found else "stop" if finished else "length"
        yield ChatGenerationChunk(
            message=AIMessageChunk(
                content="",
                tool_call_chunks=found,
                usage_metadata=whole.usage_metadata,
                response_metadata=facts,
                chunk_position="last",
            )
        )

    def _chunks(
        self, messages: list[BaseMessage], stop: list[str] | None, kwargs: dict[str, Any]
    ) -> Iterator[ChatGenerationChunk]:
        deadline = wire.Deadline(self.limits.timeout)
        limit = {"max_tokens": kwargs.pop("max_tokens")} if "max_tokens" in kwargs else {}
        extra = {**(self.extra_body or {}), **limit}
        while True:
            try:
                for chunk in super()._stream(messages, stop, **{**kwargs, "extra_body": extra}):
                    deadline.left()
                    yield chunk
                return
            except exceptions.IncompleteStreamError:
                return
            except (client.OpenAIError, httpx2.HTTPError) as error:
                if openai.refuses_extras(error) and extra.keys() & openai.EXTRAS.keys():
                    extra = {key: extra[key] for key in extra if key not in openai.EXTRAS}
                elif "max_completion_tokens" in str(error) and "max_tokens" in extra:
                    extra["max_completion_tokens"] = extra.pop("max_tokens")
                else:
                    raise self._translated(error) from error

    def _translated(self, error: Exception) -> Exception:
        if isinstance(error, client.APITimeoutError | httpx2.TimeoutException):
            return wire.timed_out(self.limits.timeout)
        if isinstance(error, client.APIConnectionError | httpx2.HTTPError):
            return wire.unreachable(self.server.url, error.__cause__ or error, self.server.if_down)
        body = getattr(error, "body", None)
        detail = wire.error_text(json.dumps(body)) if body else str(error)
        status = getattr(error, "status_code", 500)
        return wire.rejection(self.server.url, status, detail, self.server.if_missing)


def _strict(call: ToolCallChunk) -> ToolCallChunk:
    """Arguments that aren't whole JSON make an invalid call, not a mended one."""
    try:
        json.loads(call["args"] or "{}", strict=False)
    except (ValueError, RecursionError):
        return {**call, "args": f"(not JSON) {call['args']}"}
    return call
