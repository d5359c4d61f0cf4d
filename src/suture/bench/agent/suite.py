"""The agent's tasks as a suite."""

import hashlib
from collections.abc import Iterable, Sequence
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec.structs import replace

from suture.bench.agent import tasks
from suture.bench.cases import Brief, Case, chosen
from suture.bench.config import Config
from suture.bench.results import Record
from suture.bench.suite import packages
from suture.errors import SutureError
from suture.transcripts.records import AnyRecord, Decision, ModelCall, Outcome, ToolResult
from suture.version import __version__


class Agent:
    def __init__(self, config: Config) -> None:
        self._name, self._set = config.tasks_file, tasks.load(config.tasks_file)
        self._tasks = {task.id: task for task in self._set.task}

    def cases(self, config: Config) -> list[Case]:
        known = sorted(entry_points(group="suture.extensions").names)
        if config.extension and config.extension not in known:
            raise SutureError(
                f"There is no extension {config.extension}. There are: {', '.join(known)}."
            )
        names = chosen(config, self._tasks, self._name)[: config.sample]
        return [Case(self._digest(config, it), it, half=Path(self._name).stem) for it in names]

    def _digest(self, config: Config, name: str) -> str:
        """Many measurements share a folder, so all that sets one apart is in a case's name."""
        parts = (self._tasks[name], self._set.tools, config.extension, config.timeout_s)
        return hashlib.sha256(msgspec.json.encode([parts, __version__])).hexdigest()[:16]

    def load(self, cases: Iterable[Case]) -> None:
        if find_spec("pytest") is None:
            raise SutureError("These tasks are checked with pytest. Install it beside suture.")
        for pin in sorted({self._tasks[case.task].package for case in cases}):
            packages.fetch(pin)

    def prepare(self, case: Case, workdir: Path) -> Brief:
        task = self._tasks[case.task]
        packages.write(tasks.start(task), workdir)
        return Brief(task.request, workdir, named=False, tools=self._set.tools)

    def judge(self, record: Record, workdir: Path, transcript: Sequence[AnyRecord]) -> Record:
        if not (task := self._tasks.get(record.task)):
            return record  # of another set
        answer = next((it.message for it in transcript if isinstance(it, Outcome) and it.ok), "")
        problem: str | None = "timed out"
        if record.stop_reason != "timeout":
            problem = tasks.problem(task, packages.read(workdir), answer)
        used = [it for it in transcript if isinstance(it, ToolResult)]
        acts = [it for it in transcript if isinstance(it, Decision) and it.action != "loaded"]
        calls = [it.purpose for it in transcript if isinstance(it, ModelCall)]
        return replace(
            record,
            correct=problem is None,
            reason=problem,
            model_calls=calls.count("agent") or len(calls),
            tool_calls=len(used),
            tool_errors=sum(it.error for it in used),
            fired=sum(it.extension == record.extension for it in acts),
        )
