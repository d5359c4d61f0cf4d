"""Set new definitions apart. A model that is shown no blank lines often writes none."""

from itertools import pairwise
from pathlib import Path

from suture.source import layout
from suture.source.draft import Draft
from suture.source.model import Symbol


def set_apart(before: Draft, draft: Draft, path: Path) -> None:
    """Where a new definition touches a neighbour, leave the gap that the scope's others have."""
    known = {each.name for each in before.symbols(path)}
    old, lines = (each.text(path).split("\n") for each in (before, draft))
    gaps: dict[int, int] = {}
    for home in {each.parent for each in draft.symbols(path) if each.name not in known}:
        starts = (below.start_line for _, below in _neighbours(before, path, home))
        default = 2 if path.suffix == ".py" and not home else 1
        gap = layout.usual((layout.blanks_before(old, line) for line in starts), default)
        for above, below in _neighbours(draft, path, home):
            is_new = any(it.name not in known and it.kind != "constant" for it in (above, below))
            is_short = below.end_line == above.start_line + 1  # a line each
            if is_new and not is_short and above.end_line + 1 == below.start_line:
                gaps[above.end_line] = gap
    if gaps:
        spaced = (line + "\n" * gaps.get(number, 0) for number, line in enumerate(lines, 1))
        draft.write(path, "\n".join(spaced))


def _neighbours(draft: Draft, path: Path, home: str) -> list[tuple[Symbol, Symbol]]:
    """Each two that follow one another in a scope, unless both are constants or fields."""
    members = (each for each in draft.symbols(path) if each.parent == home)
    return [(a, b) for a, b in pairwise(members) if {a.kind, b.kind} != {"constant"}]
