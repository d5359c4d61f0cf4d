"""Notice a model that makes the same call again when nothing has changed."""

import json
import threading
from collections import Counter
from typing import Literal

from langchain_core.messages import ToolCall

from suture.agent.ordering import WRITERS

FAILURES = 3
SUCCESSES = 5


class Repeats:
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
