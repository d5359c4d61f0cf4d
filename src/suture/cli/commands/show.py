from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.shared import open_project


def show(
    path: Annotated[Path, typer.Argument()],
    name: Annotated[str, typer.Argument(help="A dotted name, such as Version.bump_major.")],
) -> None:
    """Print one symbol."""
    terminal.say_code(open_project([path]).show(path.absolute(), name))


def register(app: typer.Typer) -> None:
    app.command()(show)
