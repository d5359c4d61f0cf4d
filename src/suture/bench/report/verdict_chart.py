"""The chart of task files: each setup's verdicts, beside its times."""

from collections import Counter
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from suture.bench import files
from suture.bench.report import style
from suture.bench.report.cells import Cell
from suture.bench.results import Record

_STOPPED = "out of time or window"
_SHADES = {"right": "#009e73", "declined": "#c9c9c3", "wrong": "#d55e00", _STOPPED: "#55554f"}
_NAMES = {
    "alone": "The model alone",
    "aider": "Aider",
    "guided": "suture edit",
    "command": "suture edit",
    "baseline": "suture edit, the baseline",
    "guided_run": "suture edit --run",
}


def figures(records: Sequence[Record]) -> Iterator[tuple[str, Figure]]:
    """One for each model and task file, on the tasks that every setup ran."""
    for (model, half), cell in Cell(records).by("model", "half").items():
        if shared := cell.shared():
            name = f"verdicts_{files.slug(half)}_{files.slug(model)}.png"
            yield name, _figure(f"{half}: {model}", shared)


def _figure(heading: str, cell: Cell) -> Figure:
    order = [*_NAMES, *cell.setups]
    setups = sorted(cell.setups.values(), key=lambda setup: order.index(setup[0].condition))
    figure = style.new_figure(heading, width=11, height=1.9 + 0.6 * len(setups))
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=(5, 2))
    for y, setup in enumerate(setups):
        _verdicts(left, y, setup)
        _times(right, y, setup)
    left.set_yticks(range(len(setups)), [_name(setup) for setup in setups])
    left.set_ylim(len(setups) - 0.4, -0.5)
    left.set_xlim(0, 100.5)
    left.set_xticks(range(0, 101, 25), [f"{value}%" for value in range(0, 101, 25)])
    right.set_xlim(0, right.get_xlim()[1] * 1.2)
    for axes in (left, right):
        axes.grid(axis="y", visible=False)
    caption = "Under a bar: the 95% interval of the share right."
    style.explain(left, f"The same {len(cell.by('task'))} tasks. {caption}")
    mixed = len(cell.by("processor")) > 1
    style.explain(right, "Median seconds" + (", on different processors" if mixed else " a task"))
    shown = [word for word in _SHADES if word != _STOPPED or cell.stops]
    style.legend(figure, [Patch(color=_SHADES[word], label=word) for word in shown])
    return figure


def _name(setup: Cell) -> str:
    first = setup[0]
    if first.condition not in _NAMES:
        return setup.setup
    name = _NAMES[first.condition]
    return f"{name}\n({first.edit_format} format)" if first.edit_format else name


def _verdicts(axes: Axes, y: int, setup: Cell) -> None:
    """Stopped runs are part of the bar, so that a slow setup isn't judged on its easy tasks."""
    counts = Counter(r.verdict if r.finished else _STOPPED for r in setup)
    start = 0.0
    for word, shade in _SHADES.items():
        if width := 100 * counts[word] / len(setup):
            bars = axes.barh(y, width, 0.55, left=start, color=shade)
            ink = style.INK if word == "declined" else "white"
            axes.bar_label(bars, [str(counts[word])], label_type="center", color=ink, weight=700)
            start += width
    low, high = setup.strict_rate("right").interval
    axes.plot([100 * low, 100 * high], [y + 0.38] * 2, "|-", color=style.INK, lw=1, markersize=5)


def _times(axes: Axes, y: int, setup: Cell) -> None:
    if (median := setup.strict_seconds) is None:
        axes.text(0, y, " not timed", color=style.FAINT, va="center")
        return
    bound = "at least " if setup.stops["timeout"] else ""
    bars = axes.barh(y, median, 0.55, color="#0072b2")
    axes.bar_label(bars, [f"{bound}{median:.1f} s"], padding=4)
