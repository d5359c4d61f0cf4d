"""What every back end shares: a reply is checked against its prompt, timed and written down."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Protocol

from suture.models.backend import Streaming, finished
from suture.models.base import ModelError, Prompt, Reply, is_free, read_ahead
from suture.transcripts.records import ModelCall
from suture.transcripts.writer import Transcript


class Backend(Protocol):
    def answer(self, prompt: Prompt, on_text: Callable[[str], None]) -> Reply: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class RecordedModel:
    name: str
    backend: Backend
    transcript: Transcript | None

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        if arranged := getattr(self.backend, "arranged", None):
            prompt = arranged(prompt)
        return self._recorded(prompt, partial(self.backend.answer, prompt), on_text)

    def ask_several(
        self, prompt: Prompt, extra: int, on_text: Callable[[str], None] | None
    ) -> Iterator[Reply]:
        backend = self.backend
        prompts = prompt.variants(extra if extra and (_pays_for_extra() or self.is_free()) else 0)
        answers = [partial(backend.answer, it) for it in prompts]
        with ExitStack() as unwanted:
            if len(prompts) > 1 and isinstance(backend, Streaming) and backend.batches():
                for at, it in enumerate(prompts):
                    next(stream := unwanted.enter_context(closing(backend.write(it))))
                    answers[at] = partial(finished, it, stream)
            for at, it in enumerate(prompts):
                yield self._recorded(it, answers[at], None if at else on_text)

    def is_free(self) -> bool:
        return is_free(self.backend)

    def _recorded(
        self,
        prompt: Prompt,
        answer: Callable[[Callable[[str], None]], Reply],
        on_text: Callable[[str], None] | None,
    ) -> Reply:
        start = time.monotonic()
        pieces: list[str] = []

        def take(piece: str) -> None:
            pieces.append(piece)
            if on_text and piece:
                on_text(piece)

        reply = None
        try:
            reply = replace(answer(take), seconds=time.monotonic() - start)
            if not reply.cut_off:
                _check(prompt, reply.text, self.name)
        except BaseException as error:
            so_far = reply or Reply("".join(pieces), seconds=time.monotonic() - start)
            if isinstance(error, Exception):
                self._write(prompt, so_far, "error", str(error))
            else:
                self._write(prompt, so_far, "interrupted")
            raise
        self._write(prompt, reply, "cut_off" if reply.cut_off else "done")
        return reply

    def read_ahead(self, prompt: Prompt, *, when_idle: bool) -> None:
        read_ahead(self.backend, prompt, when_idle=when_idle)

    def close(self) -> None:
        self.backend.close()

    def _write(
        self,
        prompt: Prompt,
        reply: Reply,
        stop: Literal["done", "cut_off", "error", "interrupted"],
        error: str | None = None,
    ) -> None:
        if self.transcript is None:
            return
        counted = reply.tokens_in > 0
        self.transcript.add(
            ModelCall(
                model=self.name,
                purpose=prompt.purpose,
                stop=stop,
                text=reply.text,
                seconds=reply.seconds,
                prompt=[{"role": it.role, "content": it.content} for it in prompt.with_prefill()],
                tokens_in=reply.tokens_in if counted else None,
                tokens_cached=reply.tokens_cached,
                tokens_out=reply.tokens_out if counted else None,
                read_seconds=reply.read_seconds,
                write_seconds=reply.write_seconds,
                error=error,
            )
        )


def _pays_for_extra() -> bool:
    return os.environ.get("SUTURE_EXTRA_REPLIES", "").strip().lower() in ("1", "true", "yes", "on")


def _check(prompt: Prompt, text: str, name: str) -> None:
    """Some servers ignore a constraint without saying so."""
    if not prompt.allows(text):
        fault = "was not a choice" if prompt.choices else "doesn't fit the schema"
        raise ModelError(
            f"{name} answered {text[:80]!r}, which {fault}. Its server must support constrained "
            "replies: upgrade it, or choose another model."
        )
