"""Open a model by name and ask it questions."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from suture.models.base import Model
from suture.models.names import DEFAULT_MODEL, DEFAULT_TIMEOUT, Options

if TYPE_CHECKING:
    from suture.transcripts.writer import Transcript

__all__ = ["DEFAULT_MODEL", "open_model"]


def open_model(
    name: str,
    *,
    url: str | None = None,
    window: int | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    think: bool = False,
    on_thought: Callable[[str], None] = lambda _: None,
    transcript: "Transcript | None" = None,
) -> Model:
    """Nothing is contacted, downloaded or loaded until the first question."""
    from suture.models.opening import open_backend
    from suture.models.recorded import RecordedModel

    options = Options(url, window, timeout or DEFAULT_TIMEOUT, threads, think, on_thought)
    return RecordedModel(name, open_backend(name, options), transcript)
