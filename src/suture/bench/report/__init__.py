"""report.md and the charts, made from the records alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from suture.bench import files, plan
from suture.bench.config import Config
from suture.bench.report import notes, real, synthetic
from suture.bench.report.cells import focus_size
from suture.bench.results import Runs
from suture.errors import SutureError


@dataclass(frozen=True)
class Written:
    report: Path
    charts: list[Path]
    lacks_matplotlib: bool


def write(stages: Sequence[Config]) -> Written:
    runs = Runs(Path(stages[0].runs_dir))
    records = [r for r in runs.records().values() if r.suite == stages[0].suite]
    if not records:
        raise SutureError(f"There are no results in {runs.results}. Run `suture bench run` first.")
    planned = plan.scenarios(plan.open_suite(stages[0]), stages)
    charts: list[Path] = []
    lacks_matplotlib = stages[0].suite != "real" and not find_spec("matplotlib")
    if stages[0].suite == "real":
        body = real.sections(records, runs.superseded())
    else:
        sizes = {r.file_lines for r in records} | {n for config in stages for n in config.sizes}
        focus = focus_size(sizes)
        body = synthetic.sections(records, sorted(sizes), focus)
        if not lacks_matplotlib:
            from suture.bench.report import charts as drawing

            charts = drawing.draw_all(records, sorted(sizes), focus, runs.folder)
    parts = [*body, *notes.sections(records, planned)]
    if charts:
        names = [chart.relative_to(runs.folder).as_posix() for chart in charts]
        parts += ["## Charts", *(f"![{Path(name).stem}]({name})" for name in names)]
    path = runs.folder / "report.md"
    files.replace(path, ("\n\n".join(parts) + "\n").encode(errors="replace"))
    return Written(path, charts, lacks_matplotlib)
