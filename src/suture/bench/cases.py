"""What a suite gives the runner. `plan.open_suite` lists the suites."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from suture.bench.config import Config, suggestion
from suture.bench.results import Record
from suture.errors import SutureError
from suture.source.model import Gate
from suture.source.project import Project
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
    """The whole folder, for a task that is about no one file."""
    named: bool = True
    """False if the user named no file. Conditions that can't search are given it anyway."""
    question: bool = False
    """An answer is wanted, and the file must not be written."""
    tools: Sequence[str] | None = None
    """The agent's, if not its usual ones."""
    at: tuple[int, int] | None = None
    """The first and last line of `file` that the user selected."""
    earlier: tuple[str, Mapping[Path, bytes]] | None = None
    """The request that this one corrects, and what the files that it changed held before it."""

    def remember_earlier(self, project: Project) -> None:
        """Make the earlier edit again, so that it is the last one in the project's history."""
        if self.earlier:
            request, before = self.earlier
            with project.editing(request, allow=list(Gate)) as draft:
                for path, old in before.items():
                    new = path.read_text(encoding="utf-8")
                    path.write_bytes(old)
                    draft.write(path, new)


class Suite(Protocol):
    def cases(self, config: Config) -> list[Case]:
        """Fetches nothing, so that a report can be made with no connection."""

    def load(self, cases: Iterable[Case]) -> None:
        """Check and gather the inputs, before anything is run."""

    def prepare(self, case: Case, workdir: Path) -> Brief:
        """Fill an empty workdir."""

    def judge(self, record: Record, workdir: Path, transcript: Sequence[AnyRecord]) -> Record:
        """The record with its score. No model is involved."""


def chosen(config: Config, known: Collection[str], where: str) -> list[str]:
    """Those of the `known` tasks that "ids" asks for, in their own order."""
    for name in config.ids or ():
        if name not in known:
            hint = suggestion(name, list(known))
            raise SutureError(f'"ids" has "{name}", which is not in {where}.{hint}')
    return [name for name in known if not config.ids or name in config.ids]
