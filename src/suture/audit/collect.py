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
BYTES_A_WORKER = 4_000_000
"""Less is read sooner than a process starts."""

Unread = dict[Path, str]
"""Why not, in words that follow "The file is"."""
Progress = Callable[[int, int], None]
"""Told the bytes done and the bytes to do."""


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
    paths: Sequence[Path], unread: Unread, *, cached: bool, commands: bool, progress: Progress
) -> dict[Path, Digest]:
    """Each file that can't be used is added to `unread`."""
    cache = Cache(cached, commands)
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
        own = {it: why for it, why in unread.items() if any(map(it.is_relative_to, paths))}
        raise SutureError(_nothing_found(paths, own))
    return {job.path: digests[job.path] for job in jobs if job.path in digests}


def _nothing_found(paths: Sequence[Path], unread: Unread) -> str:
    reasons = [f"{path} is {why}." for path, why in list(unread.items())[:5]]
    if len(unread) > len(reasons):
        reasons.append(f"Nor could {len(unread) - len(reasons)} more files be used.")
    places = ", ".join(map(str, paths))
    return "\n".join(reasons) or (
        f"There is no transcript in {places}. A folder is searched for "
        f"{', '.join(SUFFIXES)} files; name any other file itself."
    )


def _jobs(paths: Sequence[Path], cache: Cache, unread: Unread) -> list[_Job]:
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


def _search(folder: Path, unread: Unread) -> list[Path]:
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
    jobs = sorted(jobs, key=lambda job: -job.size)  # so that no core ends with a large file
    read, paths = partial(_digest, commands=commands), [job.real for job in jobs]
    workers = min(len(jobs), _cores(), 1 + sum(job.size for job in jobs) // BYTES_A_WORKER)
    if workers < 2 or not all(job.stamp for job in jobs):
        yield from zip(jobs, map(read, paths), strict=True)
        return
    pool = ProcessPoolExecutor(workers, initializer=_become_worker)
    try:
        yield from zip(jobs, pool.map(read, paths, chunksize=1 + len(jobs) // 1000), strict=True)
    except BrokenProcessPool:
        raise SutureError(
            "A process reading transcripts was killed, perhaps for lack of memory. Try again: "
            "the files already read are remembered."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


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


def _digest(path: Path, commands: bool) -> Digest | str:
    try:
        return digest(path, commands)
    except SutureError as error:
        return str(error)
    except OSError as error:
        return _unreadable(error)
