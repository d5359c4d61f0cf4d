"""Every published chart, under its published name."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from suture.bench import files
from suture.bench.report import style
from suture.bench.report.cells import Cell, focus_size, title
from suture.bench.results import LIMITED, Record
from suture.bench.score import BUCKETS
from suture.bench.stats import Rate

_INTERVALS = (
    "Labels give successes out of finished runs. Whiskers are 95% Wilson intervals, in which a "
    "task counts once however often it ran."
)
_Series = tuple[str, str, Cell]
"""A label, a colour and its records."""


def figures(records: Sequence[Record], sizes: Sequence[int]) -> Iterator[tuple[str, Figure]]:
    everything, focus = Cell(records), focus_size(sizes)
    colours = style.colours_of(everything.setups)
    for model, cell in everything.by_model():
        slug = files.slug(model)
        setups = [(title(name), colours[name], part) for name, part in cell.setups.items()]
        heading = f"Correctness by file size: {model}"
        yield f"charts/model_{slug}.png", _lines(heading, setups, sizes)
        yield f"clean_success_{slug}.png", _clean_success(model, cell, sizes)
        yield f"failures_{slug}.png", _failures(model, cell, focus)
        yield f"ci_10k_{slug}.png", _intervals(model, setups, focus)
        yield f"latency_{slug}.png", _costs(model, cell, sizes)
    shades = {model: style.colour(index) for index, model in enumerate(everything.by("model"), 4)}
    for name, setup in everything.setups.items():
        series = [(model, shades.get(model, style.INK), cell) for model, cell in setup.by_model()]
        heading = f"{title(name)}: correctness by file size"
        yield f"charts/setup_{files.slug(name)}.png", _lines(heading, series, sizes)


def _whisker(axes: Axes, x: float, rate: Rate, shade: str, alpha: float) -> None:
    low, high = (100 * end for end in rate.interval)
    axes.vlines(x, low, high, color=shade, alpha=alpha, linewidth=1.2)
    axes.text(x, high + 2.5, f"{rate.successes}/{rate.n}", size=7, ha="center", color=style.INK)


def _absent(cell: Cell) -> str:
    """Why there is nothing to draw, unless a timeout's or an overflow's mark says it."""
    if any(cell.stops[reason] for reason in LIMITED):
        return ""
    return ", ".join(sorted(cell.stops)) or "not run"


def _lines(heading: str, series: Sequence[_Series], sizes: Sequence[int]) -> Figure:
    figure = style.new_figure(heading)
    axes = figure.subplots()
    axes.set_xscale("log")
    decades = math.log10(sizes[-1] / sizes[0]) or 1
    # Side by side, since several setups often share 0% or 100%.
    span = min(0.085 * len(series), 1.1 / max(len(sizes) - 1, 1)) * decades / 2
    margin = 10 ** (span / 2 + decades / 20)
    axes.set_xlim(sizes[0] / margin, sizes[-1] * margin)
    keys: list[Artist] = []
    for (label, shade, cell), offset in zip(series, style.offsets(len(series), span), strict=True):
        xs, ys = [size * 10**offset for size in sizes], []
        for x, size in zip(xs, sizes, strict=True):
            part = cell.where(file_lines=size)
            rate = part.rate("correct")
            ys.append(100 * rate.value if rate.n else math.nan)
            style.mark_stops(axes, x, part, shade)
            if rate.n:
                _whisker(axes, x, rate, shade, alpha=0.45)
        axes.plot(xs, ys, "o-", color=shade, linewidth=2)
        drawn = cell.finished or not _absent(cell)
        named = label if drawn else f"{label}: {_absent(cell)}"
        keys.append(Line2D([], [], color=shade, marker="o", linewidth=2, label=named))
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.set_xticks([], minor=True)
    axes.set_xlabel("Lines in the file")
    style.percent_axis(axes, "Correct")
    style.explain(axes, _INTERVALS)
    everything = Cell(record for _, _, cell in series for record in cell)
    style.legend(figure, [*keys, *style.stop_keys(everything)], columns=3)
    return figure


def _size_shades(sizes: Sequence[int]) -> list[str]:
    blues = matplotlib.colormaps["Blues"]
    steps = (0.4 + 0.55 * index / max(len(sizes) - 1, 1) for index in range(len(sizes)))
    return [matplotlib.colors.to_hex(blues(step)) for step in steps]


def _bars(
    axes: Axes, cell: Cell, sizes: Sequence[int], draw: Callable[[float, Cell, str, float], None]
) -> list[Artist]:
    """A group for each setup, and in it a place for each size."""
    shades = _size_shades(sizes)
    for position, setup in enumerate(cell.setups.values()):
        for size, shade, offset in zip(sizes, shades, style.offsets(len(sizes), 0.84), strict=True):
            x, part = position + offset, setup.where(file_lines=size)
            style.mark_stops(axes, x, part, shade)
            if part.finished:
                draw(x, part, shade, 0.78 / len(sizes))
            else:
                _aside(axes, x, _absent(part))
    style.label_conditions(axes, cell.setups)
    keys = [Patch(color=c, label=f"{n:,} lines") for n, c in zip(sizes, shades, strict=True)]
    return [*keys, *style.stop_keys(cell)]


def _aside(axes: Axes, x: float, text: str) -> None:
    where = axes.get_xaxis_transform()
    axes.text(x, 0.2, text, rotation=90, size=7, color=style.FAINT, ha="center", transform=where)


def _clean_success(model: str, cell: Cell, sizes: Sequence[int]) -> Figure:
    figure = style.new_figure(f"Clean success by setup and file size: {model}")
    axes = figure.subplots()

    def draw(x: float, part: Cell, shade: str, width: float) -> None:
        rate = part.rate("outcome", "clean")
        axes.bar(x, 100 * rate.value, width, color=shade, edgecolor=shade)
        _whisker(axes, x, rate, "#8a8a85", alpha=1)

    style.legend(figure, _bars(axes, cell, sizes, draw), columns=5)
    style.percent_axis(axes, "Clean success")
    style.explain(axes, _INTERVALS)
    return figure


def _failures(model: str, cell: Cell, size: int) -> Figure:
    figure = style.new_figure(f"Failures at {size:,} lines: {model}")
    axes = figure.subplots()
    hatches = dict(zip(LIMITED, ("xxxx", "...."), strict=True))
    kinds = [
        *(Patch(facecolor=style.colour(i), label=name) for i, name in enumerate(BUCKETS)),
        *(
            Patch(facecolor="none", edgecolor=style.FAINT, hatch=hatch, label=name)
            for name, hatch in hatches.items()
        ),
    ]
    tallest = 1
    for position, setup in enumerate(cell.setups.values()):
        part = setup.where(file_lines=size)
        counts = Counter(str(record.failure_bucket) for record in part.finished) + part.stops
        for kind, offset in zip(kinds, style.offsets(len(kinds), 0.88), strict=True):
            if count := counts[str(kind.get_label())]:
                bars = axes.bar(position + offset, count, 0.1, hatch=kind.get_hatch())
                bars[0].set(facecolor=kind.get_facecolor(), edgecolor=kind.get_edgecolor())
                axes.bar_label(bars, size=8)
                tallest = max(tallest, count)
        clean = f"{counts['none']} of {len(part.finished)} clean"
        summary = clean if part.finished else _absent(part) or "none finished"
        where = axes.get_xaxis_transform()
        axes.text(position, 0.96, summary, size=8, ha="center", color=style.FAINT, transform=where)
        if position:
            axes.axvline(position - 0.5, color=style.SETTINGS["grid.color"], linewidth=0.8)
    style.label_conditions(axes, cell.setups)
    axes.set_ylim(0, tallest * 1.18)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylabel("Runs")
    style.explain(axes, "Solid bars are wrong answers. Hatched bars are runs that were stopped.")
    style.legend(figure, kinds)
    return figure


def _intervals(model: str, setups: Sequence[_Series], size: int) -> Figure:
    heading = f"Clean success at {size:,} lines: {model}"
    figure = style.new_figure(heading, height=1.6 + 0.55 * len(setups))
    axes = figure.subplots()
    for y, (_, shade, cell) in enumerate(setups):
        part = cell.where(file_lines=size)
        rate = part.rate("outcome", "clean")
        if rate.n:
            low, high = (100 * end for end in rate.interval)
            axes.barh(y, high - low, 0.45, left=low, color=shade, alpha=0.55)
            axes.plot(100 * rate.value, y, "o", color=style.INK)
        text = part.text(rate).replace(", *", "\n").replace("*", "")
        axes.text(1.01, y, text, size=9, va="center", transform=axes.get_yaxis_transform())
    axes.set_yticks(range(len(setups)), [label for label, _, _ in setups])
    axes.set_ylim(len(setups) - 0.5, -0.5)
    axes.set_xlim(-2, 102)
    axes.set_xticks(range(0, 101, 25), [f"{value}%" for value in range(0, 101, 25)])
    axes.grid(axis="y", visible=False)
    style.explain(
        axes, "The dot is the rate over finished runs; the bar is its 95% Wilson interval."
    )
    return figure


def _costs(model: str, cell: Cell, sizes: Sequence[int]) -> Figure:
    figure = style.new_figure(f"Time and tokens by setup and file size: {model}", 14, 5.8)
    left, right = figure.subplots(1, 2)
    keys = _cost_panel(left, cell, sizes, lambda part: part.seconds)
    _cost_panel(right, cell, sizes, lambda part: part.tokens)
    style.explain(left, "Median seconds of finished runs (log scale)")
    style.explain(right, "Median tokens read and written (log scale)")
    style.legend(figure, keys, columns=5)
    return figure


def _cost_panel(
    axes: Axes, cell: Cell, sizes: Sequence[int], median: Callable[[Cell], float | None]
) -> list[Artist]:
    parts = cell.by("condition", "file_lines").values()
    values = [value for part in parts if (value := median(part))] or [1]
    floor = 10 ** math.floor(math.log10(min(values) / 1.5))
    top = max(values) * 2.5

    def draw(x: float, part: Cell, shade: str, width: float) -> None:
        if (value := median(part)) is None:
            return _aside(axes, x, "not timed")
        axes.bar(x, max(value - floor, 0), width, bottom=floor, color=shade)
        axes.text(x, max(value, floor) * 1.08, _short(value), size=7, ha="center")

    axes.set_yscale("log")
    keys = _bars(axes, cell, sizes, draw)
    axes.set_yticks([floor * 10**n for n in range(math.floor(math.log10(top / floor)) + 1)])
    axes.set_ylim(floor / (top / floor) ** 0.21, top)  # the strip under the floor holds the marks
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.tick_params(axis="x", labelsize=8.5)
    return keys


def _short(value: float) -> str:
    if value >= 1000:
        return f"{_short(value / 1000)}k"
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"
