import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from suture.cli import options, terminal
from suture.cli.shared import carry_out
from suture.errors import Refused
from suture.source.model import Gate, Use


def rename(
    path: Annotated[Path, typer.Argument(help="The file that defines it.")],
    name: Annotated[str, typer.Argument(help="A dotted name; FUNCTION.NAME for a parameter.")],
    new_name: Annotated[str, typer.Argument()],
    allow: options.Allow = None,
    dry_run: options.DryRun = False,
) -> None:
    """Rename a symbol and its uses across the project, with no model."""
    from suture.refactor import rename as operation

    is_asked = sys.stdin.isatty() and sys.stderr.isatty() and Gate.USES not in (allow or ())
    ask = partial(_ask, new_name) if is_asked else None
    carry_out(
        path,
        lambda draft: operation.rename(draft, path.absolute(), name, new_name, ask, may_move=True),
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
