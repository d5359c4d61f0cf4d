import sys
from pathlib import Path
from typing import Annotated

import typer

from suture.cli import options
from suture.cli.shared import carry_out
from suture.errors import SutureError
from suture.source.model import Op


def apply(
    path: Annotated[Path, typer.Argument()],
    op: Annotated[Op, typer.Argument(metavar="OP", help=f"One of {', '.join(Op)}.")],
    name: Annotated[
        str, typer.Argument(help="A dotted name. add_import takes none.", show_default=False)
    ] = "",
    body: Annotated[
        Path | None,
        typer.Option(metavar="FILE|-", help="The new code, in UTF-8; - is standard input."),
    ] = None,
    allow: options.Allow = None,
    dry_run: options.DryRun = False,
) -> None:
    """Make one checked edit, with no model."""
    if op is Op.DELETE and body is not None:
        raise SutureError("delete takes no --body.")
    if op is not Op.DELETE and body is None:
        raise SutureError(f"{op} needs the new code: add --body FILE, or --body - to pipe it in.")
    if not name and op not in (Op.ADD_IMPORT, Op.ADD_MEMBER):
        raise SutureError(f"{op} needs a NAME. `suture outline {path}` lists them.")
    code = _read_code(body) if body else ""
    label = f"{op} {name}".strip()
    carry_out(path, lambda it: it.edit(path.absolute(), op, name, code), label, allow, dry_run)


def _read_code(body: Path) -> str:
    from suture.source.document import MAX_BYTES, check_size

    with sys.stdin.buffer if str(body) == "-" else body.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    check_size(len(data), "The new code")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SutureError("The new code is not valid UTF-8. Save it as UTF-8.") from None
