"""Whether a request is done, judged from what happened and never from what anyone said."""

import contextlib
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from suture.agent.approvals import Action
from suture.errors import SutureError
from suture.source.root import Root


@dataclass(frozen=True)
class _Unmade:
    reason: str
    content: bytes | None
    """What the file held then. Once it holds something else, the change was made another way."""
    refused: bool
    """A rule or a gate said no. Otherwise the call itself was wrong, as with a missed anchor."""
    turn: int


@dataclass(frozen=True)
class Tested:
    """The latest run of a test command that has failed, or whose status a pipe has hid."""

    within: str
    """The whole command that was approved."""
    failed_once: bool
    passed: bool | None
    events: int
    """The count of writes and commands at the time. Any more, and the result is out of date."""
    failure: str = ""


class Verdict:
    """Made anew for each request, and shared with its nested runs."""

    def __init__(self, paths: Root) -> None:
        self._paths = paths
        self._unmade: dict[str, _Unmade] = {}
        self._unapproved: dict[str, str] = {}
        self._written: set[str] = set()
        self._lock = threading.Lock()
        self.tests: dict[str, Tested] = {}
        self.unfixed: set[tuple[tuple[str, ...], int]] = set()
        """The failing tests that `fix` has searched for, each with the count of writes then."""
        self.changes: set[tuple[Path, str, str]] = set()
        """The file, name and request of each call of `change` that wrote."""
        self.is_carried_out = False
        """Whether the whole request was planned and written, and its tests then passed."""
        self.events = 0
        self.turn = 0

    def happened(self) -> int:
        """Note something that may have changed files."""
        with self._lock:
            self.events += 1
            return self.events

    def asked(self, action: Action, approved: bool) -> None:
        """A model that is refused a command often finds an approved one for the same job."""
        if action.kind == "write" and not approved:
            for path in action.subjects:
                self.not_written(path, "no rule approves it.", refused=True)
        elif approved:
            self._unapproved.pop(action.kind, None)
        elif action.kind != "read":
            self._unapproved[action.kind] = action.subjects[0]

    def wrote(self, paths: Iterable[str]) -> None:
        """A model that has seen a wrong call fail and then writes elsewhere has corrected it."""
        self.happened()
        with self._lock:
            self._written.update(paths)
            self._unmade = {
                path: it for path, it in self._unmade.items() if it.refused or it.turn == self.turn
            }

    def not_written(self, path: str, reason: str, refused: bool, wanted: str = "") -> None:
        """`wanted` is the call's new text. If an earlier write put it there, nothing is missing."""
        with contextlib.suppress(SutureError):
            path = self._paths.show(self._paths.resolve(path))
        content = self._content(path)
        text = (content or b"").decode(errors="replace").replace("\r\n", "\n")
        with self._lock:
            earlier = self._unmade.get(path)
            if earlier and earlier.refused and earlier.content == content:
                return
            if refused or path not in self._written or wanted.strip() not in text:
                self._unmade[path] = _Unmade(reason, content, refused, self.turn)

    def tested(self, command: str, result: Tested) -> None:
        """A command that has only ever passed is not tracked."""
        with self._lock:
            failed = result.failed_once or command in self.failed_tests()
            if failed or result.passed is None:
                self.tests[command] = replace(result, failed_once=failed)
            else:
                self.tests.pop(command, None)

    def narrow(self, command: str, parts: Iterable[str]) -> None:
        """Follow these commands, which run some of its tests, in place of `command`."""
        if whole := self.tests.pop(command, None):
            self.tests.update(dict.fromkeys(parts, whole))

    def failed_tests(self) -> list[str]:
        return [command for command, it in list(self.tests.items()) if it.failed_once]

    def failing_tests(self) -> list[str]:
        return [command for command in self.failed_tests() if not self.tests[command].passed]

    def unproven_tests(self) -> list[str]:
        return [c for c, it in self.tests.items() if it.passed is None or it.events != self.events]

    def unmade(self) -> str:
        """The first write that was tried and is still missing, with the reason."""
        for path, it in self._unmade.items():
            if self._content(path) == it.content:
                what = f"{path} was not written" if self._written else "no file was changed"
                said = (line for line in it.reason.splitlines() if not line.startswith("  | "))
                return f"{what}: {next(said, '')[:300]}"
        return ""

    def unapproved(self) -> str:
        """The first refused action that nothing took the place of. Mended tests outweigh it."""
        if self._written and self.failed_tests() and not self.failing_tests():
            return ""
        return next(
            (f"{kind} `{it}` was not approved." for kind, it in self._unapproved.items()), ""
        )

    def _content(self, path: str) -> bytes | None:
        with contextlib.suppress(SutureError, OSError):
            return self._paths.read(self._paths.confine(path))
        return None
