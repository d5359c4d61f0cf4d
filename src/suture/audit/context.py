"""Which lines of a transcript the model can still see, through branches and compactions."""

import bisect
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class _Stretch:
    """Lines that follow one another, continuing from line `joins` of an earlier stretch."""

    start: int
    floor: int
    parent: int
    joins: int


class Context:
    def __init__(self) -> None:
        self._stretches = [_Stretch(start=0, floor=0, parent=-1, joins=0)]
        self._dropped_at: dict[int, list[int]] = {}

    def compact(self, line: int, kept_from: int) -> None:
        self._stretches.append(_Stretch(line, kept_from, len(self._stretches) - 1, line - 1))

    def branch(self, line: int, joins: int) -> None:
        # Going back to before a compaction also brings back what it had removed.
        parent = bisect.bisect_right(self._stretches, joins, key=lambda it: it.start) - 1
        self._stretches.append(_Stretch(line, self._stretches[parent].floor, parent, joins))

    def drop(self, line: int, target: int) -> None:
        self._dropped_at.setdefault(target, []).append(line)

    def holds(self, line: int) -> bool:
        return self._on_path(line) and not any(map(self._on_path, self._dropped_at.get(line, ())))

    def _on_path(self, line: int) -> bool:
        stretch = self._stretches[-1]
        if line < stretch.floor:
            return False
        while line < stretch.start:
            if line > stretch.joins:
                return False
            stretch = self._stretches[stretch.parent]
        return True
