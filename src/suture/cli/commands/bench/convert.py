"""`suture bench convert`."""

from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal


def convert(
    source: Annotated[Path, typer.Argument(help="EditEval or HumanEvalPack, as JSON lines.")],
    target: Annotated[Path, typer.Argument(help="The task file to write.")],
) -> None:
    """Make a task file from a public set."""
    from suture.bench import conversion

    written, left_out = conversion.convert(source, target)
    terminal.say(f"Tasks written to {target}: {written}.")
    if left_out:
        terminal.note(f"Left out, as not a whole file of Python or JavaScript: {left_out}.")


def register(app: typer.Typer) -> None:
    app.command()(convert)
