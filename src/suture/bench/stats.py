"""Rates with their uncertainty."""

import math
import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Self

from suture.confidence import Z_95, student, wilson


def _by_task(runs: Iterable[tuple[Hashable, float]]) -> list[float]:
    """The mean of each task's runs."""
    tasks: defaultdict[Hashable, list[float]] = defaultdict(list)
    for task, value in runs:
        tasks[task].append(value)
    return [statistics.fmean(each) for each in tasks.values()]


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
        runs = list(outcomes)
        shares = tuple(_by_task(runs))
        return cls(sum(it for _, it in runs), len(runs), shares if len(shares) < len(runs) else ())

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


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float

    @property
    def shown(self) -> bool:
        return self.low > 0 or self.high < 0

    def spelled(self, scale: float = 1) -> str:
        value, low, high = (f"{it * scale:+.1f}" for it in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"


def mean_difference(pairs: Iterable[tuple[Hashable, float]]) -> Difference:
    """Student's t interval, from each pair's task and difference."""
    differences = _by_task(pairs)
    mean, n = statistics.fmean(differences), len(differences)
    half = student(n - 1) * statistics.stdev(differences) / math.sqrt(n) if n > 1 else math.inf
    return Difference(mean, mean - half, mean + half)


def success_difference(outcomes: Iterable[tuple[Hashable, bool, bool]]) -> Difference:
    """Agresti and Min's interval for paired proportions, which stays wide when no pair differs."""
    pairs = list(outcomes)
    gained = _by_task((task, first > second) for task, first, second in pairs)
    lost = _by_task((task, first < second) for task, first, second in pairs)
    b, c, total = sum(gained) + 0.5, sum(lost) + 0.5, len(lost) + 2
    centre, half = (b - c) / total, Z_95 * math.sqrt(b + c - (b - c) ** 2 / total) / total
    return Difference((b - c) / len(lost), max(centre - half, -1), min(centre + half, 1))
