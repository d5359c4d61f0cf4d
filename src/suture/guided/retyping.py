"""Compare a text with a model's copy of it, to tell the edit from the slips of retyping."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from pathlib import Path

from suture.source.layout import indent_of
from suture.source.search import files, ranking, sections

_Edit = tuple[list[str], list[str]]
"""Some lines, and those that take their place."""


@dataclass(frozen=True)
class Gap:
    """Lines that the copy lacks. Both slices take in the blank lines on either side."""

    old: slice
    new: slice
    is_clean: bool
    """Whether nothing took their place, so that they can simply be put back."""


def with_line_ends(old: Sequence[str], new: Sequence[str], comment: str) -> list[str]:
    """The copy, with the trailing spaces and comments that models drop, and no commas they add."""
    lines = list(new)
    trailing = re.compile(rf"\s+{comment} [^\"']*$" if comment else "(?!)")
    before, after = ([line.rstrip() for line in each] for each in (old, new))
    for _, a1, a2, b1, b2 in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for was, at in zip(old[a1:a2], range(b1, b2), strict=True) if a2 - a1 == b2 - b1 else ():
            now, said = lines[at].rstrip(), trailing.search(was)
            has_stray_comma = comment and a1 and a2 - a1 == 1 and now == f"{was},"
            if has_stray_comma or ("\t" in was.strip() and was.split() == now.split()):
                lines[at] = was
            elif said and not trailing.search(now) and now.strip() != was[: said.start()].strip():
                lines[at] = now + said[0]
            elif was != was.rstrip():
                lines[at] = now + was.removeprefix(was.rstrip())
    return lines


def as_open_as(old: str, new: Sequence[str]) -> list[str]:
    """The copy of a text that breaks off, less the brackets with which a model closes it."""
    lines, depth = list(new), _depth(old)
    while lines and re.fullmatch(r"\s*[]})],?", lines[-1]) and _depth("".join(lines)) < depth:
        lines.pop()
    return lines


def _depth(text: str) -> int:
    return sum(map(text.count, "[{(")) - sum(map(text.count, "]})"))


def without_epitaphs(old: Sequence[str], new: Sequence[str], comment: str) -> list[str]:
    """The copy, less the comments that a model puts in the place of the settings it removes."""
    lines = list(new)
    for tag, a1, a2, b1, b2 in reversed(
        SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    ):
        was, now = ([line.strip() for line in each] for each in (old[a1:a2], new[b1:b2]))
        if comment and tag == "replace" and all(line.startswith(comment) for line in now):
            if not any(it.startswith(comment) or it in " ".join(now) for it in was):
                del lines[b1:b2]
    return lines


def with_line_breaks(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The copy, broken into lines as before wherever its words are the same, unless that is all."""
    was, now = (re.split(r"(\s+)", "\n".join(each)) for each in (old, new))
    matcher = SequenceMatcher(None, was[::2], now[::2], autojunk=False)
    for a, b, size in matcher.get_matching_blocks() if was[::2] != now[::2] else ():
        for n in range(1, 2 * size - 1, 2):
            had, has = was[2 * a + n].count("\n"), now[2 * b + n].count("\n")
            if has < had or (has, had) == (1, 0):  # a new blank line is no slip
                now[2 * b + n] = was[2 * a + n]
    return "".join(now).split("\n")


def slip(old: Sequence[str], new: Sequence[str], request: str) -> str:
    """The first line that only lost words, or had its marks changed beside a real edit, unasked."""
    (was, _), (now, _) = _filled(old), _filled(new)
    is_reworded = _words(was) != _words(now)
    for tag, a1, a2, b1, b2 in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        had, has = was[a1:a2], now[b1:b2]
        is_idle = not _words(has) - _words(had) if has else not _words(had)
        changed = " ".join(set(" ".join(had).split()) ^ set(" ".join(has).split()))
        if tag != "equal" and had and is_idle and is_reworded and changed:
            if _words([changed]).keys().isdisjoint(_words([request])):
                return had[0][:80]
    return ""


def differences(old: list[str], new: list[str]) -> list[_Edit]:
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(old[a1:a2], new[b1:b2]) for tag, a1, a2, b1, b2 in opcodes if tag != "equal"]


def strays(old: Sequence[str], new: Sequence[str], request: str) -> list[_Edit]:
    """Where some edits change a word of the request, those that share no word with them."""
    every = differences(_filled(old)[0], _filled(new)[0])
    words = [gained(was, now) | gained(now, was) for was, now in every]
    said, asked = set(re.findall(r"\w+", request)), ranking.stems(request)
    tied = [it for it in words if it & said or ranking.stems(" ".join(it)) & asked]
    known = set[str]().union(*tied)
    return [it for it, own in zip(every, words, strict=True) if tied and own and not own & known]


def gained(old: Sequence[str], new: Sequence[str]) -> set[str]:
    """The words that some lines have more often than they had."""
    was, now = (Counter(re.findall(r"\w+", " ".join(it))) for it in (old, new))
    return set(now - was)


def _margin(lines: Sequence[str]) -> str:
    return min((indent_of(line) for line in lines if line.strip()), key=len, default="")


def indented_like(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The copy, with the tabs and the margin that models drop."""
    tabs = _margin([line for line in old if line.startswith("\t")]).count("\t")
    spaced = [line for line in new if line.startswith(" ") and line not in old]
    if tabs and not any(line.startswith("\t") for line in new):
        unit = " " * max(len(_margin(spaced)) // tabs, 1)
        new = [indent_of(s).replace(unit, "\t") + s.lstrip() if s in spaced else s for s in new]
    is_in_place = next(filter(str.strip, old), "") in new
    lost = "" if is_in_place else _margin(old)[len(_margin(new)) :]
    return [lost + line if line.strip() else line for line in new]


def gaps(old: Sequence[str], new: Sequence[str], path: Path) -> Iterator[Gap]:
    """Lines that were moved or wrapped anew are not lacking, nor is a reworded paragraph."""
    is_prose = sections.is_prose(path) or files.is_source(path)
    (was, rows), (now, copies) = _filled(old), _filled(new)
    opcodes = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    edits = [each[1:] for each in opcodes if each[0] != "equal"]
    written = {line for _, _, b1, b2 in edits for line in now[b1:b2]}
    for block in edits:
        missing = _words(was[block[0] : block[1]]) - _words(now[block[2] : block[3]])
        for a1, a2, b1, b2 in _unpaired(was, now, block, is_anchored=len(opcodes) > 1):
            if not (gone := [line for line in was[a1:a2] if line not in written]):
                continue
            words, is_changed = _words(gone), block[2] < block[3]
            runs_on = is_prose and is_changed and gone[0][0].islower()
            is_reworded = (
                rows[a2] - rows[a1 + 1] < a2 - a1
                and len(gone) <= b2 - b1 + (is_prose and (runs_on or b1 < b2))
                and sections.keys(path, gone) <= sections.keys(path, now[b1:b2])
            )
            lives_on = is_changed and 2 * (words & missing).total() < max(words.total(), 1)
            if not is_reworded and not lives_on:
                yield Gap(
                    slice(rows[a1] + 1, rows[a2 + 1]),
                    slice(copies[b1] + 1, copies[b2 + 1]),
                    is_clean=b1 == b2 and len(gone) == a2 - a1 and not runs_on,
                )


def _filled(lines: Sequence[str]) -> tuple[list[str], list[int]]:
    """The lines that aren't blank, and their numbers between those of the two ends."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    return [lines[number].strip() for number in numbers], [-1, *numbers, len(lines)]


def _words(lines: Sequence[str]) -> Counter[str]:
    return Counter(re.findall(r"\w+", " ".join(lines).lower()))


def _unpaired(
    was: list[str], now: list[str], block: tuple[int, int, int, int], is_anchored: bool
) -> Iterator[tuple[int, int, int, int]]:
    """What is left of a changed block, less each line that starts like a new one and resembles it.

    With no line in common, a like line may as well be a new one, so only the first can pair.
    """
    a1, a2, b1, b2 = block
    for at in range(b1, b2) if a2 - a1 > b2 - b1 or is_anchored else ():
        key = re.findall(r"\W*\w*", now[at])[0]
        same = [line for line in was[a1 : a2 if is_anchored else 1] if line.startswith(key)]
        if close := get_close_matches(now[at], same, 1, 0.6):
            found = was.index(close[0], a1)
            yield a1, found, b1, at
            a1, b1 = found + 1, at + 1
    yield a1, a2, b1, b2


def added(path: Path, old: Sequence[str], new: Sequence[str]) -> list[str]:
    """What is new in a reply that was to hold nothing else. Models retype the lines on either side
    of it: from a heading or to the end before it, and from there on or from a heading after it."""
    (was, rows), (now, copies) = _filled(old), _filled(new)
    code = sections.in_code_blocks(path, new)
    titles = {0, *(rows.index(n) - 1 for n in sections.starts(path, old))}
    runs = (
        (at, size)
        for size in range(min(len(was), len(now)), 0, -1)
        for at in sorted({*titles, len(was) - size})
        if was[at : at + size] == now[:size] and _words(now[:size]) and copies[size + 1] not in code
    )
    at, head = next(runs, (0, 0))
    rests = [was[n:] for n in {*titles, at + head}]
    cuts = (n for n in range(head, len(now)) if copies[n + 1] not in code)
    tail = next((n for n in cuts if any(now[n:] == it[: len(now) - n] for it in rests)), len(now))
    return list(new[copies[head + 1] : copies[tail] + 1]) if head < tail else []


def keeps_all(old: Sequence[str], new: Sequence[str]) -> bool:
    copy = iter(_filled(new)[0])
    return all(line in copy for line in _filled(old)[0])
