"""A model served by Ollama, through its own interface, which can be told not to cut a prompt."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from typing import Any

from suture.models.base import Call, Message, ModelError, Prompt, Reply, Token
from suture.models.names import DEFAULT_WINDOW, Options
from suture.models.remote import Heard, Remote, chat_message
from suture.models.wire import Deadline, Server, api_key, checked_url
from suture.settings import is_loopback

PORT = 11434
CLOUD = "ollama.com"
NEVER_CUT = {"truncate": False, "shift": False}


def address(url: str | None) -> str:
    """The URL given, else `OLLAMA_HOST`, read as Ollama reads it."""
    text = (url or os.environ.get("OLLAMA_HOST", "")).strip().strip("\"'")
    if text == CLOUD:
        return f"https://{CLOUD}"
    if "://" not in text:
        host, slash, path = text.partition("/")
        if not re.search(r"(^[^:]*|\]):\d+$", host):
            host = f"[{host}]:{PORT}" if ":" in host and "[" not in host else f"{host}:{PORT}"
        text = f"http://{'127.0.0.1' if host.startswith(':') else ''}{host}{slash}{path}"
    # A server is told to listen on 0.0.0.0, which not every system lets a client call.
    text = re.sub(r"://0\.0\.0\.0\b", "://127.0.0.1", text)
    return checked_url(text).removesuffix("/v1")


def server(model: str, url: str | None) -> Server:
    return Server(
        address(url),
        api_key("OLLAMA_API_KEY"),
        if_denied="Set OLLAMA_API_KEY to a key that it accepts, or run `ollama signin`.",
        if_down="Start it with `ollama serve`, or set OLLAMA_HOST to where it runs.",
        if_missing=f"Get the model with `ollama pull {model}`, or choose one from `ollama list`.",
    )


def installed(url: str | None = None) -> list[str]:
    """The models on the server that can chat, and run there."""
    models = server("NAME", url).call("/api/tags", None, Deadline(2)).get("models") or ()
    return [it["name"] for it in models if "embed" not in it["name"] and not it.get("remote_host")]


class Ollama(Remote):
    OPTIONAL = ("think", "format", "logprobs")

    def __init__(self, model: str, options: Options) -> None:
        super().__init__(model, options, server(model, options.url))

    def window(self) -> int:
        return self.options.window or DEFAULT_WINDOW

    @cached_property
    def about(self) -> Any:
        return self.server.call("/api/show", {"model": self.model}, Deadline(self.options.timeout))

    def is_free(self) -> bool:
        """Ollama passes some models on to a paid service."""
        is_here = is_loopback(self.server.url) and not self.model.endswith("cloud")
        return is_here and not self.about.get("remote_host")

    def arranged(self, prompt: Prompt) -> Prompt:
        """Ollama keeps only its last prompt, so all start alike, where there is room for that."""
        led = prompt.behind_its_lead()
        tokens = sum(len(it.content.encode()) for it in led.with_prefill()) // 3 + led.max_tokens
        with suppress(ModelError):  # a fault is for the question itself to report
            return led if led != prompt and tokens < self.window() and self.is_free() else prompt
        return prompt

    def read_ahead(self, prompt: Prompt, *, when_idle: bool) -> None:
        if not when_idle and self.is_free():
            body = self.body(Prompt(prompt.purpose, self.arranged(prompt).messages, 1))
            list(self.listen(body, Heard(), Deadline(self.options.timeout)))

    def choice_schema(self, choices: tuple[str, ...]) -> Mapping[str, Any]:
        return {"type": "string", "enum": choices}

    def listen(self, body: dict[str, Any], heard: Heard, deadline: Deadline) -> Iterator[None]:
        calls: list[Call] = []
        last: Mapping[str, Any] = {}
        with closing(self.server.stream("/api/chat", body, deadline)) as events:
            for last in events:
                message = last.get("message") or {}
                heard.thought += message.get("thinking") or ""
                heard.text += message.get("content") or ""
                if not message.get("thinking"):
                    heard.tokens += tuple(map(Token.of, last.get("logprobs") or ()))
                made = (call["function"] for call in message.get("tool_calls") or ())
                calls += (Call(call["name"], call.get("arguments") or {}) for call in made)
                yield
        read, wrote = last.get("prompt_eval_duration"), last.get("eval_duration")
        heard.end = Reply(
            heard.text,
            # A reply that repeats one token is ended with no last chunk at all.
            cut_off=not last.get("done") or last.get("done_reason") != "stop",
            tokens_in=last.get("prompt_eval_count", 0),
            tokens_out=last.get("eval_count", 0),
            read_seconds=read and read / 1e9,
            write_seconds=wrote and wrote / 1e9,
            calls=tuple(calls),
        )

    def fields(self, prompt: Prompt) -> dict[str, Any]:
        options = {
            "num_ctx": self.window(),
            "num_predict": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            "repeat_penalty": 1.0,
            "presence_penalty": 0.0,
            "frequency_penalty": 0.0,
            "stop": prompt.stop or None,
            "num_thread": self.options.threads,
        }
        called = {call.id: call.name for message in prompt.messages for call in message.calls}
        return {
            "model": self.model,
            "messages": [_message(message, called) for message in prompt.with_prefill()],
            "options": {name: value for name, value in options.items() if value is not None},
            "think": self.options.think,
            "format": prompt.schema and dict(prompt.schema),
            "tools": [with_plain_types(tool) for tool in prompt.tools] or None,
            **NEVER_CUT,
        }


def _message(message: Message, called: Mapping[str, str]) -> dict[str, Any]:
    calls = [
        {"id": it.id, "function": {"name": it.name, "arguments": it.arguments or {}}}
        for it in message.calls
    ]
    tool = called.get(message.call_id) if message.role == "tool" else None
    return chat_message(message, tool_calls=calls, tool_name=tool)


def with_plain_types(tool: Mapping[str, Any]) -> dict[str, Any]:
    """Show `int | None` as `int`, which every template can print."""
    parameters = tool["function"].get("parameters", {})
    properties = {}
    for name, schema in parameters.get("properties", {}).items():
        kinds = [kind for kind in schema.get("anyOf", ()) if kind.get("type") != "null"]
        rest = {key: value for key, value in schema.items() if key != "anyOf"}
        properties[name] = kinds[0] | rest if len(kinds) == 1 else schema
    function = {**tool["function"], "parameters": {**parameters, "properties": properties}}
    return {**tool, "function": function}
