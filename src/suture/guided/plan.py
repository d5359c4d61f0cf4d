"""What is to be done, as data: a plan is a list of steps, each one action on one place."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from suture.source.names import unnumbered
from suture.source.search import sections

MAX_STEPS = 12
ONLY_COMMENTS = "only comments"
"""The `detail` of a change that must leave the code as it is."""


class Action(StrEnum):
    CHANGE = "change"
    GUARD = "guard"
    """A change that is only a new check at the start of a function."""
    DOCUMENT = "document"
    ANNOTATE = "annotate"
    ADD = "add"
    CREATE = "create"
    CALLERS = "update the callers of"
    DELETE = "delete"
    RENAME = "rename"
    MOVE = "move"
    IMPORT = "import"
    EXPORT = "export"
    FIND = "find"
    EXPLAIN = "explain"


ANSWERS = {Action.FIND, Action.EXPLAIN}


@dataclass(frozen=True)
class Place:
    """A symbol, some lines of a file, or a whole file, which need not exist yet."""

    path: Path
    symbol: str = ""
    """Its label, as in `Box.size` or `Box.size#2`."""
    lines: tuple[int, int] | None = None
    """The first and last, counted from 1. With a symbol, they are the part of it that is meant."""

    @property
    def short_name(self) -> str:
        return unnumbered(self.symbol).rpartition(".")[2]


@dataclass(frozen=True)
class Step:
    action: Action
    place: Place
    """For `add`: the file, or the class that gains a member."""
    name: str = ""
    """What is added, the new name, or the import statement."""
    detail: str = ""
    """The kind of thing that is added, the parameter that is renamed, or what a change shows."""
    beside: str = ""
    """For `add` and `move`: the symbol to go next to."""
    before: bool = False
    destination: Path | None = None
    """For `move`; and for `export`, the file that is to offer the symbol."""
    tested: tuple[str, ...] = ()
    """For a test: the names that it is to use."""

    @property
    def subject(self) -> str:
        """The dotted name of what the step makes or changes, if that is a symbol."""
        if self.action is Action.ADD:
            return ".".join(filter(None, [self.place.symbol, self.name])) if self.name else ""
        return self.place.symbol

    @property
    def subject_place(self) -> Place:
        """Where `subject` is, or will be."""
        return Place(self.place.path, self.subject)

    @property
    def is_prose(self) -> bool:
        return self.action is Action.DOCUMENT or sections.is_prose(self.place.path)

    def describe(self) -> str:
        place = self.place
        if self.action is Action.RENAME:
            return f"rename {'.'.join(filter(None, [place.symbol, self.detail]))} to {self.name}"
        if self.action is Action.IMPORT:
            return self.name
        if self.action is Action.EXPORT:
            return f"export {place.symbol} from {(self.destination or place.path).name}"
        lines = f":{place.lines[0]}-{place.lines[1]}" if place.lines else ""
        whole = f"{'to ' * (self.action is Action.ADD)}{place.symbol or place.path.name + lines}"
        target = self.destination.name if self.destination else self.beside
        where = "to" if self.destination else "before" if self.before else "after"
        return f"{self.action} {self.subject or whole}" + (f" {where} {target}" if target else "")


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    related: tuple[Place, ...] = ()
    """The symbols that the request names. A writer is told what they are."""
    guessed: tuple[Place, ...] = ()
    """The places that were found by searching, and not by name."""
    passed_over: tuple[str, ...] = ()
    """What the model planned besides, which was no possible step. The edit may lack it."""
    to_run: tuple[str, ...] = ()
    """The request's words for the tests that it wants run, and not changed."""
    for_code: str = ""
    """The request less its last clause, if that is for a test or a document."""
    lacks_code: bool = False
    """Whether `for_code` has yet to be planned."""
    selected: Place | None = None
    """What the user pointed at."""
    follows_up: bool = False
    """Whether the request builds on the project's last one."""

    def after(self, code: "Plan") -> "Plan":
        """This plan, with that for the code which it lacks."""
        return replace(
            self,
            steps=tuple(dict.fromkeys(code.steps + self.steps)),
            related=tuple(dict.fromkeys(code.related + self.related)),
            guessed=code.guessed + self.guessed,
            passed_over=code.passed_over + self.passed_over,
            lacks_code=False,
        )
