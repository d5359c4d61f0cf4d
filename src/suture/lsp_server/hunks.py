"""A change as runs of whole lines: finding them, carrying them over typing, and sending them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import Match

from lsprotocol import types

from suture.source import diffs


@dataclass(frozen=True)
class Hunk:
    """`lines`, with their ends, take the place of `old[start:stop]`."""

    start: int
    stop: int
    lines: tuple[str, ...]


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


def rebased(
    hunks: Sequence[Hunk], old: Sequence[str], now: Sequence[str], spans: Sequence[range] = ()
) -> list[Hunk] | None:
    """Hunks of `old` as hunks of `now`, or None if what they rest on has changed.

    A hunk rests on its own lines, one more on each side, and any of `spans` that those touch.
    """
    runs = diffs.matches(old, now)
    moved = []
    for hunk in hunks:
        first, stop = max(hunk.start - 1, 0), min(hunk.stop + 1, len(old))
        touched = [span for span in spans if span.start < stop and first < span.stop]
        first = min([first, *(span.start for span in touched)])
        stop = max([stop, *(span.stop for span in touched)])
        run = next((it for it in runs if it.a <= first and stop <= it.a + it.size), None)
        if run is None:
            return None
        shift = run.b - run.a
        moved.append(replace(hunk, start=hunk.start + shift, stop=hunk.stop + shift))
    # A hunk whose last line has no end can only stand last.
    unended = any(
        hunk.lines and hunk.stop < len(now) and not hunk.lines[-1].endswith(("\n", "\r"))
        for hunk in moved
    )
    return None if unended else moved


def text_edit(hunk: Hunk, old: Sequence[str], width: Callable[[str], int]) -> types.TextEdit:
    """`width` measures text in the editor's units. Only a file's last line needs it."""
    text = "".join(hunk.lines)
    start, end = types.Position(hunk.start, 0), types.Position(hunk.stop, 0)
    if old and hunk.stop == len(old):
        bare = old[-1].rstrip("\r\n")
        ending, last = old[-1][len(bare) :], types.Position(len(old) - 1, width(bare))
        if not ending:
            end = last
        elif hunk.start == hunk.stop and text.endswith(ending):
            # Neovim adds a blank line to text that is put after the last line end.
            start, end, text = last, last, ending + text.removesuffix(ending)
    return types.TextEdit(types.Range(start, end), text)
