"""The second suite: requests on real packages. Its data and its verdicts are in `suite/`."""

import dataclasses
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from suture.bench.cases import Brief, Case, chosen
from suture.bench.config import Config
from suture.bench.results import Record
from suture.bench.suite import checks, packages, requests, verdicts
from suture.errors import SutureError
from suture.transcripts.records import AnyRecord, Outcome

_CAN_DECLINE = ("guided", "guided_run", "command", "baseline")


class Real:
    def cases(self, config: Config) -> list[Case]:
        kinds = {request.id: request.kind for request in requests.load(config.half)}
        # Ordered by hash, so that a larger sample holds the smaller one, on any Python.
        names = sorted(
            chosen(config, kinds, f'the part "{config.half}"'),
            key=lambda name: hashlib.sha256(f"{config.seed}:{name}".encode()).digest(),
        )
        return [
            Case(name, name, half=config.half, kind=kinds[name]) for name in names[: config.sample]
        ]

    def load(self, cases: Iterable[Case]) -> None:
        wanted = [_request(case.half, case.task) for case in set(cases)]
        compiler = {checks.TYPESCRIPT for request in wanted if request.needs_typescript}
        for pin in sorted({request.package for request in wanted} | compiler):
            packages.fetch(pin)

    def prepare(self, case: Case, workdir: Path) -> Brief:
        request = _request(case.half, case.task)
        packages.prepare(request, workdir)
        brief = Brief(request.text, workdir / request.file, bool(request.paths), at=request.at)
        if not request.earlier:
            return brief
        files = {workdir / k: v for k, v in packages.original(request, earlier=False).items()}
        changed = {path: old for path, old in files.items() if path.read_bytes() != old}
        return dataclasses.replace(brief, earlier=(request.earlier.request, changed))

    def judge(self, record: Record, workdir: Path, transcript: Sequence[AnyRecord]) -> Record:
        request = _request(record.half, record.task)
        verdict = verdicts.judge(request, workdir, _refused(record, transcript))
        return replace(record, verdict=verdict.word, reason=verdict.reason)


def _request(half: str | None, name: str) -> requests.Request:
    for request in requests.load(half or ""):
        if request.id == name:
            return request
    raise SutureError(f'The half "{half}" no longer has "{name}". Delete its records.')


def _refused(record: Record, transcript: Sequence[AnyRecord]) -> bool:
    """The published conditions have no way to decline but to answer in words alone."""
    if record.stop_reason != "done" or record.condition in _CAN_DECLINE:
        return record.stop_reason == "declined"
    answer = next((r.message for r in transcript if isinstance(r, Outcome)), "")
    has_code = any(mark in answer for mark in ("```", "<<<<<<<", '"op"'))
    return bool(answer.strip()) and not has_code and not record.ops_total
