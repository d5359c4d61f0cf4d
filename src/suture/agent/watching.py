"""What a conversation needs from outside its loop: streamed text, Ctrl-C, and a model on loan."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler

from suture.agent.backends import Backend
from suture.agent.workspace import Workspace
from suture.models.base import Prompt, Reply, is_free

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class Streamed(BaseCallbackHandler):
    raise_error = True

    def __init__(self, space: Workspace, silent: bool) -> None:
        self._space, self._silent = space, silent

    def on_llm_new_token(self, token: Any, **details: Any) -> None:
        self._space.check()
        if token and isinstance(token, str) and not self._silent:
            self._space.display.text(token)


@dataclass(frozen=True)
class Lent:
    """The conversation's model, for side questions, which Ctrl-C stops in any thread."""

    backend: Backend
    space: Workspace

    def answer(self, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
        def take(piece: str) -> None:
            self.space.check()
            on_text(piece)

        self.space.check()
        with self.backend.busy:
            return self.backend.model.ask(prompt, take)

    def is_free(self) -> bool:
        return is_free(self.backend.model)

    def close(self) -> None:
        """The conversation closes it."""


@contextmanager
def passing_on_signals(interrupted: threading.Event) -> Iterator[None]:
    """Only the main thread hears a signal, and it then waits for the batch's other threads."""
    main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in _SIGNALS if main}
    before = {number: handler for number, handler in handlers.items() if callable(handler)}

    def handle(number: int, frame: Any) -> None:
        interrupted.set()
        before[number](number, frame)

    for number in before:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
