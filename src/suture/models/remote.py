"""What the two kinds of server share: getting `prefill` and `choices` from a chat interface."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from suture.models.base import Message, Prompt, Reply, Token
from suture.models.names import Options
from suture.models.recorded import together
from suture.models.wire import Deadline

WRAPPING_TOKENS = 24
"""Room for the JSON around a choice."""

_THOUGHT = re.compile(r"\A\s*<think>.*?</think>\s*", re.S)


class Remote(ABC):
    def __init__(self, model: str, options: Options) -> None:
        self.model, self.options = model, options
        self._continues = True
        """Whether the server continues a reply that was begun for it, as far as is known."""

    @abstractmethod
    def send(self, prompt: Prompt, on_text: Callable[[str], None], deadline: Deadline) -> Reply:
        """One request, with the prefill as a last message."""

    @abstractmethod
    def choice_schema(self, choices: tuple[str, ...]) -> Mapping[str, Any]: ...

    def answer(self, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
        deadline = Deadline(self.options.timeout)
        if prompt.choices:
            reply = self._choose(prompt, deadline)
            on_text(reply.text)
            return reply
        if prompt.schema is not None:
            prompt = replace(prompt, stop=())
        if prompt.prefill and prompt.schema is None:
            return self._continue(prompt, on_text, deadline)
        reply = self.send(prompt, on_text, deadline)
        return replace(reply, text=_before(prompt.stop, _THOUGHT.sub("", reply.text)))

    def close(self) -> None:  # noqa: B027
        """No connection is kept."""

    def _choose(self, prompt: Prompt, deadline: Deadline) -> Reply:
        room = max(len(json.dumps(choice)) for choice in prompt.choices) + WRAPPING_TOKENS
        schema = self.choice_schema(prompt.choices)
        asked = replace(prompt, schema=schema, max_tokens=room, stop=(), prefill="")
        reply = self.send(asked, lambda _: None, deadline)
        text = _THOUGHT.sub("", reply.text).strip()
        try:
            value = json.loads(text)
        except ValueError:
            value = text
        said = str(value.get("choice") if isinstance(value, dict) else value)
        if said not in prompt.choices:  # the server ignored the schema
            alike = [it for it in prompt.choices if it.lower() == text.strip("`'\". ").lower()]
            return replace(reply, text=alike[0] if len(alike) == 1 else text)
        tokens = _tokens_from(reply.tokens, reply.text.rfind(said))
        return replace(reply, text=said, cut_off=False, tokens=tokens)

    def _continue(
        self, prompt: Prompt, on_text: Callable[[str], None], deadline: Deadline
    ) -> Reply:
        wasted = None
        if self._continues:
            shown = _Shown(prompt.prefill, on_text)
            reply = self.send(prompt, shown.take, deadline)
            rest = _after_echo(prompt.prefill, reply.text)
            # A server that starts afresh may run into a stop sequence inside the prefill.
            stopped_early = prompt.prefill.startswith(reply.text.strip()) and any(
                stop in prompt.prefill for stop in prompt.stop
            )
            if reply.cut_off or not stopped_early:
                text = _before(prompt.stop, reply.text if rest is None else rest)
                shown.finish(text)
                return replace(reply, text=text)
            wasted = reply
        reply = self._ask_to_begin_with(prompt, deadline)
        self._continues = self._continues and reply.cut_off
        on_text(reply.text)
        return together(wasted, reply) if wasted else reply

    def _ask_to_begin_with(self, prompt: Prompt, deadline: Deadline) -> Reply:
        *earlier, last = prompt.messages
        request = f"{last.content}\n\nBegin your reply with exactly this text:\n{prompt.prefill}"
        asked = replace(
            prompt,
            messages=(*earlier, Message(last.role, request)),
            prefill="",
            stop=(),
            max_tokens=prompt.max_tokens + len(prompt.prefill),
        )
        reply = self.send(asked, lambda _: None, deadline)
        text = _THOUGHT.sub("", reply.text)
        rest = _after_echo(prompt.prefill, text[max(0, text.find(prompt.prefill.strip())) :])
        if rest is None:  # it doesn't continue the prefill, so it must not be joined to it
            return replace(reply, cut_off=True)
        kept = _before(prompt.stop, rest)
        return replace(reply, text=kept, cut_off=reply.cut_off and kept == rest)


class _Shown:
    """Passes a reply on as it comes, once it is clear how much of it repeats the prefill."""

    def __init__(self, prefill: str, on_text: Callable[[str], None]) -> None:
        self._prefill, self._on_text = prefill, on_text
        self._held: str | None = ""

    def take(self, piece: str) -> None:
        if self._held is None:
            self._on_text(piece)
            return
        self._held += piece
        if self._held.strip() not in self._prefill:
            rest = _after_echo(self._prefill, self._held)
            self.finish(self._held if rest is None else rest)

    def finish(self, text: str) -> None:
        if self._held is not None:
            self._held = None
            self._on_text(text)


def _after_echo(prefill: str, text: str) -> str | None:
    """What follows the prefill, if the text repeats it with or without its opening fence."""
    for echo in (prefill, re.sub(r"\A```\w*\n", "", prefill)):
        core = echo.strip()
        if core and text.lstrip().startswith(core):
            rest, space = text.lstrip()[len(core) :], echo[len(echo.rstrip()) :]
            return rest.removeprefix(space) if rest.startswith(space) else rest.lstrip()
    return None


def _before(stops: tuple[str, ...], text: str) -> str:
    return text[: min((at for stop in stops if (at := text.find(stop)) >= 0), default=len(text))]


def _tokens_from(tokens: tuple[Token, ...], offset: int) -> tuple[Token, ...]:
    for index, token in enumerate(tokens):
        offset -= len(token.text)
        if offset < 0:
            return tokens[index:]
    return ()
