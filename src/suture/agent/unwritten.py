"""Notice a model that reports its work done, when each of its writes was refused."""

from dataclasses import dataclass

from suture.agent.approvals import DECLINED
from suture.agent.ordering import READERS, WRITERS

OBJECTION = "Your edit failed, so no file has changed yet. Correct the call, and make it again."
VERDICT = "Not done: every write failed, so no file was changed."


@dataclass
class Unwritten:
    """The state of one request."""

    _failed: bool = False
    _wrote: bool = False
    _objected: bool = False

    @property
    def is_so(self) -> bool:
        return self._failed and not self._wrote

    def note(self, tool: str, failed: bool, text: str) -> None:
        if tool in WRITERS and tool != "delegate":
            self._failed = failed and not text.startswith(DECLINED)
            self._wrote |= not failed
        elif tool not in READERS and not failed:
            self._failed = False  # a command or another agent may have made the change

    def objection(self) -> str | None:
        """Why the model shouldn't stop yet, the first time."""
        if self._objected or not self.is_so:
            return None
        self._objected = True
        return OBJECTION
