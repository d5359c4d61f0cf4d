"""Carry hunks over what the user typed meanwhile, and put them in the protocol's terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lsprotocol import types

from suture.source import diffs
from suture.source.hunks import Hunk


def rebased(
    hunks: Sequence[Hunk], old: Sequence[str], now: Sequence[str], spans: Sequence[range] = ()
) -> list[Hunk] | None:
    """Hunks of `old` as hunks of `now`, or None if what they rest on has changed.

    A hunk rests on its own lines, one more on each side, and any of `spans` that those touch.
    If the user has added or removed much the same lines, there is a copy, and a diff can't tell
    which of the two was meant.
    """
    runs = diffs.matches(old, now)
    removed, added = diffs.changed_lines(old, now)
    typed = _worded([*(old[n - 1] for n in removed), *(now[n - 1] for n in added)])
    twice = typed & _worded([line for it in runs for line in old[it.a : it.a + it.size]])
    moved = []
    for hunk in hunks:
        first, stop = max(hunk.start - 1, 0), min(hunk.stop + 1, len(old))
        touched = [span for span in spans if span.start < stop and first < span.stop]
        first = min([first, *(span.start for span in touched)])
        stop = max([stop, *(span.stop for span in touched)])
        run = next((it for it in runs if it.a <= first and stop <= it.a + it.size), None)
        around = (_worded(old[max(first - more, 0) : stop + more]) for more in (0, 3))
        if run is None or any(2 * len(it & twice) >= max(len(it), 1) for it in around):
            return None
        shift = run.b - run.a
        moved.append(replace(hunk, start=hunk.start + shift, stop=hunk.stop + shift))
    # A hunk whose last line has no end can only stand last.
    unended = any(
        hunk.lines and hunk.stop < len(now) and not hunk.lines[-1].endswith(("\n", "\r"))
        for hunk in moved
    )
    return None if unended else moved


def _worded(lines: Sequence[str]) -> set[str]:
    """Blank lines and lone brackets are everywhere, and show no copy."""
    return {line.strip() for line in lines if any(map(str.isalnum, line))}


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
