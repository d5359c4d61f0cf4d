"""Each back end as a LangChain chat model.

All three report alike in `response_metadata`: `finish_reason` is "stop", "tool_calls" or "length",
and a reply that was cut off ("length") carries no tool call.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from langchain_core import exceptions
from langchain_core.language_models import BaseChatModel

from suture.models import wire
from suture.models.base import ModelError
from suture.models.names import DEFAULT_TIMEOUT, Options, parse

__all__ = ["chat_model", "translate_errors"]

DEFAULT_MAX_TOKENS = 2048


def chat_model(
    name: str,
    *,
    url: str | None = None,
    window: int | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    temperature: float = 0.0,
    seed: int | None = None,
    max_tokens: int = DEFAULT_MAX_TOKENS,
) -> BaseChatModel:
    """Nothing is contacted, downloaded or loaded until the first call."""
    parsed = parse(name)
    options = Options(url, window, timeout or DEFAULT_TIMEOUT, threads)
    if parsed.kind == "ollama":
        from suture.models.chat.ollama import build
    elif parsed.kind == "openai":
        from suture.models.chat.openai import build
    else:
        from suture.models.chat.embedded import build
    return build(parsed, options, temperature, seed, max_tokens)


@contextmanager
def translate_errors() -> Iterator[None]:
    """Turn LangChain's model errors into suture's, as `chat_model`'s models already do."""
    try:
        yield
    except exceptions.ContextOverflowError as error:
        raise wire.overflow(str(error)[:200]) from error
    except exceptions.ModelTimeoutError as error:
        raise wire.timed_out(None) from error
    except exceptions.ModelError as error:
        raise ModelError(f"The model call failed: {error}. `suture doctor` checks it.") from error
