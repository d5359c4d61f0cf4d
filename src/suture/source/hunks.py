"""A change as runs of whole lines, so that a person can take some of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import Match

from suture.source import diffs

# Not str.splitlines, which also breaks at form feeds and Unicode's separators.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Hunk:
    """`lines`, with their ends, take the place of `old[start:stop]`."""

    start: int
    stop: int
    lines: tuple[str, ...]


def split_lines(text: str) -> list[str]:
    """Each line with its end, counted as editors count them."""
    return _LINE.findall(text)


def between(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    found = []
    a = b = 0
    for run in [*diffs.matches(old, new), Match(len(old), len(new), 0)]:
        if (a, b) != (run.a, run.b):
            found.append(Hunk(a, run.a, tuple(new[b : run.b])))
        a, b = run.a + run.size, run.b + run.size
    return found


def applied(old: Sequence[str], hunks: Sequence[Hunk]) -> list[str]:
    new = list(old)
    for hunk in reversed(hunks):
        new[hunk.start : hunk.stop] = hunk.lines
    return new
