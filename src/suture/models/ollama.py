"""A model served by Ollama, through its own interface, which can be told not to cut a prompt."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any

from suture.models.base import RIVALS, Prompt, Reply, Token
from suture.models.names import DEFAULT_WINDOW, Options
from suture.models.recorded import as_dicts
from suture.models.remote import Remote
from suture.models.wire import Deadline, Server, checked_url

PORT = 11434
NEVER_CUT = {"truncate": False, "shift": False}


def address(url: str | None) -> str:
    """The URL given, else `OLLAMA_HOST`, read as Ollama reads it."""
    text = (url or os.environ.get("OLLAMA_HOST", "")).strip().strip("\"'")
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
        if_down="Start it with `ollama serve`, or set OLLAMA_HOST to where it runs.",
        if_missing=f"Get the model with `ollama pull {model}`, or choose one from `ollama list`.",
    )


def installed(url: str | None = None, wait: float = 2.0) -> list[str]:
    """The models on the server that can chat, and run there."""
    models = server("NAME", url).call("/api/tags", None, Deadline(wait)).get("models") or ()
    return [it["name"] for it in models if "embed" not in it["name"] and not it.get("remote_host")]


class Ollama(Remote):
    def __init__(self, model: str, options: Options) -> None:
        super().__init__(model, options)
        self.server = server(model, options.url)

    def choice_schema(self, choices: tuple[str, ...]) -> Mapping[str, Any]:
        return {"type": "string", "enum": choices}

    def send(self, prompt: Prompt, on_text: Callable[[str], None], deadline: Deadline) -> Reply:
        pieces: list[str] = []
        tokens: list[Token] = []
        last: Mapping[str, Any] = {}
        with closing(self.server.stream("/api/chat", self._body(prompt), deadline)) as events:
            for last in events:
                pieces.append(last.get("message", {}).get("content", ""))
                tokens += map(Token.of, last.get("logprobs") or ())
                on_text(pieces[-1])
        return Reply(
            "".join(pieces),
            # A reply that repeats one token is ended with no last chunk at all.
            cut_off=not last.get("done") or last.get("done_reason") != "stop",
            tokens_in=last.get("prompt_eval_count", 0),
            tokens_out=last.get("eval_count", 0),
            read_seconds=seconds(last.get("prompt_eval_duration")),
            write_seconds=seconds(last.get("eval_duration")),
            tokens=tuple(tokens),
        )

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        options: dict[str, Any] = {
            "num_ctx": self.options.window or DEFAULT_WINDOW,
            "num_predict": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            "repeat_penalty": 1.0,
        }
        if prompt.stop:
            options["stop"] = prompt.stop
        if self.options.threads:
            options["num_thread"] = self.options.threads
        body = {
            "model": self.model,
            "messages": as_dicts(prompt, with_prefill=True),
            "options": options,
            "think": False,
            **NEVER_CUT,
        }
        if prompt.schema is not None:
            body["format"] = dict(prompt.schema)
        if prompt.logprobs:
            body |= {"logprobs": True, "top_logprobs": RIVALS}
        return body


def seconds(nanoseconds: int | None) -> float | None:
    return None if nanoseconds is None else nanoseconds / 1e9
