"""Put the right prefix into the model's memory without reading it again.

The server remembers one prompt and reuses whatever start the next one shares with it. Before each
question, the state for its prefix is loaded from disk: `KEY.recent`, the last question of that
kind, which lasts as long as the process; or else `KEY.prefix`, the prefix alone, which outlives it.
(The server's own `cache_ram` dies with the process, and moves a state out as it uses it.)
"""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from suture.models.embedded.process import Place, Running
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


@dataclass(frozen=True)
class Prefixes:
    place: Place
    running: Running
    runtime: str
    """The build of llama.cpp: a state means nothing to another."""
    deadline: Deadline

    def load(self, prefix: Sequence[int]) -> Reading:
        """Make the model's memory start with `prefix`, and say what had to be read for that."""
        self._switch(key := self._key(prefix))
        return self._keep(key, prefix) if self._lacks(key, prefix) else Reading()

    def read_in_slices(self, prefix: Sequence[int]) -> Iterator[None]:
        """Save the prefix's state. Between steps, other prompts may use the model."""
        key = self._key(prefix)
        for end in range(SLICE, len(prefix) + SLICE, SLICE):
            if not self._lacks(key, prefix):
                return
            self._switch(key)
            if end < len(prefix):
                self._read(prefix[:end])
            else:
                self._keep(key, prefix)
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
        for used in self.place.states.glob(f"{path.stem}.*"):
            os.utime(used)
        return True

    def _slot(self, action: str, name: str) -> bool:
        """A full disk or a damaged file costs only time."""
        try:
            self.running.server.call(f"/slots/0?action={action}", {"filename": name}, self.deadline)
        except Rejected:
            return False
        return True

    def _trim(self) -> None:
        """Keep the most recently used files of each kind that fit in its half of the space."""
        files = [(path, path.stat()) for path in self.place.states.iterdir()]
        files.sort(key=lambda file: file[1].st_mtime, reverse=True)
        totals = {".prefix": 0, ".recent": 0}
        for path, stat in files:
            totals[path.suffix] = totals.get(path.suffix, 0) + stat.st_size
            if totals[path.suffix] > MAX_BYTES / 2:
                path.unlink(missing_ok=True)
