"""The one loop of every measurement: run what has no record, and store each record as it comes."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Protocol, TypeVar

from suture.bench.results import Key, Record, Runs


class Job(Protocol):
    @property
    def key(self) -> Key: ...


J = TypeVar("J", bound=Job)
Records = Mapping[Key, Record]


def resume(
    runs: Runs,
    pending: Callable[[Records], list[J]],
    execute: Callable[[list[J]], Generator[Record, None, None]],
    tell: Callable[[Sequence[J], Records, Record | None], None],
    redo: Collection[Key] = (),
) -> list[Record]:
    """Returns the records added. `pending` picks the jobs; if it raises, nothing has changed.

    `tell` is given the jobs left, every record and the latest: once at first, then after each job.
    """
    added = []
    with runs.writing():
        records = {key: record for key, record in runs.records().items() if key not in redo}
        left = pending(records)
        runs.set_aside(set(redo))
        tell(left, records, None)
        with closing(execute(left)) as results:
            for record in results:
                runs.add(record)
                records[record.key] = record
                added.append(record)
                left = [job for job in left if job.key != record.key]
                tell(left, records, record)
    return added


def unfinished(groups: Iterable[Sequence[J]], records: Records) -> list[J]:
    """A group that lacks a record runs again whole, so that its times are from one sitting."""
    return [job for group in groups if any(it.key not in records for it in group) for job in group]
