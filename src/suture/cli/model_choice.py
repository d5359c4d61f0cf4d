"""Which model a command uses, and what a user is told and asked before the first download."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from suture.models.base import Model, Prompt, Reply
    from suture.settings import Settings
    from suture.transcripts.writer import Transcript

Pause = Callable[[], AbstractContextManager[object]]
"""Frees the terminal from a command's progress line, for a question or a download."""


def choose(root: Path, *, model: str | None, url: str | None, assume_yes: bool) -> "Settings":
    """The settings, with `model` set to one that is ready to use."""
    from suture import settings

    return _made_ready(settings.load(root, model=model, url=url), assume_yes)


def open_for_command(
    root: Path,
    *,
    model: str | None,
    url: str | None,
    transcript: "Transcript | None",
    assume_yes: bool,
    pause: Pause = nullcontext,
    on_thought: Callable[[str], None] = lambda _: None,
) -> "Model":
    """Wrong settings are reported now. Any download waits until a question is asked."""
    from suture import settings

    chosen = settings.load(root, model=model, url=url)
    return _OnDemand(chosen, transcript, assume_yes, pause, on_thought)


def _made_ready(chosen: "Settings", assume_yes: bool, pause: Pause = nullcontext) -> "Settings":
    from dataclasses import replace

    from suture.models import DEFAULT_MODEL, hub
    from suture.models.names import parse

    name = chosen.model or DEFAULT_MODEL
    parsed = parse(name)
    if parsed.kind == "hf" and not hub.local_path(parsed).exists():
        from suture.cli.first_run import get_model

        with pause():
            name = get_model(name, is_default=chosen.model is None, assume_yes=assume_yes)
    return replace(chosen, model=name)


class _OnDemand:
    def __init__(
        self,
        chosen: "Settings",
        transcript: "Transcript | None",
        assume_yes: bool,
        pause: Pause,
        on_thought: Callable[[str], None],
    ) -> None:
        self._chosen, self._transcript, self._assume_yes = chosen, transcript, assume_yes
        self._pause, self._on_thought = pause, on_thought
        self._model = self._open()
        self._ready = False

    @property
    def name(self) -> str:
        return self._model.name

    def ask(self, prompt: "Prompt", on_text: Callable[[str], None] | None = None) -> "Reply":
        return self._made_ready().ask(prompt, on_text)

    def ask_several(
        self, prompt: "Prompt", extra: int, on_text: Callable[[str], None] | None
    ) -> Iterator["Reply"]:
        from suture.models.base import ask_several

        return ask_several(self._made_ready(), prompt, extra, on_text)

    def is_free(self) -> bool:
        from suture.models.base import is_free

        return is_free(self._made_ready())

    def _made_ready(self) -> "Model":
        if not self._ready:
            self._chosen = _made_ready(self._chosen, self._assume_yes, self._pause)
            self._ready = True
            if self._chosen.model != self._model.name:  # the user picked another
                self._model = self._open()
        return self._model

    def read_ahead(self, prompt: "Prompt", *, when_idle: bool) -> None:
        from suture.models.base import read_ahead

        read_ahead(self._model, prompt, when_idle=when_idle)

    def close(self) -> None:
        self._model.close()

    def _open(self) -> "Model":
        from suture.models import DEFAULT_MODEL, open_model

        return open_model(
            self._chosen.model or DEFAULT_MODEL,
            url=self._chosen.url,
            window=self._chosen.window,
            timeout=self._chosen.timeout,
            threads=self._chosen.threads,
            think=self._chosen.thinking,
            on_thought=self._on_thought,
            transcript=self._transcript,
        )
