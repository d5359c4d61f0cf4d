"""The published suite's tables."""

import statistics
from collections.abc import Callable, Iterator, Sequence

from suture.bench import plan, tasks
from suture.bench.config import PUBLISHED_CONDITIONS, PUBLISHED_REPEATS, PUBLISHED_SIZES
from suture.bench.report.cells import AGGREGATE, Cell, escaped, focus_size, table, title
from suture.bench.results import Record
from suture.bench.score import BUCKETS

GOAL_HOURS = 3
CODE_TASKS = ("T2", "T3")
_RATES = {
    "Clean success": ("outcome", "clean"),
    "Correct": ("correct", True),
    "Localized": ("localized", True),
    "Hallucinated": ("hallucinated", True),
}
_KEY = (
    "A cell reads `rate (count/n; 95% Wilson interval)`, over the runs that finished. Repeats "
    "of a task are not independent, so a rate and its interval count each task once. Runs in "
    "*italics* are in no rate and no median: a timeout measures the machine, and an overflow "
    "means that the prompt or its reply did not fit the model's window. A clean success is "
    "correct, localized and free of invented symbols."
)


def sections(records: Sequence[Record], sizes: Sequence[int]) -> Iterator[str]:
    yield from ("# Representation against reliability", _KEY)
    for model, cell in Cell(records).by_model():
        yield f"## {escaped(model)}"
        if model == AGGREGATE:
            yield (
                "All models together. A setup's row pools only the models that ran it, and each "
                "task still counts once."
            )
        yield from _rates(cell, sizes)
        yield from _failures(cell, focus_size(sizes))
        yield from _costs(cell, sizes)
        if model != AGGREGATE:
            yield from ("### Time for the published sweep", projection(cell))


def _grid(cell: Cell, sizes: Sequence[int], show: Callable[[Cell], str]) -> str:
    rows = (
        [escaped(title(name)), *(show(setup.where(file_lines=size)) for size in sizes)]
        for name, setup in cell.setups.items()
    )
    return table(["Setup", *(f"{size:,} lines" for size in sizes)], rows)


def _rates(cell: Cell, sizes: Sequence[int]) -> Iterator[str]:
    def shown(field: str, value: object) -> Callable[[Cell], str]:
        return lambda part: part.text(part.rate(field, value))

    def strictly(part: Cell) -> str:
        return str(rate) if (rate := part.strict_rate("clean")).n else part.text("")

    for heading, success in _RATES.items():
        yield from (f"### {heading}", _grid(cell, sizes, shown(*success)))
    if cell.stops["timeout"] or cell.stops["overflow"]:
        yield "### Clean success within the time and the window"
        yield "Here alone, n includes timeouts and overflows: what a user of this machine gets."
        yield _grid(cell, sizes, strictly)


def _failures(cell: Cell, size: int) -> Iterator[str]:
    def row(name: str) -> list[object]:
        part = cell.where(condition=name, file_lines=size)
        buckets = [record.failure_bucket for record in part.finished]
        counts = [buckets.count(bucket) for bucket in ("none", *BUCKETS)]
        apart = (part.stops["timeout"], part.stops["overflow"])
        return [escaped(title(name)), len(buckets), *counts, *apart]

    header = ["Setup", "finished", "clean", *BUCKETS, "*timeout*", "*overflow*"]
    yield from (f"### Failures at {size:,} lines", table(header, map(row, cell.setups)))


def _costs(cell: Cell, sizes: Sequence[int]) -> Iterator[str]:
    def seconds(part: Cell) -> str:
        timed = part.timed.finished
        warm = sum(bool(record.cache_warm) for record in timed)
        figure = f"{part.seconds or 0:.1f} s (n={len(timed)}, {warm} warm)"
        return part.text(figure if timed else "not timed")

    def tokens(part: Cell) -> str:
        return part.text(f"{part.tokens or 0:,.0f} (n={len(part.finished)})")

    yield "### Median time"
    yield (
        "Warm counts the runs that began with part of their prompt in the server's cache. Ollama "
        "doesn't say, so there it counts the runs that followed one of the same setup and window."
    )
    yield _grid(cell, sizes, seconds)
    if writing := Cell(record for record in cell if record.task in CODE_TASKS):
        yield "### Median time where code is written (T2 and T3)"
        yield _grid(writing, sizes, seconds)
    yield from ("### Median tokens, read and written", _grid(cell, sizes, tokens))


def projection(cell: Cell) -> str:
    each = len(tasks.PUBLISHED) * PUBLISHED_REPEATS
    parts = [
        cell.where(condition=name, file_lines=size).attempted.timed
        for name in PUBLISHED_CONDITIONS
        for size in PUBLISHED_SIZES
    ]
    measured = [part for part in parts if part]
    sweep = f"The published sweep of {len(parts) * each} scenarios"
    if not measured:
        return f"{sweep} can't be projected: none of its cells is measured."
    seconds = sum(statistics.fmean(r.latency_ms for r in part) * each / 1000 for part in measured)
    gaps = []
    if missing := len(parts) - len(measured):
        gaps.append(f"{missing} of its {len(parts)} cells are not measured and count as nothing")
    if timeouts := sum(r.stop_reason == "timeout" for part in measured for r in part):
        gaps.append(f"timeouts ({timeouts}) count only up to their limit")
    return (
        f"{sweep} would take {'at least' if gaps else 'about'} {plan.duration(seconds)}, by the "
        f"mean time of each cell and without loading the model. Its goal is {GOAL_HOURS} hours."
        + (f" This is a lower bound: {', and '.join(gaps)}." if gaps else "")
    )
