"""Printing. Text from users, files and models is shown as text, never obeyed by the terminal."""

import json
import os
import re
import sys
from typing import TextIO

CLEAR_LINE = "\r\x1b[K"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_DIFF_COLOURS = {"+++": "1", "---": "1", "@@": "36", "+": "32", "-": "31"}


def plain(text: str) -> str:
    """Spell out control characters, which could otherwise hide or rewrite what is on screen."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def put(text: str, stream: TextIO) -> None:
    """Exactly this, at once. Whatever isn't suture's own must be `plain` already."""
    stream.write(text)
    stream.flush()


def _write(text: str, stream: TextIO) -> None:
    put(text if text.endswith("\n") else text + "\n", stream)


def say(text: str) -> None:
    """A result, on stdout."""
    _write(plain(text), sys.stdout)


def note(text: str) -> None:
    """Progress, a warning or an error, on stderr."""
    _write(plain(text), sys.stderr)


def say_code(text: str) -> None:
    """Source or a diff: escaped on a terminal, exact in a pipe, where a program will read it."""
    _write(plain(text) if sys.stdout.isatty() else text, sys.stdout)


def say_json(value: object) -> None:
    _write(json.dumps(value), sys.stdout)


def coloured(diff: str) -> str:
    """A unified diff, escaped and coloured for a terminal."""
    lines = plain(diff).removesuffix("\n").split("\n")
    if os.environ.get("NO_COLOR"):
        return "\n".join(lines)
    for i, line in enumerate(lines):
        if code := next((c for mark, c in _DIFF_COLOURS.items() if line.startswith(mark)), None):
            lines[i] = f"\x1b[{code}m{line}\x1b[0m"
    return "\n".join(lines)


def say_diff(diff: str) -> None:
    _write(coloured(diff) if sys.stdout.isatty() else diff, sys.stdout)
