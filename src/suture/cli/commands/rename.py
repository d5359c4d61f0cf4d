from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from suture.cli import terminal
from suture.cli.shared import AllowOption, offering_overrides, open_project

if TYPE_CHECKING:
    from suture.source.draft import Draft

DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Only show the diff.")]


def rename(
    path: Annotated[Path, typer.Argument(help="The file that defines it.")],
    name: Annotated[str, typer.Argument(help="A dotted name; FUNCTION.NAME for a parameter.")],
    new_name: Annotated[str, typer.Argument()],
    allow: AllowOption = None,
    dry_run: DryRunOption = False,
) -> None:
    """Rename a symbol and its uses across the project, with no model."""
    from suture.refactor import rename as operation

    carry_out(
        path,
        lambda draft: operation.rename(draft, path.absolute(), name, new_name),
        f"rename {name} to {new_name}",
        allow,
        dry_run,
    )


def carry_out(
    path: Path, operation: Callable[["Draft"], None], label: str, allow: AllowOption, dry_run: bool
) -> None:
    project = open_project([path])
    with offering_overrides(), project.editing(label, allow or (), dry_run) as draft:
        operation(draft)
    change = draft.change
    for warning in change.warnings:
        terminal.note(warning)
    if change.files:
        terminal.say_diff(change.diff)
    else:
        terminal.note("The project already reads that way.")


def register(app: typer.Typer) -> None:
    app.command()(rename)
