"""What is kept of a transcript: a packed row for each step, tool call and extension's note.

Rows hold numbers only. A name is stored as its `key_of`, and spelled out once in `Digest.names`.
"""

import math
import struct
from collections.abc import Callable
from typing import Annotated, get_type_hints

from msgspec import Struct, structs

Key = Annotated[int, "Q"]
Whole = Annotated[int, "I"]
Known = Annotated[int, "i"]
Code = Annotated[int, "B"]
Seconds = Annotated[float, "d"]
Flag = Annotated[bool, "?"]

UNKNOWN = -1

PROMPT, MID_TURN_PROMPT, TURN, SPENDING = range(4)
OTHER, READ, EDIT, WRITE, SHELL = range(5)
KINDS = ("other", "read", "edit", "write", "shell")
JOBS = (None, "grep", "find", "ls", "read", "fetch", "web_search")
FAILURES = (
    *(None, "anchor_missing", "ambiguous", "changed_since_read", "not_read_yet", "no_change"),
    *("refused", "other"),
)
ANCHOR_MISSING = FAILURES.index("anchor_missing")
HISTORIES = (None, "just_written", "had_read", "never_read")
JUST_WRITTEN, HAD_READ, NEVER_READ = range(1, 4)
RESCUES = (None, "rescued", "not_rescued", "unknown")
RESCUED, NOT_RESCUED, UNDECIDED = range(1, 4)


class Step(Struct, gc=False):
    """A user's prompt or a model request."""

    key: Key
    kind: Code
    line: Whole
    time: Seconds
    thread: Whole
    model: Key = 0
    events: Whole = 0
    """The file's events from this step up to the next."""
    input: Known = UNKNOWN
    output: Known = UNKNOWN
    cache_read: Known = UNKNOWN
    cache_write: Known = UNKNOWN
    context: Known = UNKNOWN
    """The size of its prompt. Known for every request, and for nothing else."""
    calls: Whole = 0
    answered: Whole = 0
    in_run: Flag = False
    nudged: Flag = False


class CallRow(Struct, gc=False):
    order: Whole
    step: Whole
    line: Whole
    tool: Key
    result_line: Whole = 0
    """0 for a call that has no result."""
    kind: Code = OTHER
    target: Key = 0
    """Its path or command."""
    commands: Key = 0
    job: Code = 0
    error: Flag = False
    refused: Flag = False
    seconds: Seconds = math.nan
    characters: Whole = 0
    tokens: Whole = 0
    previous: Key = 0
    """For a turn's first call, the tool that ended the turn before."""
    earlier: Key = 0
    guessed: Flag = False
    predicted: Flag = False
    read: Flag = False
    same_path: Flag = False
    exact: Flag = False
    cacheable: Flag = False
    after_miss: Flag = False
    sieved: Flag = False
    duplicate: Flag = False
    failure: Code = 0
    history: Code = 0
    left_context: Flag = False
    shell_since: Flag = False
    rescue: Code = 0
    nested: Flag = False
    """Made by a script or another tool, not by the model."""


class Note(Struct, gc=False):
    """An extension's decision, or with no mode a latency record whose kind is in `action`."""

    step: Whole
    line: Whole
    extension: Key
    mode: Key
    action: Key
    turn: Known
    tokens: Known
    seconds: Seconds


class Ending(Struct, gc=False):
    """How a request to suture ended."""

    step: Whole
    status: Key
    cause: Key
    model_seconds: Seconds
    read_seconds: Seconds
    write_seconds: Seconds
    test_seconds: Seconds
    undone: Flag = False


class Digest(Struct, gc=False):
    format: str
    project: str = ""
    subagent: bool = False
    forked: bool = False
    family: list[str] = []
    preamble: int = 0
    """The events before the first step."""
    skipped: dict[str, tuple[int, int]] = {}
    """For each reason, how many lines, and the first."""
    offered: list[str] | None = None
    names: dict[int, str] = {}
    steps: bytearray = bytearray()
    calls: bytearray = bytearray()
    notes: bytearray = bytearray()
    endings: bytearray = bytearray()


def columns(row: type[Struct]) -> list[tuple[str, str]]:
    """Each field's name and its code, which `struct` and NumPy read alike."""
    hints = get_type_hints(row, include_extras=True)
    return [(name, hints[name].__metadata__[0]) for name in row.__struct_fields__]


def _packer(row: type[Struct]) -> Callable[[Struct], bytes]:
    pack = struct.Struct("=" + "".join(code for _, code in columns(row))).pack
    return lambda value: pack(*structs.astuple(value))


pack_step, pack_call = _packer(Step), _packer(CallRow)
pack_note, pack_ending = _packer(Note), _packer(Ending)
