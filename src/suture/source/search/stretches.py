"""Runs of lines that are no symbol: imports, top-level statements, and part of a text."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from suture.source.draft import Draft
from suture.source.model import Symbol
from suture.source.search import files, ranking
from suture.source.search.request import Request

Lines = tuple[int, int]
"""The first and last, counted from 1."""

SMALL_FILE = 60
"""A file with no more lines of code than this can be rewritten whole."""
_WINDOW = 24
IMPORT = re.compile(
    r"(?m)^(?:import \([^)]*\)|from \S+ import \([^)]*\)|(?:import|use) [^\n;{]*\{[^}]*\}.*"
    r"|from \S+ import .*|import\b.*|(?:pub )?use .*;|#include\b.*|(?:const|var) .* = require\(.*)"
)


def is_small(draft: Draft, path: Path) -> bool:
    text = draft.text(path)
    filled = len(re.findall(r"(?m)^[ \t]*\S", text)) if len(text) < 6000 else len(text)
    return filled <= (SMALL_FILE if files.is_source(path) else _WINDOW)


def imports(draft: Draft, path: Path) -> Lines | None:
    """The first run of import statements, if there is one."""
    text, start, end = draft.text(path), -1, 0
    for found in IMPORT.finditer(text):
        if start >= 0 and re.search(r"(?m)^\s*[^\s#/]", text[end : found.start()]):
            break
        start, end = found.start() if start < 0 else start, found.end()
    if start < 0:
        return None
    return text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 1


def top_level(text: str, symbols: Sequence[Symbol]) -> list[Lines]:
    """The runs of a source file's lines that are in no definition, and hold a statement."""
    text = IMPORT.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = re.sub(
        r'(?ms)^(?:[rR]?""".*?"""|/\*.*?\*/|(?:#|//|package )[^\n]*)',
        lambda found: "\n" * found[0].count("\n"),
        text,
    )
    lines = text.split("\n")
    kinds = ["statement" if line.strip() else "" for line in lines]
    for symbol in reversed(symbols):
        size = symbol.end_line - symbol.start_line + 1
        kind = "constant" if symbol.kind == "constant" else "definition"
        kinds[symbol.start_line - 1 : symbol.end_line] = [kind] * size
    runs = []
    for is_inside, group in groupby(enumerate(kinds, 1), lambda each: each[1] == "definition"):
        filled = [(number, kind) for number, kind in group if kind]
        if not is_inside and any(kind == "statement" for _, kind in filled):
            runs.append((filled[0][0], filled[-1][0]))
    return runs


def best(draft: Draft, path: Path, request: Request) -> Lines | None:
    """The lines of a file that a request is most likely about, leaving its definitions aside."""
    lines = draft.text(path).removesuffix("\n").split("\n")
    is_source = files.is_source(path)
    runs = top_level(draft.text(path), draft.symbols(path)) if is_source else [(1, len(lines))]
    numbers = [number for first, last in runs for number in range(first, last + 1)]
    scores = ranking.passages(request, [lines[number - 1][:300] for number in numbers])
    if not any(scores):
        return None
    # A key is known by its section too, so the lines above a line speak for it.
    near = [s and s + max(scores[max(i - 8, 0) : i], default=0) / 3 for i, s in enumerate(scores)]
    number = numbers[near.index(max(near))]
    first, last = next(run for run in runs if run[0] <= number <= run[1])
    if is_source and last - first < SMALL_FILE:
        return first, last
    low, high = max(first, number - _WINDOW // 3), min(last, number + _WINDOW // 2)
    opens = [n for n in range(first, last + 1) if n == first or _opens(lines, n, is_source)]
    if is_source:  # half a statement can't be rewritten
        low = max(n for n in opens if n <= low)
        high = min((n for n in opens if n > high), default=last)
    opens = [n for n in opens if low <= n <= high]
    start = next((n for n in opens if n <= number), low)
    end = next((n - 1 for n in reversed(opens) if n > number and high < last), high)
    return start, end


def _opens(lines: list[str], number: int, is_source: bool) -> bool:
    """Whether a statement or a paragraph starts at a line."""
    if is_source:
        return bool(re.match(r"(?!else|elif|except|finally|catch)\w", lines[number - 1]))
    return bool(lines[number - 1].strip()) and not lines[number - 2].strip()
