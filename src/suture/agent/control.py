"""How a request ends early, and how the agent shows what it is doing."""

from collections.abc import Mapping
from typing import Any


class Halt(BaseException):
    """Ends the request with a reason. Not an `Exception`, so no layer takes it for a tool error."""


class Display:
    """What the agent reports as it works. This one shows nothing."""

    def waiting(self) -> None:
        """The model has been asked."""

    def text(self, piece: str) -> None:
        """A piece of the model's reply."""

    def call(self, name: str, arguments: Mapping[str, Any]) -> None:
        """A tool starts."""

    def result(self, name: str, text: str, error: bool) -> None:
        """A tool has ended."""

    def wrote(self, diff: str) -> None:
        """A change is on disk."""

    def note(self, text: str) -> None:
        """Something that the user should know."""
