"""The scenarios that a config asks for, in the order in which they run."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from suture.bench.cases import Case, Suite
from suture.bench.config import Config
from suture.bench.results import Key, Record


@dataclass(frozen=True)
class Scenario:
    config: Config
    case: Case
    condition: str
    repeat: int

    @property
    def id(self) -> str:
        return f"{self.case.name}-{self.condition}-r{self.repeat}"

    @property
    def key(self) -> Key:
        return self.config.label, self.id

    @property
    def seed(self) -> int:
        return self.config.seed + self.repeat - 1

    @property
    def skipped(self) -> bool:
        return self.condition == "aider" and self.config.aider_exe is None


def open_suite(*stages: Config) -> Suite:
    config = stages[0]
    if config.suite == "public":
        from suture.bench.public import Public

        return Public(stages)
    if config.suite == "real":
        from suture.bench.real import Real

        return Real()
    from suture.bench.synthetic import Synthetic

    return Synthetic(config)


def scenarios(suite: Suite, stages: Iterable[Config]) -> list[Scenario]:
    """Stage by stage, each in its `order`. A scenario belongs to the first stage that has it."""
    found: dict[Key, Scenario] = {}
    for config in stages:
        stage = (
            Scenario(config, case, condition, repeat)
            for case in suite.cases(config)
            for condition in config.conditions
            for repeat in range(1, config.repeats + 1)
        )
        for scenario in sorted(stage, key=_place):
            if scenario.key not in found or found[scenario.key].skipped:
                found[scenario.key] = scenario
    return list(found.values())


def _place(scenario: Scenario) -> tuple[int, str, str]:
    """A cell's scenarios start alike, so when they run together the server's cache is of use."""
    if scenario.config.order == "cell":
        return scenario.case.size or 0, scenario.condition, scenario.id
    return 0, "", scenario.id


def pending(planned: Iterable[Scenario], records: Mapping[Key, Record]) -> list[Scenario]:
    def is_due(scenario: Scenario) -> bool:
        if (record := records.get(scenario.key)) is None:
            return True
        return record.stop_reason in ("skipped", "error") and not scenario.skipped

    return list(filter(is_due, planned))


def seconds_left(left: Sequence[Scenario], records: Iterable[Record]) -> float | None:
    """Scenarios differ a hundredfold in length, so each is judged by those most like it."""
    times: defaultdict[tuple[object, ...], list[float]] = defaultdict(list)
    for record in records:
        if record.attempted:
            likeness = (record.model, record.condition, record.file_lines)
            # An overflow ends at once, which says nothing of the sizes that fit.
            for depth in (0, 3) if record.stop_reason == "overflow" else range(4):
                times[likeness[:depth]].append(record.seconds)
    if not times:
        return None
    means = {likeness: statistics.fmean(seconds) for likeness, seconds in times.items()}

    def expected(scenario: Scenario) -> float:
        likeness = (scenario.config.label, scenario.condition, scenario.case.size)
        return next(means[likeness[:n]] for n in (3, 2, 1, 0) if likeness[:n] in means)

    return sum(expected(scenario) for scenario in left if not scenario.skipped)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
