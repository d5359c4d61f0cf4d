"""From a dotted name to the one symbol that it means."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import TypeVar

from suture.errors import Refused
from suture.source.model import Symbol

T = TypeVar("T")


def labels(names: Sequence[str]) -> list[str]:
    """Number the names that occur more than once, in order."""
    totals, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name}#{seen[name]}" if totals[name] > 1 else name)
    return numbered


def unnumbered(label: str) -> str:
    """`Box.size#2` as `Box.size`. In JavaScript's `Box.#size`, the mark is part of the name."""
    return re.sub(r"#\d+$", "", label)


def resolve(symbols: Sequence[Symbol], name: str, file: str) -> Symbol:
    """A near miss is never taken for the name: the caller is told, and chooses."""
    name = name.strip()
    found = [symbol for symbol in symbols if name in (symbol.name, symbol.label)]
    if len(found) == 1:
        return found[0]
    if not found:
        near = ", ".join(nearest(name, (symbol.label for symbol in symbols)))
        advice = f"Nearest: {near}." if near else "Its outline lists what it has."
        raise Refused(f"{file} has no symbol named {name}. {advice}")
    times = "twice" if len(found) == 2 else f"{len(found)} times"
    choices = ", ".join(
        f"{s.label} (line {s.start_line}{f', {s.role}' if s.role else ''})" for s in found
    )
    raise Refused(f"{name} is defined {times} in {file}: {choices}. Name one.")


def nearest(name: str, known: Iterable[str], count: int = 3) -> list[str]:
    """The known dotted names whose last part is most like this one's."""
    by_end: dict[str, list[str]] = {}
    for label in known:
        by_end.setdefault(_last_part(label), []).append(label)
    ends = get_close_matches(_last_part(name)[:200], by_end, count, cutoff=0.5)
    return list(dict.fromkeys(label for end in ends for label in by_end[end]))[:count]


def _last_part(label: str) -> str:
    return unnumbered(label).rpartition(".")[2].lower()


def innermost(symbols: Iterable[Symbol], line: int) -> Symbol | None:
    """The smallest symbol that holds a line."""
    around = (symbol for symbol in symbols if symbol.start_line <= line <= symbol.end_line)
    return min(around, key=lambda symbol: symbol.end - symbol.start, default=None)


def some(names: Sequence[str], most: int = 8) -> str:
    """A list for a message."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def reached(start: T, step: Callable[[T], Iterable[T]]) -> list[T]:
    """`start`, and all that any number of steps lead to, the nearest first."""
    found = [start]
    for each in found:
        found += (other for other in step(each) if other not in found)
    return found
