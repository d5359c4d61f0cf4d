"""Groups of records and their figures. Tables and charts both draw on these, so they agree."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import Any

from suture.bench.results import Record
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


def title(condition: str) -> str:
    return TITLES.get(condition, condition)


def focus_size(sizes: Collection[int]) -> int:
    """The size that the published failure and interval charts show, if the sweep has it."""
    return 10000 if 10000 in sizes else max(sizes)


class Cell(tuple[Record, ...]):
    def where(self, **wanted: object) -> "Cell":
        return Cell(r for r in self if all(getattr(r, key) == wanted[key] for key in wanted))

    def by(self, *fields: str) -> dict[Any, "Cell"]:
        """The records that agree in these fields, in the order in which the groups begin."""
        groups = defaultdict(list)
        for record in self:
            groups[attrgetter(*fields)(record)].append(record)
        return {key: Cell(records) for key, records in groups.items()}

    def by_model(self) -> list[tuple[str, "Cell"]]:
        """Each model, then all together if there are several."""
        each = list(self.by("model").items())
        return [*each, (AGGREGATE, self)] if len(each) > 1 else each

    @property
    def setups(self) -> dict[str, "Cell"]:
        """Each condition's records, in the order of the titles."""
        found = self.by("condition")
        names = [name for name in TITLES if name in found] + sorted(found.keys() - TITLES.keys())
        return {name: found[name] for name in names}

    @property
    def setup(self) -> str:
        """The title of the one condition here, with Aider's edit format."""
        formats = sorted({f"{r.edit_format} format" for r in self if r.edit_format})
        return ", ".join([title(self[0].condition), *formats])

    @property
    def attempted(self) -> "Cell":
        return self.where(attempted=True)

    @property
    def finished(self) -> "Cell":
        return self.where(finished=True)

    @property
    def timed(self) -> "Cell":
        return Cell(record for record in self if record.seconds is not None)

    def shared(self) -> "Cell":
        """The tasks that every condition ran: only these compare fairly one that ran a sample."""
        each = [setup.by("task") for setup in self.attempted.setups.values()]
        return Cell(r for r in self.attempted if all(r.task in tasks for tasks in each))

    def pairs(self, first: str, second: str) -> list[tuple[Record, Record]]:
        """The runs of two conditions on the same task and repeat."""
        others = {(r.task, r.repeat): r for r in self.attempted.where(condition=second)}
        own = self.attempted.where(condition=first)
        return [(r, others[r.task, r.repeat]) for r in own if (r.task, r.repeat) in others]

    def rate(self, field: str, value: object = True) -> Rate:
        """How many of the finished runs have this value."""
        return Rate.of((r.task, getattr(r, field) == value) for r in self.finished)

    def strict_rate(self, outcome: str) -> Rate:
        """With every timeout and overflow counted as no success."""
        return Rate.of((r.task, r.outcome == outcome) for r in self.attempted)

    @property
    def stops(self) -> Counter[str]:
        """The runs that are in no rate, by reason."""
        return Counter(r.stop_reason for r in self if not r.finished)

    @property
    def left_out(self) -> list[str]:
        """The same in words, such as `2 timeout`."""
        return [f"{count} {reason}" for reason, count in sorted(self.stops.items())]

    @property
    def strict_seconds(self) -> float | None:
        """The median, with every timeout counted at its limit. None unless all are timed, since
        of runs side by side only the slowest are, when they run again alone."""
        times = [record.seconds for record in self]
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
        return ", ".join([*parts, *(f"*{runs}*" for runs in self.left_out)]) or "not run"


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


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in which nothing is Markdown."""
    return table(header, ([escaped(str(value)) for value in row] for row in rows))
