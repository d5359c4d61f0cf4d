"""The report as one HTML page, with no scripts and nothing to fetch."""

from dataclasses import dataclass
from datetime import date, timedelta
from importlib import resources

import jinja2

from suture.audit.compare import Comparison
from suture.audit.figures import Report
from suture.audit.metrics import CONTEXT_BANDS, LARGE_CONTEXT, Band, Day
from suture.audit.sections import caution, headline, sections
from suture.audit.wording import clipped, counted, number, percent

_BARS = 10
_COLUMNS = 90


@dataclass
class Bar:
    label: str
    value: float
    marked: float = 0
    """The part of the value that is drawn in the warning colour."""


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[Bar]
    legend: str = ""
    upright: bool = False

    @property
    def top(self) -> float:
        return max((bar.value for bar in self.bars), default=0)


@dataclass(frozen=True)
class Span:
    """A share's change and interval, as percentages of an axis that has zero in the middle."""

    label: str
    shown: bool
    text: str
    at: float
    ends: list[float]


def page(report: Report) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    source = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    tiles = {
        "tool calls": number(report.calls.tool_calls),
        "of calls failed": percent(report.calls.tool_error_rate),
        "calls a turn": number(report.turns.calls_per_turn, 2),
        "cache hit rate": percent(report.tokens.cache_hit_rate),
        "largest context": number(report.tokens.largest_context),
    }
    return environment.from_string(source).render(
        headline=headline(report),
        caution=caution(report),
        tiles=tiles,
        findings=report.findings,
        charts=[chart for chart in _charts(report) if chart.top],
        sections=sections(report),
        intervals=_intervals(report.comparison) if report.comparison else [],
    )


def _charts(report: Report) -> list[Chart]:
    tools = report.calls.tools
    heaviest = sorted(tools, key=lambda tool: -(tool.payload_tokens or 0))[:_BARS]
    calls = [Bar(clipped(t.name, 60), t.calls, t.errors) for t in tools[:_BARS]]
    payloads = [Bar(clipped(t.name, 60), t.payload_tokens) for t in heaviest if t.payload_tokens]
    turns = [
        Bar(f"{size} call{'s' * (size != '1')}", n)
        for size, n in report.turns.turns_by_calls.items()
    ]
    causes = [Bar(name.replace("_", " "), n, n) for name, n in report.edits.by_cause.items()]
    jobs = [Bar(job.replace("_", " "), n) for job, n in report.shell.by_native_tool.items()]
    return [
        *([_timeline(report.days)] if len(report.days) > 1 else []),
        Chart("Calls by tool", calls, "errors"),
        Chart("Tool output, in tokens", payloads),
        Chart("Turns by number of calls", turns),
        Chart("Requests by context size", _bands(report.tokens.requests_by_context), "over 100k"),
        Chart("Failed edits, by the file's past", causes),
        Chart("Shell commands that a native tool could serve", [bar for bar in jobs if bar.value]),
    ]


def _bands(bands: list[Band]) -> list[Bar]:
    labels = [f"up to {top // 1000}k" for top in CONTEXT_BANDS[1:]]
    labels.append(f"over {CONTEXT_BANDS[-1] // 1000}k")
    return [
        Bar(label, band.requests, band.requests * (band.over >= LARGE_CONTEXT))
        for label, band in zip(labels, bands, strict=False)
    ]


def _timeline(days: list[Day]) -> Chart:
    first, last = (date.fromisoformat(days[end].day) for end in (0, -1))
    span = (last - first).days
    step = span // _COLUMNS + 1
    bars = [Bar(str(first + timedelta(days=after)), 0) for after in range(0, span + 1, step)]
    for day in days:
        bar = bars[(date.fromisoformat(day.day) - first).days // step]
        bar.value += day.calls
        bar.marked += day.errors
    period = "a day" if step == 1 else f"every {counted(step, 'day')}"
    return Chart(f"Calls {period}", bars, "errors", upright=True)


def _intervals(comparison: Comparison) -> list[Span]:
    drawn = [
        (measure, measure.change.value, measure.change.interval)
        for measure in comparison.measures
        if measure.is_share and measure.change and measure.change.interval
    ]
    reach = max([0.01, *(abs(end) for _, _, ends in drawn for end in ends)])
    return [
        Span(
            label=measure.label,
            shown=measure.verdict in ("up", "down"),
            text=f"{change * 100:+z.1f}",
            at=50 + 48 * change / reach,
            ends=[50 + 48 * end / reach for end in ends],
        )
        for measure, change, ends in drawn
    ]
