"""A change as runs of whole lines, so that a person can take some of it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from suture.source import diffs


@dataclass(frozen=True)
class Hunk:
    """`lines`, with their ends, take the place of `old[start:stop]`."""

    start: int
    stop: int
    lines: tuple[str, ...]


def split_lines(text: str) -> list[str]:
    """Each line with its end, as editors count them: `str.splitlines` breaks at form feeds too."""
    return io.StringIO(text, newline="").readlines()


def between(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    found = diffs.gaps(old, new)
    return [Hunk(gone.start, gone.stop, tuple(new[j] for j in come)) for gone, come in found]


def applied(old: Sequence[str], hunks: Sequence[Hunk]) -> list[str]:
    new = list(old)
    for hunk in reversed(hunks):
        new[hunk.start : hunk.stop] = hunk.lines
    return new
