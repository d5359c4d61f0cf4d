"""Recognise a test run, and cut its output down to the first failure."""

import re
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
        """The test and its error, for whoever writes the fix."""
        lines = self.text.split("\n")[1:] or [self.text]
        return "\n".join(line for line in lines if not _FRAME.match(line))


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
