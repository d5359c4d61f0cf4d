"""`suture bench run`."""

from typing import Annotated

import typer

from suture.cli import terminal
from suture.errors import SutureError


def run(
    stage: Annotated[
        int | None,
        typer.Option(metavar="N", help="Run only this one of config.json's stages, from 1."),
    ] = None,
    redo: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION", help="Set this condition's records aside and rerun it."),
    ] = None,
) -> None:
    """Run every scenario that has no record yet.

    Stop it at any moment: the next run goes on from there.
    """
    from suture.bench import config, runner
    from suture.bench.progress import showing_progress
    from suture.models.base import ModelError

    stages = config.load()
    if stage is not None:
        if not 1 <= stage <= len(stages):
            raise SutureError(f"There is no stage {stage}. Give one from 1 to {len(stages)}.")
        stages = [stages[stage - 1]]
    try:
        with showing_progress(terminal.plain) as watcher:
            added = runner.run(stages, watcher, redo or ())
    except ModelError as error:
        raise SutureError(
            f"{error}\nThe model and its server are set in config.json. Finished scenarios are "
            "kept, and `suture bench run` goes on from there."
        ) from error
    terminal.say(f"Scenarios run: {len(added)}. `suture bench report` writes the report.")
    if errors := [record for record in added if record.stop_reason == "error"]:
        raise SutureError(
            f"{len(errors)} of them ended in an error, and the next run tries those again. "
            f"The first was {errors[0].scenario_id}: {errors[0].detail}"
        )


def register(app: typer.Typer) -> None:
    app.command()(run)
