"""runs/results.jsonl: one record a scenario, on disk before the next one starts."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import filelock
import msgspec

from suture.bench import files, migration
from suture.errors import SutureError
from suture.source import atomic
from suture.transcripts.records import AnyRecord

FORMAT = 2
SuiteName = Literal["synthetic", "real", "public", "agent"]
Finished = Literal["done", "declined", "max_turns", "cut_off"]
"""The condition had its full chance. Only these runs are right or wrong answers."""
Limited = Literal["timeout", "overflow"]
"""The machine's speed or the model's window ended the run."""
StopReason = Literal[Finished, Limited, "unsupported", "skipped", "error"]
FINISHED, LIMITED = get_args(Finished), get_args(Limited)
Key = tuple[str, str]


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """docs/experiment.md describes the fields."""

    format: int
    scenario_id: str
    suite: SuiteName
    task: str
    file_lines: int = 0
    condition: str
    repeat: int
    model: str
    stop_reason: StopReason
    target: str | None = None
    correct: bool | None = None
    localized: bool | None = None
    hallucinated: bool | None = None
    failure_bucket: str | None = None
    invented: list[str] = []
    half: str | None = None
    kind: str | None = None
    verdict: str | None = None
    reason: str | None = None
    latency_ms: int
    model_ms: int | None = None
    tokens_in: int
    tokens_out: int
    model_calls: int
    tool_calls: int
    tool_errors: int | None = None
    ops_valid: int | None = None
    ops_total: int | None = None
    extension: str | None = None
    fired: int | None = None
    seed: int | None = None
    temperature: float | None = None
    num_ctx: int | None = None
    num_ctx_requested: int | None = None
    timeout_s: float | None = None
    cache_warm: bool | None = None
    edit_format: str | None = None
    model_digest: str | None = None
    processor: str | None = None
    engine: str | None = None
    at_once: int = 1
    version: str
    detail: str | None = None
    transcript: str | None = None
    """Where it is, if not in the usual place."""

    @property
    def key(self) -> Key:
        return self.model, self.scenario_id

    @property
    def seconds(self) -> float | None:
        """None if it shared the model with others, since the time is then partly theirs."""
        return self.latency_ms / 1000 if self.at_once == 1 else None

    @property
    def held_out(self) -> bool:
        """Such a task stays a fair test only while nobody learns from its failures."""
        return (self.half or "").endswith("report")

    @property
    def title(self) -> str:
        return f"{self.task} ({self.condition})" if self.suite == "agent" else self.scenario_id

    @property
    def outcome(self) -> str | None:
        if not self.finished:
            return self.stop_reason
        if self.suite == "agent":
            return "solved" if self.correct else self.reason
        return self.verdict or ("clean" if self.failure_bucket == "none" else self.failure_bucket)

    @property
    def missed(self) -> bool:
        return self.attempted and self.outcome not in ("solved", "right", "clean")

    @property
    def finished(self) -> bool:
        return self.stop_reason in FINISHED

    @property
    def attempted(self) -> bool:
        return self.finished or self.stop_reason in LIMITED


def _line(record: Record) -> bytes:
    return json.dumps(msgspec.to_builtins(record)).encode() + b"\n"


def _read(path: Path) -> tuple[list[Record], int]:
    """The records, and how many bytes precede a last line that a kill tore."""
    records: list[Record] = []
    size = 0
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                value = json.loads(line)
            except (ValueError, RecursionError):
                if number == len(lines) and not line.endswith(b"\n"):
                    break
                value = None
            if value is not None or not migration.is_torn_trial(line):
                records += _records(value, f"{path}, line {number},")
        size += len(line)
    return records, size


def _records(value: object, where: str) -> list[Record]:
    version = value.get("format") if isinstance(value, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise SutureError(f"{where} has format {version}. Upgrade suture to read it.")
    try:
        if isinstance(value, dict) and version == 1:
            return msgspec.convert(migration.upgraded(value), list[Record])
        return [msgspec.convert(value, Record)]
    except (msgspec.ValidationError, LookupError, TypeError, AttributeError) as error:
        cause = "it is not JSON in UTF-8" if value is None else error
        raise SutureError(
            f"{where} is not a result: {cause}. Mend or delete that line; "
            "a scenario without a record runs again."
        ) from None


@dataclass(frozen=True)
class Runs:
    """The folder that holds a sweep's results, workdirs and transcripts."""

    folder: Path

    @property
    def results(self) -> Path:
        return self.folder / "results.jsonl"

    @property
    def _superseded(self) -> Path:
        return self.folder / "superseded.jsonl"

    def workdir(self, model: str, scenario_id: str) -> Path:
        return self.folder / "work" / files.slug(model) / scenario_id

    def transcript(self, model: str, scenario_id: str) -> Path:
        return self.folder / "transcripts" / files.slug(model) / f"{scenario_id}.jsonl"

    def clear(self, key: Key) -> None:
        """Remove whatever an earlier try at a scenario left."""
        files.remove(self.workdir(*key))
        files.remove(self.transcript(*key))

    def records(self) -> dict[Key, Record]:
        """A scenario that was skipped and then run has two lines. The later one counts."""
        return {record.key: record for record in _read(self.results)[0]}

    def superseded(self) -> list[Record]:
        return _read(self._superseded)[0]

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Held around every change, so that two runners can't both run one scenario."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.folder / ".lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise SutureError(
                f"Another `suture bench` is writing to {self.folder}. Wait for it, or stop it."
            ) from None
        try:
            self._mend()
            yield
        finally:
            lock.release()

    def _mend(self) -> None:
        if not self.results.exists():
            return
        whole = _read(self.results)[1]
        with self.results.open("r+b") as file:
            file.truncate(whole)
            file.seek(max(whole - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                file.write(b"\n")

    def add(self, record: Record) -> None:
        with self.results.open("ab") as file:
            file.write(_line(record))
            file.flush()
            os.fsync(file.fileno())

    def rewrite(self, records: Iterable[Record]) -> None:
        atomic.write(self.results, b"".join(map(_line, records)))

    def set_aside(self, keys: set[Key]) -> None:
        """Move records to superseded.jsonl, so that their scenarios run again."""
        records = self.records().values()
        if moved := [record for record in records if record.key in keys]:
            atomic.write(self._superseded, b"".join(map(_line, [*self.superseded(), *moved])))
            self.rewrite(record for record in records if record.key not in keys)


def read_transcript(path: Path) -> list[AnyRecord]:
    try:
        lines = [line for line in path.read_bytes().splitlines() if line.strip()]
        return msgspec.convert([json.loads(line) for line in lines], list[AnyRecord])
    except ValueError as error:
        raise SutureError(f"{path} is damaged ({error}). Run its scenario again.") from None
