"""The commands, and which of them a selection is offered. Nothing here parses a file."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

import msgspec
from lsprotocol import types

from suture.lsp_server import comments
from suture.lsp_server.buffers import Buffer
from suture.source import languages

MAX_DIAGNOSTICS = 8
CANCEL = "suture.cancel"
_REWRITE, _FIX = types.CodeActionKind.RefactorRewrite, types.CodeActionKind.QuickFix
KINDS = [_FIX, _REWRITE]


class Command(StrEnum):
    EDIT = "suture.edit"
    FIX = "suture.fix"
    COMMENT = "suture.comment"
    DOCUMENT = "suture.document"
    ANNOTATE = "suture.annotate"
    TEST = "suture.test"
    FIX_TESTS = "suture.fixTests"
    READ_AHEAD = "suture.readAhead"


class Position(msgspec.Struct, frozen=True):
    line: Annotated[int, msgspec.Meta(ge=0)]
    character: Annotated[int, msgspec.Meta(ge=0)] = 0


class Range(msgspec.Struct, frozen=True):
    start: Position
    end: Position


class Selection(msgspec.Struct, frozen=True, omit_defaults=True):
    """The one argument of each `Command`."""

    uri: str
    range: Range | None = None
    """With none, the command is about the project of `uri`, which may be a folder."""
    version: int | None = None
    instruction: str | None = None
    diagnostic: str | None = None


def lines_of(selected: Range | types.Range) -> tuple[int, int]:
    """The first and last line, from 1. A range that ends where a line starts leaves that out."""
    start, end = sorted((it.line, it.character) for it in (selected.start, selected.end))
    return start[0] + 1, max(end[0] + (end[1] > 0), start[0] + 1)


def offered(buffer: Buffer, params: types.CodeActionParams, busy: bool) -> list[types.CodeAction]:
    only = params.context.only
    return [
        action
        for action in _all(buffer, params, busy)
        if not only or any(f"{_value(action.kind)}.".startswith(f"{_value(it)}.") for it in only)
    ]


def _all(buffer: Buffer, params: types.CodeActionParams, busy: bool) -> Iterator[types.CodeAction]:
    lines = lines_of(params.range)
    for diagnostic in params.context.diagnostics[:MAX_DIAGNOSTICS]:
        message = str(getattr(diagnostic.message, "value", diagnostic.message))
        title = f"Fix: {brief(message)}"
        action = _action(buffer, title, Command.FIX, lines_of(diagnostic.range), message)
        action.kind, action.diagnostics = _FIX, [diagnostic]
        yield action
    for title, span in _comments(buffer, *lines):
        yield _action(buffer, title, Command.COMMENT, span)
    unasked = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if unasked and params.range.start == params.range.end:
        return  # or a light bulb would follow the cursor everywhere
    yield _action(buffer, "Edit this by instruction", Command.EDIT, lines)
    if language := languages.SUFFIXES.get(buffer.path.suffix.lower()):
        yield _action(buffer, "Document this", Command.DOCUMENT, lines)
        if language in ("python", "typescript", "tsx"):
            yield _action(buffer, "Add type hints", Command.ANNOTATE, lines)
        yield _action(buffer, "Write a test for this", Command.TEST, lines)
    if busy:
        title = "suture: Cancel"
        yield types.CodeAction(title, _REWRITE, command=types.Command(title=title, command=CANCEL))


def _comments(buffer: Buffer, first: int, last: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """A request may touch a comment that should stay, so the user chooses how much is meant."""
    comment = comments.on_line(buffer, first)
    if not comment:
        return
    top, bottom = comments.run_around(buffer, comment)
    if first == last and top < bottom:
        yield f"Carry out this comment (all {bottom - top + 1} lines)", (top, bottom)
    if last <= bottom and comment.words:
        what = "this line of the comment" if first == last and top < bottom else "this comment"
        yield f"Carry out {what}: {brief(comment.words)}", (first, last)


def _action(
    buffer: Buffer,
    title: str,
    command: Command,
    lines: tuple[int, int],
    diagnostic: str | None = None,
) -> types.CodeAction:
    whole = Range(Position(lines[0] - 1), Position(lines[1]))
    argument = msgspec.to_builtins(Selection(buffer.uri, whole, buffer.version, None, diagnostic))
    title = f"suture: {title}"
    call = types.Command(title=title, command=command.value, arguments=[argument])
    return types.CodeAction(title, _REWRITE, command=call)


def _value(kind: object) -> str:
    return str(getattr(kind, "value", kind))


def one_line(text: str) -> str:
    """An editor has one line for a message, and may obey control characters."""
    return "".join(
        char if char.isprintable() else ascii(char)[1:-1] for char in " ".join(text.split())
    )


def brief(text: str, most: int = 60) -> str:
    text = one_line(text[: 10 * most])
    return text if len(text) <= most else f"{text[: most - 1]}…"
