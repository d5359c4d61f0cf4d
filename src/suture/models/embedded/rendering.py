"""Turn messages into tokens with the model's own template, keeping their text as text."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from suture.models.wire import Deadline, Server

_CUT = secrets.token_hex(8)
"""Marks a place where the text is tokenised in two parts. The model never sees it."""
_MARKER = re.compile(r"<[^\s<>]{1,40}>|\[/?[A-Z_]{2,30}\]")
# SmolLM3's template writes the date, which would spoil every saved prefix at midnight.
_DATE = re.compile(r"^Today Date: \d\d? \w+ \d{4}\n", re.M)
_DATE_WITHIN = 200


@dataclass(frozen=True)
class Rendered:
    tokens: list[int]
    fixed: int
    """How many of them later prompts of this kind will start with."""


@dataclass(frozen=True)
class Renderer:
    server: Server
    deadline: Deadline

    def render(
        self,
        messages: Sequence[Mapping[str, str]],
        fixed: int,
        prefill: str = "",
        tools: Sequence[Mapping[str, Any]] = (),
    ) -> Rendered:
        """The first `fixed` messages are the same in later prompts."""
        safe = [{**message, "content": self._defused(message["content"])} for message in messages]
        tokens = self._tokens(self.text(safe, tools) + self._defused(prefill))
        start = self.text([*safe[:fixed], {"role": "user", "content": _CUT}], tools)
        shared = 0
        for ours, theirs in zip(tokens[:-1], self._tokens(start.rpartition(_CUT)[0]), strict=False):
            if ours != theirs:
                break
            shared += 1
        return Rendered(tokens, shared)

    def text(
        self, messages: Sequence[Mapping[str, str]], tools: Sequence[Mapping[str, Any]] = ()
    ) -> str:
        body = {"messages": messages, "chat_template_kwargs": {"enable_thinking": False}}
        text: str = self.server.call(
            "/apply-template", {**body, "tools": tools} if tools else body, self.deadline
        )["prompt"]
        return _DATE.sub("", text[:_DATE_WITHIN], count=1) + text[_DATE_WITHIN:]

    def last_piece(self, text: str) -> str:
        body = {"content": text, "with_pieces": True}
        piece = self.server.call("/tokenize", body, self.deadline)["tokens"][-1]["piece"]
        return piece if isinstance(piece, str) else ""  # part of a character comes as bytes

    def _defused(self, text: str) -> str:
        """Cut through each control marker, such as the end of a turn, so it can't act as one."""
        for marker in set(_MARKER.findall(text)):
            if self._tokenise(marker) != self._tokenise(marker, parse_special=False):
                text = text.replace(marker, marker[0] + _CUT + marker[1:])
        return text

    def _tokens(self, text: str) -> list[int]:
        first, *rest = text.split(_CUT)
        tokens = self._tokenise(first, add_special=True)
        if tokens[:1] == tokens[1:2]:  # the template and the tokeniser both began the text
            del tokens[:1]
        return tokens + [token for part in rest for token in self._tokenise(part)]

    def _tokenise(self, text: str, **options: bool) -> list[int]:
        body = {"content": text, **options}
        return list(self.server.call("/tokenize", body, self.deadline)["tokens"])
