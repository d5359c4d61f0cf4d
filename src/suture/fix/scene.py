"""What is known of one failure: its traceback, its test, and which code is the tests' own."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from suture.errors import SutureError
from suture.fix.suite import Suite
from suture.running import output
from suture.source import languages, names, private
from suture.source.draft import Draft
from suture.source.model import Symbol
from suture.source.search.files import is_test_file

CALLABLE = ("function", "method")
SHOWN_LINES = 66
_MARKED_TEST = re.compile(r"#\[(?:\w+::)?test\b|@\w*Test\b")
_TEST_TOOLS = re.compile(r"(?:^|[/_.-])(?:test(?:ing|_?utils?|_?helpers?)|fixtures|mocks)[/_.-]")
_CHECKS = re.compile(r"\bassert|AssertionError|\bexpect\(|\bt\.(?:Fatal|Error)")
_IDLE = re.compile(r"\s*(?:$|[#@]|//|[)}\]]|.*(?:assert|expect\(|import|require|def |=> \{))")
_TEST_LINES = 12


class Scene:
    def __init__(self, draft: Draft, suite: Suite, test: str, printed: str) -> None:
        self.draft, self.suite, self.printed, root = draft, suite, printed, draft.root
        self.files = set(private.public(root.path, root.files(suffixes=languages.SUFFIXES)))
        frames = ((self._file(name), line) for name, line in output.frames(printed))
        self.frames = [(path, n) for path, n in frames if path and 0 < n <= len(self.lines(path))]
        self._scripts = list(filter(None, map(self._file, re.findall(r"[^\s'\"]+", suite.command))))
        own = [*self._scripts, *filter(None, [self._file(output.file_of(test))])]
        self.test_source = "\n".join(line for path in own for line in self.lines(path))
        self.statement, self.setup, self._test_file = "", list[str](), ""
        for failing in [it for it in self.frames if self.is_test(it[0], self.around(*it))][:1]:
            self._read_test(*failing, printed.partition("def ")[0] if "[" in test else "")

    def _read_test(self, path: Path, line: int, heading: str) -> None:
        """The failing test, its statement that failed, and the lines that lead up to that."""
        lines, symbol, text = self.lines(path), self.around(path, line), ""
        # In JavaScript a test has no name as a function, and lasts until the next one starts.
        starts = [n for n, it in enumerate(lines) if re.match(r"\s*(?:test|it)\(", it)]
        own = next(it for it in pairwise([0, *starts, len(lines)]) if it[1] >= line)
        first, last = (symbol.start_line - 1, symbol.end_line) if symbol.kind else own
        self._test_file, self.test_source = path.name, "\n".join(lines[first:last])
        before = lines[first : line - 1][-_TEST_LINES:]
        self.setup = [it.strip()[:160] for it in before if not _IDLE.match(it)]
        for each in lines[line - 1 :][:_TEST_LINES]:
            if not text or sum(map(text.count, "([")) > sum(map(text.count, ")]")):
                text = f"{text} {each.strip()}".strip()
        # Under a test's heading, pytest gives the values of its parameters.
        given = dict(re.findall(r"(?m)(\w+) = ([^<\n]*?)(?:, (?=\w+ = )|$)", heading))
        word = r"""(?<![\w.'"])\w+(?![\w(='"])"""
        self.statement = re.sub(word, lambda it: given.get(it[0], it[0]), text)

    def lines(self, path: Path) -> list[str]:
        with suppress(SutureError, OSError):
            return self.draft.text(path).split("\n")
        return []

    def symbols(self, path: Path) -> Sequence[Symbol]:
        with suppress(SutureError, OSError):
            return self.draft.symbols(path)
        return []

    def source(self, path: Path, symbol: Symbol) -> str:
        return self.draft.text(path)[symbol.start : symbol.end]

    def around(self, path: Path, line: int) -> Symbol:
        """The outermost short function that holds a line, or the innermost symbol, or else its
        paragraph."""
        holders = [it for it in self.symbols(path) if it.start_line <= line <= it.end_line]
        if holders:
            functions = [it for it in holders if it.kind in CALLABLE]
            short = (it for it in functions if it.end_line - it.start_line < SHOWN_LINES)
            return next(short, names.innermost(functions or holders, line) or holders[0])
        gaps = [n for n, it in enumerate(["", *self.lines(path), ""]) if not it.strip()]
        first = max(line - 11, *(n for n in gaps if n < line)) + 1
        last = min(line + 11, *(n for n in gaps if n > line), len(self.lines(path)) + 1) - 1
        return Symbol(f"line {first}", "", "", "", first, last, 0, 0)

    def is_test(self, path: Path, symbol: Symbol) -> bool:
        text = self.source(path, symbol)
        named = re.search(r"(?:^|\.)[Tt]ests?(?![a-z])", symbol.name) or _MARKED_TEST.search(text)
        scripted = path in self._scripts and ("assert" in text or not symbol.kind)
        return bool(named) or scripted or is_test_file(self.draft.root.show(path))

    def serves_tests(self, path: Path, symbol: Symbol) -> bool:
        """Whether only tests use it. So it is with a library's own functions, so it must also
        check and return nothing, be among test tools, or stand beside the tests' real subject."""
        code, show = self.source(path, symbol), self.draft.root.show
        if self.is_test(path, symbol) or _TEST_TOOLS.search(show(path)):
            return True
        subject = re.sub(r"^test_|[._-]?(?:[Tt]est|spec)(?=\.)", "", self._test_file)
        beside = subject in {it.name for it in self.files} - {self._test_file, path.name}
        checks = _CHECKS.search(code) and not re.search(r"\breturn +\w", code)
        users = self._holding([symbol.short_name, *[path.stem] * beside])
        unused = beside or (checks and self.draft.text(path).count(symbol.short_name) == 1)
        return bool(unused) and all(it == path or is_test_file(show(it)) for it in users)

    def defining(self, wanted: Collection[str]) -> Iterator[tuple[Path, Symbol]]:
        for path in self._holding(wanted):
            yield from ((path, it) for it in self.symbols(path) if it.short_name in wanted)

    def _holding(self, words: Collection[str]) -> Iterator[Path]:
        pattern = re.compile("|".join(map(re.escape, words)).encode())
        small = (it for it in sorted(self.files) if words and it.stat().st_size < 2**20)
        return (it for it in small if pattern.search(it.read_bytes()))

    def _file(self, name: str) -> Path | None:
        """Java and Go print a file's name without its folder."""
        if Path(name).suffix.lower() not in languages.SUFFIXES or "\0" in name:
            return None
        places = [self.draft.root.resolve(it / name) for it in (self.suite.folder, Path())]
        places += sorted(it for it in self.files if it.as_posix().endswith(f"/{name}"))
        return next((it for it in places if it in self.files), None)
