"""Answer a prompt with the embedded model."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from suture.models.base import RIVALS, Prompt, Reply
from suture.models.embedded.rendering import Rendered
from suture.models.embedded.runtime import Runtime, Turn
from suture.models.recorded import as_dicts, together
from suture.models.wire import Unreachable


class Embedded:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def answer(self, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
        try:
            return self._answer(prompt, on_text)
        except Unreachable:  # the process died before the reply began: start another
            return self._answer(prompt, on_text)

    def _answer(self, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
        request: dict[str, Any] = {"temperature": prompt.temperature, "seed": prompt.seed}
        if prompt.logprobs:
            request["n_probs"] = RIVALS
        messages = as_dicts(prompt, with_prefill=False)
        with self._runtime.turn() as turn:
            spaces = _unfinished_space(turn, prompt)
            prefill = prompt.prefill.removesuffix(spaces)
            rendered = turn.renderer.render(messages, len(messages) - 1, prefill)
            if prompt.choices:
                # A model closes what it opened, and so can end a name where a longer one goes on.
                closing = "`" if prefill.endswith(" `") else ""
                reply = _choose(turn, rendered, request, prompt.choices, spaces, closing)
                on_text(reply.text)
                return reply
            if prompt.schema is not None:
                request["json_schema"] = dict(prompt.schema)
            else:
                request["stop"] = prompt.stop
            if spaces:
                request["grammar"] = f"root ::= {_literal(spaces)} .*"
            reply = turn.reply(rendered, prompt.max_tokens, request, _after(len(spaces), on_text))
        return replace(reply, text=reply.text[len(spaces) :])

    def read_ahead(self, prompt: Prompt) -> None:
        if self._runtime.is_downloaded():
            self.answer(Prompt(prompt.purpose, prompt.messages, 1), lambda _: None)

    def close(self) -> None:
        self._runtime.close()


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
    turn: Turn,
    prompt: Rendered,
    request: dict[str, Any],
    choices: tuple[str, ...],
    spaces: str,
    closing: str,
) -> Reply:
    """The first token costs nothing beyond reading the prompt, and usually settles the choice."""
    spelled = {spaces + choice + closing: choice for choice in choices}
    request = {**request, "grammar": "root ::= " + " | ".join(map(_literal, spelled))}
    first = turn.reply(prompt, 1, request, lambda _: None)
    fitting = [choice for text, choice in spelled.items() if text.startswith(first.text)]
    if len(fitting) == 1:
        return replace(first, text=fitting[0], cut_off=False)
    longest = max(len(text.encode()) for text in spelled)
    whole = turn.reply(prompt, longest + 2, request, lambda _: None)
    return replace(
        together(first, whole),
        text=whole.text[len(spaces) :].removesuffix(closing),
        tokens_in=first.tokens_in,
        tokens_cached=first.tokens_cached,
    )


def _literal(text: str) -> str:
    """GBNF knows JSON's escapes, except for these two."""
    special = {"\b": r"\x08", "\f": r"\x0c"}
    escaped = (special.get(char) or json.dumps(char, ensure_ascii=False)[1:-1] for char in text)
    return f'"{"".join(escaped)}"'


def _after(count: int, on_text: Callable[[str], None]) -> Callable[[str], None]:
    def take(piece: str) -> None:
        nonlocal count
        on_text(piece[count:])
        count = max(0, count - len(piece))

    return take
