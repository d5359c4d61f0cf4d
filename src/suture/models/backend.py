"""What the embedded model and the servers share: a reply comes as a stream."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace

from suture.models.base import Prompt, Reply
from suture.models.calls import Splitter
from suture.models.names import Options, parse

Stream = Generator[str, None, Reply]
"""Yields each piece of the text, and returns the whole. Closing it cancels the request."""


class Streaming(ABC):
    @abstractmethod
    def write(self, prompt: Prompt) -> Stream: ...

    @abstractmethod
    def window(self) -> int | None:
        """How many tokens a prompt and its reply may take, if that is known."""

    def answer(self, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
        return drain(with_calls(prompt, self.write(prompt)), on_text)

    def close(self) -> None:  # noqa: B027
        """Most keep nothing open."""


def open_backend(name: str, options: Options) -> Streaming:
    parsed = parse(name)
    if parsed.kind == "ollama":
        from suture.models.ollama import Ollama

        return Ollama(parsed.target, options)
    if parsed.kind == "openai":
        from suture.models.openai import OpenAI

        return OpenAI(parsed.target, options)
    from suture.models.embedded.backend import Embedded
    from suture.models.embedded.runtime import Runtime

    return Embedded(Runtime(parsed, options))


def changed(stream: Stream, change: Callable[[str], str]) -> Stream:
    with closing(stream):
        while True:
            try:
                piece = next(stream)
            except StopIteration as end:
                reply: Reply = end.value
                return reply
            if piece := change(piece):
                yield piece


def drain(stream: Stream, on_text: Callable[[str], None] = lambda _: None) -> Reply:
    with closing(stream):
        while True:
            try:
                on_text(next(stream))
            except StopIteration as end:
                reply: Reply = end.value
                return reply


def with_calls(prompt: Prompt, stream: Stream) -> Stream:
    """Move the tool calls that were written as text into `Reply.calls`."""
    splitter = Splitter([tool["function"]["name"] for tool in prompt.tools])
    reply = yield from changed(stream, splitter.take)
    if not prompt.tools:
        return reply
    rest, found = splitter.finish(cut_off=reply.cut_off)
    yield rest
    calls = () if reply.cut_off else (*reply.calls, *found)
    return replace(reply, text=splitter.shown + rest, calls=calls)


def together(first: Reply, second: Reply) -> Reply:
    """The second reply, at the cost of both."""
    costs = "tokens_in", "tokens_cached", "tokens_out", "read_seconds", "write_seconds"
    pairs = {name: (getattr(first, name), getattr(second, name)) for name in costs}
    return replace(second, **{name: a + b for name, (a, b) in pairs.items() if None not in (a, b)})
