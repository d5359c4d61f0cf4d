"""What the commands that work on a project have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from suture import trust
from suture.cli import terminal
from suture.errors import Refused
from suture.source.model import Gate, GateRefused

if TYPE_CHECKING:
    from suture.source.project import Project

AllowOption = Annotated[
    list[Gate] | None,
    typer.Option(
        "--allow",
        metavar="GATE",
        help=f"Override a gate; repeat for several: {', '.join(Gate)}. "
        "With `decorator`, decorators left out of the new code are removed.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def open_project(paths: Sequence[Path] = ()) -> "Project":
    """The project of the paths that the user named; with none, that of the current folder."""
    from suture.source import unfinished
    from suture.source.project import Project

    project = Project.of(paths)
    project.trusted = trust.is_trusted
    for note in (*project.recovered, *unfinished.reports(project.root)):
        terminal.note(note)
    return project


@contextmanager
def offering_overrides() -> Iterator[None]:
    """Tell a person, as no model is told, how to override the gates that refused."""
    try:
        yield
    except GateRefused as refusal:
        gates = dict.fromkeys(problem.gate for problem in refusal.problems)
        if None in gates:
            raise
        flags = " ".join(f"--allow {gate}" for gate in gates)
        raise Refused(f"{refusal}\nNothing was written. To go ahead anyway, add {flags}.") from None
