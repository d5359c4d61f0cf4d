import gc
import signal
import sys
from contextlib import closing, redirect_stdout
from typing import Annotated

import typer

from suture.cli import options, terminal


def lsp(
    model: options.Model = None,
    url: options.Url = None,
    # VS Code's client library adds this flag.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Serve checked edits to an editor, as a language server on standard input and output."""
    from suture.lsp_server.model import Models
    from suture.lsp_server.server import build

    if sys.stdin.isatty():
        terminal.note("An editor normally starts this; Ctrl-D stops it.")
    # There is no write to take back, and unwinding would wait for the thread that reads stdin.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    protocol = sys.stdout.buffer
    with closing(Models(model, url)) as models, redirect_stdout(sys.stderr):
        server = build(models)
        gc.freeze()  # the protocol's many types live for good, and need no scanning
        server.start_io(sys.stdin.buffer, protocol)
