"""The real-code suite's tables."""

from collections import Counter
from collections.abc import Iterator, Sequence

from suture.bench.report.cells import Cell, escaped, table, title
from suture.bench.results import Record
from suture.bench.stats import Rate

VERDICTS = ("right", "declined", "wrong", "damaged")
_HALVES = {
    "tune": "Tuning half",
    "extra": "More to tune on",
    "report": "Reporting half",
    "languages": "Other languages",
}
_COLUMNS = [*VERDICTS, "Median time", "Median tokens", "In no rate"]
_KEY = (
    "A cell reads `rate (count/n; 95% Wilson interval)`, over the runs that finished. Timeouts "
    "and overflows are in no rate and no median, but a file that one left damaged is named there."
)


def sections(records: Sequence[Record], superseded: Sequence[Record]) -> Iterator[str]:
    yield from ("# Requests on real code", _KEY)
    for model, cell in Cell(records).by_model():
        for half, heading in _HALVES.items():
            part = cell.where(half=half)
            if not part.records:
                continue
            yield f"## {escaped(model)}: {heading}"
            rows = ([_name(part, c), *_figures(part.where(condition=c))] for c in part.conditions)
            yield table(["Setup", *_COLUMNS], rows)
            yield from _shared(part)
            if half == "report":
                yield _times_run(part, superseded)
            for name in part.conditions:
                yield from (f"### {_name(part, name)}, by kind", _kinds(part.where(condition=name)))
            # The reporting half stays a fair test only while nobody learns from its failures.
            if half != "report" and len(part.models) == 1:
                yield from _misses(part)


def _name(cell: Cell, condition: str) -> str:
    formats = {record.edit_format or "" for record in cell.where(condition=condition).records}
    return escaped(", ".join([title(condition), *sorted(f"{it} format" for it in formats if it)]))


def _figures(cell: Cell) -> list[str]:
    counts = Counter(record.verdict for record in cell.finished)
    apart = [f"{count} {reason}" for reason, count in sorted(cell.stops.items())]
    if harmed := sum(r.verdict == "damaged" and not r.finished for r in cell.records):
        apart.append(f"**{harmed} of these damaged**")
    return [
        *(str(Rate(counts[verdict], len(cell.finished))) for verdict in VERDICTS),
        "none" if cell.seconds is None else f"{cell.seconds:.1f} s",
        "none" if cell.tokens is None else f"{cell.tokens:,.0f}",
        ", ".join(apart) or "none",
    ]


def _kinds(cell: Cell) -> str:
    kinds = sorted({record.kind or "" for record in cell.records})
    rows = ([escaped(kind), *_figures(cell.where(kind=kind))] for kind in kinds)
    return table(["Kind", *_COLUMNS], rows)


def _shared(cell: Cell) -> Iterator[str]:
    """A slow condition runs on a sample, and only that sample compares it fairly."""
    ran = {
        name: {r.task for r in cell.where(condition=name).records if r.attempted}
        for name in cell.conditions
    }
    ran = {name: tasks for name, tasks in ran.items() if tasks}
    common = set.intersection(*ran.values()) if ran else set()
    if common and any(tasks != common for tasks in ran.values()):
        part = Cell([record for record in cell.records if record.task in common])
        yield f"### On the requests that every setup ran ({len(common)})"
        rows = ([_name(part, name), *_figures(part.where(condition=name))] for name in ran)
        yield table(["Setup", *_COLUMNS], rows)


def _times_run(cell: Cell, superseded: Sequence[Record]) -> str:
    def times(condition: str) -> int:
        now = cell.where(condition=condition).records
        earlier = Cell(superseded).where(half="report", condition=condition).records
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
