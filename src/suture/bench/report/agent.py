"""The agent's tables. A task is the unit: its repeats are not independent."""

from collections.abc import Iterator, Sequence

from suture.bench.report.cells import Cell, escaped, table
from suture.bench.results import Record
from suture.bench.stats import Difference, mean_difference, success_difference


def sections(records: Sequence[Record]) -> Iterator[str]:
    ran = Cell(records).attempted
    for cell in ran.by("model", "half", "extension", "version", "timeout_s").values():
        if not cell[0].extension:
            yield from _tasks(cell)
        elif pairs := cell.pairs("on", "off"):
            yield from _comparison(pairs)


def _tasks(cell: Cell) -> Iterator[str]:
    yield f"{escaped(cell[0].model)} solved {cell.strict_rate('solved')}."
    if not cell[0].held_out:
        rows = ([escaped(r.task), r.reason or "solved", _seconds([r]), r.model_calls] for r in cell)
        yield table(["Task", "Result", "Seconds", "Turns"], rows)


def _seconds(runs: Sequence[Record]) -> str:
    median = Cell(runs).strict_seconds
    return "not timed" if median is None else f"{median:.0f}"


def _comparison(pairs: Sequence[tuple[Record, Record]]) -> Iterator[str]:
    success = success_difference(
        (on.task, bool(on.correct), bool(off.correct)) for on, off in pairs
    )
    timed = [
        (on.task, on.seconds - off.seconds)
        for on, off in pairs
        if on.seconds is not None and off.seconds is not None
    ]
    seconds = mean_difference(timed) if len(timed) == len(pairs) else None
    first, fired = pairs[0][0], sum(bool(on.fired) for on, _ in pairs)
    yield (
        f"{first.extension} on {escaped(first.model)}: {len(pairs)} pairs, "
        f"{len({on.task for on, _ in pairs})} tasks.\n"
        f"It acted in {fired} of the {len(pairs)} runs with it on."
    )
    yield table(
        ["Mode", "Solved (95% interval)", "Timeouts", "Median s", "Calls a turn", "Failed calls"],
        map(_mode, zip(*pairs, strict=True)),
    )
    clock = f"wall clock {seconds.spelled()} s" if seconds else "not timed"
    yield (
        f"On minus off, with 95% intervals: success {success.spelled(100)} points; {clock}.\n"
        + (_verdict(success, seconds) if fired else "No effect shown: the extension never acted.")
    )


def _mode(runs: Sequence[Record]) -> list[object]:
    cell, calls = Cell(runs), sum(run.tool_calls for run in runs)
    return [
        runs[0].condition,
        cell.strict_rate("solved"),
        cell.stops["timeout"],
        _seconds(runs),
        f"{calls / max(sum(run.model_calls for run in runs), 1):.2f}",
        f"{sum(run.tool_errors or 0 for run in runs)}/{calls}",
    ]


def _verdict(success: Difference, seconds: Difference | None) -> str:
    effects = ["solves more" if success.low > 0 else "solves fewer"] * success.shown
    if seconds and seconds.shown:
        effects.append("is slower" if seconds.low > 0 else "is faster")
    return f"With it on, the agent {' and '.join(effects)}." if effects else "No effect shown."
