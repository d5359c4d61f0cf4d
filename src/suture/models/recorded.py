"""What every back end shares: a reply is checked against its prompt, timed and written down."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from suture.models.base import ModelError, Prompt, Reply, read_ahead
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
        start = time.monotonic()
        pieces: list[str] = []

        def take(piece: str) -> None:
            pieces.append(piece)
            if on_text and piece:
                on_text(piece)

        reply = None
        try:
            reply = replace(self.backend.answer(prompt, take), seconds=time.monotonic() - start)
            if not reply.cut_off:
                _check(prompt, reply.text, self.name)
        except BaseException as error:
            partial = reply or Reply("".join(pieces), seconds=time.monotonic() - start)
            if isinstance(error, Exception):
                self._write(prompt, partial, "error", str(error))
            else:
                self._write(prompt, partial, "interrupted")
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


def _check(prompt: Prompt, text: str, name: str) -> None:
    """Some servers ignore a constraint without saying so."""
    if not prompt.allows(text):
        fault = "was not a choice" if prompt.choices else "doesn't fit the schema"
        raise ModelError(
            f"{name} answered {text[:80]!r}, which {fault}. Its server must support constrained "
            "replies: upgrade it, or choose another model."
        )
