"""A model behind any server that speaks OpenAI's chat completions."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from suture.models.base import RIVALS, ModelError, Prompt, Reply, Token
from suture.models.names import Options
from suture.models.recorded import as_dicts
from suture.models.remote import Remote
from suture.models.wire import Deadline, Rejected, Server, checked_url, overflow

EXTRAS: Mapping[str, Any] = {
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
    "repeat_penalty": 1.0,
}
"""Fields that local servers need and others may refuse."""
MAX_STOPS = 4
CHARACTERS_A_TOKEN = 3
"""Low for code, so that an estimate errs towards refusing."""


def server(url: str | None) -> Server:
    if not url:
        raise ModelError("An openai: model needs its server: add --url http://127.0.0.1:8080/v1.")
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise ModelError("OPENAI_API_KEY holds a space or another character that no key has.")
    return Server(checked_url(url), key or None)


def refuses_extras(error: Exception) -> bool:
    return any(name in str(error) for name in (*EXTRAS, "continue_final_message"))


def check_whole(
    at: Server, model: str, text: str, tokens_in: int, fingerprint: str | None, window: int | None
) -> None:
    """This interface can't forbid cutting a prompt, so look for the signs afterwards."""
    if not tokens_in:
        return
    # No tokeniser in use joins words across spaces often enough to halve their number.
    if tokens_in < len(text.split()) // 2:
        raise overflow(f"the server read only {tokens_in:,} tokens of it")
    if window and tokens_in >= window:
        raise overflow(f"{tokens_in:,} tokens, and the window is {window:,}")
    # Ollama drops whole messages until the rest fit, so there a low count proves nothing.
    held = _ollama_window(at, model) if fingerprint == "fp_ollama" else None
    if held and max(tokens_in, len(text) // CHARACTERS_A_TOKEN) >= held:
        raise overflow(f"Ollama's /v1 cuts it at {held:,} tokens; ollama:{model} doesn't")


def _ollama_window(at: Server, model: str) -> int | None:
    try:
        loaded = replace(at, url=at.url.removesuffix("/v1")).call("/api/ps", None, Deadline(5))
    except ModelError:  # behind a proxy that passes only /v1
        return None
    ours = (it for it in loaded.get("models", ()) if it["name"] in (model, f"{model}:latest"))
    return next((it.get("context_length") for it in ours), None)


class OpenAI(Remote):
    def __init__(self, model: str, options: Options) -> None:
        super().__init__(model, options)
        self.server = server(options.url)
        self._extras = EXTRAS
        self._limit = "max_tokens"

    def choice_schema(self, choices: tuple[str, ...]) -> Mapping[str, Any]:
        return {
            "type": "object",
            "properties": {"choice": {"type": "string", "enum": choices}},
            "required": ["choice"],
            "additionalProperties": False,
        }

    def send(self, prompt: Prompt, on_text: Callable[[str], None], deadline: Deadline) -> Reply:
        while True:
            try:
                return self._send(prompt, on_text, deadline)
            except Rejected as error:
                if self._extras and refuses_extras(error):
                    self._extras = {}
                elif self._limit == "max_tokens" and "max_completion_tokens" in str(error):
                    self._limit = "max_completion_tokens"
                else:
                    raise

    def _send(self, prompt: Prompt, on_text: Callable[[str], None], deadline: Deadline) -> Reply:
        pieces: list[str] = []
        tokens: list[Token] = []
        finish = None
        facts: dict[str, Any] = {}
        body = self._body(prompt)
        with closing(self.server.stream("/chat/completions", body, deadline)) as events:
            for event in events:
                facts |= {key: value for key, value in event.items() if value}
                for choice in event.get("choices") or ():
                    pieces.append((choice.get("delta") or {}).get("content") or "")
                    tokens += map(Token.of, (choice.get("logprobs") or {}).get("content") or ())
                    finish = choice.get("finish_reason") or finish
                    on_text(pieces[-1])
        usage, timings = facts.get("usage", {}), facts.get("timings", {})
        reply = Reply(
            "".join(pieces),
            cut_off=finish != "stop",
            tokens_in=usage.get("prompt_tokens", 0),
            tokens_out=usage.get("completion_tokens", 0),
            tokens_cached=(usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
            read_seconds=timings["prompt_ms"] / 1000 if "prompt_ms" in timings else None,
            write_seconds=timings["predicted_ms"] / 1000 if "predicted_ms" in timings else None,
            tokens=tuple(tokens),
        )
        text = "\n".join(message["content"] for message in body["messages"])
        fingerprint = facts.get("system_fingerprint")
        check_whole(
            self.server, self.model, text, reply.tokens_in, fingerprint, self.options.window
        )
        return reply

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self.model,
            "messages": as_dicts(prompt, with_prefill=True),
            self._limit: prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            "stream": True,
            "stream_options": {"include_usage": True},
            **self._extras,
        }
        if prompt.prefill and self._extras:  # vLLM's way to continue a message
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        if prompt.stop:
            body["stop"] = prompt.stop[:MAX_STOPS]
        if prompt.schema is not None:
            schema = {"name": "reply", "schema": dict(prompt.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if prompt.logprobs:
            body |= {"logprobs": True, "top_logprobs": RIVALS}
        return body
