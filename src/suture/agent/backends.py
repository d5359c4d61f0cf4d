"""The models that a conversation may use, and how each is made to call tools."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel

from suture.errors import SutureError
from suture.models import DEFAULT_MODEL, open_model
from suture.models.base import Model
from suture.models.chat import chat_model
from suture.models.names import DEFAULT_WINDOW, parse
from suture.settings import Settings

Calls = Literal["native", "constrained"]
SMALL_BILLIONS = 7

_SIZE = re.compile(r"(?<![a-z\d.])e?(\d+(?:\.\d+)?)([bm])(?![a-z\d])")


@dataclass
class Backend:
    """One model, shared by a conversation and its nested runs."""

    name: str
    model: Model
    native: BaseChatModel
    """The model with its own tool calling."""
    calls: Calls
    window: int = DEFAULT_WINDOW
    small: bool = False
    busy: threading.Lock = field(default_factory=threading.Lock)


def reply_tokens(window: int) -> int:
    return min(window // 4, 8192)


def is_small(name: str) -> bool:
    """Judged by the size in its name. An embedded model that gives none is taken to be small."""
    last = name.lower().replace("\\", "/").rpartition("/")[2]
    if size := _SIZE.search(last):
        return size[2] == "m" or float(size[1]) < SMALL_BILLIONS
    return "smol" in last or "tiny" in last or parse(name).embedded


def usual_calls(name: str) -> Calls:
    return "constrained" if is_small(name) or parse(name).embedded else "native"


def check_allowed(name: str, allowed: Sequence[str] | None) -> None:
    if allowed is not None and name not in allowed:
        raise SutureError(
            f"{name} is not an allowed model. `allowed_models` in the settings has: "
            f"{', '.join(allowed) or 'none that both your file and the project allow'}."
        )


def open_backend(chosen: Settings) -> Backend:
    name = chosen.model or DEFAULT_MODEL
    window = chosen.window or DEFAULT_WINDOW
    options: dict[str, Any] = {"url": chosen.url, "window": chosen.window, "think": chosen.thinking}
    options |= {"timeout": chosen.timeout, "threads": chosen.threads}
    chat = chat_model(name, max_tokens=reply_tokens(window), **options)
    model = open_model(name, **options)
    return Backend(name, model, chat, usual_calls(name), window, is_small(name))
