"""Recognise a test run, and cut its output down to the first failure."""

import ast
import re
import warnings
from dataclasses import dataclass

_RUNNER = re.compile(
    r"(?:^|[;&]\s*)(?:\w+=\S*\s+)*(?:(?:uv|poetry|pdm|hatch|pipenv) run |npx )?(?:\S*/)?"
    r"(?:py\.?test|tox|jest|vitest|mocha|ctest|python[\d.]* (?:-\w )*-m (?:pytest|unittest)"
    r"|python[\d.]* \S*test\S*\.py|node --test"
    r"|(?:npm|pnpm|yarn|cargo|go|make|mvn|gradlew?)(?: run)? test)(?!\S)"
)
_TEST_FILE = re.compile(
    r"(^|/)(tests?|__tests__)/|(^|/)(test_[^/]*|tests?\.py|conftest\.py)$|[._](test|spec)\.\w+$"
)
_SECTION = re.compile(r"^_+ (?!_ )(.+?) _+$", re.MULTILINE)
_BANNER = re.compile(r"^[=-]{3,} .* [=-]{3,}$", re.MULTILINE)
_COUNTS = re.compile(r"^[= ]*(\d+ (?:failed|passed|error|skipped).*?) in [\d.]+s", re.MULTILINE)
_FRAME = re.compile(r'^\s*File "([^"]+)", line (\d+)|^\s*(?:at .*\()?([^\s:()]+\.\w+):(\d+)', re.M)
_NEVER_RAN = re.compile(r"No module named pytest|no tests ran|file or directory not found")
_PREAMBLE = re.compile(r"\s*(?:def test|async def test|@|self = )")
_TEST_LINES = 12
_ERROR_LINES = 5


@dataclass(frozen=True)
class Failure:
    command: str
    text: str
    frames: tuple[tuple[str, int], ...]
    """Each file and line of the first traceback, the outermost first."""

    @property
    def headline(self) -> str:
        """For pytest, how many tests failed and which was first."""
        return self.text.partition("\n")[0]

    @property
    def evidence(self) -> str:
        """The failure as a person would put it: the call, what is due, and what it gives."""
        lines = self.text.split("\n")[1:] or [self.text]
        at = next((i for i, line in enumerate(lines) if line.startswith(">")), None)
        error = next((line[1:].strip() for line in lines if line.startswith("E ")), None)
        if at is None or error is None:
            return "\n".join(line for line in lines if not _FRAME.match(line))
        setup = [line.strip() for line in lines[:at] if not _PREAMBLE.match(line)]
        return "\n".join([*setup, _symptom(lines[at][1:].strip(), error)])


def _symptom(statement: str, error: str) -> str:
    asserted, compared = (
        _comparison(statement),
        re.match(r"(?:AssertionError: )?assert (.*)", error),
    )
    if asserted is None:
        return f"`{statement}` fails with {error}"
    subject, wanted = asserted
    if compared is None:
        return f"{subject} crashes with {error}. It should give {wanted}."
    got = _comparison(compared[0].removeprefix("AssertionError: "))
    return f"{subject} should give {wanted}" + (f", but it gives {got[0]}." if got else ".")


def _comparison(statement: str) -> tuple[str, str] | None:
    """Of `assert a == b`, `assert a is b`, `assert a` or `assert not a`: a, and its due value."""
    try:
        with warnings.catch_warnings(action="ignore"):
            (node,) = ast.parse(statement).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    match node:
        case ast.Assert(test=ast.Compare(left, [ast.Eq() | ast.Is()], [right])):
            return ast.unparse(left), ast.unparse(right)
        case ast.Assert(test=ast.UnaryOp(ast.Not(), operand)):
            return ast.unparse(operand), "False"
        case ast.Assert(test=ast.Call() | ast.Constant() as test):
            return ast.unparse(test), "True"
    return None


def runs_tests(command: str) -> bool:
    return _RUNNER.search(command.strip()[:2000]) is not None


def is_test_file(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


def counts(output: str) -> str:
    """pytest's last line without its time, such as `1 failed, 3 passed`."""
    return next(reversed(_COUNTS.findall(output)), "")


def failure(command: str, status: int | None, output: str) -> Failure | None:
    """What failed, if the command ran tests and some did."""
    if not runs_tests(command) or status in (126, 127) or _NEVER_RAN.search(output):
        return None
    if status == 0 and not re.search(r"\d+ (failed|error)", counts(output)):
        return None  # a pipe hides the runner's status, hence the second look
    headings = list(_SECTION.finditer(output))
    if not headings:
        return Failure(command, clip(output.strip(), 1200), _frames(output))
    end = headings[1].start() if len(headings) > 1 else len(output)
    section = _BANNER.split(output[headings[0].end() : end])[0]
    title = (
        f"{counts(output) or 'Failed'}. {'First: ' if len(headings) > 1 else ''}{headings[0][1]}"
    )
    return Failure(command, clip(f"{title}\n{_gist(section)}", 1600), _frames(section))


def clip(text: str, characters: int) -> str:
    """The start and, since errors come last, more of the end."""
    if len(text) <= characters:
        return text
    third = characters // 3
    return f"{text[:third]}\n[{len(text) - 3 * third} characters left out]\n{text[-2 * third :]}"


def _frames(text: str) -> tuple[tuple[str, int], ...]:
    found = (_FRAME.match(line[:500]) for line in text.splitlines())
    return tuple((it[1] or it[3], int((it[2] or it[4])[:9])) for it in found if it)


def _gist(section: str) -> str:
    """The test up to its failing line, then only the failing line of each frame, and the error."""
    lines = [line[:200] for line in section.splitlines() if line.strip()]
    failing = next((i for i, line in enumerate(lines) if line.startswith(">")), None)
    if failing is None:
        return "\n".join(lines[-20:])
    kept, errors = lines[max(0, failing - _TEST_LINES) : failing], 0
    for line in lines[failing:]:
        error = line.startswith("E ") and re.search(r"\w", line[1:]) and "Use -v" not in line
        errors += bool(error)
        if line.startswith(">") or _FRAME.match(line) or (error and errors <= _ERROR_LINES):
            kept.append(line.rstrip())
    return "\n".join(kept)
