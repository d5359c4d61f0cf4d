"""Getting the model ready, outside any scenario's time."""

import hashlib
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from suture.bench.chat import chat_model
from suture.bench.config import Config
from suture.errors import SutureError
from suture.models import hub, ollama, open_model
from suture.models.base import Message, ModelError, Prompt
from suture.models.embedded.process import keeps_warm
from suture.models.embedded.runtime import Runtime, spec_for
from suture.models.names import Options, parse
from suture.models.wire import Deadline

LOAD_SECONDS = 1800.0
ASK_SECONDS = 30.0
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Facts:
    digest: str | None = None
    trained_window: int | None = None


def inspect(config: Config, url: str | None) -> Facts:
    """Raises if the model can't be had. Loads nothing."""
    name = parse(config.model_name)
    if name.embedded:
        if not keeps_warm():
            raise SutureError("Unset SUTURE_WARM: loading the model would be timed in every call.")
        spec = spec_for(hub.obtain(name), Options())
        return Facts(_digest(spec.path, spec.identity))
    if name.kind != "ollama":
        return Facts()
    server = ollama.server(name.target, url)
    about = server.call("/api/show", {"model": name.target}, Deadline(ASK_SECONDS))
    about = about.get("model_info") or {}
    listing = server.call("/api/tags", None, Deadline(ASK_SECONDS))
    return Facts(
        _entry(listing, name.target).get("digest"),
        about.get(f"{about.get('general.architecture')}.context_length"),
    )


@cache
def _digest(path: str, identity: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def interrupt(config: Config, url: str | None) -> None:
    """Ollama reads a cancelled prompt to its end, which can take an hour. Unloading stops it."""
    name = parse(config.model_name)
    if name.kind != "ollama" or config.at_once > 1:  # which would end the neighbours' requests
        return
    server, deadline = ollama.server(name.target, url), Deadline(ASK_SECONDS)
    with suppress(ModelError):  # loading it again will say what is wrong
        server.call("/api/generate", {"model": name.target, "keep_alive": 0}, deadline)
        while _entry(server.call("/api/ps", None, deadline), name.target):
            time.sleep(_POLL_SECONDS)


def _entry(listing: Mapping[str, Any], model: str) -> Mapping[str, Any]:
    spellings = (model.lower(), f"{model.lower()}:latest")
    return next((it for it in listing.get("models") or () if it["name"].lower() in spellings), {})


def load(config: Config, url: str | None, window: int) -> tuple[int, str | None]:
    """Have the model write one token, which also waits out a cancelled request and replaces the
    cached prompt. Returns the window that it runs with and, if it is embedded, its engine."""
    name = config.model_name
    with closing(open_model(name, url=url, window=window, timeout=LOAD_SECONDS)) as model:
        model.ask(Prompt("load", (Message("user", "Hello"),), max_tokens=1))
    chat_model(name, Options(url))  # for its imports, which take a second
    if config.backend != "embedded":
        return window, None
    with closing(Runtime(parse(name), Options(window=window))) as runtime, runtime.turn() as turn:
        return turn.window, turn.running.engine
