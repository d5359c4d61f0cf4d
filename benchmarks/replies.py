"""Keep a model's replies on disk, so that a benchmark pays only for the prompts that changed."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from suture.models.base import Model, Prompt, Reply


@dataclass
class Remembering:
    """Prompts are greedy or seeded, so one that is asked again gets its stored reply."""

    model: Model
    folder: Path

    @property
    def name(self) -> str:
        return self.model.name

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        key = hashlib.sha256(msgspec.json.encode([self.name, prompt])).hexdigest()
        path = self.folder / f"{key}.json"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(".new")
            draft.write_bytes(msgspec.json.encode(self.model.ask(prompt, on_text)))
            draft.replace(path)
        return msgspec.json.decode(path.read_bytes(), type=Reply)

    def close(self) -> None:
        self.model.close()
