"""Put the right prefix into the model's memory without reading it again.

OpenVINO's server keeps many prompts, and needs only the name of each prefix's file.

llama.cpp's remembers one prompt and reuses whatever start the next one shares with it. Before each
question, the state for its prefix is loaded from disk: `KEY.recent`, the last question of that
kind, which lasts as long as the process; or else `KEY.prefix`, the prefix alone, which outlives it.
(The server's own `cache_ram` dies with the process, and moves a state out as it uses it.)
"""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from suture.models.embedded.place import Place, Running
from suture.models.wire import Deadline, Rejected

MAX_BYTES = 2_000_000_000
MIN_TOKENS = 16
"""Fewer are not worth a file."""
SLICE = 32
"""How many tokens are read in the background before a waiting question gets its turn."""


@dataclass(frozen=True)
class Reading:
    tokens: int = 0
    seconds: float = 0.0
    request: dict[str, Any] = field(default_factory=dict)
    """What the question must tell the server."""


@dataclass(frozen=True)
class Prefixes:
    place: Place
    running: Running
    runtime: str
    """The engine's build: a state means nothing to another."""
    deadline: Deadline

    def load(self, prefix: Sequence[int]) -> Reading:
        """Make the model's memory start with `prefix`, and say what had to be read for that."""
        key = self._key(prefix)
        if self.running.batches:
            self._used(key)
            self._trim()
            state = (f"{key}.prefix", len(prefix)) if len(prefix) >= MIN_TOKENS else None
            return Reading(request={"state": state})
        self._switch(key)
        return self._keep(key, prefix) if self._lacks(key, prefix) else Reading()

    def read_in_slices(self, prefix: Sequence[int]) -> Iterator[None]:
        """Save the prefix's state. Between steps, other prompts may use the model."""
        key = self._key(prefix)
        for end in range(SLICE, len(prefix) + SLICE, SLICE):
            if not self._lacks(key, prefix):
                return
            if self.running.batches:
                body = {"prompt": prefix[:end], "n_predict": 1, **self.load(prefix).request}
                list(self.running.server.stream("/completion", body, self.deadline))
            else:
                self._switch(key)
                self._read(prefix[:end]) if end < len(prefix) else self._keep(key, prefix)
            yield

    def _key(self, prefix: Sequence[int]) -> str:
        spec = self.running.spec
        described = (spec.path, spec.identity, spec.tuning or None, self.runtime, list(prefix))
        return hashlib.sha256(repr(described).encode()).hexdigest()[:32]

    def _lacks(self, key: str, prefix: Sequence[int]) -> bool:
        return len(prefix) >= MIN_TOKENS and not (self.place.states / f"{key}.prefix").exists()

    def _switch(self, key: str) -> None:
        loaded = self.place.loaded.read_text() if self.place.loaded.exists() else None
        if loaded != key:
            # Removed first: if this command is killed, the next must not trust the name.
            self.place.loaded.unlink(missing_ok=True)
            if loaded:
                self._save(f"{loaded}.recent")
            if not self._restore(f"{key}.recent"):
                self._restore(f"{key}.prefix")
            self.place.loaded.write_text(key)

    def _keep(self, key: str, prefix: Sequence[int]) -> Reading:
        reading = self._read(prefix)
        self._save(f"{key}.prefix")
        return reading

    def _read(self, tokens: Sequence[int]) -> Reading:
        body = {"prompt": tokens, "n_predict": 0, "response_fields": ["timings"]}
        timings = self.running.server.call("/completion", body, self.deadline)["timings"]
        return Reading(timings["prompt_n"], timings["prompt_ms"] / 1000)

    def _save(self, name: str) -> None:
        draft = self.place.states / "draft.recent"
        if self._slot("save", draft.name):
            draft.replace(self.place.states / name)
        draft.unlink(missing_ok=True)
        self._trim()

    def _restore(self, name: str) -> bool:
        path = self.place.states / name
        if not path.exists():
            return False
        # A damaged file can crash llama.cpp, so it gets its name back only once it has loaded.
        trial = path.replace(self.place.states / "trial.recent")
        if not self._slot("restore", trial.name):
            return False
        trial.replace(path)
        self._used(path.stem)
        return True

    def _used(self, key: str) -> None:
        for path in self.place.states.glob(f"{key}.*"):
            with suppress(FileNotFoundError):
                os.utime(path)

    def _slot(self, action: str, name: str) -> bool:
        """A full disk or a damaged file costs only time."""
        try:
            self.running.server.call(f"/slots/0?action={action}", {"filename": name}, self.deadline)
        except Rejected:
            return False
        return True

    def _trim(self) -> None:
        """Keep the most recently used files of each kind that fit in its half of the space."""
        files = []
        for path in self.place.states.iterdir():
            with suppress(FileNotFoundError):  # other commands may be at work
                files.append((path, path.stat()))
        files.sort(key=lambda file: file[1].st_mtime, reverse=True)
        totals = {".prefix": 0, ".recent": 0}
        for path, stat in files:
            totals[path.suffix] = totals.get(path.suffix, 0) + stat.st_size
            if totals[path.suffix] > MAX_BYTES / 2:
                path.unlink(missing_ok=True)
