"""Put lines into a text, or take them out, with the blank lines that the place calls for.

Line numbers count from 1, and a text's final newline stays as it is, present or not.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
"""A string literal on one line, in most languages."""


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t\f"))].rpartition("\f")[2]


def units(text: str) -> list[str]:
    """The steps by which blocks are indented in a text, the commonest first."""
    steps = Counter(
        indent_of(inner).removeprefix(indent_of(outer))
        for outer, inner in pairwise(line for line in text.split("\n") if line.strip())
        if outer.rstrip().endswith("{") and inner.startswith(indent_of(outer))
    )
    return [step for step, _ in steps.most_common() if step]


def preamble(lines: list[str]) -> int:
    """How many lines open a file and must stay first: a shebang, an encoding, a licence."""
    comments = len(list(takewhile(lambda line: line.startswith("#"), lines)))
    is_about_code = comments < len(lines) and lines[comments].strip()
    fixed = [n for n, line in enumerate(lines[:2], 1) if re.match("#!|#.*coding[:=]", line)]
    return max(fixed, default=0) if is_about_code else comments


def trimmed(code: str) -> str:
    """Without the blank lines at either end."""
    lines = code.split("\n")
    filled = [i for i, line in enumerate(lines) if line.strip()] or [0]
    return "\n".join(lines[filled[0] : filled[-1] + 1])


def _split(text: str) -> tuple[list[str], str]:
    if not text:
        return [], "\n"
    return text.removesuffix("\n").split("\n"), "\n" if text.endswith("\n") else ""


def blanks_before(lines: list[str], line: int) -> int:
    return next((n for n in range(line - 1) if lines[line - 2 - n].strip(" \t")), line - 1)


def blanks_after(lines: list[str], line: int) -> int:
    rest = len(lines) - line
    return next((n for n in range(rest) if lines[line + n].strip(" \t")), rest)


def usual(gaps: Iterable[int], default: int) -> int:
    counts = Counter(gaps)
    return counts.most_common(1)[0][0] if counts else default


def insert(text: str, after_line: int, code: str, above: int = 0, below: int = 0) -> str:
    """Insert `code` with at least so many blank lines between it and its neighbours."""
    lines, final = _split(text)
    before, after = blanks_before(lines, after_line + 1), blanks_after(lines, after_line)
    top = above - before if after_line > before else 0
    bottom = below - after if after_line + after < len(lines) else 0
    lines[after_line:after_line] = [*[""] * top, *code.split("\n"), *[""] * bottom]
    return "\n".join(lines) + final


def remove(text: str, first: int, last: int, opens: bool = False, closes: bool = False) -> str:
    """Remove lines and the narrower gap, or the inner one if they open or close a block."""
    lines, final = _split(text)
    before, after = blanks_before(lines, first), blanks_after(lines, last)
    takes_below = not closes and (opens or before >= after)
    if last + after < len(lines) and (first - before == 1 or takes_below):
        del lines[first - 1 : last + after]
    else:
        del lines[first - 1 - before : last]
    return "\n".join(lines) + final if lines else ""


def replace_lines(text: str, first: int, last: int, code: str) -> str:
    lines = text.split("\n")
    lines[first - 1 : last] = code.split("\n") if code else []
    return "\n".join(lines)


def item_span(text: str, items: Sequence[tuple[int, int]], index: int) -> tuple[int, int]:
    """What goes when an item leaves a Python list, given each item's span. Its comment goes too."""
    start, end = items[index]
    line = text.rfind("\n", 0, start) + 1
    rest = re.compile(r"[ \t]*,?[ \t]*((?:#.*)?\n)?").match(text, end)
    assert rest
    if rest[1] and not text[line:start].strip() and not text.endswith("\\\n", 0, line):
        return line, rest.end()
    before = items[index - 1][1]
    if index and "#" not in text[before:start] and (before > line or "," not in rest[0]):
        return before, end
    return start, rest.start(1) if rest[1] else rest.end()
