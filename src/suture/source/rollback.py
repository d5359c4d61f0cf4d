"""How to take back an unfinished change, given what its files hold now."""

import re
from collections.abc import Iterator, Sequence
from difflib import Match
from itertools import pairwise

from suture.source import atomic, diffs
from suture.source.atomic import Swap

_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")

_Hunk = tuple[int, int, tuple[str, ...]]
"""The lines from one index up to another, and what replaces them."""


def plan(swaps: Sequence[Swap]) -> list[Swap] | None:
    """The writes that take back all of a change and keep what was saved since.

    None if that can't be done: the later work touches the change's lines, or uses a name that it
    brought in.
    """
    writes = []
    for swap in swaps:
        now, wanted = atomic.content(swap.path), swap.before
        if now not in (swap.before, swap.after):
            if now is None or swap.before is None or swap.after is None:
                return None
            wanted = _merge(swap.after, now, swap.before)
            if wanted is None or _new_words(swaps) & set(_WORD.findall(wanted)):
                return None
        if now != wanted:
            writes.append(Swap(swap.path, now, wanted))
    return writes


def _new_words(swaps: Sequence[Swap]) -> set[bytes]:
    before = {word for swap in swaps for word in _WORD.findall(swap.before or b"")}
    return {word for swap in swaps for word in _WORD.findall(swap.after or b"")} - before


def _merge(base: bytes, one: bytes, other: bytes) -> bytes | None:
    """Both sides' edits of `base`, or None if they overlap. An edit made by both counts once."""
    lines = _lines(base)
    hunks = sorted({*_hunks(lines, _lines(one)), *_hunks(lines, _lines(other))})
    if any(second[0] < first[1] or second[0] == first[0] for first, second in pairwise(hunks)):
        return None
    for start, end, new in reversed(hunks):
        lines[start:end] = new
    return "".join(lines).encode("latin-1")


def _lines(data: bytes) -> list[str]:
    return [line.decode("latin-1") for line in data.splitlines(keepends=True)]


def _hunks(old: list[str], new: list[str]) -> Iterator[_Hunk]:
    a = b = 0
    for run in [*diffs.matches(old, new), Match(len(old), len(new), 0)]:
        if (run.a, run.b) != (a, b):
            yield a, run.a, tuple(new[b : run.b])
        a, b = run.a + run.size, run.b + run.size
