"""The chat model of the published conditions, which for Ollama is LangChain's `ChatOllama`."""

from collections.abc import Iterator
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_ollama import ChatOllama
from pydantic import Field

from suture.models import chat, ollama
from suture.models.backend import Stream, with_calls
from suture.models.base import Prompt
from suture.models.names import Options, parse
from suture.models.remote import Heard
from suture.models.wire import Deadline


def chat_model(
    name: str, options: Options, max_tokens: int = chat.DEFAULT_MAX_TOKENS, **sampling: Any
) -> BaseChatModel:
    """`sampling` is the temperature and the seed."""
    if (parsed := parse(name)).kind != "ollama":
        url, window, timeout = options.url, options.window, options.timeout
        return chat.chat_model(
            name, url=url, window=window, timeout=timeout, max_tokens=max_tokens, **sampling
        )
    backend = ollama.Ollama(parsed.target, options)
    return CheckedOllama(
        model=parsed.target,
        base_url=backend.server.url,
        num_ctx=backend.window(),
        num_predict=max_tokens,
        repeat_penalty=1.0,
        reasoning=False,
        backend=backend,
        **sampling,
    )


class CheckedOllama(ChatOllama):
    """`ChatOllama` makes the request and suture sends it: its own client can't forbid cutting a
    prompt, has no deadline, and empties the schema of an optional parameter."""

    backend: ollama.Ollama = Field(exclude=True, repr=False)

    # LangChain's defaults run the checked, synchronous path in a thread.
    _astream = BaseChatModel._astream
    _agenerate = BaseChatModel._agenerate
    _generate = chat.Chat._generate

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        given = self._chat_params(messages, stop, **kwargs) | ollama.NEVER_CUT
        body: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        body["tools"] = tools = tuple(map(ollama.with_plain_types, body.get("tools", ())))
        stream = with_calls(Prompt("chat", (), 0, tools=tools), self._exchange(body))
        return chat.chunks(self.model, stream, self.backend)

    def _exchange(self, body: dict[str, Any]) -> Stream:
        heard, shown = Heard(), 0
        for _ in self.backend.listen(body, heard, Deadline(self.backend.options.timeout)):
            yield heard.text[shown:]
            shown = len(heard.text)
        return heard.end
