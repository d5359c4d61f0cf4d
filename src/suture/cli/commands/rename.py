import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from suture.cli import terminal
from suture.cli.shared import AllowOption, offering_overrides, open_project
from suture.errors import Refused
from suture.source.model import Gate, Use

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

    is_asked = sys.stdin.isatty() and sys.stderr.isatty() and Gate.USES not in (allow or ())
    ask = partial(_ask, new_name) if is_asked else None
    carry_out(
        path,
        lambda draft: operation.rename(draft, path.absolute(), name, new_name, ask),
        f"rename {name} to {new_name}",
        allow,
        dry_run,
        may_wait=bool(ask),
    )


def _ask(new_name: str, use: Use, can_rename: bool) -> bool:
    where = f"{os.path.relpath(use.path)}:{use.line}"
    terminal.note(f"\nThis may or may not be a use:\n  {where}: {use.text[:200]}")
    choices = f"[r]ename it to {new_name}, " * can_rename + "[l]eave it, or [s]top"
    while True:
        terminal.note(f"{choices}?")
        answer = (sys.stdin.readline() or "s").strip().lower()
        if answer in ("s", "stop"):
            raise Refused("Stopped. Nothing was written.")
        if answer in ("l", "leave") or (can_rename and answer in ("r", "rename")):
            return answer[0] == "r"


def carry_out(
    path: Path,
    operation: Callable[["Draft"], None],
    label: str,
    allow: AllowOption,
    dry_run: bool,
    may_wait: bool = False,
) -> None:
    project = open_project([path])
    with offering_overrides():
        if may_wait:  # no other suture should have to wait for this user's answers
            operation(draft := project.draft(allow or ()))
            change = draft.check()
            if not dry_run:
                project.commit(change, label)
        else:
            with project.editing(label, allow or (), dry_run) as editing:
                operation(editing)
            change = editing.change
    for warning in change.warnings:
        terminal.note(warning)
    if change.files:
        terminal.say_diff(change.diff)
    else:
        terminal.note("The project already reads that way.")


def register(app: typer.Typer) -> None:
    app.command()(rename)
