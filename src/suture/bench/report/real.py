"""The tables of the suites that give verdicts: real code, and task files."""

from collections import Counter
from collections.abc import Iterator, Sequence

from suture.bench.report.cells import Cell, escaped, has_verdict, table, title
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
    for model, half, part in Cell(records).by_half():
        yield f"## {escaped(model)}: {escaped(half)}"
        yield _by_setup(part)
        if (shared := part.shared()).records and shared != part.attempted():
            count = len({record.task for record in shared.records})
            yield from (f"### On the requests that every setup ran ({count})", _by_setup(shared))
        yield from _against_baseline(part)
        held_out = part.records[0].held_out
        if held_out and not public:
            yield _times_run(part, superseded)
        kinds = sorted({record.kind or "" for record in part.records})
        for name in part.conditions if len(kinds) > 1 else ():
            own = part.where(condition=name)
            yield f"### {escaped(own.setup)}, by kind"
            yield _table("Kind", [(kind, own.where(kind=kind)) for kind in kinds])
        if not held_out and not public:
            yield from _misses(part)


def _by_setup(cell: Cell) -> str:
    parts = (cell.where(condition=name) for name in cell.conditions)
    return _table("Setup", [(part.setup, part) for part in parts])


def _table(heading: str, rows: Sequence[tuple[str, Cell]]) -> str:
    rows = [(name, cell) for name, cell in rows if cell.records]
    is_real = rows[0][1].records[0].suite == "real"
    verdicts = ["right", "declined", "wrong"] + ["damaged"] * is_real
    return table(
        [heading, *verdicts, "Median time", "Median tokens", "In no rate"],
        ([escaped(name), *_figures(cell, verdicts)] for name, cell in rows),
    )


def _figures(cell: Cell, verdicts: Sequence[str]) -> list[str]:
    apart = [f"{count} {reason}" for reason, count in sorted(cell.stops.items())]
    if harmed := sum(r.verdict == "damaged" and not r.finished for r in cell.records):
        apart.append(f"**{harmed} of these damaged**")
    return [
        *(str(cell.rate(has_verdict(verdict))) for verdict in verdicts),
        _time(cell),
        "none" if cell.tokens is None else f"{cell.tokens:,.0f}",
        ", ".join(apart) or "none",
    ]


def _time(cell: Cell) -> str:
    if cell.seconds is None:
        return "not timed" if cell.finished else "none"
    timed = len(cell.timed().finished)
    return f"{cell.seconds:.1f} s" + f" (of the {timed} timed)" * (timed < len(cell.finished))


def _against_baseline(cell: Cell) -> Iterator[str]:
    for name in cell.conditions:
        if name != "baseline" and (pairs := cell.pairs(name, "baseline")):
            right = [(a.task, a.verdict == "right", b.verdict == "right") for a, b in pairs]
            gained, lost = sum(a > b for _, a, b in right), sum(a < b for _, a, b in right)
            yield (
                f"{escaped(title(name))}, against the baseline in {len(pairs)} pairs: {gained} "
                f"right only here, and {lost} only there. That is "
                f"{success_difference(right).spelled(100)} points, with its 95% interval."
            )


def _times_run(cell: Cell, superseded: Sequence[Record]) -> str:
    def times(condition: str) -> int:
        now = cell.where(condition=condition).records
        earlier = Cell(superseded).where(half=now[0].half, condition=condition).records
        counts = Counter(r.key for r in [*now, *earlier] if r.attempted and r.model in cell.models)
        return max(counts.values(), default=0)

    listed = ", ".join(f"{escaped(title(name))} {times(name)}" for name in cell.conditions)
    return f"Times this half was run, counting runs set aside by `--redo`: {listed}."


def _misses(cell: Cell) -> Iterator[str]:
    missed = [record for record in cell.finished if record.verdict != "right"]
    if missed:
        yield "### What was not right"
        yield table(
            ["Scenario", "Verdict", "Why"],
            (
                [escaped(text) for text in (r.scenario_id, r.verdict or "", (r.reason or "")[:200])]
                for r in sorted(missed, key=lambda record: record.scenario_id)
            ),
        )
