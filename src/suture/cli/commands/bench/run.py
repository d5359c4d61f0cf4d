"""`suture bench run`."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from suture.cli import terminal
from suture.errors import SutureError

if TYPE_CHECKING:
    from suture.bench.config import Config
    from suture.bench.results import Record

AtOnce = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=32, help="Run N tasks side by side, and report no times."),
]


def run(
    stage: Annotated[
        int | None,
        typer.Option(metavar="N", help="Run only this one of config.json's stages, from 1."),
    ] = None,
    redo: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION", help="Rerun this condition; `missed` for all misses."),
    ] = None,
    at_once: AtOnce = None,
    show: Annotated[
        bool, typer.Option("--show", help="Then print each miss, unless it is held out.")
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
    added = sweep(stages, redo or (), "The model and its server are set in config.json. ")
    if show:
        _show_misses(Path(stages[0].runs_dir))
    terminal.say(f"Scenarios run: {len(added)}. `suture bench report` writes the report.")
    raise_errors(added)


def sweep(stages: Sequence["Config"], redo: Collection[str] = (), hint: str = "") -> list["Record"]:
    from suture.bench import runner
    from suture.bench.progress import showing_progress
    from suture.models.base import ModelError

    try:
        with showing_progress(terminal.plain) as watcher:
            return runner.run(stages, watcher, redo)
    except ModelError as error:
        raise SutureError(
            f"{error}\n{hint}Finished scenarios are kept, and the next run goes on from there."
        ) from error


def raise_errors(added: Sequence["Record"]) -> None:
    if errors := [record for record in added if record.stop_reason == "error"]:
        raise SutureError(
            f"{len(errors)} scenarios ended in an error, and the next run tries those again. "
            f"The first was {errors[0].scenario_id}: {errors[0].detail}"
        )


def _show_misses(folder: Path) -> None:
    from suture.bench.progress import outcome
    from suture.bench.results import Runs, read_transcript
    from suture.transcripts.records import Outcome, User

    runs = Runs(folder)
    for key, record in runs.records().items():
        if record.missed and not record.held_out and (path := runs.transcript(*key)).exists():
            lines = [f"=== {record.scenario_id}: {outcome(record)}", record.reason]
            for said in read_transcript(path):
                if isinstance(said, User):
                    lines.append(f"> {said.text}")
                elif isinstance(said, Outcome):
                    lines += [said.message, said.diff]
            terminal.say("\n".join([*filter(None, lines), str(path), ""]))


def register(app: typer.Typer) -> None:
    app.command()(run)
