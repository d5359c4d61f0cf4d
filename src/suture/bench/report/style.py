"""The published look of the charts, and the marks for runs that are in no rate."""

import io
import textwrap
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from suture.bench.report.cells import TITLES, Cell, title
from suture.source import atomic

BACKGROUND = "#fcfcfb"
INK = "#2b2b29"
FAINT = "#6b6b66"
SETTINGS: dict[Any, Any] = {
    "figure.facecolor": BACKGROUND,
    "axes.facecolor": BACKGROUND,
    "savefig.dpi": 130,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    "figure.constrained_layout.w_pad": 0.12,
    "figure.constrained_layout.h_pad": 0.06,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e2",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.minor.size": 0,
    "ytick.minor.size": 0,
    "text.color": INK,
    "font.size": 10,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,  # a model's name is text, even with a dollar sign in it
}
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#d55e00", "#56b4e9", "#e69f00", "#cc79a7", "#0072b2", "#009e73", "#555555", "#8c6d31")
_MARKERS = {"timeout": "X", "overflow": "^"}
_MEANINGS = {"timeout": "timed out (in no rate)", "overflow": "overflowed the window (in no rate)"}


def save_all(figures: Iterable[tuple[str, Figure]], folder: Path) -> list[Path]:
    """`figures` must be lazy, since a figure takes its look from the settings when it is made."""
    paths = []
    with matplotlib.rc_context(SETTINGS):
        for name, figure in figures:
            image = io.BytesIO()
            figure.savefig(image, format="png", metadata={"Software": None})
            atomic.write(folder / name, image.getvalue())
            paths.append(folder / name)
    return paths


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def colours_of(conditions: Collection[str]) -> dict[str, str]:
    """A condition keeps its colour whichever others are drawn."""
    order = [*TITLES, *(name for name in conditions if name not in TITLES)]
    return {name: colour(order.index(name)) for name in conditions}


def new_figure(heading: str, width: float = 10, height: float = 5.8) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(textwrap.fill(heading, int(width * 8)), x=0.01, ha="left", size=13, weight=700)
    return figure


def explain(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", size=9, color=FAINT)


def _wrapped(label: str) -> str:
    if " (" in label:
        return label.replace(" (", "\n(")
    return textwrap.fill(label, 16, break_on_hyphens=False)


def label_conditions(axes: Axes, conditions: Collection[str]) -> None:
    labels = [_wrapped(title(name)) for name in conditions]
    axes.set_xticks(range(len(conditions)), labels)
    axes.set_xlim(-0.5, len(conditions) - 0.5)
    axes.grid(axis="x", visible=False)


def mark_stops(axes: Axes, x: float, cell: Cell, shade: str) -> None:
    """Count timeouts and overflows in the strip under the plot, where no value is drawn."""
    where = axes.get_xaxis_transform()
    for reason, y in (("timeout", 0.095), ("overflow", 0.025)):
        if count := cell.stops[reason]:
            axes.plot(x, y, _MARKERS[reason], color=shade, markersize=6, transform=where)
            axes.text(x, y + 0.018, str(count), size=7, ha="center", transform=where)


def stop_keys(cell: Cell) -> list[Artist]:
    return [
        Line2D([], [], marker=_MARKERS[reason], color=FAINT, linestyle="", label=meaning)
        for reason, meaning in _MEANINGS.items()
        if cell.stops[reason]
    ]


def legend(figure: Figure, keys: Iterable[Artist], columns: int = 4) -> None:
    figure.legend(handles=list(keys), loc="outside lower center", ncols=columns)


def percent_axis(axes: Axes, label: str) -> None:
    axes.set_ylim(-24, 112)
    axes.set_yticks(range(0, 101, 25), [f"{value}%" for value in range(0, 101, 25)])
    axes.set_ylabel(label)


def offsets(count: int, span: float) -> list[float]:
    """Where `count` things stand side by side around a position."""
    return [span * ((index + 0.5) / count - 0.5) for index in range(count)]
