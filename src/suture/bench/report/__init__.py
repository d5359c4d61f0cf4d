"""report.md and the charts, made from the records alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from suture.bench import plan
from suture.bench.config import Config
from suture.bench.report import agent, notes, real, synthetic
from suture.bench.report.cells import Cell
from suture.bench.results import Record
from suture.errors import SutureError
from suture.source import atomic


@dataclass(frozen=True)
class Written:
    report: Path
    charts: list[Path]
    lacks_matplotlib: bool


def write(stages: Sequence[Config]) -> Written:
    suite, runs = stages[0].suite, stages[0].runs
    records = Cell(runs.records().values()).where(suite=suite)
    if not records:
        raise SutureError(f"There are no results in {runs.results}. Run `suture bench run` first.")
    # Task files aren't kept with their results, and the results must be readable without them.
    known = [it for it in stages if suite != "public" or Path(it.tasks_file).is_file()]
    planned = plan.scenarios(plan.open_suite(*stages), known)
    sizes = sorted({r.file_lines for r in records} | {n for it in stages for n in it.sizes})
    if suite == "synthetic":
        body = synthetic.sections(records, sizes)
    elif suite == "agent":
        body = agent.sections(records)
    else:
        body = real.sections(records, runs.superseded())
    has_charts = suite in ("synthetic", "public")
    lacks_matplotlib = has_charts and not find_spec("matplotlib")
    charts = _draw(records, sizes, runs.folder) if has_charts and not lacks_matplotlib else []
    parts = [*body, *notes.sections(records, planned)]
    if charts:
        names = [chart.relative_to(runs.folder).as_posix() for chart in charts]
        parts += ["## Charts", *(f"![{Path(name).stem}]({name})" for name in names)]
    path = runs.folder / "report.md"
    atomic.write(path, ("\n\n".join(parts) + "\n").encode(errors="replace"))
    return Written(path, charts, lacks_matplotlib)


def _draw(records: Sequence[Record], sizes: Sequence[int], folder: Path) -> list[Path]:
    from suture.bench.report import charts, style, verdict_chart

    if records[0].suite == "public":
        return style.save_all(verdict_chart.figures(records), folder)
    return style.save_all(charts.figures(records, sizes), folder)
