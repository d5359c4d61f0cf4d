"""One file that holds all that `rescore` needs: each record's workdir and transcript."""

import io
import lzma
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from suture.bench.results import Record, Runs
from suture.errors import SutureError
from suture.source import atomic

NAME = "runs.tar.xz"
Evidence = tuple[Path, Path]
"""A workdir and a transcript."""


@contextmanager
def evidence(runs: Runs) -> Iterator[Callable[[Record], Evidence]]:
    """Gives a function that finds a record's files: beside the results, else in the archive.
    Nobody else may change the results meanwhile."""
    if not runs.results.exists():
        raise SutureError(f"There is no {runs.results} yet. Run `suture bench run` first.")
    with runs.writing(), tempfile.TemporaryDirectory(prefix="suture-archive-") as folder:
        packed = Runs(Path(folder))
        if (runs.folder / NAME).exists():
            _unpack(runs.folder / NAME, packed.folder)
        # The time tells a run from an earlier one of the same scenario.
        held = {(record.key, record.latency_ms) for record in packed.records().values()}

        def find(record: Record) -> Evidence:
            for place in (runs, packed) if (record.key, record.latency_ms) in held else (runs,):
                found = place.workdir(*record.key), place.transcript(*record.key)
                if all(path.exists() for path in found):
                    return found
            raise SutureError(
                f"The workdir or transcript of {record.scenario_id} is gone from {runs.folder}, "
                f"and no {NAME} there has it. Nothing changed."
            )

        yield find


def pack(runs: Runs) -> Path:
    """The same runs always give the same bytes. The loose files stay."""
    data, inside = io.BytesIO(), Runs(Path())
    with evidence(runs) as find:
        with tarfile.open(fileobj=data, mode="w:xz") as archive:
            archive.add(runs.results, inside.results, filter=_impersonal)
            for key, record in runs.records().items():
                if record.attempted:
                    workdir, transcript = find(record)
                    archive.add(workdir, inside.workdir(*key), filter=_impersonal)
                    archive.add(transcript, inside.transcript(*key), filter=_impersonal)
        atomic.write(runs.folder / NAME, data.getvalue())
    return runs.folder / NAME


def _impersonal(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.isdir() else 0o644
    return member.replace(mtime=0, mode=mode, uid=0, gid=0, uname="", gname="", deep=False)


def _unpack(path: Path, folder: Path) -> None:
    try:
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    except (tarfile.TarError, lzma.LZMAError, EOFError):
        raise SutureError(f"{path} is damaged. Restore it, or delete it.") from None
