import sys
from typing import Annotated

import typer

from suture.cli import chat_options as options
from suture.cli.model_choice import ModelOption, UrlOption
from suture.cli.shared import JsonOption
from suture.errors import SutureError


def run(
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to do; - reads it from stdin.")],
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
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep the writes of a run that doesn't finish.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Have the agent do one task. A run that doesn't finish takes its writes back."""
    task = (sys.stdin.read() if task == "-" else task).lstrip("\ufeff").strip()
    if not task:
        raise SutureError('Say what to do, as in: suture run "tests/test_box.py fails, fix it"')
    from suture.cli.chat_run import run_task

    flags = options.Flags(model, url, yes, allow, tools, extension, calls, max_turns, resume, trust)
    if status := run_task(task, flags, keep=keep, as_json=as_json):
        raise typer.Exit(status)


def register(app: typer.Typer) -> None:
    app.command()(run)
