"""Nothing is written, run or fetched, and no private file read, without the user's word."""

import re
import shlex
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

from suture.agent.control import Halt
from suture.errors import Refused

DECLINED = "The user declined"

Kind = Literal["write", "read", "shell", "fetch", "mcp"]
KINDS = ("write", "read", "shell", "fetch", "mcp")

# What could make a command that matches a pattern run a second program, or write a file.
_COMPOUND = re.compile(r"[;&|`$<>(){}%^\n\r]")
# Files that say what suture, or git, may run.
_SETTINGS = re.compile(r"(^|/)(suture\.toml$|\.git/)", re.IGNORECASE)


class Declined(Refused):
    """The user said no, and what they want instead."""


@dataclass(frozen=True)
class Action:
    kind: Kind
    subjects: tuple[str, ...]
    """The files written, or the one private file, command, host or MCP tool."""
    detail: str = ""
    """The diff, the URL or the arguments."""


@dataclass(frozen=True)
class Answer:
    approved: bool
    always: bool = False
    instead: str = ""
    """What the user wants in its place."""


def check_rule(rule: str) -> str:
    kind, colon, pattern = (part.strip() for part in rule.partition(":"))
    if kind.lower() not in KINDS or (colon and not pattern):
        raise ValueError(
            f"{rule!r} isn't a rule. Write {', '.join(KINDS)}, alone or with a pattern, "
            "such as 'shell:pytest *' or 'write:src/*'"
        )
    return kind.lower() + colon + pattern


def matches(rule: str, kind: Kind, subject: str) -> bool:
    ruled, _, pattern = rule.partition(":")
    if ruled != kind:
        return False
    if pattern == subject:
        return True
    if kind == "write" and _SETTINGS.search(subject):
        return False
    if not pattern:
        return True
    if kind == "shell" and _COMPOUND.search(subject):
        return False
    return subject == pattern.removesuffix(" *") or fnmatchcase(
        subject, pattern.replace("[", "[[]")
    )


@dataclass
class Approvals:
    rules: Sequence[str] = ()
    everything: bool = False
    ask: Callable[[Action], Answer] | None = None
    """None when nobody is there to ask."""
    _granted: set[tuple[Kind, str]] = field(default_factory=set)
    _one_question: threading.Lock = field(default_factory=threading.Lock)

    def require(self, action: Action) -> None:
        """Return if the action may go ahead. `Refused` tells the model; `Halt` ends the request."""
        if self.covers(action):
            return
        what = f"{action.kind} {', '.join(action.subjects)}"
        if self.ask is None and self.rules:
            raise Refused(f"Not approved: {what}. Only this is approved: {'; '.join(self.rules)}.")
        if self.ask is None:
            rule = shlex.quote(f"{action.kind}:{action.subjects[0]}")
            raise Halt(
                f"This needs approval, and there is no terminal to ask in: {what}\n"
                f"Pass --yes, or a rule such as --allow {rule}."
            )
        with self._one_question:
            answer = Answer(True) if self.covers(action) else self.ask(action)
            if answer.always:
                self._granted.update((action.kind, subject) for subject in action.subjects)
        if answer.instead:
            raise Declined(f"{DECLINED}, and says: {answer.instead}")
        if not answer.approved:
            raise Halt(f"Declined: {what}")

    def may(self, kind: Kind) -> bool:
        """Whether any action of this kind could be approved."""
        return self.everything or bool(self.ask) or any(it.startswith(kind) for it in self.rules)

    def covers(self, action: Action) -> bool:
        return self.everything or all(
            (action.kind, subject) in self._granted
            or any(matches(rule, action.kind, subject) for rule in self.rules)
            for subject in action.subjects
        )
