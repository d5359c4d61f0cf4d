"""Write all waiting replies together. A step reads every weight once, however many tokens it takes,
so several replies, and guesses at the next tokens, cost little more than one token."""

import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any, NoReturn

import numpy as np

from suture.models.embedded.openvino.memory import Memory, Text
from suture.models.embedded.openvino.network import Network, Span
from suture.models.embedded.openvino.writing import Writer

MAX_REPLIES = 16
READ_AT_ONCE = 128
"""A cancelled request is noticed only between steps."""
GUESSES = ((8, 15), (3, 7), (1, 3))
"""If so many of the last tokens have occurred before, guess so many of those that followed."""


@dataclass(eq=False)
class _Job:
    writer: Writer
    text: Text
    cached: int
    began: float = field(default_factory=time.monotonic)
    read_until: float | None = None


class Batcher:
    def __init__(self, network: Network, states: Path, guesses: Any = GUESSES) -> None:
        self._network, self._states, self._guesses = network, states, guesses
        self._memory = Memory(network.memory)
        self._waiting: deque[Writer] = deque()
        self._jobs: list[_Job] = []
        self._woken = Event()

    def add(self, writer: Writer) -> None:
        self._waiting.append(writer)
        self._woken.set()

    def is_busy(self) -> bool:
        return bool(self._waiting or self._jobs)

    def run(self) -> NoReturn:
        while True:
            self._woken.wait()
            self._woken.clear()
            while self.is_busy():
                self.step()

    def step(self) -> None:
        self._admit()
        for job in [it for it in self._jobs if not it.writer.is_wanted]:
            self._end(job, {})
        jobs = list(self._jobs)
        spans = [self._span(it) for it in jobs]
        scores = self._network.step(spans) if jobs else np.empty(0)
        for job, span in zip(jobs, spans, strict=True):
            try:
                self._advance(job, span, scores[: span.scored])
            except ValueError as error:
                self._end(job, {"error": str(error)})
            scores = scores[span.scored :]

    def _admit(self) -> None:
        """One prompt is read at a time, so that the next can share what it starts with."""
        while self._waiting and len(self._jobs) < MAX_REPLIES:
            if any(len(it.text.tokens) > it.text.read + 1 for it in self._jobs):
                return
            request = self._waiting[0].request
            size = len(request.prompt)
            room = size + request.n_predict + max((it for _, it in self._guesses), default=0)
            if not (text := self._memory.open(request.prompt, room, reuse=size - 1)):
                return
            name, count = request.state or ("", 0)
            if text.read < count < size and (self._states / name).exists():
                self._memory.restore(text, count, self._states / name)
            self._jobs.append(_Job(self._waiting[0], text, text.read))
            self._waiting.popleft()

    def _span(self, job: _Job) -> Span:
        text = job.text
        unread = text.tokens[text.read :]
        if len(unread) > READ_AT_ONCE:
            return Span(unread[:READ_AT_ONCE], text.read, text.pages, 1)
        # After a prompt's last token the step is already long, and a guess would not be free.
        guessed = guess(text.tokens, self._guesses, len(self._jobs)) if len(unread) == 1 else []
        # A lone token takes another route through attention, and 8-bit rounding magnifies the
        # difference. With any guess behind it, the likeliest reply is the same however it is read.
        if len(unread) == 1 and not job.writer.request.temperature:
            guessed = guessed or unread
        return Span(unread + guessed, text.read, text.pages, 1 + len(guessed))

    def _advance(self, job: _Job, span: Span, scores: np.ndarray) -> None:
        text, writer = job.text, job.writer
        sure = len(span.tokens) - span.scored + 1
        text.read += sure
        name, count = writer.request.state or ("", 0)
        if job.read_until is None and 0 < count <= text.read and not (self._states / name).exists():
            self._memory.save(text, count, self._states / name)
        if text.read < len(text.tokens):
            return
        job.read_until = job.read_until or time.monotonic()
        for row, guessed in zip(scores, [*span.tokens[sure:], None], strict=True):
            text.tokens.append(writer.write(row))
            if writer.ending or text.tokens[-1] != guessed:
                break
            text.read += 1
        if writer.ending:
            timings = {
                "cache_n": job.cached,
                "prompt_ms": 1000 * (job.read_until - job.began),
                "predicted_ms": 1000 * (time.monotonic() - job.read_until),
            }
            last = {"stop": True, "tokens_predicted": writer.count, "timings": timings}
            self._end(job, last | writer.ending)

    def _end(self, job: _Job, event: dict[str, Any]) -> None:
        self._memory.close(job.text)
        self._jobs.remove(job)
        job.writer.events.put(event)


def guess(tokens: list[int], rules: Any, replies: int) -> list[int]:
    """What followed the last time that the text ended like this. Replies share the guesses."""
    spelled = "".join(map(chr, tokens))
    for match, length in rules:
        if (at := spelled.rfind(spelled[-match:], 0, -1)) >= 0:
            return tokens[at + match : at + match + length // replies]
    return []
