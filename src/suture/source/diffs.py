"""Line diffs whose cost follows the size of the change, not of the file."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

# difflib is quadratic, so longer stretches are first split at a line that both sides hold once.
_DIRECT = 400
_PAIRS_COMPARED = 2500


def matches(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """The runs of lines that both sides share, in order."""
    found: list[Match] = []
    for run in _matches(old, new, 0, 0):
        last = found[-1] if found else None
        if last and (last.a + last.size, last.b + last.size) == (run.a, run.b):
            found[-1] = Match(last.a, last.b, last.size + run.size)
        elif run.size:
            found.append(run)
    return found


def _matches(old: Sequence[str], new: Sequence[str], a: int, b: int) -> Iterator[Match]:
    head, tail = shared_ends(old, new)
    tail = min(tail, len(old) - head, len(new) - head)
    yield Match(a, b, head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    a, b = a + head, b + head
    large = min(len(old), len(new)) > _DIRECT
    if large and (anchor := _anchor(old, new)):
        i, j = anchor
        yield from _matches(old[:i], new[:j], a, b)
        yield from _matches(old[i:], new[j:], a + i, b + j)
    else:
        for run in SequenceMatcher(None, old, new, autojunk=large).get_matching_blocks():
            yield Match(a + run.a, b + run.b, run.size)
    yield Match(a + len(old), b + len(new), tail)


def _anchor(old: Sequence[str], new: Sequence[str]) -> tuple[int, int] | None:
    in_old, in_new = Counter(old), Counter(new)
    unique = [i for i, line in enumerate(old) if in_old[line] == in_new[line] == 1]
    if not unique:
        return None
    middle = unique[len(unique) // 2]
    return middle, new.index(old[middle])


def gaps(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[range, range]]:
    """The indexes of each stretch of old lines that went, and of the new ones in its place."""
    for tag, a1, a2, b1, b2 in _Matcher(old, new).get_opcodes():
        if tag != "equal":
            yield range(a1, a2), range(b1, b2)


def changed_lines(old: Sequence[str], new: Sequence[str]) -> tuple[set[int], set[int]]:
    """The numbers, from 1, of the lines that only the old side has, and only the new."""
    found = list(gaps(old, new))
    return {i + 1 for gone, _ in found for i in gone}, {j + 1 for _, come in found for j in come}


def counterparts(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs of indexes: each new line with the old one that it is, was moved from, or rewords."""
    yield from ((run.a + n, run.b + n) for run in matches(old, new) for n in range(run.size))
    found = list(gaps(old, new))
    moved = {old[i]: i for gone, _ in found for i in gone if old[i].strip()}
    for gone, come in found:
        for offset, j in enumerate(come):
            if new[j] in moved:
                yield moved[new[j]], j
            elif len(gone) == len(come):
                yield gone[offset], j
            elif gone and len(gone) * len(come) <= _PAIRS_COMPARED:
                likeness, i = max((_likeness(old[i], new[j]), i) for i in gone)
                if likeness > 0.5:
                    yield i, j


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.strip()[:200], other.strip()[:200]).ratio()


class _Matcher(SequenceMatcher[str]):
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self._runs = [*matches(old, new), Match(len(old), len(new), 0)]

    def get_matching_blocks(self) -> list[Match]:
        return self._runs


def unified(name: str, old: Sequence[str] | None, new: Sequence[str], to: str = "") -> str:
    """A diff that `patch` and `git apply` accept. Lines carry their ends; None is no file."""
    out = [f"--- {'/dev/null' if old is None else f'a/{name}'}\n+++ b/{to or name}\n"]
    old = old or []
    for group in _Matcher(old, new).get_grouped_opcodes():
        first, last = group[0], group[-1]
        out.append(f"@@ -{_range(first[1], last[2])} +{_range(first[3], last[4])} @@\n")
        for tag, a1, a2, b1, b2 in group:
            out += _marked(" " if tag == "equal" else "-", old[a1:a2])
            if tag != "equal":
                out += _marked("+", new[b1:b2])
    moved = f"diff --git a/{name} b/{to}\nrename from {name}\nrename to {to}\n"
    return moved + "".join(out if out[1:] else ()) if to else "".join(out)


def readable(name: str, old: bytes | None, new: bytes | None) -> str:
    """Of two versions in any encoding, and so only for reading."""
    before, after = (
        [it.decode(errors="replace") for it in (data or b"").splitlines(True)]
        for data in (old, new)
    )
    return unified(name, None if old is None else before, after)


def _range(start: int, stop: int) -> str:
    return f"{start + (stop > start)},{stop - start}"


def _marked(mark: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        ended = line.endswith(("\n", "\r"))
        yield mark + line + ("" if ended else "\n\\ No newline at end of file\n")


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """The lengths of the start, and of the end, that two texts share. They may overlap."""
    sizes = range(1, min(len(old), len(new)) + 1)
    head = bisect_left(sizes, True, key=lambda size: old[:size] != new[:size])
    return head, bisect_left(sizes, True, key=lambda size: old[-size:] != new[-size:])
