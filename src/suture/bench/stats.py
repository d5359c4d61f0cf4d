"""Rates with their uncertainty."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Self

from suture.confidence import wilson


@dataclass(frozen=True)
class Rate:
    """Runs of one task are not independent, so each task weighs as one trial, however often run."""

    successes: int
    n: int
    shares: tuple[float, ...] = ()
    """Where runs share a task: the share of each task's runs that succeeded."""

    @classmethod
    def of(cls, outcomes: Iterable[tuple[Hashable, bool]]) -> Self:
        """From each run's task, and whether it succeeded."""
        tasks: defaultdict[Hashable, list[bool]] = defaultdict(list)
        for task, success in outcomes:
            tasks[task].append(success)
        runs = [success for each in tasks.values() for success in each]
        shares = tuple(sum(each) / len(each) for each in tasks.values())
        return cls(sum(runs), len(runs), shares if len(tasks) < len(runs) else ())

    @property
    def _trials(self) -> tuple[float, int]:
        return (sum(self.shares), len(self.shares)) if self.shares else (self.successes, self.n)

    @property
    def value(self) -> float:
        successes, n = self._trials
        return successes / n

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(*self._trials)

    def __str__(self) -> str:
        """For example `75% (9/12; 46.8-91.1)`, or `75% (9/12 runs of 4 tasks; 30.1-95.4)`."""
        if not self.n:
            return "n=0"
        low, high = self.interval
        count = f"{self.successes}/{self.n}"
        if tasks := len(self.shares):
            count += f" runs of {tasks} task{'s' * (tasks > 1)}"
        return f"{self.value:.0%} ({count}; {low * 100:.1f}-{high * 100:.1f})"
