"""The end of every report: what is not measured, and how the rest was."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from suture.bench.plan import Scenario
from suture.bench.report.cells import Cell, text_table, title
from suture.bench.results import Record


def sections(records: Sequence[Record], planned: Sequence[Scenario]) -> Iterator[str]:
    if planned:
        yield from _unmeasured(records, planned)
    if ran := Cell(records).attempted:
        yield from _settings(ran)


def _unmeasured(records: Sequence[Record], planned: Sequence[Scenario]) -> Iterator[str]:
    by_key = {record.key: record for record in records}
    cells: defaultdict[tuple[str, str, str], list[Record | None]] = defaultdict(list)
    for scenario in planned:
        case = scenario.case
        place = f"{case.size:,} lines" if case.size else case.half or ""
        cells[scenario.config.label, scenario.condition, place].append(by_key.get(scenario.key))
    rows: list[list[object]] = []
    for (model, condition, place), found in cells.items():
        cell = Cell(filter(None, found))
        if len(cell.finished) < len(found):
            counts = (len(found), len(cell.finished), found.count(None))
            rows.append([model, title(condition), place, *counts, ", ".join(cell.left_out)])
    yield "## Not measured"
    header = ["Model", "Setup", "Cell", "Configured", "Finished", "No record", "Stopped"]
    yield text_table(header, rows) if rows else "Every scenario in config.json ran to its end."
    if errors := [record for record in records if record.stop_reason == "error"]:
        yield "These ended in an error, and the next `suture bench run` tries them again."
        rows = [[r.model, r.scenario_id, r.detail or ""] for r in errors]
        yield text_table(["Model", "Scenario", "Error"], rows)


def _listed(values: Iterable[object]) -> str:
    shown = ("default" if value is None else str(value) for value in values)
    return ", ".join(dict.fromkeys(shown))


def _window(record: Record) -> str:
    lowered = f" (lowered from {record.num_ctx_requested})" if record.num_ctx_requested else ""
    return f"{record.num_ctx or 'default'}{lowered}"


def _settings(cell: Cell) -> Iterator[str]:
    models = cell.by("model")
    rows = (
        [
            model,
            _listed((record.model_digest or "unknown")[:12] for record in records),
            _listed(record.engine or "unknown" for record in records),
            _listed(map(_window, sorted(records, key=lambda record: record.num_ctx or 0))),
            _listed(record.temperature for record in records),
            _listed(f"{limit:g}" for limit in sorted(r.timeout_s or 0 for r in records)),
            _listed(record.version for record in records),
        ]
        for model, records in models.items()
    )
    yield "## Settings"
    header = ["Model", "Digest", "Engine", "Windows", "Temperature", "Time limits (s)", "suture"]
    yield text_table(header, rows)
    if shared := len(cell) - len(cell.timed):
        yield f"{shared} runs shared the model with others, so they are in no figure of time."
    if len(cell.by("processor")) > 1:
        yield "The runs were timed on different processors. Compare only times from the same one."
        setups = (setup for records in models.values() for setup in records.setups.values())
        yield text_table(["Model", "Setup", "Timed on"], map(_timed_on, setups))


def _timed_on(cell: Cell) -> list[str]:
    processors = {record.processor or "an unrecorded processor" for record in cell}
    return [cell[0].model, cell.setup, " and ".join(sorted(processors))]
