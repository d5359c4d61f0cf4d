"""What a suite gives the runner. The suites are `synthetic.py`, `real.py` and `public.py`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from suture.bench.config import Config
from suture.bench.results import Record
from suture.transcripts.records import AnyRecord


@dataclass(frozen=True)
class Case:
    """One task on one input, whatever the condition."""

    name: str
    task: str
    size: int | None = None
    half: str | None = None
    kind: str | None = None


@dataclass(frozen=True)
class Brief:
    """What a condition is told."""

    request: str
    file: Path
    named: bool = True
    """False if the user named no file. Conditions that can't search are given it anyway."""
    question: bool = False
    """An answer is wanted, and the file must not be written."""


class Suite(Protocol):
    def cases(self, config: Config) -> list[Case]:
        """Fetches nothing, so that a report can be made with no connection."""

    def load(self, cases: Iterable[Case]) -> None:
        """Check and gather the inputs, before anything is run."""

    def prepare(self, case: Case, workdir: Path) -> Brief:
        """Fill an empty workdir."""

    def judge(self, record: Record, workdir: Path, transcript: Sequence[AnyRecord]) -> Record:
        """The record with its score. No model is involved."""
