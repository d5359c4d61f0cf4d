"""Which model a command uses, and what a user is told and asked before the first download."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from suture import settings
from suture.models import DEFAULT_MODEL, base, hub, open_model
from suture.models.base import Model, Prompt, Reply
from suture.models.names import parse
from suture.settings import Settings
from suture.transcripts.writer import Transcript

Pause = Callable[[], AbstractContextManager[object]]
"""Frees the terminal from a command's progress line, for a question or a download."""


def choose(root: Path, *, model: str | None, url: str | None, assume_yes: bool) -> Settings:
    """The settings, with `model` set to one that is ready to use."""
    return made_ready(settings.load(root, model=model, url=url), assume_yes)


def made_ready(chosen: Settings, assume_yes: bool, pause: Pause = nullcontext) -> Settings:
    name = chosen.model or DEFAULT_MODEL
    parsed = parse(name)
    if parsed.kind == "hf" and not hub.local_path(parsed).exists():
        from suture.cli.first_run import get_model

        with pause():
            name = get_model(name, is_default=chosen.model is None, assume_yes=assume_yes)
    return replace(chosen, model=name)


@dataclass
class OnDemand:
    """The chosen model. A wrong name is reported now, and any download waits for a question."""

    chosen: Settings
    transcript: Transcript | None
    assume_yes: bool
    pause: Pause = nullcontext
    on_thought: Callable[[str], None] = lambda _: None

    def __post_init__(self) -> None:
        self._model = self._open()
        self._ready = False

    @property
    def name(self) -> str:
        return self._model.name

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        return self._made_ready().ask(prompt, on_text)

    def ask_several(
        self, prompt: Prompt, extra: int, on_text: Callable[[str], None] | None
    ) -> Iterator[Reply]:
        return base.ask_several(self._made_ready(), prompt, extra, on_text)

    def is_free(self) -> bool:
        return base.is_free(self._made_ready())

    def read_ahead(self, prompt: Prompt, *, when_idle: bool) -> None:
        base.read_ahead(self._model, prompt, when_idle=when_idle)

    def close(self) -> None:
        self._model.close()

    def _made_ready(self) -> Model:
        if not self._ready:
            self.chosen = made_ready(self.chosen, self.assume_yes, self.pause)
            self._ready = True
            if self.chosen.model != self._model.name:  # the user picked another
                self._model = self._open()
        return self._model

    def _open(self) -> Model:
        return open_model(
            self.chosen.model or DEFAULT_MODEL,
            url=self.chosen.url,
            window=self.chosen.window,
            timeout=self.chosen.timeout,
            threads=self.chosen.threads,
            think=self.chosen.thinking,
            on_thought=self.on_thought,
            transcript=self.transcript,
        )
