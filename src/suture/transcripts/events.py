"""The one event model that every agent's transcript is read into.

Events come in file order. A time is seconds since the epoch, or NaN where there is none. A count
that the format doesn't record is None.
"""

import math
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from xxhash import xxh3_64_intdigest


def key_of(text: str) -> int:
    """A 64-bit name for a text, the same in every process."""
    return xxh3_64_intdigest(text.encode("utf-8", "surrogatepass"))


class Value(Struct, frozen=True, gc=False):
    """Much quicker to make than a dataclass, which counts at a million events a gigabyte."""


class Read(Value, frozen=True):
    path: str
    span: str = ""
    """Which part of the file, in any spelling. Empty for all of it."""


class Change(Value, frozen=True):
    """With `old`, a replacement. With only `new`, the whole file. With neither, unknown."""

    path: str
    old: str | None = None
    new: str | None = None


class Edit(Value, frozen=True):
    changes: tuple[Change, ...]


class Write(Value, frozen=True):
    change: Change


class Shell(Value, frozen=True):
    command: str
    folder: str = ""


Action = Read | Edit | Write | Shell


class Usage(Value, frozen=True):
    input: int | None
    """Without the tokens read from or written to the cache."""
    output: int | None
    cache_read: int | None
    cache_write: int | None


class Start(Value, frozen=True):
    project: str
    subagent: bool = False
    family: tuple[str, ...] = ()
    """Its own id and its ancestors', where keys mean the same only among related conversations."""
    forked: bool = False


class Prompt(Value, frozen=True):
    """A person spoke. As with a reply, a copy in another file has the same key."""

    key: int
    line: int
    time: float
    mid_turn: bool = False
    """Typed while the agent worked, so it joined a user turn and started none."""


class Reply(Value, frozen=True):
    """A model request, or a further part of the one with the same key."""

    key: int
    line: int
    time: float
    model: str
    usage: Usage | None
    turn: bool = True
    """False for spending that is no turn of the conversation, such as a summary's."""
    context: int | None = None
    """The size of its prompt, where `usage` is a sum over several passes."""
    aside: bool = False
    """The tokens were spent outside the conversation, so they are no request and no context."""


class Call(Value, frozen=True):
    reply: int
    """The key of the reply that made it."""
    id: str
    line: int
    time: float
    tool: str
    arguments: Any
    action: Action | None


class Nested(Value, frozen=True):
    """A call that a script or another tool made. The model saw only what its caller returned."""

    tool: str
    action: Action | None
    error: bool
    text: str = ""
    """The error's text."""


class Result(Value, frozen=True):
    id: str
    line: int
    text: str
    """As the model saw it."""
    error: bool
    time: float
    """NaN also where the gap since the call would mislead."""
    seconds: float | None = None
    """The duration that the agent itself recorded."""
    refused: bool = False
    """The user or a hook stopped the call, so the error isn't the tool's."""
    unchanged: bool = False
    """The agent answered a read by pointing to an earlier one."""
    output: str | None = None
    """What a command printed, where `text` wraps it."""
    action: Action | None = None
    """What the call did, where only its result tells."""
    original: Callable[[], str | None] | None = None
    """Fetches the file as it was before this edit. Seldom needed, and costly to decode."""
    nested: tuple[Nested, ...] = ()


class Thread(Value, frozen=True):
    """What follows belongs to this inline subagent, or to the main conversation if empty."""

    name: str


class Compaction(Value, frozen=True):
    kept_from: int
    """Earlier lines have left the model's context."""


class Branch(Value, frozen=True):
    line: int
    parent: int
    """From `line` on, the conversation continues from this earlier line."""


class Dropped(Value, frozen=True):
    """From `line` on, the model no longer sees what the line `target` said."""

    line: int
    target: int


class Offered(Value, frozen=True):
    tools: tuple[str, ...]


class Note(Value, frozen=True):
    """An extension's decision, or with no mode a latency record whose kind is in `action`."""

    line: int
    action: str
    turn: int | None
    extension: str = ""
    mode: str = ""
    tokens: int | None = None
    seconds: float = math.nan


class Ending(Value, frozen=True):
    """How a request to suture ended, and where its time went. NaN is not recorded."""

    time: float
    status: str
    cause: str
    model_seconds: float
    read_seconds: float
    write_seconds: float
    test_seconds: float


class Undone(Value, frozen=True):
    written: float


Event = (
    Start
    | Prompt
    | Reply
    | Call
    | Result
    | Thread
    | Compaction
    | Branch
    | Offered
    | Note
    | Dropped
    | Ending
    | Undone
)
