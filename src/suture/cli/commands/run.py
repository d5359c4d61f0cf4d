import sys

import typer

from suture.cli.options import Run, from_fields
from suture.errors import SutureError


@from_fields
def run(options: Run) -> None:
    """Have the agent do one task. A run that doesn't finish takes its writes back."""
    task = (sys.stdin.read() if options.task == "-" else options.task).lstrip("\ufeff").strip()
    if not task:
        raise SutureError('Say what to do, as in: suture run "tests/test_box.py fails, fix it"')
    from suture.cli.chat_run import run_task

    raise typer.Exit(run_task(task, options))
