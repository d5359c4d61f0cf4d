"""The `suture` command: gathers the commands and turns errors into messages."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from suture.cli import commands, terminal
from suture.errors import describe
from suture.version import __version__

INTERRUPTED = 130


def _print_version(wanted: bool) -> None:
    if wanted:
        terminal.say(f"suture {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Make a small local model a dependable code editor."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_top,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for _, name, _ in pkgutil.iter_modules(commands.__path__):
        command = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app


def main() -> None:
    if sys.stdin is None:  # it was closed, which commands should take for empty
        sys.stdin = Path(os.devnull).open(encoding="utf-8")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Or the collector rescans a large file's syntax tree again and again, and once more at exit.
    gc.set_threshold(1_000_000, 20, 100)
    atexit.register(gc.freeze)
    # A polite kill unwinds like Ctrl-C, so that whatever is half done is taken back.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        # A closed terminal must end running commands, which are in a session of their own.
        signal.signal(signal.SIGHUP, lambda number, _: sys.exit(128 + number))  # not under nohup
    try:
        build_app()(prog_name="suture")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if os.environ.get("SUTURE_DEBUG"):
            raise
        status, message = describe(error)
        terminal.note(message)
        sys.exit(status)
