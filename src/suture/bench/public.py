"""The suite of task files. Their text may be other people's, so no record holds any of it."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from suture.bench import files, task_files
from suture.bench.cases import Brief, Case, chosen
from suture.bench.config import Config
from suture.bench.results import Record
from suture.bench.task_files import Task
from suture.errors import SutureError
from suture.transcripts.records import AnyRecord


class Public:
    """A set of tasks goes by its file's name, which records keep as their `half`."""

    def __init__(self, stages: Iterable[Config]) -> None:
        self._paths: dict[str, Path] = {}
        self._sets: dict[str, dict[str, Task]] = {}
        self._named: dict[str, Case] = {}
        self._sound: dict[Task, bool] = {}
        for path in (Path(config.tasks_file) for config in stages):
            if self._paths.setdefault(path.stem, path) != path:
                raise SutureError(f"config.json: two task files are named {path.stem}. Rename one.")

    def cases(self, config: Config) -> list[Case]:
        """The sound tasks, in the file's order."""
        name = Path(config.tasks_file).stem
        tasks = self._tasks(name)
        wanted = (tasks[it] for it in chosen(config, tasks, config.tasks_file))
        sound = list(islice(filter(self._is_sound, wanted), config.sample))
        if not sound:
            raise SutureError(
                f"No chosen task of {config.tasks_file} is sound here: each one's test must pass "
                'on its "after" and fail on its "before".'
            )
        cases = [
            Case(files.slug(f"{name}-{task.id}"), task.id, half=name, kind=task.language)
            for task in sound
        ]
        for case in cases:
            if (other := self._named.setdefault(case.name.lower(), case)) != case:
                raise SutureError(
                    f"The tasks {other.task} and {case.task} would share a folder. Rename one."
                )
        return cases

    def load(self, cases: Iterable[Case]) -> None:
        """Listing the cases has read and checked them."""

    def prepare(self, case: Case, workdir: Path) -> Brief:
        task = self._task(case.half, case.task)
        return Brief(task.request, task_files.prepare(task, workdir))

    def judge(self, record: Record, workdir: Path, transcript: Sequence[AnyRecord]) -> Record:
        task = self._task(record.half, record.task)
        return replace(record, verdict=task_files.judge(task, workdir))

    def _is_sound(self, task: Task) -> bool:
        if task not in self._sound:
            self._sound[task] = task_files.is_sound(task)
        return self._sound[task]

    def _tasks(self, name: str) -> dict[str, Task]:
        """Kept, since a cluster's workers are sent this suite and have no task file."""
        if name not in self._sets:
            self._sets[name] = {task.id: task for task in task_files.load(self._paths[name])}
        return self._sets[name]

    def _task(self, name: str | None, wanted: str) -> Task:
        if name in self._paths and (task := self._tasks(name).get(wanted)):
            return task
        raise SutureError(f"config.json names no task file called {name} that has {wanted}.")
