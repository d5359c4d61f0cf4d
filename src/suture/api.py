"""The public Python API. Relative paths count from the current folder, as on the command line."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from suture import trust
from suture.errors import SutureError
from suture.source.model import Gate, Op, Symbol
from suture.source.project import Project

_Choice = TypeVar("_Choice", Op, Gate)


@dataclass(frozen=True)
class Edit:
    """One operation, as in `suture apply PATH OP NAME --body`."""

    path: Path | str
    op: str
    name: str = ""
    body: str = ""


def outline(path: Path | str) -> list[Symbol]:
    """The symbols of a file, in order."""
    return list(Project.of([Path(path)]).outline(Path(path).absolute()))


def show(path: Path | str, name: str) -> str:
    """The source of one symbol, indented as in the file, with LF line ends."""
    return Project.of([Path(path)]).show(Path(path).absolute(), name)


def apply(*edits: Edit, allow: Iterable[str] = (), dry_run: bool = False) -> str:
    """Make all of the edits or none, and return the diff. `allow` names gates to override."""
    project = Project.of([Path(edit.path) for edit in edits])
    project.trusted = trust.is_trusted
    label = ", ".join(f"{edit.op} {edit.name}".strip() for edit in edits)
    with project.editing(label, [_choice(Gate, gate) for gate in allow], dry_run) as draft:
        for edit in edits:
            draft.edit(Path(edit.path).absolute(), _choice(Op, edit.op), edit.name, edit.body)
    return draft.change.diff


def undo() -> list[Path]:
    """Take back the project's last change, and return the files that it had touched."""
    from suture.transcripts.writer import record_undo

    step = Project.last_changed().undo()
    record_undo(step.transcript, step.time)
    return [file.path for file in step.files]


def _choice(kind: type[_Choice], word: str) -> _Choice:
    try:
        return kind(word)
    except ValueError:
        raise SutureError(f"{word!r} is not one of {', '.join(kind)}.") from None
