"""`suture bench`."""

import json
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from suture.cli import terminal
from suture.cli.options import Model, Url, from_fields
from suture.errors import SutureError

if TYPE_CHECKING:
    from suture.bench.config import Config
    from suture.bench.results import Record, Runs

USUAL_SETS = {
    "edit-anchor-recovery": "anchors",
    "context-economy": "copies",
    "batch-nudge": "lookups",
}
AtOnce = Annotated[
    int | None,
    Option(metavar="N", min=1, max=32, help="Run N tasks side by side, and report no times."),
]

bench = typer.Typer(
    help="Measure harness designs on one model.\n\n"
    "corpus, run, report, rescore and pack read config.json in the current folder.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@bench.command()
def corpus() -> None:
    """Write the seeded files to edit, with their symbols and hashes."""
    from suture.bench import config, corpus, plan, tasks

    stages = config.load()
    if stages[0].suite != "synthetic":
        suite = plan.open_suite(*stages)
        cases = {scenario.case for scenario in plan.scenarios(suite, stages)}
        suite.load(cases)
        terminal.say(f"{len(cases)} requests are ready to run.")
        return
    folder = Path(stages[0].corpus_dir)
    sizes = sorted({size for stage in stages for size in stage.sizes})
    for name, digest in corpus.write(folder, sizes).items():
        terminal.say(f"{digest}  {folder / name}")
    if not (path := Path(stages[0].tasks_file)).exists():
        path.write_text(json.dumps(tasks.PUBLISHED, indent=2) + "\n", encoding="utf-8")
        terminal.note(f"Wrote the published tasks to {path}.")


@bench.command()
def run(
    stage: Annotated[
        int | None,
        Option(metavar="N", help="Run only this one of config.json's stages, from 1."),
    ] = None,
    redo: Annotated[
        list[str] | None,
        Option(metavar="CONDITION", help="Rerun this condition; `missed` for all misses."),
    ] = None,
    at_once: AtOnce = None,
    show: Annotated[
        bool, Option("--show", help="Then print each miss, unless it is held out.")
    ] = False,
) -> None:
    """Run every scenario that has no record yet.

    Stop it at any moment: the next run goes on from there.
    """
    from suture.bench import config

    stages = config.load(Path("config.json"), **({"at_once": at_once} if at_once else {}))
    if stage is not None:
        if not 1 <= stage <= len(stages):
            raise SutureError(f"There is no stage {stage}. Give one from 1 to {len(stages)}.")
        stages = [stages[stage - 1]]
    added = _sweep(stages, redo or (), "The model and its server are set in config.json. ")
    if show:
        _show_misses(stages[0].runs)
    terminal.say(f"Scenarios run: {len(added)}. `suture bench report` writes the report.")
    _raise_errors(added)


@bench.command()
def report() -> None:
    """Write report.md and the charts from the results so far."""
    from suture.bench import config, report

    written = report.write(config.load())
    for path in (written.report, *written.charts):
        terminal.say(str(path))
    if written.lacks_matplotlib:
        terminal.note('No charts were drawn. For those, `pip install "suture[charts]"`.')


@bench.command()
def rescore() -> None:
    """Score the stored workdirs and transcripts again, with no model."""
    from suture.bench import config, runner

    changed = runner.rescore(*config.load())
    for old, new in changed:
        terminal.say(f"{new.model} {new.title}: {old.outcome} -> {new.outcome}")
    terminal.say(f"Records changed: {len(changed)}.")


@bench.command()
def pack() -> None:
    """Put the workdirs and transcripts in one archive, which rescore reads."""
    from suture.bench import archive, config

    terminal.say(str(archive.pack(config.load()[0].runs)))


@bench.command()
def convert(
    source: Annotated[Path, Argument(help="EditEval or HumanEvalPack, as JSON lines.")],
    target: Annotated[Path, Argument(help="The task file to write.")],
) -> None:
    """Make a task file from a public set."""
    from suture.bench import conversion

    written, left_out = conversion.convert(source, target)
    terminal.say(f"Tasks written to {target}: {written}.")
    if left_out:
        terminal.note(f"Left out, as not a whole file of Python or JavaScript: {left_out}.")


@dataclass(frozen=True, kw_only=True)
class _Agent:
    tasks: Annotated[
        str | None, Option(metavar="SET", help="A built-in set, such as anchors, or a file.")
    ] = None
    only: Annotated[list[str] | None, Option(metavar="ID", help="This task. Repeatable.")] = None
    model: Model = None
    url: Url = None
    out: Annotated[Path, Option(metavar="FOLDER", help="For the results.")] = Path("agent-runs")
    timeout: Annotated[float, Option(metavar="SECONDS", min=1, help="For one run.")] = 600
    at_once: AtOnce = None


@dataclass(frozen=True, kw_only=True)
class _Compare(_Agent):
    extension: Annotated[str, Argument(metavar="EXTENSION")]
    repeats: Annotated[int, Option(metavar="N", min=1, help="Pairs for each task.")] = 1


@bench.command()
@from_fields
def agent(options: _Agent) -> None:
    """Try `suture run` on failing tests in real packages. It goes on where it was stopped."""
    _measure(options, options.tasks)


@bench.command()
@from_fields
def compare(options: _Compare) -> None:
    """Run the agent with an extension on and off, in interleaved pairs."""
    name, repeats = options.extension, options.repeats
    tasks = options.tasks or USUAL_SETS.get(name)
    _measure(options, tasks, conditions=["off", "on"], extension=name, repeats=repeats)


def _measure(options: _Agent, tasks: str | None, **keys: object) -> None:
    """The sweep of the suite `agent`, with its config made from the flags and the settings."""
    from suture.bench import config, plan
    from suture.bench.report.agent import sections
    from suture.cli import model_choice
    from suture.models.names import DEFAULT_WINDOW

    chosen = model_choice.choose(Path.cwd(), model=options.model, url=options.url, assume_yes=False)
    keys |= {"suite": "agent", "model": str(chosen.model), "runs_dir": str(options.out)}
    keys |= {"num_ctx": chosen.window or DEFAULT_WINDOW, "timeout_s": options.timeout}
    keys |= {"ids": sorted({*(options.only or ())}) or None, "at_once": options.at_once or 1}
    keys |= {"tasks_file": tasks} if tasks else {}
    if chosen.url:
        os.environ.pop("OLLAMA_HOST", None)  # it beats a config's address, but not a setting
        keys |= {"ollama_url": chosen.url, "openai_url": chosen.url}
    stage = config.checked(config.SUITE_DEFAULTS["agent"] | keys, {}, "suture bench")
    _raise_errors(_sweep([stage]))
    stored = stage.runs.records()
    records = [stored[it.key] for it in plan.scenarios(plan.open_suite(stage), [stage])]
    terminal.say("\n\n".join(sections(records)))


def _sweep(stages: list["Config"], redo: Collection[str] = (), hint: str = "") -> list["Record"]:
    from suture.bench import runner
    from suture.models.base import ModelError

    try:
        return runner.run(stages, terminal.note, redo)
    except ModelError as error:
        raise SutureError(
            f"{error}\n{hint}Finished scenarios are kept, and the next run goes on from there."
        ) from error


def _raise_errors(added: Sequence["Record"]) -> None:
    if errors := [record for record in added if record.stop_reason == "error"]:
        raise SutureError(
            f"{len(errors)} scenarios ended in an error, and the next run tries those again. "
            f"The first was {errors[0].scenario_id}: {errors[0].detail}"
        )


def _show_misses(runs: "Runs") -> None:
    from suture.bench.results import read_transcript
    from suture.transcripts.records import Outcome, User

    for key, record in runs.records().items():
        if record.missed and not record.held_out and (path := runs.transcript(*key)).exists():
            lines = [f"=== {record.title}: {record.outcome}", record.reason]
            for said in read_transcript(path):
                if isinstance(said, User):
                    lines.append(f"> {said.text}")
                elif isinstance(said, Outcome):
                    lines += [said.message, said.diff]
            terminal.say("\n".join([*filter(None, lines), str(path), ""]))
