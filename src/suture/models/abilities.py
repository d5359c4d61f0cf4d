"""What has been learnt about one model on one server, kept for a day: models get replaced."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from suture import folders

KEEP_SECONDS = 86_400


class Abilities(msgspec.Struct):
    format: Literal[1] = 1
    since: float = msgspec.field(default_factory=time.time)
    prefill: Literal["continues", "echoes", "no"] | None = None
    """What it does with a reply that was begun for it: go on, repeat it and go on, or neither."""
    probed: str = ""
    """The server's own name for the model when `prefill` was found out."""
    thinks: bool = False
    """Even when told not to."""
    ignores_schema: bool = False
    refused: list[str] = []


def path_for(url: str, model: str) -> Path:
    name = hashlib.sha256(repr((url, model)).encode()).hexdigest()[:32]
    return folders.cache() / "servers" / f"{name}.json"


def load(path: Path) -> Abilities:
    with suppress(OSError, msgspec.DecodeError):
        known = msgspec.json.decode(path.read_bytes(), type=Abilities)
        if time.time() - known.since < KEEP_SECONDS:
            return known
    return Abilities()


def save(path: Path, known: Abilities) -> None:
    """A file that is lost or half written only means learning again."""
    if known != Abilities(since=known.since):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(msgspec.json.encode(known))
