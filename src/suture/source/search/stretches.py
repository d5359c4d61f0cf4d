"""Runs of lines that are no symbol: imports, top-level statements, and part of a text."""

import re
from collections.abc import Sequence, Set
from itertools import groupby, islice, pairwise
from pathlib import Path

from suture.source import private
from suture.source.draft import Draft
from suture.source.layout import indent_of
from suture.source.model import Symbol
from suture.source.search import files, ranking, sections
from suture.source.search.focus import Outline
from suture.source.search.request import Request

Lines = tuple[int, int]
"""The first and last, counted from 1."""

SMALL_FILE = 60
"""A file with no more lines of code than this can be rewritten whole."""
_WINDOW, _SECTION = 24, 40
_MOST_FILES = 30
_AS_WRITTEN = re.compile(r"(?<=\s)(?:[A-Z]|[-:@$]+\w)[\w-]*")
"""A word that is copied from a text, such as `Basket`, `--count` or `:members`."""
_VERSION = re.compile(r"\d+(?:\.\d+)+")
TEST = re.compile(r"(?m)^\s*(?:it|test)\(['\"`]")
_SET_UP = re.compile(r"\s*(?:before(?:Each|All)?\(|(?:const|let|var) )")
_COMMENT_OR_PACKAGE = re.compile(r'(?ms)^(?:[rR]?""".*?"""|/\*.*?\*/|(?:#|//|package )[^\n]*)')
IMPORT = re.compile(
    r"(?m)^(?:import \([^)]*\)|from \S+ import \([^)]*\)|(?:import|use) [^\n;{]*\{[^}]*\}.*"
    r"|(?:from \S+ )?import\b(?:.*\\\n)*.*|(?:pub )?use .*;|#include\b.*"
    r"|(?:const|var) .* = require\(.*)"
)


def is_small(draft: Draft, path: Path) -> bool:
    text = draft.text(path)
    filled = len(re.findall(r"(?m)^[ \t]*\S", text)) if len(text) < 6000 else len(text)
    return filled <= (SMALL_FILE if files.is_source(path) else _WINDOW)


def imports(draft: Draft, path: Path, names: Set[str] | None = None) -> Lines | None:
    """The first run of import statements, if there is one and it has one of the `names`."""
    text, start, end = draft.text(path), -1, 0
    for found in IMPORT.finditer(text):
        if start >= 0 and re.search(r"(?m)^\s*[^\s#/]", text[end : found.start()]):
            break
        start, end = found.start() if start < 0 else start, found.end()
    words = re.findall(r"(?<=[ ,{/<'\"])(?!import\b|from\b|as\b)\w+", text[start:end])
    if start < 0 or (names is not None and names.isdisjoint(words)):
        return None
    return text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 1


def top_level(text: str, symbols: Sequence[Symbol]) -> list[Lines]:
    """The runs of a source file's lines that are in no definition, and hold a statement."""
    for no_statement in (IMPORT, _COMMENT_OR_PACKAGE):
        text = no_statement.sub(lambda found: "\n" * found[0].count("\n"), text)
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


def run_at(draft: Draft, path: Path, line: int) -> Lines | None:
    """The imports or top-level statements that a line is among, if they are few."""
    if not files.is_source(path):
        return None
    runs = filter(None, [imports(draft, path), *top_level(draft.text(path), draft.symbols(path))])
    return next(((a, b) for a, b in runs if a <= line <= b and b - a < SMALL_FILE), None)


def sole_script(draft: Draft, paths: Sequence[Path], request: Request) -> Path | None:
    """The one source file that has a string of the request, if that is outside its definitions,
    as a route's path or a test's title may be."""
    routes = [word for word in request.paths if word[0] == "/"]
    for text in [it for it in (*routes, *request.quoted) if len(it) > 3][:3]:
        string = re.compile(rf"['\"`]{re.escape(text)}['\"`]")
        held = islice(draft.holding(filter(files.is_source, paths), text), _MOST_FILES)
        found = [path for path, document in held if string.search(document.text)]
        own = [path for path in found if not files.is_test(draft, path)] or found
        for path in private.public(draft.root.path, own) if len(own) == 1 else ():
            lines = draft.text(path).split("\n")
            runs = top_level(draft.text(path), draft.symbols(path))
            if any(string.search("\n".join(lines[a - 1 : b])) for a, b in runs):
                return path
    return None


def called_test(text: str) -> tuple[str, int] | None:
    """Where tests are calls, as in `it("works", ...)`: the shortest with its groups and their
    set-up, and the line on which the last test of its group ends."""
    lines = text.split("\n")
    code = [number for number, line in enumerate(lines) if line.strip()]
    outline = Outline(lines, code)
    tests = [outline.extent(at) for at, line in enumerate(outline.lines) if TEST.match(line)]
    if not tests:
        return None
    example = min(tests, key=len)
    indent = indent_of(outline.lines[example.start])
    group, shown = range(len(code)), {*example}
    at, groups = example.start, {-1}
    while indent_of(outline.lines[at]) and at:
        around = outline.extent(at := outline.parent(at))
        group, groups = min(group, around, key=len), {*groups, at}
        shown |= {at, around[-1]}
    for at, line in enumerate(outline.lines):
        if _SET_UP.match(line) and not IMPORT.match(line):
            if (outline.parent(at) if indent_of(line) else -1) in groups:
                shown |= set(block if len(block := outline.extent(at)) < _WINDOW // 2 else ())
    end = max(t[-1] for t in tests if t[0] in group and indent_of(outline.lines[t[0]]) == indent)
    return "\n".join(outline.lines[at] for at in sorted(shown)[:SMALL_FILE]), code[end] + 1


def best(draft: Draft, path: Path, request: Request) -> Lines | None:
    """The lines of a file that a request is most likely about, leaving its definitions aside."""
    text, request = draft.text(path), Request(request.text.replace(path.name, ""))
    lines, is_source = text.removesuffix("\n").split("\n"), files.is_source(path)
    if (entry := sections.newest_entry(path, lines)) and not _points_back(request, path, lines):
        return _in_text(path, lines, entry.start + 1)
    runs = top_level(text, draft.symbols(path)) if is_source else [(1, len(lines))]
    numbers = [number for first, last in runs for number in range(first, last + 1)]
    names = [] if is_source else _AS_WRITTEN.findall(request.text)[:20]
    scores = ranking.passages(request, [lines[n - 1][:300] for n in numbers], names=names)
    if not any(scores):
        return None
    for title in sections.headings(path, lines) if sections.is_prose(path) else ():
        scores[title] *= 1 + 3 * ranking.share(lines[title], request)
    for number in () if is_source else (n for n, score in enumerate(scores) if score):
        scores[number] *= 1 + ranking.share(" ".join(sections.keys(path, [lines[number]])), request)
    # A key is known by its section too, so the lines above a line speak for it.
    near = [
        own and own + max((scores[i - d] / (2 + d) for d in range(1, min(i, 8) + 1)), default=0)
        for i, own in enumerate(scores)
    ]
    number = numbers[near.index(max(near))]
    if not is_source:
        return _in_text(path, lines, number)
    first, last = next(run for run in runs if run[0] <= number <= run[1])
    if last - first < SMALL_FILE:
        return first, last
    statement = re.compile(r"(?!else|elif|except|finally|catch)\w")  # half of one won't parse
    opens = [n for n in range(first + 1, last + 1) if statement.match(lines[n - 1])]
    return _around(number, [first, *opens, last + 1], len(lines))


def _points_back(request: Request, path: Path, lines: list[str]) -> bool:
    """Whether a request gives the version of a changelog's entry, or quotes words that it has."""
    titles = " ".join(lines[number] for number in sections.headings(path, lines))
    quoted = [each for each in request.quoted if f"`{each}`" not in request.text]
    versions = set(_VERSION.findall(titles)) & set(_VERSION.findall(request.text))
    return bool(versions) or any(each in line for each in quoted for line in lines)


def _in_text(path: Path, lines: list[str], number: int) -> Lines:
    """A section, with its subsections if they fit; whole tables; or else whole paragraphs."""
    opens = sorted({1, *(n + 1 for n in sections.starts(path, lines)), len(lines) + 1})
    first, end = next(pair for pair in pairwise(opens) if number < pair[1])
    if marks := re.match(r"#+(?= )", lines[first - 1]) if sections.is_prose(path) else None:
        peers = (n for n in opens[:-1] if n > first and not lines[n - 1].startswith(f"{marks[0]}#"))
        end = whole if (whole := next(peers, opens[-1])) - first <= _SECTION else end
    if entry := sections.newest_entry(path, lines):
        end = entry.stop + 1 if number == entry.start + 1 else end
    if end - first <= _SECTION:
        return (first, end - 1) if sections.is_prose(path) else _around(number, opens, _SECTION)
    code = sections.in_code_blocks(path, lines) if sections.is_prose(path) else ()
    filled = [n for n in range(first, end - 1) if lines[n].strip() and n not in code]
    opens = [first, *(n + 1 for n in filled if not lines[n - 1].strip()), end]
    first, last = _around(number, opens, _SECTION)
    if "".join(lines[first - 1 : last]).rstrip().endswith(":"):  # a list or an example follows
        last = min(next((n for n in opens if n > last + 1), end) - 1, last + _WINDOW)
    return first, last


def _around(number: int, opens: list[int], longest: int) -> Lines:
    """A window on a line, which cuts a part in two only if that has over `longest` lines."""
    low, high = max(opens[0], number - _WINDOW // 3), min(opens[-1], number + _WINDOW // 2 + 1)
    first, end = next(pair for pair in pairwise(opens) if number < pair[1])
    if end - first > longest:
        return max(first, low), min(end, high) - 1
    near = [first, end, *(n for n in opens if low <= n <= high)]
    return min(near), max(near) - 1
