"""`ChatOllama`, sending its requests through `wire`: its own client can't forbid cutting a prompt,
has no deadline, and empties the schema of an optional parameter."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_ollama import ChatOllama

from suture.models import ollama
from suture.models.chat.calls import Splitter
from suture.models.names import DEFAULT_WINDOW, Name, Options
from suture.models.wire import Deadline, overflow


def build(
    name: Name, options: Options, temperature: float, seed: int | None, max_tokens: int
) -> BaseChatModel:
    return CheckedOllama(
        model=name.target,
        base_url=ollama.address(options.url),
        num_ctx=options.window or DEFAULT_WINDOW,
        num_predict=max_tokens,
        num_thread=options.threads,
        temperature=temperature,
        seed=seed,
        repeat_penalty=1.0,
        reasoning=False,
        seconds=options.timeout,
    )


class CheckedOllama(ChatOllama):
    seconds: float

    # LangChain's defaults run the checked, synchronous path in a thread.
    _astream = BaseChatModel._astream
    _agenerate = BaseChatModel._agenerate

    def _create_chat_stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, **kwargs: Any
    ) -> Iterator[Mapping[str, Any]]:
        limit = kwargs.pop("max_tokens", self.num_predict)
        options = {"num_predict": limit, **kwargs.pop("options", {})}
        options |= {key: kwargs.pop(key) for key in ("temperature", "seed") if key in kwargs}
        given = self._chat_params(messages, stop, **kwargs) | ollama.NEVER_CUT
        body: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        body["options"] |= options
        body["tools"] = [_with_plain_types(tool) for tool in body.get("tools", ())]
        splitter = Splitter([tool["function"]["name"] for tool in body["tools"]])
        found: list[dict[str, Any]] = []
        said = False
        last: dict[str, Any] = {}
        server = ollama.server(self.model, self.base_url)
        with closing(server.stream("/api/chat", body, Deadline(self.seconds))) as events:
            for last in events:
                message = last.get("message", {})
                found += (call["function"] for call in message.get("tool_calls") or ())
                said = said or bool(message.get("content", "").strip())
                yield {"message": {"content": splitter.take(message.get("content", ""))}}
        cut_off = last.get("done_reason") != "stop"
        used = last.get("prompt_eval_count", 0) + last.get("eval_count", 0)
        if cut_off and used >= (window := body["options"]["num_ctx"]):
            raise overflow(f"it and its reply need more than {window:,} tokens")
        text, written = splitter.finish(cut_off=cut_off)
        for call in written:
            if call.arguments is None:
                text += call.text
            else:
                found.append({"name": call.name, "arguments": call.arguments})
        yield _last_chunk(last, text, [] if cut_off else found, said)


def _last_chunk(
    last: dict[str, Any], text: str, found: list[dict[str, Any]], said: bool
) -> dict[str, Any]:
    reason = "stop" if last.get("done_reason") == "stop" else "length"
    # Given as one string, arguments are parsed once. Given as a dict, a string among them that
    # looks like JSON is parsed too, and a JSON file can't be written.
    tool_calls = [
        {"function": {"name": call["name"], "arguments": json.dumps(call.get("arguments") or {})}}
        for call in found
    ]
    return {
        **last,
        "message": {"role": "assistant", "content": text, "tool_calls": tool_calls},
        "done": True,
        "done_reason": reason,
        "finish_reason": "tool_calls" if found else reason,
        "read_seconds": ollama.seconds(last.get("prompt_eval_duration")),
        "write_seconds": ollama.seconds(last.get("eval_duration")),
        # Ollama swallows a call to a tool that wasn't offered.
        "swallowed": not said and not found and last.get("eval_count", 0) > 1,
    }


def _with_plain_types(tool: dict[str, Any]) -> dict[str, Any]:
    """Show `int | None` as `int`, which every template can print."""
    parameters = tool["function"].get("parameters", {})
    properties = {}
    for name, schema in parameters.get("properties", {}).items():
        kinds = [kind for kind in schema.get("anyOf", ()) if kind.get("type") != "null"]
        rest = {key: value for key, value in schema.items() if key != "anyOf"}
        properties[name] = kinds[0] | rest if len(kinds) == 1 else schema
    function = {**tool["function"], "parameters": {**parameters, "properties": properties}}
    return {**tool, "function": function}
