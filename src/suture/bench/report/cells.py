"""Groups of records and their figures. Tables and charts both draw on these, so they agree."""

import re
import statistics
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from suture.bench.results import FINISHED, Record
from suture.bench.stats import Rate

AGGREGATE = "Aggregate"
TITLES = {
    "control": "Raw Prompt",
    "structure": "One-Shot Structured",
    "tools_raw": "Raw Line-Editing Loop",
    "aider": "Standard Agent (Aider)",
    "harness": "Structured Specialist Harness",
    "guided": "Guided (suture edit)",
    "alone": "The model alone",
    "guided_run": "Guided (suture edit --run)",
    "command": "suture edit, as a command",
    "baseline": "suture edit, the baseline",
}
Test = Callable[[Record], bool]


def title(condition: str) -> str:
    return TITLES.get(condition, condition)


def is_clean(record: Record) -> bool:
    return record.failure_bucket == "none"


def is_correct(record: Record) -> bool:
    return bool(record.correct)


def has_verdict(verdict: str) -> Test:
    return lambda record: record.verdict == verdict


def focus_size(sizes: Collection[int]) -> int:
    """The size that the published failure and interval charts show, if the sweep has it."""
    return 10000 if 10000 in sizes else max(sizes)


@dataclass(frozen=True)
class Cell:
    records: Sequence[Record]

    def where(self, **wanted: object) -> "Cell":
        return Cell(
            [r for r in self.records if all(getattr(r, key) == wanted[key] for key in wanted)]
        )

    @property
    def conditions(self) -> list[str]:
        present = {record.condition for record in self.records}
        return [name for name in TITLES if name in present] + sorted(present - TITLES.keys())

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(record.model for record in self.records))

    @property
    def processors(self) -> str:
        """What the runs were timed on."""
        names = {record.processor or "an unrecorded processor" for record in self.records}
        return " and ".join(sorted(names))

    def by_model(self) -> list[tuple[str, "Cell"]]:
        """Each model, then all together if there are several."""
        each = [(model, self.where(model=model)) for model in self.models]
        return [*each, (AGGREGATE, self)] if len(each) > 1 else each

    def by_half(self) -> list[tuple[str, str, "Cell"]]:
        """Each model on each part of the suite, or on each task file."""
        present = dict.fromkeys((record.model, record.half or "") for record in self.records)
        return [(model, half, self.where(model=model, half=half)) for model, half in present]

    def attempted(self) -> "Cell":
        return Cell([record for record in self.records if record.attempted])

    def shared(self) -> "Cell":
        """The tasks that every condition ran: only these compare fairly one that ran a sample."""
        ran = self.attempted()
        each = [{r.task for r in ran.where(condition=name).records} for name in ran.conditions]
        return Cell([r for r in ran.records if all(r.task in tasks for tasks in each)])

    @property
    def setup(self) -> str:
        """The title of the one condition here, with Aider's edit format."""
        formats = sorted({f"{r.edit_format} format" for r in self.records if r.edit_format})
        return ", ".join([title(self.records[0].condition), *formats])

    @property
    def finished(self) -> list[Record]:
        return [record for record in self.records if record.finished]

    def rate(self, test: Test) -> Rate:
        return Rate.of((record.task, test(record)) for record in self.finished)

    def strict_rate(self, test: Test) -> Rate:
        """With every timeout and overflow counted as no success."""
        return Rate.of((r.task, r.finished and test(r)) for r in self.records if r.attempted)

    @property
    def stops(self) -> Counter[str]:
        """The runs that are in no rate, by reason."""
        return Counter(r.stop_reason for r in self.records if r.stop_reason not in FINISHED)

    def pairs(self, first: str, second: str) -> list[tuple[Record, Record]]:
        """The runs of two conditions on the same task and repeat."""
        ran = self.attempted()
        others = {(r.task, r.repeat): r for r in ran.where(condition=second).records}
        own = ran.where(condition=first).records
        return [(r, others[r.task, r.repeat]) for r in own if (r.task, r.repeat) in others]

    def timed(self) -> "Cell":
        return Cell([record for record in self.records if record.seconds is not None])

    @property
    def strict_seconds(self) -> float | None:
        """The median, with every timeout counted at its limit. None unless all are timed, since
        of runs side by side only the slowest are, when they run again alone."""
        times = [record.seconds for record in self.records]
        return None if None in times else _median(times)

    @property
    def seconds(self) -> float | None:
        return _median(record.seconds for record in self.finished)

    @property
    def tokens(self) -> float | None:
        return _median(record.tokens_in + record.tokens_out for record in self.finished)

    def text(self, figure: object) -> str:
        """A figure of the finished runs, followed by the runs that it leaves out."""
        parts = [str(figure)] if self.finished else []
        parts += [f"*{count} {reason}*" for reason, count in sorted(self.stops.items())]
        return ", ".join(parts) or "not run"


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


def escaped(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    shown = "".join(char if char.isprintable() else " " for char in text)
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", shown)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
