"""The sweep that a config.json asks for, and scoring it again."""

from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby

from suture.bench import archive, conditions, files, plan, serving, side_by_side
from suture.bench.cases import Suite
from suture.bench.conditions import commands
from suture.bench.config import Config, suggestion
from suture.bench.plan import Scenario
from suture.bench.results import Record, Runs, read_transcript
from suture.bench.station import Station
from suture.errors import SutureError

MISSED = "missed"
Say = Callable[[str], None]


def run(
    stages: Sequence[Config], say: Say = lambda line: None, redo: Collection[str] = ()
) -> list[Record]:
    """Returns the records that this run added. `redo` names conditions to run afresh, or MISSED."""
    suite, runs = plan.open_suite(*stages), stages[0].runs
    _check_names(stages, redo)
    planned = plan.scenarios(suite, stages)
    suite.load(scenario.case for scenario in planned)

    def tell(news: str) -> None:
        seconds = plan.seconds_left([*left.values()], records.values())
        after = f" (about {plan.duration(seconds)} left)" if seconds else ""
        say(f"{len(planned) - len(left)}/{len(planned)} {news}{after}")

    added = []
    with runs.writing():
        _check_apart(stages, runs)
        records = {key: it for key, it in runs.records().items() if not _is_redone(it, redo)}
        left = {scenario.key: scenario for scenario in plan.pending(planned, records)}
        _check_programs(left.values())
        runs.set_aside({key for key in left if key not in records or records[key].attempted})
        tell("recorded so far")
        with closing(_execute(suite, runs, [*left.values()], say)) as results:
            for record in results:
                runs.add(record)
                records[record.key] = record
                added.append(record)
                del left[record.key]
                time = "" if record.seconds is None else f", {record.seconds:.1f} s"
                tell(f"{record.model} {record.title}: {record.outcome}{time}")
    return added


def _is_redone(record: Record, redo: Collection[str]) -> bool:
    return record.condition in redo or (MISSED in redo and record.missed and not record.held_out)


def _execute(
    suite: Suite, runs: Runs, scenarios: list[Scenario], say: Say
) -> Generator[Record, None, None]:
    if any(scenario.config.servers for scenario in scenarios):
        from suture.bench import cluster

        yield from cluster.execute(suite, runs, scenarios, say)
        return
    station = Station(suite)
    for config, group in groupby(scenarios, lambda scenario: scenario.config):
        stage = list(group)
        has_baseline = any(scenario.condition == "baseline" for scenario in stage)
        try:
            if config.at_once > 1:
                stage = yield from _together(suite, runs, stage, say)
            for scenario in stage:
                yield station.run(scenario, config.url, runs)
        finally:
            if has_baseline and config.backend == "embedded":
                commands.stop_baseline(config)


def _together(
    suite: Suite, runs: Runs, stage: list[Scenario], say: Say
) -> Generator[Record, None, list[Scenario]]:
    """Returns those that ran out of time, which only a run on their own can fairly time out."""
    late, station = [], Station(suite)
    windows = {scenario.key: station.window(scenario) for scenario in stage}
    # One window at a time, since another would reload the model under the neighbours.
    for window in sorted(set(windows.values())):
        alike = [scenario for scenario in stage if windows[scenario.key] == window]
        for scenario, record in side_by_side.execute(suite, runs, alike):
            if record.stop_reason == "timeout":
                say(f"{scenario.id} ran out of time, and will run again on its own.")
                alone = scenario.config.model_copy(update={"at_once": 1})
                late.append(replace(scenario, config=alone))
            else:
                yield record
    return late


def _check_names(stages: Sequence[Config], redo: Collection[str]) -> None:
    known = conditions.installed()
    wanted = sorted({name for config in stages for name in config.conditions})
    for name in wanted:
        if name not in known:
            raise SutureError(
                f'config.json: "conditions" has "{name}", which is not installed.'
                f"{suggestion(name, known)} The conditions are {', '.join(known)}."
            )
    sizes = sorted({str(size) for config in stages for size in config.sizes})
    for key in (key for config in stages for key in config.timeout_s):
        name, slash, size = key.partition("/")
        by_condition = name in known and (size.isdecimal() or not slash)
        if not (by_condition or key == "default" or key.isdecimal()):
            raise SutureError(
                f'config.json: "timeout_s" has the key "{key}". Use "default", a condition, '
                f'a size, or both, as in "{wanted[0]}/{sizes[-1]}".'
            )
    if unknown := sorted(set(redo) - {*wanted, MISSED}):
        raise SutureError(f"There is no {unknown[0]} to redo. Name one of {', '.join(wanted)}.")


def _check_apart(stages: Sequence[Config], runs: Runs) -> None:
    """Refuse to mix what could not be told apart afterwards."""
    records = runs.records().values()
    if any(record.suite != stages[0].suite for record in records):
        raise SutureError(f"{runs.folder} holds another suite's results. Use another folder.")
    folders: dict[str, str] = {}
    for model in [*(record.model for record in records), *(config.label for config in stages)]:
        if (other := folders.setdefault(files.slug(model).lower(), model)) != model:
            raise SutureError(
                f'config.json: the "model" {model} would share its file names with {other}. '
                'Rename it, or choose another "runs_dir".'
            )


def _check_programs(scenarios: Iterable[Scenario]) -> None:
    """Find now what would otherwise stop the sweep hours from now, with nobody watching."""
    models: dict[tuple[str, str | None], Config] = {}
    for scenario in scenarios:
        config = scenario.config
        if config.servers or scenario.skipped:  # other machines are checked by their workers
            continue
        if scenario.condition in ("aider", "baseline"):
            config.program(scenario.condition)
        models[config.model, config.url] = config
    for config in models.values():
        serving.inspect(config, config.url)


def rescore(*stages: Config) -> list[tuple[Record, Record]]:
    """Score every stored run again. Returns each record that changed, before and after."""
    suite, runs = plan.open_suite(*stages), stages[0].runs
    with archive.evidence(runs) as find:
        _check_apart(stages, runs)
        pairs = []
        for old in runs.records().values():
            new = old
            if old.attempted:
                workdir, transcript = find(old)
                new = suite.judge(old, workdir, read_transcript(transcript))
            pairs.append((old, new))
        runs.rewrite(new for _, new in pairs)
    return [(old, new) for old, new in pairs if old != new]
