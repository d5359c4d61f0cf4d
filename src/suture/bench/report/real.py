"""The tables of the suites that give verdicts: real code, and task files."""

from collections.abc import Iterator, Sequence

from suture.bench.report.cells import Cell, escaped, table, text_table, title
from suture.bench.results import Record
from suture.bench.stats import success_difference

_KEY = (
    "A cell reads `rate (count/n; 95% Wilson interval)`, over the runs that finished. Repeats of a "
    "request count as one. Timeouts and overflows are in no rate and no median."
)
_REAL = ("# Requests on real code", f"{_KEY} A file that one left damaged is named beside it.")
_PUBLIC = (
    "# Tasks with hidden tests",
    "`right` passes the task's hidden test, `declined` left the file as it was, and `wrong` "
    "changed it and fails.",
    _KEY,
)


def sections(records: Sequence[Record], superseded: Sequence[Record]) -> Iterator[str]:
    """Models are never pooled: they ran the same requests, which would count twice."""
    public = records[0].suite == "public"
    yield from _PUBLIC if public else _REAL
    for (model, half), part in Cell(records).by("model", "half").items():
        yield f"## {escaped(model)}: {escaped(half or '')}"
        yield _by_setup(part)
        if (shared := part.shared()) and shared != part.attempted:
            count = len(shared.by("task"))
            yield from (f"### On the requests that every setup ran ({count})", _by_setup(shared))
        yield from _against_baseline(part)
        if part[0].held_out and not public:
            yield _times_run(part, Cell(superseded).where(model=model, half=half))
        for own in part.setups.values() if len(part.by("kind")) > 1 else ():
            yield f"### {escaped(own.setup)}, by kind"
            yield _table("Kind", sorted(own.by("kind").items()))
        if not part[0].held_out and not public:
            yield from _misses(part)


def _by_setup(cell: Cell) -> str:
    return _table("Setup", [(part.setup, part) for part in cell.setups.values()])


def _table(heading: str, rows: Sequence[tuple[str, Cell]]) -> str:
    _, first = rows[0]
    verdicts = ["right", "declined", "wrong"] + ["damaged"] * (first[0].suite == "real")
    return table(
        [heading, *verdicts, "Median time", "Median tokens", "In no rate"],
        ([escaped(name), *_figures(cell, verdicts)] for name, cell in rows),
    )


def _figures(cell: Cell, verdicts: Sequence[str]) -> list[str]:
    apart = cell.left_out
    if harmed := len(cell.where(verdict="damaged", finished=False)):
        apart.append(f"**{harmed} of these damaged**")
    return [
        *(str(cell.rate("verdict", verdict)) for verdict in verdicts),
        _time(cell),
        "none" if cell.tokens is None else f"{cell.tokens:,.0f}",
        ", ".join(apart) or "none",
    ]


def _time(cell: Cell) -> str:
    if cell.seconds is None:
        return "not timed" if cell.finished else "none"
    timed = len(cell.timed.finished)
    return f"{cell.seconds:.1f} s" + f" (of the {timed} timed)" * (timed < len(cell.finished))


def _against_baseline(cell: Cell) -> Iterator[str]:
    for name in cell.setups:
        if name != "baseline" and (pairs := cell.pairs(name, "baseline")):
            right = [(a.task, a.verdict == "right", b.verdict == "right") for a, b in pairs]
            gained, lost = sum(a > b for _, a, b in right), sum(a < b for _, a, b in right)
            yield (
                f"{escaped(title(name))}, against the baseline in {len(pairs)} pairs: {gained} "
                f"right only here, and {lost} only there. That is "
                f"{success_difference(right).spelled(100)} points, with its 95% interval."
            )


def _times_run(cell: Cell, superseded: Cell) -> str:
    def times(condition: str) -> int:
        runs = Cell(cell + superseded).attempted.where(condition=condition)
        return max(map(len, runs.by("key").values()), default=0)

    listed = ", ".join(f"{escaped(title(name))} {times(name)}" for name in cell.setups)
    return f"Times this half was run, counting runs set aside by `--redo`: {listed}."


def _misses(cell: Cell) -> Iterator[str]:
    missed = sorted(cell.finished.where(missed=True), key=lambda record: record.scenario_id)
    if missed:
        yield "### What was not right"
        rows = ([r.scenario_id, r.verdict or "", (r.reason or "")[:200]] for r in missed)
        yield text_table(["Scenario", "Verdict", "Why"], rows)
