"""Answer a prompt with the embedded model."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from suture.models import calls
from suture.models.backend import Stream, Streaming, changed, drain, together
from suture.models.base import RIVALS, Prompt, Reply
from suture.models.embedded.rendering import MARKER, Rendered
from suture.models.embedded.runtime import Runtime, Turn
from suture.models.wire import Unreachable


class Embedded(Streaming):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._options = runtime, runtime.options

    def window(self) -> int:
        with self._runtime.turn() as turn:
            return turn.window

    def is_free(self) -> bool:
        return True

    def batches(self) -> bool:
        with self._runtime.turn() as turn:
            return turn.running.batches

    def write(self, prompt: Prompt) -> Stream:
        try:
            return (yield from self._write(prompt))
        except Unreachable:  # the process died before the reply began: start another
            return (yield from self._write(prompt))

    def read_ahead(self, prompt: Prompt, *, when_idle: bool) -> None:
        if when_idle:
            self._runtime.read_when_idle(prompt)
        elif self._runtime.is_downloaded():
            with self._runtime.turn() as turn:
                drain(turn.write(turn.renderer.render(prompt), 1, {}))

    def close(self) -> None:
        self._runtime.close()

    def _write(self, prompt: Prompt) -> Stream:
        request: dict[str, Any] = {"temperature": prompt.temperature, "seed": prompt.seed}
        with self._runtime.turn() as turn:
            start, thinking = self._think(turn, prompt, request)
            spaces = _unfinished_space(turn, prompt)
            prefill = prompt.prefill.removesuffix(spaces)
            rendered = turn.renderer.render(prompt, start + turn.renderer.defused(prefill))
            if prompt.logprobs:
                request["n_probs"] = RIVALS
            if prompt.choices:
                # A model closes what it opened, and so can end a name where a longer one goes on.
                closing = "`" if prefill.endswith(" `") else ""
                spelled = {spaces + choice + closing: choice for choice in prompt.choices}
                reply = _choose(turn, rendered, request, spelled)
                yield from ("", reply.text)
            else:
                if prompt.schema is not None:
                    request["json_schema"] = dict(prompt.schema)
                else:
                    request["stop"] = prompt.stop
                if prompt.tools:  # where these tags are control tokens, they would be dropped
                    request["preserved_tokens"] = [calls.OPEN, calls.CLOSE]
                if spaces:
                    request |= {"grammar": f"root ::= {_literal(spaces)} .*", "starts": spaces}
                stream = turn.write(rendered, prompt.max_tokens, request)
                reply = yield from changed(stream, _after(len(spaces)))
                reply = replace(reply, text=reply.text[len(spaces) :])
        return together(thinking, reply) if thinking else reply

    def _think(
        self, turn: Turn, prompt: Prompt, request: dict[str, Any]
    ) -> tuple[str, Reply | None]:
        """What comes before the answer. A thought that runs too long is closed for the model."""
        opening, closing = turn.renderer.around_thought()
        if not (self._options.think and (end := MARKER.findall(closing)[:1])):
            return opening + closing, None
        rendered = turn.renderer.render(prompt, opening)
        room = (
            turn.window - len(rendered.tokens) - prompt.max_tokens - len(prompt.prefill + closing)
        )
        limit = max(1, min(self._options.thought_tokens, room))
        stream = turn.write(rendered, limit, {**request, "stop": end, "preserved_tokens": end})
        thought = drain(stream, self._options.on_thought)
        return opening + turn.renderer.defused(thought.text.rstrip()) + closing, thought


def _unfinished_space(turn: Turn, prompt: Prompt) -> str:
    """The end of the prefill that the model must write itself.

    Tokenisers join white space to what follows it, so a prompt that ends in some is unlike
    anything the model was trained on, and what it writes next is worse.
    """
    if prompt.schema is not None or not prompt.prefill[-1:].isspace():
        return ""
    last = turn.renderer.last_piece(prompt.prefill)
    could_stop = any(stop[:1] in last for stop in prompt.stop)
    return last if last.isspace() and prompt.prefill.endswith(last) and not could_stop else ""


def _choose(
    turn: Turn, prompt: Rendered, request: dict[str, Any], spelled: dict[str, str]
) -> Reply:
    """The model writes only until one choice is left, which is often its first token."""
    starts = dict(telling_starts(list(spelled)))
    grammar = "root ::= " + " | ".join(map(_literal, spelled))
    longest = max(len(text.encode()) for text in spelled)
    request = {**request, "grammar": grammar, "one_of": [*spelled], "stop": [*starts]}
    stream = turn.write(prompt, longest + 2, request, keep_stop=True)
    reply = drain(stream)
    return replace(reply, text=spelled.get(starts.get(reply.text, reply.text), reply.text))


def telling_starts(texts: list[str]) -> Iterator[tuple[str, str]]:
    """For each text, its shortest start that occurs nowhere else in any of them: a stop sequence
    counts wherever it occurs."""
    for text in texts:
        elsewhere = "\0".join(other[1:] if other == text else other for other in texts)
        starts = (text[:end] for end in range(1, len(text) + 1))
        if start := next((it for it in starts if it not in elsewhere), None):
            yield start, text


def _literal(text: str) -> str:
    """GBNF knows JSON's escapes, except for these two."""
    special = {"\b": r"\x08", "\f": r"\x0c"}
    escaped = (special.get(char) or json.dumps(char, ensure_ascii=False)[1:-1] for char in text)
    return f'"{"".join(escaped)}"'


def _after(count: int) -> Callable[[str], str]:
    def rest(piece: str) -> str:
        nonlocal count
        piece, count = piece[count:], max(0, count - len(piece))
        return piece

    return rest
