"""Turn a prompt into tokens with the model's own template, keeping its text as text."""

import json
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from suture.models import calls
from suture.models.base import Message, Prompt
from suture.models.wire import Deadline, Server

MARKER = re.compile(r"<[^\s<>]{1,40}>|\[/?[A-Z_]{2,30}\]")
_CUT = secrets.token_hex(8)
"""Marks a place where the text is tokenised in two parts. The model never sees it."""
_OPEN_THOUGHT = re.compile(r"<([\w:]*think\w*)>\s*\Z")
_EMPTY_THOUGHT = re.compile(r"(<think>\n)(\n</think>\s*)\Z")
# SmolLM3's template writes the date, which would spoil every saved prefix at midnight.
_DATE = re.compile(r"^Today Date: \d\d? \w+ \d{4}\n", re.M)
_DATE_WITHIN = 200
_QUESTION = {"role": "user", "content": "Hello"}
_HOW_TO_CALL = "You can call these tools:\n<tools>\n{}\n</tools>\nTo call one, write:\n{}"


@dataclass(frozen=True)
class Rendered:
    tokens: list[int]
    fixed: int
    """How many of them later prompts of this kind will start with."""


@dataclass(frozen=True)
class Renderer:
    server: Server
    deadline: Deadline
    think: bool

    def render(self, prompt: Prompt, ending: str = "") -> Rendered:
        """`ending` starts the reply, and may hold markers."""
        messages, tools = [self._plain(message) for message in prompt.messages], prompt.tools
        if tools and not self._teaches_calls(tools):
            listed = "\n".join(json.dumps(tool["function"], ensure_ascii=False) for tool in tools)
            lesson = _HOW_TO_CALL.format(listed, calls.written("TOOL", {"PARAMETER": "VALUE"}))
            before = f"{messages.pop(0)['content']}\n\n" if messages[0]["role"] == "system" else ""
            messages, tools = [{"role": "system", "content": before + lesson}, *messages], ()
        # A conversation keeps only its system message from one run to the next.
        fixed = int(messages[0]["role"] == "system") if prompt.purpose == "chat" else -1
        tokens = self._tokens(self._text(messages, tools) + ending)
        start = self._text([*messages[:fixed], {"role": "user", "content": _CUT}], tools)
        pairs = enumerate(
            zip(tokens[:-1], [*self._tokens(start.rpartition(_CUT)[0]), None], strict=False)
        )
        return Rendered(tokens, next((at for at, (a, b) in pairs if a != b), len(tokens) - 1))

    def around_thought(self) -> tuple[str, str]:
        """What must follow the template's own ending: before a thought, and from there to the
        answer. A template may leave a thought open, or the answer's channel unnamed."""
        asked = self._text([_QUESTION])
        if found := _OPEN_THOUGHT.search(asked):
            return "", f"\n</{found[1]}>\n\n"
        answer = {"role": "assistant", "content": _CUT}
        if self.think:
            # Some templates turn thinking off by writing an empty thought, which shows its form.
            skipped = replace(self, think=False)._text([_QUESTION])
            if found := _EMPTY_THOUGHT.search(skipped):
                return found[1], found[2]
            text = self._text([_QUESTION, {**answer, "reasoning_content": _CUT}])
            if text.startswith(asked) and text.count(_CUT) == 2:
                opening, closing, _ = text[len(asked) :].split(_CUT)
                return opening, f"\n{closing}\n" if closing == "</think>" else closing
        text = self._text([_QUESTION, answer, _QUESTION])
        return text[len(asked) : text.find(_CUT)] if text.startswith(asked) else "", ""

    def last_piece(self, text: str) -> str:
        body = {"content": text, "with_pieces": True}
        piece = self.server.call("/tokenize", body, self.deadline)["tokens"][-1]["piece"]
        return piece if isinstance(piece, str) else ""  # part of a character comes as bytes

    def defused(self, text: str) -> str:
        """Cut through each control marker, such as the end of a turn, so it can't act as one."""
        for marker in set(MARKER.findall(text)):
            if self._tokenise(marker) != self._tokenise(marker, parse_special=False):
                text = text.replace(marker, marker[0] + _CUT + marker[1:])
        return text

    def _plain(self, message: Message) -> dict[str, str]:
        """Calls are written as `<tool_call>` JSON, because SmolLM3's template leaves earlier calls
        out and llama.cpp then finds no new ones."""
        made = (
            it.text + calls.CLOSE if it.arguments is None else calls.written(it.name, it.arguments)
            for it in message.calls
        )
        content = self.defused("\n".join(filter(None, [message.content, *made])))
        return {"role": "user" if message.role == "tool" else message.role, "content": content}

    def _teaches_calls(self, tools: Sequence[Mapping[str, Any]]) -> bool:
        sample = self._text([_QUESTION], tools)
        return calls.OPEN in sample and '"arguments"' in sample

    def _text(
        self, messages: Sequence[Mapping[str, str]], tools: Sequence[Mapping[str, Any]] = ()
    ) -> str:
        body = {"messages": messages, "chat_template_kwargs": {"enable_thinking": self.think}}
        text: str = self.server.call(
            "/apply-template", {**body, "tools": tools} if tools else body, self.deadline
        )["prompt"]
        return _DATE.sub("", text[:_DATE_WITHIN], count=1) + text[_DATE_WITHIN:]

    def _tokens(self, text: str) -> list[int]:
        first, *rest = text.split(_CUT)
        tokens = self._tokenise(first, add_special=True)
        if tokens[:1] == tokens[1:2]:  # the template and the tokeniser both began the text
            del tokens[:1]
        return tokens + [token for part in rest for token in self._tokenise(part)]

    def _tokenise(self, text: str, **options: bool) -> list[int]:
        body = {"content": text, **options}
        return list(self.server.call("/tokenize", body, self.deadline)["tokens"])
