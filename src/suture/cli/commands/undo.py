import time
from typing import Annotated

import typer

from suture.cli import terminal
from suture.cli.shared import open_project
from suture.errors import SutureError


def undo(
    show_list: Annotated[bool, typer.Option("--list", help="Only list the steps.")] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop the last step, and leave its files as they are.")
    ] = False,
) -> None:
    """Take back the last change. Repeat it to go further back."""
    if show_list and forget:
        raise SutureError("Give --list or --forget, not both.")
    project = open_project()
    if show_list:
        steps = project.history.steps()
        for step in steps:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(step.time))
            files = ", ".join(project.paths.show(file.path) for file in step.files)
            terminal.say(f"{when}  {files}: {step.label}")
        if not steps:
            terminal.note("There is nothing to undo in this project.")
    elif project.recovered:
        return  # the last change was the unfinished one, which opening the project took back
    elif forget:
        terminal.say(f"Forgot: {project.history.forget().label}")
    else:
        step = project.undo()
        files = ", ".join(project.paths.show(file.path) for file in step.files)
        terminal.say(f"Undid in {files}: {step.label}")


def register(app: typer.Typer) -> None:
    app.command()(undo)
