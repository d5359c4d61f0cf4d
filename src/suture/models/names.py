"""One way to name a model, and the options that every back end takes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from suture.models.base import ModelError

DEFAULT_MODEL = "hf:ggml-org/SmolLM3-3B-GGUF"
DEFAULT_WINDOW = 8192
DEFAULT_TIMEOUT = 600.0

_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::((?:\w[\w.+-]*/)*\w[\w.+-]*))?")


@dataclass(frozen=True)
class Name:
    kind: Literal["file", "hf", "ollama", "openai"]
    target: str
    """A path, a hub repository, or the server's name for the model."""
    file: str | None = None

    @property
    def embedded(self) -> bool:
        return self.kind in ("file", "hf")


@dataclass(frozen=True)
class Options:
    url: str | None = None
    window: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for one call."""
    threads: int | None = None
    think: bool = False
    on_thought: Callable[[str], None] = lambda _: None
    """Takes what the model thinks, and why a server makes it wait, to show as progress."""

    @property
    def thought_tokens(self) -> int:
        """What thought may take, over and above a reply's own limit."""
        return (self.window or DEFAULT_WINDOW) // 2


def parse(name: str) -> Name:
    prefix, _, rest = (part.strip() for part in name.partition(":"))
    match prefix.lower():
        case "ollama" if rest:
            return Name("ollama", rest)
        case "openai" if rest:
            return Name("openai", rest)
        case "hf" if found := _HUB.fullmatch(rest):
            return Name("hf", found[1], found[2])
        case other if other != "hf" and name.lower().endswith(".gguf"):
            return Name("file", name)
    raise ModelError(
        f"{name!r} doesn't name a model. Use a path to a .gguf file, hf:OWNER/REPO[:FILE], "
        "ollama:NAME, or openai:NAME with --url."
    )
