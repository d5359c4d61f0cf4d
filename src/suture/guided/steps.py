"""A plan is a list of steps, each one action on one place."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from suture.guided.request import Request
from suture.source.model import Symbol

MAX_STEPS = 12


class Action(StrEnum):
    CHANGE = "change"
    GUARD = "guard"
    DOCUMENT = "document"
    ANNOTATE = "annotate"
    ADD = "add"
    DELETE = "delete"
    RENAME = "rename"
    MOVE = "move"
    IMPORT = "import"
    UNIMPORT = "unimport"
    FIND = "find"


@dataclass(frozen=True)
class Step:
    action: Action
    request: Request
    """The part of the request that this step answers."""
    path: Path
    target: Symbol | None = None
    """What is changed. For `add`, the class that gains a member."""
    name: str = ""
    """The name that is added or given, or the import."""
    kind: str = ""
    """For `add`: function, method, property, class or constant. For `rename`: the parameter."""
    anchor: Symbol | None = None
    """For `add` and `move`: the symbol to go next to."""
    before: bool = False
    destination: Path | None = None
    related: tuple[tuple[Path, Symbol], ...] = ()
    """Other symbols that the request names."""
    line: str = ""
    """The text of the line that the request gives by number."""
    only_calls: str = ""
    """If given, nothing may change but what is passed to the function of this name."""

    def describe(self) -> str:
        subject = self.name if self.action is Action.ADD or not self.target else self.target.label
        return f"{self.action} {subject or f'a {self.kind}'}"
