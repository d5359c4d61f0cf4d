"""The small protocol through which suture asks a model a question. It imports no LangChain."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

from suture.errors import SutureError

RIVALS = 10
SAMPLING_TEMPERATURE = 0.8

on_connect: ContextVar[Callable[[Callable[[], None]], None] | None] = ContextVar(
    "on_connect", default=None
)
"""For a front end that can cancel. It is given a way to hang up each call that its thread makes,
which stops a model that is still reading, and it may raise to end the call."""


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict[str, Any] | None
    """`None` if what the model wrote, which is in `text`, can't be read as a call."""
    text: str = ""
    id: str = ""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[Call, ...] = ()
    call_id: str = ""
    """The call that a tool's message answers."""


@dataclass(frozen=True)
class Prompt:
    """One question. All messages but the last should be the same for one `purpose`: back ends
    keep that prefix cached."""

    purpose: str
    messages: tuple[Message, ...]
    max_tokens: int
    prefill: str = ""
    """The start of the reply, which the model continues. `Reply.text` leaves it out."""
    stop: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    """If given, `Reply.text` is exactly one of these."""
    schema: Mapping[str, Any] | None = None
    """If given, `Reply.text` is JSON of this schema."""
    temperature: float = 0.0
    seed: int = 0
    logprobs: bool = False
    tools: tuple[Mapping[str, Any], ...] = ()
    """What the model may call, in OpenAI's form."""
    lead: tuple[Message, ...] = field(default=(), repr=False)
    """A long prefix that other questions have, and that is worth keeping cached."""

    def behind_its_lead(self) -> "Prompt":
        """For a back end that keeps only its last prompt. The instructions become part of a
        turn, since a template gathers all system messages at the start."""
        if self.messages[: len(self.lead)] == self.lead:
            return self
        system, first, *rest = self.messages
        opening = replace(first, content=f"{system.content}\n\n{first.content}")
        return replace(self, messages=(*self.lead, opening, *rest))

    def with_prefill(self) -> tuple[Message, ...]:
        return (
            (*self.messages, Message("assistant", self.prefill)) if self.prefill else self.messages
        )

    def variants(self, extra: int) -> list["Prompt"]:
        """This prompt, then `extra` copies that are sampled, each with its own seed."""
        seeds = range(self.seed + 1, self.seed + 1 + extra)
        return [self, *(replace(self, temperature=SAMPLING_TEMPERATURE, seed=it) for it in seeds)]

    def allows(self, text: str) -> bool:
        """Whether a reply keeps to `choices` or `schema`."""
        if self.choices or self.schema is None:
            return not self.choices or text in self.choices
        import jsonschema

        try:
            jsonschema.validate(json.loads(text), self.schema)
        except (ValueError, RecursionError, jsonschema.ValidationError):
            return False
        return True


@dataclass(frozen=True)
class Token:
    text: str
    logprob: float
    rivals: Mapping[str, float]
    """The likeliest tokens at this position, with their log-probabilities."""

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> "Token":
        """From the form that all three kinds of server use."""
        rivals = reversed(entry.get("top_logprobs") or ())  # of two spelled alike, the likelier
        scores = {it["token"]: it["logprob"] for it in rivals if it["logprob"] is not None}
        logprob = float("-inf") if entry["logprob"] is None else entry["logprob"]
        return cls(entry["token"], logprob, dict(sorted(scores.items(), key=lambda it: -it[1])))


@dataclass(frozen=True)
class Reply:
    text: str
    """Never holds the model's thought."""
    cut_off: bool = False
    """The reply hit a limit or its stream broke, so it must not be applied."""
    tokens_in: int = 0
    """Cached tokens included."""
    tokens_out: int = 0
    tokens_cached: int | None = None
    seconds: float = 0.0
    read_seconds: float | None = None
    write_seconds: float | None = None
    tokens: tuple[Token, ...] = ()
    """Filled when the prompt asked for `logprobs` and the back end gives them. llama.cpp leaves
    out tokens that a guess settled, and both engines those of a choice once it is clear."""
    calls: tuple[Call, ...] = ()
    """Empty if the reply was cut off."""

    @property
    def chance(self) -> float:
        """That of the whole reply. 1 if it isn't known."""
        return math.exp(sum(token.logprob for token in self.tokens))

    def chance_of(self, *words: str, at: int = 0) -> float:
        """That the reply's first token, or its last if `at` is -1, would be one of these, in any
        case. 0 if it isn't known."""
        scores = ({**it.rivals, it.text: it.logprob} for it in self.tokens[at:][:1])
        return sum(math.exp(it[t]) for it in scores for t in it if t.strip().lower() in words)


class ModelError(SutureError):
    """The model can't be reached, loaded or understood."""


class Overflow(ModelError):
    """The prompt and its reply don't fit the model's window."""


class Timeout(ModelError):
    """The model did not finish in the time allowed."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        """Answer one prompt, passing each piece of the reply to `on_text` as it is written."""

    def close(self) -> None: ...


def ask_several(
    model: Model, prompt: Prompt, extra: int, on_text: Callable[[str], None] | None = None
) -> Iterator[Reply]:
    """The prompt's own reply, then `extra` sampled ones. Only the first goes to `on_text`.

    An engine that can write them in one batch does. Otherwise each is written when it is taken,
    so a caller that stops early pays for no more. A server that may charge gives only the first."""
    if several := getattr(model, "ask_several", None):
        yield from several(prompt, extra, on_text)
        return
    for index, variant in enumerate(prompt.variants(extra)):
        yield model.ask(variant, None if index else on_text)


def is_free(model: object) -> bool:
    """Whether it is certain that a question costs no money."""
    return bool((tell := getattr(model, "is_free", None)) and tell())


def read_ahead(model: object, prompt: Prompt, *, when_idle: bool = False) -> None:
    """Have the model read a prompt and write nothing, so that a later one of the same purpose,
    whose last message starts with this one's, is answered sooner. It returns when that is done,
    and may be called from a thread. With `when_idle` it returns at once, and all messages but the
    last are read when no question is waiting, even after this program has ended.

    It does nothing where it could cost money or need a download, or if the model has no
    `read_ahead` method, and leaves any fault for the real question to report."""
    if read := getattr(model, "read_ahead", None):
        with suppress(ModelError, OSError):
            read(prompt, when_idle=when_idle)
