"""What a conversation's tools share: the project, approvals, and the one way to write."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suture.agent.approvals import Action, Approvals
from suture.agent.control import Display, Halt
from suture.agent.failures import clip
from suture.agent.fixing import Fixing
from suture.errors import Refused
from suture.source import diffs
from suture.source.history import Step
from suture.source.model import Change
from suture.source.project import Project


@dataclass
class Written:
    change: Change
    step: Step
    """Its entry in the undo history."""


@dataclass
class Workspace:
    project: Project
    approvals: Approvals
    display: Display
    command_timeout: float
    interrupted: threading.Event
    """Set by Ctrl-C. Calls in other threads see it through `check`."""
    offered: Sequence[str] = ()
    room: int = 0
    """The most characters that one result may take."""
    brief: bool = False
    """The model is small and reads slowly, so results are short unless it asks for more."""
    halt: str | None = None
    declined: bool = False
    """The halt was for want of approval, so it ends an enclosing run too."""
    fixing: Fixing = field(default_factory=Fixing)
    written: list[Written] = field(default_factory=list)
    tested_at: int = 0
    """How many of those writes came before the tests last failed."""
    known: dict[Path, str] = field(default_factory=dict)
    """The text of each file that the model has seen whole."""

    @property
    def page(self) -> int:
        """Characters in a result whose size the model didn't choose."""
        return min(self.room, 2400 if self.brief else 16_000)

    @property
    def diff(self) -> str:
        """All that this request has written, as one diff."""
        versions: dict[Path, tuple[bytes | None, bytes]] = {}
        for file in (file for written in self.written for file in written.change.files):
            versions[file.path] = versions.get(file.path, (file.before,))[0], file.after
        return "".join(
            diffs.unified(
                self.project.paths.show(path), None if old is None else _lines(old), _lines(new)
            )
            for path, (old, new) in versions.items()
            if old != new
        )

    def check(self) -> None:
        if self.interrupted.is_set():
            raise KeyboardInterrupt
        if self.halt:
            raise Halt(self.halt)

    def existing(self, path: str) -> Path:
        real = self.project.confine(path)
        if real.exists():
            return real
        alike = [it for it in self.project.paths.files() if it.stem.lower() == real.stem.lower()]
        if names := [self.project.paths.show(it) for it in alike[:3]]:
            raise Refused(f"{path} does not exist. Did you mean {' or '.join(names)}?")
        advice = next(
            (f" Look for it with {it}." for it in ("find", "ls") if it in self.offered), ""
        )
        raise Refused(f"{path} does not exist.{advice}")

    def commit(self, change: Change, label: str) -> str:
        """Ask, write, and tell the model what happened."""
        if not change.files:
            raise Refused("That changes nothing: the file already has this text.")
        paths = tuple(self.project.paths.show(self.project.confine(f.path)) for f in change.files)
        for path in paths:
            self.fixing.guard(path)
        self.approvals.require(Action("write", paths, change.diff))
        self.check()
        with self.project.history.locked():
            self.project.commit(change, label)
            self.written.append(Written(change, self.project.history.steps()[0]))
        self.display.wrote(change.diff)
        warnings = "".join(f"\nWarning: {clip(warning, 300)}" for warning in change.warnings[:3])
        return f"Changed {', '.join(paths)}.{warnings}"

    def take_back(self, keep: int = 0) -> bool:
        """Undo this request's writes but the first `keep`. False if later work is in the way."""
        with self.project.history.locked():
            while len(self.written) > keep:
                if self.project.history.steps()[:1] != [self.written[-1].step]:
                    return False
                try:
                    self.project.undo()
                except Refused:
                    return False
                self.written.pop()
        return True


def _lines(data: bytes) -> list[str]:
    return [line.decode(errors="replace") for line in data.splitlines(keepends=True)]
