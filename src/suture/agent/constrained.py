"""Tool calls for models that can't be relied on to make them: every reply must fit a schema."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import resources
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.json_schema import dereference_refs

from suture.agent.history import PURPOSE
from suture.agent.schemas import schema_of, signature
from suture.models.base import Message, Prompt, Reply
from suture.models.chat import metadata

ANSWER = "answer"
MAX_CALLS = 4
_DELEGATES = ("change", "fix")

_FORMAT = 'Reply with JSON only: {"calls": [{"name": TOOL, "arguments": {...}}]}\nTools:'
_ANSWER_LINE = f"{ANSWER}(text): Reply to the user, when the work is done."
_ANSWER_SCHEMA = {
    "type": "object",
    "properties": {"text": {"type": "string"}},
    "required": ["text"],
}
_ANSWER_SO_FAR = re.compile(
    rf'\s*{{\s*"calls"\s*:\s*\[\s*{{\s*"name"\s*:\s*"{ANSWER}"\s*,\s*"arguments"\s*:\s*{{\s*"text"'
    r'\s*:\s*"((?:[^"\\]|\\[^u]|\\u[dD][89abAB]\w\w\\u\w{4}|\\u(?![dD][89abAB])\w{4})*)'
)

Menu = Mapping[str, Mapping[str, Sequence[str]]]
"""The tools that one reply may call, each with the values that some arguments are held to."""


class ConstrainedChat(BaseChatModel):
    """A LangChain chat model on top of any of suture's back ends."""

    ask: Callable[[Prompt, Callable[[str], None]], Reply]
    max_tokens: int

    @property
    def _llm_type(self) -> str:
        return "suture-constrained"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: str | None = None, **settings: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        return self.bind(tools=list(tools), **settings)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **settings: Any,
    ) -> ChatResult:
        tools = settings.get("tools", [])
        prompt = Prompt(
            PURPOSE,
            render(messages, tools),
            self.max_tokens,
            schema=reply_schema(tools, settings.get("menu")),
        )
        reply = self.ask(prompt, _streamer(run_manager))
        return ChatResult(generations=[ChatGeneration(message=_message(reply))])


def reply_schema(tools: Sequence[BaseTool], menu: Menu | None = None) -> dict[str, Any]:
    """A menu narrows only the schema, which is not in the prompt, so the cached prefix holds."""
    schemas = {tool.name: dereference_refs(schema_of(tool)) for tool in tools}
    schemas[ANSWER] = _ANSWER_SCHEMA
    calls = [
        _object(name={"const": name}, arguments=_held(schemas[name], values))
        for name, values in (menu or {name: {} for name in schemas}).items()
    ]
    items = {"type": "array", "items": {"anyOf": calls}, "minItems": 1, "maxItems": MAX_CALLS}
    return _object(calls=items)


def _held(schema: Mapping[str, Any], values: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    held = {name: {"enum": list(choices)} for name, choices in values.items()}
    return {**schema, "properties": {**schema.get("properties", {}), **held}}


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def render(messages: Sequence[BaseMessage], tools: Sequence[BaseTool]) -> tuple[Message, ...]:
    """A fixed system message and examples, then the conversation as one message that only ever
    grows: the shape for which back ends keep their cache, even across the pipeline's questions."""
    lines = [f"{signature(tool)}: {tool.description}" for tool in tools]
    system, log = Message("system", "\n".join([_FORMAT, *lines, _ANSWER_LINE])), list[str]()
    for message in messages:
        if message.type == "system":
            log.append(message.text)
        elif isinstance(message, AIMessage):
            calls = [(call["name"], call["args"]) for call in message.tool_calls]
            for name, arguments in calls or [(ANSWER, {"text": message.text})]:
                log.append(f"You called {name} {json.dumps(arguments, ensure_ascii=False)}")
        elif isinstance(message, ToolMessage):
            log.append(f"Result of {message.name}:\n{message.text}")
        else:
            log.append(f"User: {message.text}")
    return system, *examples([tool.name for tool in tools]), Message("user", "\n\n".join(log))


def examples(tools: Sequence[str]) -> Iterator[Message]:
    """Those that call only these tools. A small model follows them, and not instructions."""
    text = (resources.files(__package__) / "examples.txt").read_text("utf-8")
    for example in text.strip().split("\n--- user\n"):
        if {*re.findall(r'(?:You called |\[\{"name": ")(\w+)', example)} <= {*tools, ANSWER}:
            asked, reply = example.split("\n--- assistant\n")
            yield from (Message("user", asked), Message("assistant", reply))


def _streamer(run_manager: CallbackManagerForLLMRun | None) -> Callable[[str], None]:
    """Pass on an answer's text as it is written, and the JSON around it as a call in progress."""
    written, shown = "", 0

    def take(piece: str) -> None:
        nonlocal written, shown
        written += piece
        found = _ANSWER_SO_FAR.match(written)
        try:
            fresh = json.loads(f'"{found[1][shown:]}"', strict=False) if found else ""
        except ValueError:
            return  # the back end refuses this reply when it ends
        shown = len(found[1]) if found else 0
        call = [] if fresh else [tool_call_chunk(args="", index=0)]
        chunk = ChatGenerationChunk(message=AIMessageChunk(content=fresh, tool_call_chunks=call))
        if run_manager:
            run_manager.on_llm_new_token(fresh, chunk=chunk)

    return take


def _message(reply: Reply) -> AIMessage:
    wanted = [] if reply.cut_off else json.loads(reply.text)["calls"]
    calls: list[dict[str, Any]] = []
    for call in wanted:
        made = {"id": "", "name": call["name"], "args": call["arguments"]}
        # Either may do all that was asked, and the other would then write for nothing.
        is_extra = call["name"] in _DELEGATES and any(it["name"] in _DELEGATES for it in calls)
        if call["name"] != ANSWER and made not in calls and not is_extra:
            calls.append(made)
    # An answer beside calls was written before their results, so it is dropped.
    text = wanted[0]["arguments"]["text"] if wanted and not calls else ""
    return AIMessage(text, tool_calls=calls, **metadata(reply))
