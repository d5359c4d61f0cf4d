from pathlib import Path
from typing import Annotated

import typer

from suture.cli import options
from suture.cli.shared import carry_out
from suture.errors import SutureError


def move(
    path: Annotated[Path, typer.Argument(help="The file that defines it.")],
    name: Annotated[str, typer.Argument(help="A dotted name.")],
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Another Python module, which may be new.")
    ] = None,
    after: Annotated[str | None, typer.Option(metavar="NAME", help="Put it after this.")] = None,
    before: Annotated[str | None, typer.Option(metavar="NAME", help="Put it before this.")] = None,
    allow: options.Allow = None,
    dry_run: options.DryRun = False,
) -> None:
    """Move a symbol within its file or to another module, with no model."""
    from suture.refactor import move as operation

    if not (to or after or before):
        raise SutureError("Say where it goes: add --to FILE, --after NAME or --before NAME.")
    if after and before:
        raise SutureError("Give --after or --before, not both.")
    target = to.absolute() if to else None
    carry_out(
        path,
        lambda d: operation.move(d, path.absolute(), name, to=target, after=after, before=before),
        f"move {name}",
        allow,
        dry_run,
    )
