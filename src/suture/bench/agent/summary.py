"""What the trials show, with intervals. A task is the unit: its repeats are not independent."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from suture.bench.agent.runner import DEFAULT
from suture.bench.results import Record
from suture.bench.stats import Rate
from suture.confidence import Z_95, student

Trial = Mapping[str, Record]
"""One task, once, by the extension's mode."""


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


def mean_difference(differences: Sequence[float]) -> Difference:
    """Student's t interval."""
    mean, n = statistics.fmean(differences), len(differences)
    if n < 2:
        return Difference(mean, -math.inf, math.inf)
    half = student(n - 1) * statistics.stdev(differences) / math.sqrt(n)
    return Difference(mean, mean - half, mean + half)


def success_difference(gained: float, lost: float, n: int) -> Difference:
    """Agresti and Min's interval for paired proportions, which stays wide when no pair differs."""
    b, c, total = gained + 0.5, lost + 0.5, n + 2
    centre, half = (b - c) / total, Z_95 * math.sqrt(b + c - (b - c) ** 2 / total) / total
    return Difference((gained - lost) / n, max(centre - half, -1), min(centre + half, 1))


def _by_task(trials: Sequence[Trial], measure: Callable[[Record, Record], float]) -> list[float]:
    values = defaultdict(list)
    for trial in trials:
        values[trial["on"].task].append(measure(trial["on"], trial["off"]))
    return [statistics.fmean(each) for each in values.values()]


def _solved(runs: Sequence[Record]) -> Rate:
    return Rate.of((run.task, bool(run.correct)) for run in runs)


def comparison(trials: Sequence[Trial]) -> str:
    gained = _by_task(trials, lambda on, off: bool(on.correct and not off.correct))
    lost = _by_task(trials, lambda on, off: bool(off.correct and not on.correct))
    success = success_difference(sum(gained), sum(lost), len(gained))
    seconds = mean_difference(_by_task(trials, lambda on, off: on.seconds - off.seconds))
    fired = sum(bool(trial["on"].fired) for trial in trials)
    first = trials[0]["on"]
    lines = [
        f"{first.extension} on {first.model}: {len(trials)} pairs, {len(gained)} tasks.",
        f"It acted in {fired} of the {len(trials)} runs with it on.",
        "",
        "| Mode | Solved (95% interval) | Timeouts | Median s | Calls a turn | Failed calls |",
        "|---|---|---|---|---|---|",
    ]
    for mode in ("on", "off"):
        runs = [trial[mode] for trial in trials]
        calls = sum(run.tool_calls for run in runs)
        cells = (
            mode,
            _solved(runs),
            sum(run.stop_reason == "timeout" for run in runs),
            f"{statistics.median(run.seconds for run in runs):.0f}",
            f"{calls / max(sum(run.model_calls for run in runs), 1):.2f}",
            f"{sum(run.tool_errors or 0 for run in runs)}/{calls}",
        )
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(
        [
            *lines,
            "",
            f"On minus off, with 95% intervals: success {success.spelled(100)} points; "
            f"wall clock {seconds.spelled()} s.",
            _verdict(success, seconds) if fired else "No effect shown: the extension never acted.",
        ]
    )


def _verdict(success: Difference, seconds: Difference) -> str:
    effects = ["solves more" if success.low > 0 else "solves fewer"] * success.shown
    effects += ["is slower" if seconds.low > 0 else "is faster"] * seconds.shown
    return f"With it on, the agent {' and '.join(effects)}." if effects else "No effect shown."


def table(trials: Sequence[Trial]) -> str:
    runs = [trial[DEFAULT] for trial in trials]
    rows = (
        f"| {run.task} | {run.reason or 'solved'} | {run.seconds:.0f} | {run.model_calls} |"
        for run in runs
    )
    head = ["| Task | Result | Seconds | Turns |", "|---|---|---|---|"]
    return "\n".join([f"{runs[0].model} solved {_solved(runs)}.", "", *head, *rows])
