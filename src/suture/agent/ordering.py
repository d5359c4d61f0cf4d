"""Calls in a batch run at once, except where one could see or undo another's write."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from langchain_core.messages import ToolCall

WRITERS = ("write", "edit", "apply", "change", "delegate")
READERS = ("read", "show", "outline", "grep", "find", "ls")
_ONE_FILE = ("write", "edit", "apply", "read", "show", "outline")
_NO_FILE = ("fetch", "recall", "reference", "compact", "start_afresh", "switch_model")


class Batch:
    def __init__(self, root: Path, calls: Sequence[ToolCall] = ()) -> None:
        self._root = root
        self._calls = list(calls)
        self._done = {call["id"]: threading.Event() for call in calls}

    @contextmanager
    def turn(self, call: ToolCall, check: Callable[[], None]) -> Iterator[None]:
        """Wait for the earlier calls that this one conflicts with. `check` raises to give up."""
        try:
            for earlier in self._calls:
                if earlier["id"] == call["id"]:
                    break
                if self._conflict(earlier, call):
                    while not self._done[earlier["id"]].wait(0.1):
                        check()
            check()
            yield
        finally:
            self._done[call["id"]].set()

    def _conflict(self, first: ToolCall, second: ToolCall) -> bool:
        names = first["name"], second["name"]
        if not any(name in WRITERS for name in names) or any(name in _NO_FILE for name in names):
            return False
        files = self._file(first), self._file(second)
        return None in files or files[0] == files[1]

    def _file(self, call: ToolCall) -> str | None:
        """None for a call that may touch any file."""
        if call["name"] not in _ONE_FILE:
            return None
        try:
            return str((self._root / call["args"]["path"]).resolve()).casefold()
        except (KeyError, TypeError, ValueError, OSError, RuntimeError):
            return None
