import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from suture.cli import chat_options as options
from suture.cli import terminal
from suture.cli.model_choice import ModelOption, UrlOption

_LISTED = 20


def chat(
    model: ModelOption = None,
    url: UrlOption = None,
    yes: options.Yes = False,
    allow: options.Allow = None,
    tools: options.Tools = None,
    extension: options.Extensions = None,
    calls: options.Calls = None,
    max_turns: options.MaxTurns = None,
    resume: options.Resume = None,
    trust: options.Trust = False,
    show_list: Annotated[bool, typer.Option("--list", help="List saved conversations.")] = False,
) -> None:
    """Talk to the agent, which explores, edits and runs tests."""
    if show_list:
        _list()
        return
    from suture.cli.chat_display import TerminalDisplay
    from suture.cli.chat_loop import Chat
    from suture.cli.chat_session import leave, open_session

    # Here Ctrl-C only stops a turn, so a polite kill must not look like one.
    signal.signal(signal.SIGTERM, leave)
    flags = options.Flags(model, url, yes, allow, tools, extension, calls, max_turns, resume, trust)
    display = TerminalDisplay(sys.stdout, streams_text=True)
    with open_session(
        "chat", flags, display, sys.stdin.isatty() and sys.stdout.isatty()
    ) as session:
        Chat(session, display).converse()


def _list() -> None:
    from itertools import islice

    from suture.agent import history
    from suture.source.root import Root

    found = list(islice(history.saved(Root.around(Path.cwd()).path), _LISTED))
    for path, opening in found:
        terminal.say(f"{path.stem}  {' '.join(opening.split())[:70]}")
    if not found:
        terminal.note("This project has no saved conversation.")


def register(app: typer.Typer) -> None:
    app.command()(chat)
