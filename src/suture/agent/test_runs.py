"""Find the test runs in a shell command, and cut a failing one's output down to the failure."""

import contextlib
import re
import shlex
from dataclasses import dataclass

from suture.running import output

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
_OPERATOR = re.compile(rf"{_QUOTED}|(&&|\|[|&]?|[;\n()]|(?<![<>])&(?!>))", re.DOTALL)
_REDIRECT = re.compile(rf"({_QUOTED})|\s+[\d&]?>>?&?\s*[^\s'\"]+", re.DOTALL)
_SETS_UP = re.compile(r"(?:cd|source|\.|export|unset) |\w+=\S*$")
_INNER_SHELL = re.compile(r"(?:\S*/)?(?:ba|z)?sh -\w*c ")
_RUNNER = re.compile(
    rf"(?:\w+=(?:{_QUOTED}|[^\s'\"\\])*\s+|env |time |timeout \S+ |npx |uvx |bundle exec "
    r"|(?:uv|poetry|pdm|hatch|pipenv) run )*(?:\S*/)?"
    r"(?:py\.?test|tox|nox|jest|vitest|mocha|ctest|rspec|phpunit"
    r"|(?:python[\d.]*|py|coverage run) (?:-\S+ )*-m ?(?:pytest|unittest|doctest|tox|nox)"
    r"|(?:(?:python[\d.]*|node|bash|sh) (?:-\S+ )*(?:\S*/)?)?"
    r"(?:[\w-]*[._-])?(?:run)?(?:tests?|check)(?:[._-][\w-]+)?\.(?:py|sh|[cm]?js)"
    r"|node (?:-\S+ )*--test"
    r"|(?:npm|pnpm|yarn|bun|deno|cargo|go|make|just|mvnw?|gradlew?|dotnet|python[\d.]* manage\.py)"
    r"(?: run| -\S+)* (?:test(?::\S+)?|check))(?!\S)"
)
_NEVER_RAN = re.compile(
    r"No module named \w|no tests ran|file or directory not found|unrecognized arguments"
    r"|Start directory is not importable|can't open file|Missing script|No rule to make target"
    r"|\bcd: .*(?:can't cd|No such file)",
    re.IGNORECASE,
)
_SOME_FAILED = re.compile(r"\b[1-9]\d* (?:failed|failing|errors?)\b")
_NO_SUCH_MODULE = re.compile(r"_FailedTest.*No module named '([\w.]+)'", re.DOTALL)
_COUNTS = re.compile(r"^[= ]*(\d+ (?:failed|passed|error|skipped).*?) in [\d.]+s", re.MULTILINE)
_LONGEST_COMMAND = 4000


@dataclass(frozen=True)
class Run:
    command: str
    """The run alone: with the `cd` that it needs, and no pipe or other command."""
    owns_status: bool
    """Nothing else in the whole command can have set its exit status."""


def found_in(command: str, known: str | None = None) -> list[Run]:
    """`known` is a command that runs tests, whatever it looks like."""
    parts, operators, start = [], set(), 0
    for match in _OPERATOR.finditer(command := command[:_LONGEST_COMMAND]):
        if match[1]:
            parts.append(command[start : match.start()].strip())
            operators.add(match[1])
            start = match.end()
    parts = [part for part in (*parts, command[start:].strip()) if part]
    alone = operators <= {"&&"} and all(_SETS_UP.match(part) for part in parts[:-1])
    runs: list[Run] = []
    before = ""
    for part in parts:
        bare = _REDIRECT.sub(lambda it: it[1] or "", part)
        if _RUNNER.match(bare) or bare == known:
            runs.append(Run(before + bare, alone))
        elif _SETS_UP.match(part):
            before += f"{part} && "
        elif _INNER_SHELL.match(bare):
            with contextlib.suppress(ValueError, IndexError):
                inner = found_in(shlex.split(bare)[2], known)
                runs += [Run(before + it.command, False) for it in inner]
    return runs


def shows_failure(printed: str) -> bool:
    return bool(output.failed(output.plain(printed)) or _SOME_FAILED.search(printed))


def never_ran(command: str, printed: str) -> bool:
    """Whether the command itself was wrong, which says nothing about the tests."""
    if missing := _NO_SUCH_MODULE.search(printed[:4000]):
        return missing[1] in command.split()
    return _NEVER_RAN.search(printed) is not None and not shows_failure(printed)


def counts(printed: str) -> str:
    """pytest's last line without its time, such as `1 failed, 3 passed`."""
    return next(reversed(_COUNTS.findall(printed)), "")


def first_failure(printed: str) -> str:
    """Which test, what went wrong, and where."""
    first = next(iter(output.failed(text := output.plain(printed))), "")
    section = output.section(text, first)
    places = [f"At {path}:{line}" for path, line in output.frames(section)[:2]]
    return "\n".join(
        [f"{counts(text) or 'Failed'}. {first}".strip(), *output.gist(section), *places]
    )
