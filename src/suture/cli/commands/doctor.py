"""`suture doctor`: what is installed, which model would be used, its window and speed."""

from pathlib import Path
from typing import Annotated

import typer

from suture.cli import options, terminal


def doctor(
    model: options.Model = None,
    url: options.Url = None,
    quick: Annotated[bool, typer.Option("--quick", help="Don't load or ask the model.")] = False,
    stop: Annotated[
        bool, typer.Option("--stop", help="End the background process that holds the model.")
    ] = False,
) -> None:
    """Show what is installed, and the model's window and speed."""
    from suture import settings
    from suture.models import checkup
    from suture.models.embedded.process import shared_place
    from suture.source.root import Root

    if stop:
        stopped = shared_place().stop()
        terminal.say("Stopped the model's process." if stopped else "No model is loaded.")
        return
    for label, text in checkup.installation():
        terminal.say(f"{label:<12}{text}")
    chosen = settings.load(Root.around(Path.cwd()).path, model=model, url=url)
    for label, text in checkup.model(chosen, terminal.note, quick=quick):
        terminal.say(f"{label:<12}{text}")
