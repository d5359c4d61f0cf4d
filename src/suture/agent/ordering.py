"""How calls bear on each other: which in a batch must wait, and which repeat an earlier one."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Literal

from langchain_core.messages import ToolCall

EDITORS = ("write", "edit", "apply", "change")
WRITERS = (*EDITORS, "fix", "delegate")
FAILURES = 3
SUCCESSES = 5
_ONE_FILE = ("write", "edit", "apply", "read", "show", "outline")
_NO_FILE = ("fetch", "recall", "reference", "compact", "start_afresh", "switch_model")


class Batch:
    """Calls run at once, except where one could see or undo another's write."""

    def __init__(self, root: Path, calls: Sequence[ToolCall] = ()) -> None:
        self._root = root
        self._calls = list(calls)
        self._done = {call["id"]: threading.Event() for call in calls}

    @contextmanager
    def turn(self, call: ToolCall, check: Callable[[], None]) -> Iterator[None]:
        """Wait for the earlier calls that this one conflicts with. `check` raises to give up."""
        try:
            for earlier in takewhile(lambda it: it["id"] != call["id"], self._calls):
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


class Repeats:
    """Notices a model that makes the same call again when nothing has changed."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, bool]] = Counter()
        self._lock = threading.Lock()

    def note(self, call: ToolCall, failed: bool) -> Literal["new", "again", "stuck"]:
        key = json.dumps([call["name"], call["args"]], sort_keys=True), failed
        with self._lock:
            count = self._counts[key] + 1
            # After a write or a new command the same call may give another result: test, edit and
            # the same test again is no repeat.
            if not failed and (call["name"] in WRITERS or (call["name"] == "shell" and count == 1)):
                self._counts.clear()
            self._counts[key] = count
        if count >= (FAILURES if failed else SUCCESSES):
            return "stuck"
        return "again" if count > 1 else "new"
