"""Put what is new in a reply into a text, beside its like. No old line changes.

Lines count from 0 here.
"""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from suture.guided import retyping
from suture.source import layout
from suture.source.search import sections
from suture.source.search.sections import DATE

_KIND = re.compile(r"\s*(?:[-*+] |\||\$ |[\w.]+\()")
"""How the lines of one list, table or series of examples all start."""


def inserted(
    path: Path, lines: list[str], part: range, shown: list[str], reply: list[str], request: str
) -> list[str]:
    """`shown` is what the model saw of the `part`. It may have retyped some or all of that."""
    entry = sections.newest_entry(path, lines)
    start = next((number for number in part if lines[number] == reply[0]), part.start)
    old, new = lines[start : part.stop], retyping.added(path, shown, reply)
    if not new:
        return lines
    if entry and part.start == entry.start:
        title = sections.title_at(path, lines, entry.start)
        below = (it for it in lines[title + 1 : entry.stop] if re.search(r"\w", it))
        dated = re.match(rf"\W*(?:\w+:? ){{0,2}}(?:{DATE.pattern})", first := next(below, ""))
        is_item = re.match(r"\s*[-*+] ", first)
        new = _opened(path, f"{lines[title]} {first * bool(dated and not is_item)}", new, request)
        if 0 in sections.entries(path, new):
            today = date.today().isoformat()
            new = [DATE.sub(lambda it: it[0] if it[0] in request else today, it) for it in new]
            return _section(path, lines, entry.start, entry.start, new)
    if retyping.keeps_all(old, reply):
        kept = retyping.with_line_ends(old, retyping.with_line_breaks(old, reply), "")
        return [*lines[:start], *kept, *lines[part.stop :]]
    if sections.starts(path, new)[:1] != [0]:
        return _beside_its_like(path, lines, part, new)
    like = None if entry else _peer(path, lines, part, new, request)
    end = part.stop if like is None else sections.extents(path, lines)[like].stop
    return _section(path, lines, sections.end_of_text(path, lines, end), like, new)


def _opened(path: Path, newest: str, new: list[str], request: str) -> list[str]:
    """An entry with a date is a release. It gains nothing unless the request gives its version,
    and the next version is the user's to choose."""
    if not DATE.search(newest) or re.findall(r"\d[\d.]+", newest)[0] in request:
        return new
    if 0 not in (entries := sections.entries(path, new)):
        return ["# Unreleased", "", *new]
    if entries[0] and not re.search(r"\d", request):
        return ["# Unreleased", *sections.below_title(path, new)]
    return new


def _peer(path: Path, lines: list[str], part: range, new: list[str], request: str) -> int | None:
    """The heading whose rank a new section takes. A model ranks its own almost at random."""
    if not sections.is_prose(path):
        return None
    extents, named = sections.extents(path, lines), sections.named(path, lines, request)
    if named and (inner := sections.inside(path, lines, named)):
        return inner[-1]
    around = [n for n, it in extents.items() if part.stop - 1 in it]
    if not sections.is_changelog(path):  # what holds all the others is the document's title
        around = [n for n in around if not all(title in extents[n] for title in extents)]
    own = sections.mark(new, sections.title_at(path, new, 0))
    return next((n for n in around if sections.mark(lines, n) == own), max(around, default=None))


def _section(path: Path, lines: list[str], at: int, like: int | None, new: list[str]) -> list[str]:
    if like is not None:
        new = sections.retitled(path, new, lines, sections.title_at(path, lines, like))
    gaps = (layout.blanks_before(lines, n + 1) for n in sections.starts(path, lines)[1:])
    return _put(lines, at, new, min(gaps, default=1))


def _beside_its_like(path: Path, lines: list[str], part: range, new: list[str]) -> list[str]:
    """After the last line that starts in the same way, or else at the end."""
    is_plain = sections.is_prose(path) and not sections.in_code_blocks(path, new)
    kind = _KIND.match(new[0]) if is_plain else None
    key = re.sub(r"^\s*[-*+] ", "- ", kind[0]) if kind else None
    like = [n for n in part if key and re.sub(r"^\s*[-*+] ", "- ", lines[n]).startswith(key)]
    if not kind or not like:
        return _put(lines, part.stop, new, int("" in lines))
    like = [n for n in like if layout.indent_of(lines[n]) == layout.indent_of(lines[like[0]])]
    start = _KIND.findall(lines[like[-1]])[0]
    new = [start + it.removeprefix(kind[0]) if it.startswith(kind[0]) else it for it in new]
    at = like[-1] + 1
    while at < len(lines) and _runs_on(lines[like[-1]], lines[at - 1 : at + 3]):
        at += 1
    gap = min((layout.blanks_before(lines, n + 1) for n in like[1:]), default=0)
    return _put(lines, at, new, gap)


def _runs_on(first: str, rest: Sequence[str]) -> bool:
    """Whether an item that has got as far as `rest[0]` takes in the next line."""
    following = next((line for line in rest[1:] if line.strip()), "")
    is_deeper = len(layout.indent_of(following)) > len(layout.indent_of(first))
    return is_deeper or bool(rest[0].strip() and re.match(r"\s*(?!```|~~~|#)\S", rest[1]))


def _put(lines: list[str], at: int, new: list[str], gap: int) -> list[str]:
    return layout.insert("\n".join(lines), at, "\n".join(new), gap, gap).split("\n")
