"""Open a model by name and ask it questions."""

from typing import TYPE_CHECKING

from suture.models.base import Model
from suture.models.names import DEFAULT_MODEL, DEFAULT_TIMEOUT, Options, parse

if TYPE_CHECKING:
    from suture.models.recorded import Backend
    from suture.transcripts.writer import Transcript

__all__ = ["DEFAULT_MODEL", "open_model"]


def open_model(
    name: str,
    *,
    url: str | None = None,
    window: int | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    transcript: "Transcript | None" = None,
) -> Model:
    """Nothing is contacted, downloaded or loaded until the first question."""
    from suture.models.recorded import RecordedModel

    parsed = parse(name)
    options = Options(url, window, timeout or DEFAULT_TIMEOUT, threads)
    backend: Backend
    if parsed.kind == "ollama":
        from suture.models.ollama import Ollama

        backend = Ollama(parsed.target, options)
    elif parsed.kind == "openai":
        from suture.models.openai import OpenAI

        backend = OpenAI(parsed.target, options)
    else:
        from suture.models.embedded.backend import Embedded
        from suture.models.embedded.runtime import Runtime

        backend = Embedded(Runtime(parsed, options))
    return RecordedModel(name, backend, transcript)
