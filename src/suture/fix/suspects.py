"""From a failing test to the places where its fault may be, the likeliest first. No model."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from suture.errors import SutureError
from suture.fix.coverage import Weights
from suture.fix.suite import Suite
from suture.running import output, processes
from suture.source import languages, names, private
from suture.source.draft import Draft
from suture.source.model import Symbol
from suture.source.search.files import is_test_file

MOST = 6
_CALLABLE = ("function", "method")
_CALLED = re.compile(r"([A-Za-z_$][\w$]*)\s*\(")
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_MARKED_TEST = re.compile(r"#\[(?:\w+::)?test\b|@\w*Test\b")
_TEST_TOOLS = re.compile(r"(?:^|[/_.-])(?:test(?:ing|_?utils?|_?helpers?)|fixtures|mocks)[/_.-]")
_CHECKS = re.compile(r"\bassert|AssertionError|\bexpect\(|\bt\.(?:Fatal|Error)")
_STATE = re.compile(r"\b(?:self|this)\.(#?\w+)\b(?!\()(\S*\s*[-+*/|]?=(?!=)|\.\w+\()?")
_TEST_LINES = 12

# What each kind of evidence adds to a place's score. Having run adds up to 2.
_NAMED, _CHANGED, _RAISED, _ON_THE_STACK, _ASSERTED, _CALLED_BY_TEST = 3.0, 1.5, 2.0, 0.7, 1.0, 0.4


@dataclass(frozen=True)
class Suspect:
    path: Path
    first: int
    last: int
    symbol: Symbol | None
    """None for statements at the top of a file."""
    lines: Mapping[int, float] = field(compare=False)
    """How suspect each line is. Empty if nothing tells them apart."""
    why: tuple[str, ...]

    @property
    def span(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def name(self) -> str:
        return self.symbol.name if self.symbol else f"line {self.first}"


class Scene:
    """What is known of one failure."""

    def __init__(self, draft: Draft, suite: Suite, test: str, printed: str) -> None:
        self.draft, self.suite, self.test, self.printed = draft, suite, test, printed
        root = draft.root
        self.files = set(private.public(root.path, root.files(suffixes=languages.SUFFIXES)))
        self.frames = [
            (path, line)
            for name, line in output.frames(self.printed)
            if (path := self._file(name)) and 0 < line <= len(self.lines(path))
        ]
        self._scripts = list(filter(None, map(self._file, re.findall(r"[^\s'\"]+", suite.command))))

    def lines(self, path: Path) -> list[str]:
        try:
            return self.draft.document(path).text.split("\n")
        except (SutureError, OSError):
            return []

    def symbols(self, path: Path) -> Sequence[Symbol]:
        try:
            return self.draft.symbols(path)
        except (SutureError, OSError):
            return []

    def source(self, path: Path, symbol: Symbol) -> str:
        return self.draft.document(path).text[symbol.start : symbol.end]

    def is_test(self, path: Path, symbol: Symbol | None) -> bool:
        if is_test_file(self.draft.root.show(path)):
            return True
        if symbol is None:
            return path in self._scripts
        text = self.source(path, symbol)
        named = re.search(r"(?:^|\.)[Tt]ests?(?![a-z])", symbol.name) or _MARKED_TEST.search(text)
        return bool(named) or (path in self._scripts and "assert" in text)

    def serves_tests(self, path: Path, symbol: Symbol | None) -> bool:
        """Whether only tests use it. So it is with a library's own functions, so it must also
        check and return nothing, be among test tools, or stand beside the tests' real subject."""
        if not symbol or self.is_test(path, symbol):
            return self.is_test(path, symbol)
        code, name = self.source(path, symbol), self.draft.root.show(path)
        if _TEST_TOOLS.search(name):
            return True
        test = self.failing_line[0].name if self.failing_line else ""
        subject = re.sub(r"^test_|[._-]?(?:[Tt]est|spec)(?=\.)", "", test)
        beside = subject not in (test, path.name) and any(it.name == subject for it in self.files)
        if not beside and (not _CHECKS.search(code) or re.search(r"\breturn +\w", code)):
            return False
        words = [symbol.short_name, *[path.stem] * beside]
        others = (it for it in self._holding(words) if not self.is_test(it, None) and it != path)
        return not any(others) and (beside or self.draft.text(path).count(words[0]) == 1)

    @cached_property
    def failing_line(self) -> tuple[Path, int] | None:
        tests = (it for it in self.frames if self.is_test(it[0], self.around(*it)))
        return next(tests, None)

    @cached_property
    def test_source(self) -> str:
        """The failing test, or all of a script that is the test."""
        if not self.failing_line:
            own = [*self._scripts, *filter(None, [self._file(re.split("::| > ", self.test)[0])])]
            return "\n".join(line for path in own for line in self.lines(path))
        path, line = self.failing_line
        symbol = self.around(path, line)
        return self.source(path, symbol) if symbol else "\n".join(self.lines(path))

    @cached_property
    def statement(self) -> str:
        """The statement of the test that failed."""
        if not self.failing_line:
            return ""
        path, line = self.failing_line
        text = ""
        for each in self.lines(path)[line - 1 :][:_TEST_LINES]:
            text += each.strip() + " "
            if sum(map(text.count, "([")) <= sum(map(text.count, ")]")):
                break
        # Under a test's heading, pytest gives the values of its parameters.
        heading = self.printed.partition("def ")[0] if "[" in self.test else ""
        given = dict(re.findall(r"(?m)(\w+) = ([^<\n]*?)(?:, (?=\w+ = )|$)", heading))
        return re.sub(
            r"""(?<![\w.'"])\w+(?![\w(='"])""", lambda it: given.get(it[0], it[0]), text.strip()
        )

    @property
    def setup(self) -> list[str]:
        """The lines of the failing test that lead up to its failing statement."""
        if not self.failing_line:
            return []
        path, line = self.failing_line
        symbol = self.around(path, line)
        before = self.lines(path)[symbol.start_line - 1 if symbol else 0 : line - 1]
        idle = re.compile(
            r"\s*(?:$|[#@]|//|[)}\]]|.*(?:assert|expect\(|import|require|def |=> \{))"
        )
        return [it.strip()[:160] for it in before[-_TEST_LINES:] if not idle.match(it)]

    def around(self, path: Path, line: int) -> Symbol | None:
        """The outermost function that holds a line, else the innermost symbol."""
        symbols = [it for it in self.symbols(path) if it.start_line <= line <= it.end_line]
        return next((it for it in symbols if it.kind in _CALLABLE), names.innermost(symbols, line))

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
        if not Path(name).is_absolute():
            places += sorted(it for it in self.files if it.as_posix().endswith(f"/{name}"))
        return next((it for it in places if it in self.files), None)


_Place = tuple[Path, Symbol | int]


def rank(scene: Scene, ran: Weights, request: str, within: Sequence[Path]) -> list[Suspect]:
    scores: dict[_Place, dict[str, float]] = defaultdict(dict)
    ran = {path: dict(lines) for path, lines in ran.items() if path in scene.files}
    for path, lines in ran.items():
        for each in scene.symbols(path):
            own = max(lines.get(n, 0) for n in range(each.start_line, each.end_line + 1))
            if own and each.kind in _CALLABLE and scene.around(path, each.end_line) == each:
                scores[path, each]["the test runs it"] = 2 * own
    frames = [it for it in scene.frames if not scene.is_test(it[0], scene.around(*it))]
    for depth, (path, line) in reversed(list(enumerate(frames))):
        place = path, scene.around(path, line) or line
        scores[place]["it is in the traceback"] = _ON_THE_STACK if depth else _RAISED
    _add_called(scene, scores, traced=any(not scene.is_test(it, None) for it in ran))
    _add_used(scene, scores, ran)
    _add_sharing(scene, scores, ran)
    changed = _changed(scene, {path for path, _ in scores})
    suspects = []
    for (path, where), reasons in scores.items():
        symbol = where if isinstance(where, Symbol) else None
        if scene.is_test(path, symbol) or (within and not any(map(path.is_relative_to, within))):
            continue
        first, last = _extent(scene.lines(path), where)
        span = range(first, last + 1)
        weights = {n: ran[path][n] for n in span if n in ran.get(path, {})}
        if marked := [n for n in span if (path, n) in frames or n in changed[path]]:
            weights = weights or dict.fromkeys(span, 0.5)
            weights |= {n: weights.get(n, 0) + 1 for n in marked}
        if not changed[path].isdisjoint(span):
            reasons["it changed since the last commit"] = _CHANGED
        if symbol and symbol.short_name in _WORD.findall(request):
            reasons["the request names it"] = _NAMED
        suspect = Suspect(path, first, last, symbol, weights, tuple(reasons))
        suspects.append((-sum(reasons.values()), path, first, suspect))
    ranked = (it[-1] for it in sorted(suspects, key=lambda it: it[:3]))
    return list(islice((it for it in ranked if not scene.serves_tests(it.path, it.symbol)), MOST))


def _add_called(scene: Scene, scores: dict[_Place, dict[str, float]], traced: bool) -> None:
    """Where it is known what ran, a name only adds to that. Elsewhere it is all there is."""
    asserted = set(_CALLED.findall(scene.statement))
    called = asserted | set(_CALLED.findall(scene.test_source)[:200])
    known = [(path, it) for path, it in scores if isinstance(it, Symbol)]
    for path, symbol in known if traced else scene.defining(called):
        if symbol.short_name in called and symbol.kind in _CALLABLE:
            weight = _ASSERTED if symbol.short_name in asserted else _CALLED_BY_TEST
            scores[path, symbol]["the test calls it"] = weight


def _add_used(scene: Scene, scores: dict[_Place, dict[str, float]], ran: Weights) -> None:
    """A constant never runs and, without a trace, a helper is known only by its name."""
    for path, user in sorted(scores, key=lambda it: -sum(scores[it].values()))[: 2 * MOST]:
        if not isinstance(user, Symbol):
            continue
        words = set(_WORD.findall(scene.source(path, user))) - {user.short_name}
        kinds = ("constant",) if path in ran else ("constant", *_CALLABLE)
        own = [(path, it) for it in scene.symbols(path) if it.short_name in words]
        imported = {it for it in words if it.isupper()} - {it.short_name for _, it in own}
        if not ran:
            imported |= set(_CALLED.findall(scene.source(path, user))) & words
        share = min(sum(scores[path, user].values()) / 2, 1.2)
        for place in [*own, *scene.defining(imported)]:
            if place[1].kind in kinds and scene.around(place[0], place[1].end_line) == place[1]:
                scores[place] = scores[place] or {f"{user.short_name} uses it": share}


def _add_sharing(scene: Scene, scores: dict[_Place, dict[str, float]], ran: Weights) -> None:
    """A method may fail on state that another left wrong, and which is in no traceback."""
    for path, user in sorted(scores, key=lambda it: -sum(scores[it].values()))[:2]:
        if not isinstance(user, Symbol) or not user.parent:
            continue
        read = {name for name, _ in _STATE.findall(scene.source(path, user))}
        for each in scene.symbols(path):
            if each.parent == user.parent and each != user and each.kind in _CALLABLE:
                sets = {name for name, how in _STATE.findall(scene.source(path, each)) if how}
                own = scores.get((path, each), {})
                if (share := own.get("the test runs it", 0 if ran else 1)) and sets & read:
                    room = max(0.9 * sum(scores[path, user].values()) - sum(own.values()), 0)
                    scores[path, each][f"it sets what {user.short_name} reads"] = min(share, room)


def _extent(lines: list[str], where: Symbol | int) -> tuple[int, int]:
    if isinstance(where, Symbol):
        return where.start_line, where.end_line
    first = last = where
    while first > max(1, where - 10) and lines[first - 2].strip():
        first -= 1
    while last < min(len(lines), where + 10) and lines[last].strip():
        last += 1
    return first, last


def _changed(scene: Scene, paths: Collection[Path]) -> dict[Path, set[int]]:
    root = scene.draft.root
    command = "git -c core.fsmonitor=false -c core.quotePath=false diff -U0 --no-color --relative"
    command += " --no-ext-diff --no-textconv --no-prefix HEAD --"
    changed: dict[Path, set[int]] = defaultdict(set)
    lines: set[int] = set()
    printed = processes.run([*command.split(), *map(str, paths)], root.path, 10).output
    for name, start, count in re.findall(r"(?m)^\+\+\+ (.+?)\t?$|^@@ \S+ \+(\d+),?(\d*)", printed):
        if name:
            lines = changed[root.path / name]
        else:
            lines.update(range(int(start), int(start) + max(int(count or 1), 1)))
    return changed
