"""A model behind any server that speaks OpenAI's chat completions."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from suture.models.base import Call, Message, ModelError, Prompt, Reply, Token
from suture.models.names import Options
from suture.models.remote import Heard, Remote, chat_message
from suture.models.wire import Deadline, Server, api_key, checked_url, overflow, parsed

MAX_STOPS = 4
CHARACTERS_A_TOKEN = 3
"""Low for code, so that an estimate errs towards refusing."""

_MUST_REASON = re.compile(r"reasoning\b.{0,40}(mandatory|required|cannot be disabled)", re.I)


class OpenAI(Remote):
    OPTIONAL = tuple(
        "temperature seed stop logprobs top_logprobs response_format stream_options repeat_penalty "
        "repetition_penalty presence_penalty frequency_penalty "
        "reasoning_effort chat_template_kwargs continue_final_message add_generation_prompt".split()
    )

    def __init__(self, model: str, options: Options) -> None:
        if not options.url:
            raise ModelError(
                "An openai: model needs its server: add --url http://127.0.0.1:8080/v1."
            )
        super().__init__(
            model, options, Server(checked_url(options.url), api_key("OPENAI_API_KEY"))
        )
        self._attached: dict[str, dict[str, Any]] = {}
        """What came with each call and must go back with it, such as Gemini's signature. Calls
        are known by what they say, since the agent gives them new ids."""

    def window(self) -> int | None:
        return self.options.window

    def choice_schema(self, choices: tuple[str, ...]) -> Mapping[str, Any]:
        return {
            "type": "object",
            "properties": {"choice": {"type": "string", "enum": choices}},
            "required": ["choice"],
            "additionalProperties": False,
        }

    def refused_field(self, detail: str, body: Mapping[str, Any]) -> str | None:
        if "max_completion_tokens" in detail and "max_tokens" in body:
            return "max_tokens"
        if "json_schema" in detail:
            detail += " response_format"
        name = super().refused_field(_MUST_REASON.sub("reasoning_effort", detail), body)
        return "no thought" if name and body[name] == "none" else name

    def fields(self, prompt: Prompt) -> dict[str, Any]:
        refused, think = self.known.refused, self.options.think
        body: dict[str, Any] = {
            "model": self.model,
            "messages": [_message(message, self._attached) for message in prompt.with_prefill()],
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            "stop": prompt.stop[:MAX_STOPS] or None,
            "tools": prompt.tools or None,
            "stream": True,
            "stream_options": {"include_usage": True},
            "reasoning_effort": "medium" if think else "low" if "no thought" in refused else "none",
            "chat_template_kwargs": {"enable_thinking": think},
            "repeat_penalty": 1.0,
            "repetition_penalty": 1.0,  # vLLM's name for it
            "presence_penalty": 0.0,
            "frequency_penalty": 0.0,
        }
        if prompt.prefill:  # vLLM's way to continue a message
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        if prompt.schema is not None:
            schema = {"name": "reply", "schema": dict(prompt.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def listen(self, body: dict[str, Any], heard: Heard, deadline: Deadline) -> Iterator[None]:
        finish = None
        facts: dict[str, Any] = {}
        calls: dict[object, Call] = {}
        attached: dict[object, Any] = {}
        with closing(self.server.stream("/chat/completions", body, deadline)) as events:
            for event in events:
                facts |= {key: value for key, value in event.items() if value}
                for choice in event.get("choices") or ():
                    delta = choice.get("delta") or {}
                    thought = delta.get("reasoning_content") or delta.get("reasoning") or ""
                    heard.thought += thought
                    heard.text += _text(delta.get("content") or "")
                    scored = () if thought else (choice.get("logprobs") or {}).get("content") or ()
                    heard.tokens += tuple(map(Token.of, scored))
                    for part in delta.get("tool_calls") or ():
                        key = _add(calls, part)
                        attached[key] = part.get("extra_content") or attached.get(key)
                    finish = choice.get("finish_reason") or finish
                    yield
        for key in filter(attached.get, attached):
            self._attached[_said(_finished(calls[key]))] = {"extra_content": attached[key]}
        usage, timings = facts.get("usage", {}), facts.get("timings", {})
        heard.model = str(facts.get("model", ""))
        heard.thinks = bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        heard.end = Reply(
            heard.text,
            cut_off=finish not in ("stop", "tool_calls"),
            tokens_in=usage.get("prompt_tokens", 0),
            tokens_out=usage.get("completion_tokens", 0),
            tokens_cached=(usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
            read_seconds=timings["prompt_ms"] / 1000 if "prompt_ms" in timings else None,
            write_seconds=timings["predicted_ms"] / 1000 if "predicted_ms" in timings else None,
            calls=tuple(map(_finished, calls.values())),
        )
        if heard.end.tokens_in:
            text = "\n".join(message["content"] for message in body["messages"])
            self._check_whole(text, heard.end.tokens_in, facts.get("system_fingerprint"))

    def _check_whole(self, text: str, tokens_in: int, fingerprint: str | None) -> None:
        """This interface can't forbid cutting a prompt, so look for the signs afterwards."""
        # No tokeniser in use joins words across spaces often enough to halve their number.
        if tokens_in < len(text.split()) // 2:
            raise overflow(f"the server read only {tokens_in:,} tokens of it")
        if (window := self.options.window) and tokens_in >= window:
            raise overflow(f"{tokens_in:,} tokens, and the window is {window:,}")
        if fingerprint != "fp_ollama":
            return
        # Ollama drops whole messages until the rest fit, so there a low count proves nothing.
        own = replace(self.server, url=self.server.url.removesuffix("/v1"))
        loaded: list[dict[str, Any]] = []
        with suppress(ModelError):  # behind a proxy that passes only /v1
            loaded = own.call("/api/ps", None, Deadline(5)).get("models") or []
        ours = (it for it in loaded if it["name"] in (self.model, f"{self.model}:latest"))
        held = next((it.get("context_length") for it in ours), None)
        if held and max(tokens_in, len(text) // CHARACTERS_A_TOKEN) >= held:
            raise overflow(f"Ollama's /v1 cuts it at {held:,} tokens; ollama:{self.model} doesn't")


def _message(message: Message, attached: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments or {})},
            **attached.get(_said(call), {}),
        }
        for call in message.calls
    ]
    return chat_message(message, tool_calls=calls)


def _said(call: Call) -> str:
    return json.dumps([call.name, call.arguments], sort_keys=True)


def _text(content: str | list[dict[str, Any]]) -> str:
    """A list of parts may hold thought beside the text."""
    return content if isinstance(content, str) else "".join(it.get("text", "") for it in content)


def _add(calls: dict[object, Call], part: Mapping[str, Any]) -> object:
    """A call comes in parts, of which only the first need name it."""
    key = part.get("index", part.get("id") or next(reversed(calls), None))
    call, function = calls.get(key, Call("", None)), part.get("function") or {}
    more = function.get("arguments") or ""
    text = call.text + (more if isinstance(more, str) else json.dumps(more))
    calls[key] = Call(
        call.name or function.get("name") or "", None, text, part.get("id") or call.id
    )
    return key


def _finished(call: Call) -> Call:
    arguments = parsed(call.text or "{}")
    return replace(call, arguments=arguments if isinstance(arguments, dict) else None)
