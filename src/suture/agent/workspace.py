"""What a conversation's tools share: the project, approvals, and the one way to read or write."""

import os
import re
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from suture import folders, settings
from suture.agent.approvals import Action, Approvals, Declined
from suture.agent.control import Display, Halt
from suture.agent.notes import clip
from suture.agent.verdict import Verdict
from suture.errors import Refused, SutureError
from suture.models.base import Model
from suture.source import private
from suture.source.index import Index
from suture.source.model import Change, Symbol
from suture.source.project import Project
from suture.source.search.files import is_test_file
from suture.source.writes import Writes

_QUOTED_LINE = re.compile(r"^(\s*([^\n:]+):\d+(?::\d+)?: ).*", re.MULTILINE)


class Missed(Refused):
    """The call was wrong, as opposed to the change: no such file, name or text."""


@dataclass
class Workspace:
    project: Project
    approvals: Approvals
    display: Display
    command_timeout: float
    interrupted: threading.Event
    """Set by Ctrl-C. Calls in other threads see it through `check`."""
    writes: Writes
    verdict: Verdict
    test_command: str | None = None
    model: Callable[[], Model] = field(init=False)
    """Gives the conversation's model, for a tool's own questions."""
    request: str = ""
    stands_alone: bool = False
    """The request opens the conversation, so it can be understood without that."""
    offered: Sequence[str] = ()
    room: int = 0
    """The most characters that one result may take."""
    brief: bool = False
    """The model is small and reads slowly, so results are short unless it asks for more."""
    halt: str | None = None
    declined: bool = False
    """The halt was for want of approval, so it ends an enclosing run too."""
    seen: Collection[str] = ()
    """The whole files' texts that were before the model when it made its latest calls."""
    warned_off_tests: bool = False
    unignored: set[Path] = field(default_factory=set)
    """Files that git ignored until the agent changed an ignore file. They stay private."""

    @property
    def page(self) -> int:
        """Characters in a result whose size the model didn't choose."""
        return min(self.room, 2400 if self.brief else 16_000)

    def check(self) -> None:
        if self.interrupted.is_set():
            raise KeyboardInterrupt
        if self.halt:
            raise Halt(self.halt)

    def require(self, action: Action) -> None:
        """Return if the action may go ahead."""
        try:
            self.approvals.require(action)
        except Refused as refusal:
            if not isinstance(refusal, Declined):  # then the user has said what they want instead
                self.verdict.asked(action, approved=False)
            raise
        self.verdict.asked(action, approved=True)
        self.check()

    def public(self, paths: Iterable[Path]) -> list[Path]:
        shown, real = private.public(self.project.root, paths), self.project.paths.resolve
        return [it for it in shown if real(it) not in self.unignored] if self.unignored else shown

    def existing(self, path: str) -> Path:
        """A file or folder of the project. A private file needs approval."""
        real = self.project.confine(path)
        if real.exists():
            if not real.is_dir() and not self.public([Path(path)]):
                self.require(Action("read", (self.project.paths.show(real),)))
            return real
        alike = (it for it in self.project.paths.files() if it.stem.lower() == real.stem.lower())
        if names := [*map(self.project.paths.show, self.public(alike))]:
            raise Missed(f"{path} does not exist. Did you mean {' or '.join(names[:3])}?")
        advice = next(
            (f" Look for it with {it}." for it in ("find", "ls") if it in self.offered), ""
        )
        raise Missed(f"{path} does not exist.{advice}")

    def symbol(self, path: Path, name: str) -> Symbol:
        try:
            return self.project.draft().symbol(path, name)
        except SutureError as error:
            with closing(Index(self.project.paths)) as index:
                same = index.named(name.strip().rpartition(".")[2])
            shown, show = self.public({it.path for it in same} - {path}), self.project.paths.show
            others = [
                f"{it.symbol.label} is in {show(it.path)}." for it in same if it.path in shown
            ]
            raise Missed(" ".join([str(error), *others[:3]])) from None

    def without_private_lines(self, message: str) -> str:
        """A gate may quote `file:line: text` from any file that uses a name."""

        def shown(line: re.Match[str]) -> str:
            path = self.project.root / line[2]
            hide = os.path.isfile(path) and not self.public([path])  # noqa: PTH113
            return f"{line[1]}(private)" if hide else line[0]

        return _QUOTED_LINE.sub(shown, message)

    def commit(self, change: Change, label: str) -> str:
        """Ask, write, and tell the model what happened."""
        if not change.files:
            raise Missed("That changes nothing: the file already has this text.")
        paths = tuple(self._writable(file.path) for file in change.files)
        self.require(Action("write", paths, change.diff))
        ignores = any(Path(path).name.lower() == ".gitignore" for path in paths)
        before = {*self.project.paths.all_files()} if ignores else None
        self.writes.commit(change, label)
        if before is not None:
            own = (file.path for file in change.files)
            self.unignored |= {*self.project.paths.all_files()}.difference(before, own)
        self.verdict.wrote(paths)
        self.display.wrote(change.diff)
        warnings = "".join(f"\nWarning: {clip(warning, 300)}" for warning in change.warnings[:3])
        return f"Changed {', '.join(paths)}.{self.without_private_lines(warnings)}"

    def _writable(self, path: Path) -> str:
        name = self.project.paths.show(real := self.project.confine(path))
        own = (folders.config(), folders.state(), settings.user_file())
        if any(Path(str(real).lower()).is_relative_to(str(it.resolve()).lower()) for it in own):
            raise Refused(f"{name} is among suture's own settings and records. No tool writes it.")
        weakens = real.exists() and is_test_file(name) and self.verdict.failing_tests()
        if weakens and not self.warned_off_tests:
            self.warned_off_tests = True  # that is the shortest way to a pass, and the wrong one
            raise Missed(
                f"Not written: {name} is a test. Fix the code that it tests. "
                "Only if the test itself must change, make this call again."
            )
        return name
