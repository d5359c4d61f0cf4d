from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.shared import JsonOption


def reach(
    tasks: Annotated[Path, typer.Argument(metavar="TASKS.jsonl", help="A task file.")],
    as_json: JsonOption = False,
) -> None:
    """With no model: how many of the tasks could a perfect one finish?"""
    from suture.bench import task_files
    from suture.bench.reach import miss

    loaded = task_files.load(tasks)
    # A miss says nothing of the harness if the reference itself fails here.
    missed, unsound = {}, []
    for task in loaded:
        if (why := miss(task)) and task_files.passes(task, task.after.encode()):
            missed[task.id] = why
        elif why:
            unsound.append(task.id)
    total = len(loaded) - len(unsound)
    if as_json:
        counts = {"reached": total - len(missed), "total": total}
        terminal.say_json({**counts, "missed": missed, "left_out": unsound})
        return
    for name, why in missed.items():
        terminal.say(f"{name}: {why}")
    left_out = f" {len(unsound)} left out: their reference fails here." * bool(unsound)
    terminal.say(f"Reached {total - len(missed)} of {total}.{left_out}")


def register(app: typer.Typer) -> None:
    app.command()(reach)
