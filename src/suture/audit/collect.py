"""Find transcripts and digest them, on every core."""

import gc
import multiprocessing
import os
import signal
import stat
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from suture.audit.cache import Cache
from suture.audit.digest import digest
from suture.audit.tables import Digest
from suture.errors import SutureError
from suture.transcripts.readers import READERS

SUFFIXES = (".jsonl", ".ndjson", ".jsonl.zst")
BATCH_BYTES = 4_000_000

Progress = Callable[[int, int], None]
"""Told the bytes done and the bytes to do."""


@dataclass(frozen=True)
class Collection:
    digests: dict[Path, Digest]
    unread: dict[Path, str]
    """Why not, in words that follow "The file is"."""


@dataclass(frozen=True)
class _Job:
    path: Path
    real: Path
    size: int
    stamp: str | None
    """None for a pipe, which can be read only once and only here."""


def usual_folders() -> list[Path]:
    every = [folder for reader in READERS.values() for folder in reader.usual_folders()]
    if present := [folder for folder in every if folder.is_dir()]:
        return present
    listed = "".join(f"\n  {folder}" for folder in every)
    raise SutureError(
        f"No agent's usual folder exists. Name a file or a folder. Looked in:{listed}"
    )


def collect(
    paths: Sequence[Path], *, cached: bool, commands: bool, progress: Progress
) -> Collection:
    cache = Cache(cached, commands)
    unread: dict[Path, str] = {}
    jobs = _jobs(paths, cache, unread)
    digests: dict[Path, Digest] = {}
    try:
        fresh = []
        for job in jobs:
            if job.stamp and (known := cache.get(job.real, job.stamp)):
                digests[job.path] = known
            else:
                fresh.append(job)
        done, total = 0, sum(job.size for job in fresh)
        for job, outcome in _digested(fresh, commands):
            if isinstance(outcome, str):
                unread[job.path] = outcome
            else:
                digests[job.path] = outcome
                if job.stamp:
                    cache.put(job.real, job.stamp, outcome)
            done += job.size
            progress(done, total)
    finally:
        cache.close([job.real for job in jobs])
    if not digests:
        raise SutureError(_nothing_found(paths, unread))
    in_order = {job.path: digests[job.path] for job in jobs if job.path in digests}
    return Collection(in_order, dict(sorted(unread.items())))


def _nothing_found(paths: Sequence[Path], unread: dict[Path, str]) -> str:
    reasons = [f"{path} is {why}." for path, why in list(unread.items())[:5]]
    if len(unread) > len(reasons):
        reasons.append(f"Nor could {len(unread) - len(reasons)} more files be used.")
    places = ", ".join(map(str, paths))
    return "\n".join(reasons) or (
        f"There is no transcript in {places}. A folder is searched for "
        f"{', '.join(SUFFIXES)} files; name any other file itself."
    )


def _jobs(paths: Sequence[Path], cache: Cache, unread: dict[Path, str]) -> list[_Job]:
    jobs: dict[Path, _Job] = {}
    resolved = lru_cache(Path.resolve)
    for given in paths:
        if not given.exists():
            raise SutureError(f"{given} doesn't exist. Name a transcript or a folder of them.")
        searched = given.is_dir()
        for path in _search(given, unread) if searched else [given]:
            try:
                status = path.stat()
            except OSError as error:
                unread[path] = _unreadable(error)
                continue
            if stat.S_ISREG(status.st_mode):
                real = path.resolve() if path.is_symlink() else resolved(path.parent) / path.name
                job = _Job(path, real, status.st_size, cache.stamp(status))
                jobs.setdefault(job.real, job)
            elif stat.S_ISFIFO(status.st_mode) and not searched:
                jobs[path] = _Job(path, path, 0, None)
            else:
                unread[path] = "not an ordinary file, so it is not a transcript"
    return list(jobs.values())


def _search(folder: Path, unread: dict[Path, str]) -> list[Path]:
    def note(error: OSError) -> None:
        unread[Path(error.filename)] = _unreadable(error)

    return sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder, onerror=note)
        for name in names
        if name.lower().endswith(SUFFIXES)
    )


def _unreadable(error: OSError) -> str:
    return f"unreadable ({error.strerror or error})"


def _digested(jobs: list[_Job], commands: bool) -> Iterator[tuple[_Job, Digest | str]]:
    batches, digest_all = _batches(jobs), partial(_digest_all, commands=commands)
    workers = min(len(batches), _cores())
    if workers < 2 or not all(job.stamp for job in jobs):
        for job in jobs:
            yield job, digest_all([job.real])[0]
        return
    pool = ProcessPoolExecutor(workers, initializer=_become_worker)
    try:
        outcomes = pool.map(digest_all, [[job.real for job in batch] for batch in batches])
        for batch, results in zip(batches, outcomes, strict=True):
            yield from zip(batch, results, strict=True)
    except BrokenProcessPool:
        raise SutureError(
            "A process reading transcripts was killed, perhaps for lack of memory. Try again: "
            "the files already read are remembered."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(jobs: list[_Job]) -> list[list[_Job]]:
    """Largest first, so that no core is left with a large file at the end."""
    batches: list[list[_Job]] = []
    size = BATCH_BYTES
    for job in sorted(jobs, key=lambda job: -job.size):
        if size >= BATCH_BYTES:
            batches.append([])
            size = 0
        batches[-1].append(job)
        size += job.size
    return batches


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _become_worker() -> None:
    """End quietly on Ctrl-C, and never outlive the audit."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # or each collection would walk, and so copy, all that the parent has loaded
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()


def _digest_all(paths: list[Path], commands: bool) -> list[Digest | str]:
    outcomes: list[Digest | str] = []
    for path in paths:
        try:
            outcomes.append(digest(path, commands))
        except SutureError as error:
            outcomes.append(str(error))
        except OSError as error:
            outcomes.append(_unreadable(error))
    return outcomes
