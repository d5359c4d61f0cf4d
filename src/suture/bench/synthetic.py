"""The published suite: four tasks on the frozen corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from msgspec.structs import replace

from suture.bench import corpus, score, tasks
from suture.bench.cases import Brief, Case
from suture.bench.config import Config
from suture.bench.results import Record
from suture.transcripts.records import AnyRecord


class Synthetic:
    def __init__(self, config: Config) -> None:
        self._tasks = tasks.load(Path(config.tasks_file))
        self._folder = Path(config.corpus_dir)
        self._samples: dict[int | None, corpus.Sample] = {}

    def cases(self, config: Config) -> list[Case]:
        return [Case(f"{task}-{n}", task, n) for task in self._tasks for n in config.sizes]

    def load(self, cases: Iterable[Case]) -> None:
        for size in sorted({case.size for case in cases if case.size}):
            self._sample(size)

    def _sample(self, size: int) -> corpus.Sample:
        if size not in self._samples:
            self._samples[size] = corpus.read(self._folder, size)
        return self._samples[size]

    def prepare(self, case: Case, workdir: Path) -> Brief:
        sample = self._samples[case.size]
        file = workdir / score.FILE
        file.write_bytes(sample.source.encode())
        request = self._tasks[case.task].replace("{target}", sample.target.name)
        return Brief(request, file, question=case.task == tasks.QUESTION)

    def judge(self, record: Record, workdir: Path, transcript: Sequence[AnyRecord]) -> Record:
        sample = self._sample(record.file_lines)
        scored = score.score(record.task, sample, workdir, transcript)
        return replace(record, target=sample.target.name, **asdict(scored))
