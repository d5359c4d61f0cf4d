import time
from pathlib import Path
from typing import Annotated

import typer

from suture.cli import terminal
from suture.errors import SutureError


def undo(
    path: Annotated[
        Path | None,
        typer.Argument(help="A project, or a file in it. Default: the one last changed from here."),
    ] = None,
    show_list: Annotated[bool, typer.Option("--list", help="Only list the steps.")] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop the last step, and leave its files as they are.")
    ] = False,
) -> None:
    """Take back the last change. Repeat it to go further back."""
    from suture.source import unfinished
    from suture.source.atomic import link_warnings
    from suture.source.project import Project
    from suture.transcripts.writer import record_undo

    if show_list and forget:
        raise SutureError("Give --list or --forget, not both.")
    if path and not path.exists():
        raise SutureError(f"{path} does not exist. Check the path.")
    project = Project.of([path]) if path else Project.last_changed()
    for note in (*project.recovered, *unfinished.reports(project.root)):
        terminal.note(note)
    if show_list:
        steps = project.history.steps()
        for step in steps:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(step.time))
            files = ", ".join(project.paths.show(file.path) for file in step.files)
            terminal.say(f"{when}  {files}: {step.label}")
        if not steps:
            terminal.note("There is nothing to undo in this project.")
    elif project.history.rolled_back:
        return  # the last change was the unfinished one, which opening the project took back
    elif forget:
        terminal.say(f"Forgot: {project.history.forget().label}")
    else:
        last = project.history.last()
        for file in last.files if last else ():
            for warning in link_warnings(file.path, project.paths.show(file.path)):
                terminal.note(warning)
        step = project.undo()
        record_undo(step.transcript, step.time)
        files = ", ".join(project.paths.show(file.path) for file in step.files)
        terminal.say(f"Undid in {files}: {step.label}")
