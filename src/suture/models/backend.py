"""What the embedded model and the servers share: a reply comes as a stream."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace

from suture.models.base import Prompt, Reply
from suture.models.calls import Splitter

Stream = Generator[str, None, Reply]
"""Yields each piece of the text, and returns the whole. Closing it cancels the request."""


class Streaming(ABC):
    @abstractmethod
    def write(self, prompt: Prompt) -> Stream: ...

    @abstractmethod
    def window(self) -> int | None:
        """How many tokens a prompt and its reply may take, if that is known."""

    def answer(self, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
        return finished(prompt, self.write(prompt), on_text)

    def is_free(self) -> bool:
        return False

    def batches(self) -> bool:
        """Whether replies that are begun together are written together. If so, a stream's first
        piece is empty, and taking it begins the reply."""
        return False

    def close(self) -> None:  # noqa: B027
        """Most keep nothing open."""


def finished(prompt: Prompt, stream: Stream, on_text: Callable[[str], None]) -> Reply:
    reply = drain(with_calls(prompt, stream), on_text)
    # No server sees this stop when its line end is the prefill's, and prose follows it.
    if "\n```" in prompt.stop and prompt.prefill.endswith("\n") and reply.text[:3] == "```":
        return replace(reply, text="", cut_off=False)
    return reply


def changed(stream: Stream, change: Callable[[str], str]) -> Stream:
    with closing(stream):
        while True:
            try:
                piece = next(stream)
            except StopIteration as end:
                reply: Reply = end.value
                return reply
            yield change(piece)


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
    names = [tool["function"]["name"] for tool in prompt.tools]
    live, whole = Splitter(names), Splitter(names)
    reply = yield from changed(stream, live.take)
    if not names:
        return reply
    yield live.finish(cut_off=reply.cut_off)[0]
    # Not from what was streamed, some of which may have turned out to be thought.
    shown = whole.take(reply.text)
    rest, found = whole.finish(cut_off=reply.cut_off)
    return replace(reply, text=shown + rest, calls=() if reply.cut_off else (*reply.calls, *found))


def together(first: Reply, second: Reply) -> Reply:
    """The second reply, at the cost of both."""
    costs = "tokens_in", "tokens_cached", "tokens_out", "read_seconds", "write_seconds"
    pairs = {name: (getattr(first, name), getattr(second, name)) for name in costs}
    return replace(second, **{name: a + b for name, (a, b) in pairs.items() if None not in (a, b)})
