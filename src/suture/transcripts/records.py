"""suture's own transcript format: one JSON object a line, a `Header` first.

Times are seconds since the epoch. A field that a back end doesn't report is left out.
"""

import time
from typing import Any, Literal

from msgspec import Struct, field

FORMAT = 1


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    time: float = field(default_factory=time.time)


class Header(Record, frozen=True, kw_only=True, tag="suture"):
    format: int
    version: str
    id: str
    command: str
    project: str
    parent: str | None = None
    """The conversation that started this one, for a nested run."""


class Tools(Record, frozen=True, kw_only=True, tag="tools"):
    """The tools on offer from here on."""

    names: list[str]


class User(Record, frozen=True, kw_only=True, tag="user"):
    text: str


class Notice(Record, frozen=True, kw_only=True, tag="notice"):
    """Something that suture, not the user, told the model."""

    text: str


class ToolCall(Struct, frozen=True):
    id: str
    name: str
    arguments: dict[str, Any]


class ModelCall(Record, frozen=True, kw_only=True, tag="model"):
    """Written when the call ends."""

    model: str
    purpose: str
    stop: Literal["done", "cut_off", "error", "interrupted"]
    text: str
    seconds: float
    prompt: list[dict[str, str]] | None = None
    """Left out where the earlier records are the prompt, as in the agent's loop."""
    tool_calls: list[ToolCall] = []
    tokens_in: int | None = None
    """Cached tokens included."""
    tokens_cached: int | None = None
    tokens_out: int | None = None
    read_seconds: float | None = None
    write_seconds: float | None = None
    error: str | None = None


class ToolResult(Record, frozen=True, kw_only=True, tag="tool_result"):
    call_id: str
    name: str
    text: str
    error: bool
    seconds: float


class Decision(Record, frozen=True, kw_only=True, tag="decision"):
    """What an extension decided. `loaded` is the action that it writes when it starts."""

    extension: str
    mode: Literal["on", "shadow"]
    action: str
    detail: dict[str, Any] = {}


class Latency(Record, frozen=True, kw_only=True, tag="latency"):
    kind: Literal["request", "tool", "turn"]
    turn: int
    seconds: float
    name: str | None = None
    first_byte: float | None = None
    first_token: float | None = None
    streaming: float | None = None


class Compaction(Record, frozen=True, kw_only=True, tag="compaction"):
    summary: str
    kept: int = 0
    """How many of the latest messages stay in context beside the summary."""


Status = Literal[
    "accepted",  # a change was written
    "previewed",  # a change was only shown, as with --dry-run
    "answered",  # the request needed no change
    "rejected",  # the user said no to the change
    "declined",  # suture found no change that passed its checks
    "failed",  # something was broken, such as the model's server
    "interrupted",
]


class Outcome(Record, frozen=True, kw_only=True, tag="outcome"):
    """How a request ended."""

    ok: bool
    message: str
    diff: str = ""
    status: Status | None = None
    cause: str | None = None
    """Why it was declined or failed, as a short fixed label such as `gate: uses` or `test`."""
    test_seconds: float | None = None
    """The time spent running tests and examples."""


class Undo(Record, frozen=True, kw_only=True, tag="undo"):
    """The user took back a change that was made earlier in this transcript."""

    written: float
    """When the change was written, which tells whose request it was."""


AnyRecord = (
    Header
    | Tools
    | User
    | Notice
    | ModelCall
    | ToolResult
    | Decision
    | Latency
    | Compaction
    | Outcome
    | Undo
)
