"""What the commands that work on a project have in common."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from suture import trust
from suture.cli import terminal
from suture.errors import Refused
from suture.source.model import Gate, GateRefused

if TYPE_CHECKING:
    from suture.source.draft import Draft
    from suture.source.project import Project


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


def carry_out(
    path: Path,
    operation: Callable[["Draft"], None],
    label: str,
    allow: Sequence[Gate] | None,
    dry_run: bool,
    may_wait: bool = False,
) -> None:
    """Make a change that needs no model, and print its diff."""
    project = open_project([path])
    with offering_overrides():
        if may_wait:  # no other suture should have to wait for this user's answers
            operation(draft := project.draft(allow or ()))
            change = draft.check()
            if not dry_run:
                project.commit(change, label)
        else:
            with project.editing(label, allow or (), dry_run) as editing:
                operation(editing)
            change = editing.change
    for warning in change.warnings:
        terminal.note(warning)
    if change.files:
        terminal.say_diff(change.diff)
    else:
        terminal.note(f"{path} already reads that way.")
