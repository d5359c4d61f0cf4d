"""The end of every report: what is not measured, and how the rest was."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from suture.bench.plan import Scenario
from suture.bench.report.cells import Cell, escaped, table, title
from suture.bench.results import Record


def sections(records: Sequence[Record], planned: Sequence[Scenario]) -> Iterator[str]:
    if planned:
        yield from _unmeasured(records, planned)
    yield from _settings(Cell([record for record in records if record.attempted]))


def _unmeasured(records: Sequence[Record], planned: Sequence[Scenario]) -> Iterator[str]:
    by_key = {record.key: record for record in records}
    cells: defaultdict[tuple[str, str, str], list[Record | None]] = defaultdict(list)
    for scenario in planned:
        case = scenario.case
        place = f"{case.size:,} lines" if case.size else case.half or ""
        cells[scenario.config.label, scenario.condition, place].append(by_key.get(scenario.key))
    rows = []
    for (model, condition, place), found in cells.items():
        cell = Cell([record for record in found if record])
        if len(cell.finished) < len(found):
            stops = ", ".join(f"{count} {reason}" for reason, count in sorted(cell.stops.items()))
            names = map(escaped, (model, title(condition), place))
            rows.append([*names, len(found), len(cell.finished), found.count(None), stops])
    yield "## Not measured"
    header = ["Model", "Setup", "Cell", "Configured", "Finished", "No record", "Stopped"]
    yield table(header, rows) if rows else "Every scenario in config.json ran to its end."
    if errors := [record for record in records if record.stop_reason == "error"]:
        yield "These ended in an error, and the next `suture bench run` tries them again."
        yield table(
            ["Model", "Scenario", "Error"],
            ([escaped(text) for text in (r.model, r.scenario_id, r.detail or "")] for r in errors),
        )


def _listed(values: Iterable[object]) -> str:
    shown = ("default" if value is None else str(value) for value in values)
    return escaped(", ".join(dict.fromkeys(shown)))


def _window(record: Record) -> str:
    lowered = f" (lowered from {record.num_ctx_requested})" if record.num_ctx_requested else ""
    return f"{record.num_ctx or 'default'}{lowered}"


def _settings(cell: Cell) -> Iterator[str]:
    if not cell.records:
        return
    rows = []
    for model in cell.models:
        records = cell.where(model=model).records
        rows.append(
            [
                escaped(model),
                _listed((record.model_digest or "unknown")[:12] for record in records),
                _listed(record.engine or "unknown" for record in records),
                _listed(map(_window, sorted(records, key=lambda record: record.num_ctx or 0))),
                _listed(record.temperature for record in records),
                _listed(f"{limit:g}" for limit in sorted(r.timeout_s or 0 for r in records)),
                _listed(record.version for record in records),
            ]
        )
    yield "## Settings"
    header = ["Model", "Digest", "Engine", "Windows", "Temperature", "Time limits (s)", "suture"]
    yield table(header, rows)
    if shared := len(cell.records) - len(cell.timed().records):
        yield f"{shared} runs shared the model with others, so they are in no figure of time."
    if len({record.processor for record in cell.records}) > 1:
        yield "The runs were timed on different processors. Compare only times from the same one."
        yield table(
            ["Model", "Setup", "Timed on"],
            (
                [escaped(text) for text in (model, setup.setup, setup.processors)]
                for model in cell.models
                for name in cell.where(model=model).conditions
                for setup in [cell.where(model=model, condition=name)]
            ),
        )
