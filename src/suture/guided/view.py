"""Show a model only the lines that matter, and carry its changes back to the full text.

Docstrings, comments, blank lines and distant code are never shown, so the model can't lose or
retype them. A line that it merely copies keeps its bytes, whatever quotes the model prefers.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise

from suture.guided.asking import Rejected
from suture.source.layout import STRING, indent_of

FOLD = "..."
_WITH_CHARS = ("C", "Go", "Java", "Rust")
"""In these, `'a'` and `"a"` differ."""
_WITHOUT_SEMICOLONS = ("JavaScript", "TypeScript", "TSX")
_Block = tuple[str, int, int, int, int]
_words = re.compile(r"\w+").findall


@dataclass(frozen=True)
class _Row:
    """One line of the view."""

    shown: str
    lines: tuple[str, ...]
    """The line itself, or all those that a fold stands for."""
    above: tuple[str, ...]
    """The hidden comments and blank lines before it."""
    folded: bool = False

    @property
    def has_comments(self) -> bool:
        return any(map(str.strip, self.above))


def has_fold(text: str) -> bool:
    return FOLD in map(str.strip, text.split("\n"))


def _key(line: str, comment: str, language: str) -> str:
    """A line less what a model changes without meaning to: quotes, spacing, a comment, and a
    semicolon that the language doesn't need."""

    def plain(piece: re.Match[str]) -> str:
        if language in _WITH_CHARS or not piece[1] or re.search("^`|.['\"].", piece[1]):
            return piece[1] or ""
        return f'"{piece[1][1:-1]}"'

    trailing = rf"\s+{comment}.*|" if comment else ""
    key = re.sub(rf"({STRING}|`[^`]*`)|{trailing}\s+", plain, line.strip())
    return key.removesuffix(";") if language in _WITHOUT_SEMICOLONS else key


class View:
    """Line numbers count from 0 within `lines`, a symbol's source."""

    def __init__(
        self,
        lines: list[str],
        hidden: Collection[int],
        folded: Collection[int] = (),
        *,
        verbatim: Collection[int] = (),
        unit: str = "    ",
        comment: str = "#",
        language: str = "",
    ) -> None:
        """`verbatim` lines start inside a string, so their spacing is part of its value."""
        code = (line for n, line in enumerate(lines) if n not in hidden and n not in verbatim)
        self._base, self._unit = indent_of(next(code, "")), unit
        self._key = partial(_key, comment=comment, language=language)
        self._verbatim = {lines[number] for number in verbatim}
        self._rows: list[_Row] = []
        above: list[str] = []
        for number, line in enumerate(lines):
            if number in hidden:
                above.append(line)
                continue
            shown = line if number in verbatim else self._shown(line)
            last = self._rows[-1] if self._rows else None
            if number not in folded:
                self._rows.append(_Row(shown, (line,), tuple(above)))
            elif last and last.folded:
                self._rows[-1] = replace(last, lines=(*last.lines, *above, line))
            else:
                self._rows.append(_Row(indent_of(shown) + FOLD, (line,), tuple(above), True))
            above = []
        self._tail = above

    @property
    def text(self) -> str:
        return "\n".join(row.shown for row in self._rows)

    def merge(self, reply: str, verbatim: Collection[int] = ()) -> str:
        """The full text, with the changes that turn the view into `reply`."""
        old, new = self._rows, list(self._written(reply, verbatim))
        was, now = ([self._key(row.shown) for row in each] for each in (old, new))
        blocks: list[_Block] = []
        # Where a fold is missing, only their depths tell which of them are there.
        is_lacking = now.count(FOLD) < was.count(FOLD)
        left, right = (
            [row.shown if is_lacking and key == FOLD else key for row, key in zip(*it, strict=True)]
            for it in ((old, was), (new, now))
        )
        for op, a1, a2, b1, b2 in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
            # Shown folds, a model makes its own of the lines that it leaves alone.
            is_kept = any(row.folded for row in old) and set(now[b1:b2]) == {FOLD}
            blocks.append(("kept" if is_kept and op != "equal" else op, a1, a2, b1, b2))
        above: dict[int, list[str]] = defaultdict(list)
        for a, b in sorted(_heirs(old, new, blocks).items()):
            above[b] += self._shifted(old[a].above, old[a], new[b])
        out: list[str] = []
        for tag, a1, a2, b1, b2 in blocks:
            rows, lines = old[a1:a2], list[str]()
            for n, copy in enumerate(new[b1:b2]):
                is_added = b2 - b1 > a2 - a1 and (n or not rows)  # it keeps its own blank lines
                lines += above[b1 + n] or (copy.above if is_added else ())
                is_copy = tag == "equal"
                lines += self._shifted(rows[n].lines, rows[n], copy) if is_copy else copy.lines
            if tag != "equal":
                lines = _whole(rows) if tag == "kept" else self._with_folds(rows, now[b1:b2], lines)
            out += lines
        return "\n".join([*out, *self._tail])

    def _written(self, reply: str, verbatim: Collection[int]) -> Iterator[_Row]:
        blanks: list[str] = []
        for number, line in enumerate(reply.rstrip().split("\n")):
            if line.strip() or number in verbatim:
                real = line if number in verbatim else self._real(line)
                yield _Row(line, (real,), tuple(blanks))
                blanks = []
            else:
                blanks.append("")

    def _shown(self, line: str) -> str:
        line = line.removeprefix(self._base)
        indent = indent_of(line)
        return indent.replace(self._unit, "    ") + line.removeprefix(indent)

    def _real(self, line: str) -> str:
        indent = indent_of(line)
        return self._base + indent.replace("    ", self._unit) + line.removeprefix(indent)

    def _shifted(self, lines: Sequence[str], row: _Row, to: _Row) -> Iterator[str]:
        """Lines that belong to a row, at the depth of the line that it has become."""
        old, new = indent_of(row.lines[0]), indent_of(to.lines[0])
        stays = indent_of(row.shown) == indent_of(to.shown) or row.lines[0] in self._verbatim
        for each in lines:
            moves = each.strip() and each.startswith(old) and each not in self._verbatim
            yield new + each.removeprefix(old) if moves and not stays else each

    def _with_folds(self, rows: list[_Row], new: list[str], lines: list[str]) -> list[str]:
        """The `lines` that take the place of some rows, and what their folds stand for."""
        real = [row for row in rows if not row.folded]
        if len(rows) == 1 and not real and self._are_new_entries(rows[0], new):
            return [*lines, *_whole(rows)]
        opening = rows[:1] if rows and rows[0].folded else []
        closing = rows[-1:] if len(rows) > 1 and rows[-1].folded else []
        if len(opening) + len(real) + len(closing) != len(rows) or (new and rows and not real):
            raise Rejected(f"Each `{FOLD}` line stands for code that stays. Copy it as it is.")
        return [*_whole(opening), *lines, *_whole(closing)]

    def _are_new_entries(self, fold: _Row, new: list[str]) -> bool:
        """To a long table, a model adds where a fold was. In code, it may be guessing the fold."""
        known = set(map(self._key, fold.lines))
        keys = [*new, self._key(fold.lines[0])]
        return all(key.endswith(",") for key in keys) and known.isdisjoint(keys[:-1])


def _whole(rows: list[_Row]) -> list[str]:
    return [line for row in rows for line in (*row.above, *row.lines)]


def _heirs(old: list[_Row], new: list[_Row], blocks: list[_Block]) -> dict[int, int]:
    """For each row, the line of the reply that gets what was hidden above it.

    Comments follow their line if it is rewritten or moved, and go if it is deleted.
    """
    heirs: dict[int, int] = {}
    fresh = [b for tag, _, _, *lines in blocks if tag != "equal" for b in range(*lines)]
    for (last, gone, _, added, _), (tag, a1, a2, b1, b2) in pairwise([("", 0, 0, 0, 0), *blocks]):
        rows, lines = [a for a in range(a1, a2) if not old[a].folded], range(b1, b2)
        if tag == "equal":
            heirs |= zip(range(a1, a2), lines, strict=True)
            depth, is_start = indent_of(old[a1].shown), not (old[a1].above or old[gone].folded)
            is_shifted = depth != indent_of(new[b1].shown)
            is_gap = not old[gone].has_comments and depth == indent_of(old[gone].shown)
            if last == "insert" and is_shifted and not old[a1].has_comments:
                heirs[a1] = added
            elif last == "delete" and is_start and (is_shifted or is_gap):
                heirs[gone] = b1
        for n, a in enumerate(rows if tag in ("replace", "delete") else ()):
            found = _like(old[a], new, lines[1:], 0.35) if n else []
            found += _like(old[a], new, fresh, 0.5) if old[a].has_comments else []
            if lines and not n:
                found = [b for b in lines if _words(new[b].shown)] or [b1]
            elif len(rows) == len(lines) or (old[a].has_comments and lines[1:] and not found):
                found = [min(b1 + n, b2 - 1)]
            heirs |= zip([a], found, strict=False)
    return heirs


def _like(row: _Row, new: list[_Row], among: Sequence[int], least: float) -> list[int]:
    """The lines that share at least so much of their words with a row, the likest first."""
    own, others = set(_words(row.shown)), ((b, set(_words(new[b].shown))) for b in among)
    likeness = {b: len(own & other) / len(own | other) for b, other in others if other}
    return sorted((b for b in likeness if likeness[b] >= least), key=lambda b: -likeness[b])
