"""Show a model only the lines that matter, and carry its changes back to the full text.

Docstrings, comments, blank lines and distant code are never shown, so the model can't lose or
retype them. A line that it merely copies keeps its bytes, whatever quotes the model prefers.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from suture.guided.asking import Rejected
from suture.source.layout import STRING, indent_of

FOLD = "..."


@dataclass(frozen=True)
class _Row:
    """One line of the view."""

    shown: str
    lines: tuple[str, ...]
    """The line itself, or all those that a fold stands for."""
    above: tuple[str, ...]
    """The hidden comments and blank lines before it."""
    folded: bool = False


def _key(line: str, comment: str) -> str:
    """A line less what a model changes without meaning to: quotes, spacing and a comment."""

    def plain(piece: re.Match[str]) -> str:
        if not piece[1]:
            return ""
        return piece[1] if re.search("^`|.['\"].", piece[1]) else f'"{piece[1][1:-1]}"'

    trailing = rf"\s+{comment}.*|" if comment else ""
    return re.sub(rf"({STRING}|`[^`]*`)|{trailing}\s+", plain, line.strip())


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
    ) -> None:
        """`verbatim` lines start inside a string, so their spacing is part of its value."""
        code = (line for n, line in enumerate(lines) if n not in hidden and n not in verbatim)
        self._base, self._unit = indent_of(next(code, "")), unit
        self._comment = comment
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

    def merge(self, reply: str) -> str:
        """The full text, with the changes that turn the view into `reply`."""
        written = reply.rstrip().split("\n")
        numbers = [n for n, line in enumerate(written) if line.strip() or self._verbatim]
        new = [written[number] for number in numbers]
        old = [row.shown for row in self._rows]
        keys = (
            [_key(line, self._comment) for line in old],
            [_key(line, self._comment) for line in new],
        )
        out: list[str] = []
        has_folds = any(row.folded for row in self._rows)
        for tag, a1, a2, b1, b2 in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
            if tag == "equal":
                for row, line in zip(self._rows[a1:a2], new[b1:b2], strict=True):
                    out += self._copied(row, line)
            elif has_folds and {line.strip() for line in new[b1:b2]} == {FOLD}:
                # Shown folds, a model makes its own of the lines that it leaves alone.
                out += [line for row in self._rows[a1:a2] for line in (*row.above, *row.lines)]
            elif b2 - b1 > a2 - a1:  # what is added keeps the blank lines that came with it
                first = numbers[b1 - 1] + 1 if b1 and a1 == a2 else numbers[b1]
                out += self._changed(self._rows[a1:a2], written[first : numbers[b2 - 1] + 1])
            else:
                out += self._changed(self._rows[a1:a2], new[b1:b2])
        return "\n".join([*out, *self._tail])

    def _shown(self, line: str) -> str:
        line = line.removeprefix(self._base)
        indent = indent_of(line)
        return indent.replace(self._unit, "    ") + line.removeprefix(indent)

    def _real(self, line: str) -> str:
        indent = indent_of(line)
        real = self._base + indent.replace("    ", self._unit) + line.removeprefix(indent)
        return real if line.strip() else ""

    def _copied(self, row: _Row, line: str) -> Iterator[str]:
        old, new = indent_of(row.shown), indent_of(line)
        if old == new or row.lines[0] in self._verbatim:
            yield from (*row.above, *row.lines)
            return
        old, new = indent_of(row.lines[0]), indent_of(self._real(line))
        for each in (*row.above, *row.lines):
            moves = each.strip() and each.startswith(old) and each not in self._verbatim
            yield new + each.removeprefix(old) if moves else each

    def _changed(self, rows: list[_Row], lines: list[str]) -> Iterator[str]:
        real = [row for row in rows if not row.folded]
        if len(rows) == 1 and not real and self._are_new_entries(rows[0], lines):
            yield from (*map(self._real, lines), *rows[0].above, *rows[0].lines)
            return
        opening = rows[:1] if rows and rows[0].folded else []
        closing = rows[-1:] if len(rows) > 1 and rows[-1].folded else []
        if len(opening) + len(real) + len(closing) != len(rows) or (lines and rows and not real):
            raise Rejected(f"Each `{FOLD}` line stands for code that stays. Copy it as it is.")
        for row in opening:
            yield from (*row.above, *row.lines)
        if lines:  # comments on rewritten code stay; those on deleted code go with it
            comments = [each for row in real[1:] for each in row.above if each.strip()]
            yield from (*(real[0].above if real else ()), *comments)
        if len(lines) == len(real):
            yield from map(self._rewritten, real, lines)
        else:
            yield from map(self._real, lines)
        for row in closing:
            yield from (*row.above, *row.lines)

    def _are_new_entries(self, fold: _Row, lines: list[str]) -> bool:
        """To a long table, a model adds where a fold was. In code, it may be guessing the fold."""
        known = {_key(line, self._comment) for line in fold.lines}
        keys = [_key(line, self._comment) for line in (*lines, fold.lines[0])]
        return all(key.endswith(",") for key in keys) and known.isdisjoint(keys[:-1])

    def _rewritten(self, row: _Row, line: str) -> str:
        return line if row.lines[0] in self._verbatim else self._real(line)
