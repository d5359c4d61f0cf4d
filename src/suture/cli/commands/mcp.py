import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.errors import SutureError


def mcp(
    root: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="The only folder that the tools may touch. Default: the enclosing git work tree, "
            "else the current folder.",
        ),
    ] = None,
) -> None:
    """Serve the editing tools to an MCP client, on standard input and output."""
    from suture.source.root import Root

    folder = root or Root.around(Path.cwd()).path
    if not folder.is_dir():
        raise SutureError(f"{folder} is not a folder. Give --root the project's folder.")
    # Some clients start their servers in one of these, whatever project is open.
    if not root and folder in (Path.home().resolve(), Path(folder.anchor)):
        raise SutureError(f"{folder} is unlikely to be a project. Name one with --root.")
    if sys.stdin.isatty():
        terminal.note(f"Serving {folder}. An MCP client normally starts this; Ctrl-D stops it.")

    from suture.mcp_server import build

    server = build(folder, confined=root is not None)
    gc.freeze()  # the SDK's many objects live for good, and need no scanning
    server.run()
