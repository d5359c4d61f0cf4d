"""The scenarios that a config asks for, in the order in which they run."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from suture.bench.agent.suite import Agent
from suture.bench.cases import Case, Suite
from suture.bench.config import Config
from suture.bench.public import Public
from suture.bench.real import Real
from suture.bench.results import Key, Record
from suture.bench.synthetic import Synthetic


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
        return Public(stages)
    if config.suite == "agent":
        return Agent(config)
    return Real() if config.suite == "real" else Synthetic(config)


def scenarios(suite: Suite, stages: Iterable[Config]) -> list[Scenario]:
    """Stage by stage, each in its `order`. A scenario belongs to the first stage that has it."""
    found: dict[Key, Scenario] = {}
    for config in stages:
        for scenario in _ordered(config, suite.cases(config)):
            if scenario.key not in found or found[scenario.key].skipped:
                found[scenario.key] = scenario
    return list(found.values())


def _ordered(config: Config, cases: Sequence[Case]) -> list[Scenario]:
    stage = [
        Scenario(config, case, condition, repeat)
        for repeat in range(1, config.repeats + 1)
        for index, case in enumerate(cases)
        # Who goes first alternates, so that drift and warm caches favour nobody.
        for condition in config.conditions[:: 1 if (index + repeat) % 2 else -1]
    ]
    if config.order == "cell":  # they start alike, so together they make use of the server's cache
        return sorted(stage, key=lambda it: (it.case.size or 0, it.condition, it.id))
    return sorted(stage, key=lambda it: it.id) if config.order == "id" else stage


def pending(planned: Sequence[Scenario], records: Mapping[Key, Record]) -> list[Scenario]:
    """A timed pair that lacks a record runs again whole, so that its times are from one sitting."""

    def is_due(scenario: Scenario) -> bool:
        if (record := records.get(scenario.key)) is None:
            return True
        return record.stop_reason in ("skipped", "error") and not scenario.skipped

    def group(it: Scenario) -> object:
        paired = it.config.order == "pairs" and it.config.at_once == 1
        return (it.config.label, it.case, it.repeat) if paired else it.key

    due = {group(scenario) for scenario in planned if is_due(scenario)}
    return [scenario for scenario in planned if group(scenario) in due]


def seconds_left(left: Sequence[Scenario], records: Iterable[Record]) -> float | None:
    """Scenarios differ a hundredfold in length, so each is judged by those most like it."""
    times: defaultdict[tuple[object, ...], list[float]] = defaultdict(list)
    for record in records:
        if record.attempted:
            likeness = (record.model, record.condition, record.file_lines)
            # An overflow ends at once, which says nothing of the sizes that fit.
            for depth in (0, 3) if record.stop_reason == "overflow" else range(4):
                times[likeness[:depth]].append(record.latency_ms / 1000 / record.at_once)
    if not times:
        return None
    means = {likeness: statistics.fmean(seconds) for likeness, seconds in times.items()}

    def expected(scenario: Scenario) -> float:
        likeness = (scenario.config.label, scenario.condition, scenario.case.size)
        return next(means[likeness[:n]] for n in (3, 2, 1, 0) if likeness[:n] in means)

    return sum(expected(it) / max(len(it.config.servers), 1) for it in left if not it.skipped)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
