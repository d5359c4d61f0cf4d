"""Read what a test runner printed: which tests failed, where, and with what."""

import re
from collections.abc import Sequence
from pathlib import Path

_FAILED = re.compile(
    r"""(?mx)^(?:
      (?:FAILED|ERROR)\ (\S+\.\w+(?:::.+?)?)(?:\ -\ .*)?$      # pytest
    | (?:FAIL|ERROR):\ \w+\ \(([\w.]+)\)                       # unittest
    | \ *---\ FAIL:\ (\S+)                                     # go
    | ----\ (.+)\ stdout\ ----$                                # cargo
    | \ *not\ ok\ \d+\ (?:-\ )?(?!.*\#\ TODO)(.+)              # TAP
    | \ *●\ (?!Console)(.+)                                    # jest
    | \ *FAIL\ +(\S+\ >\ .+)                                   # vitest
    )"""
)
_HEADING = r"(?m)^(?:(?:FAIL|ERROR): |_+ \w.* _+$| *(?:--- FAIL|---- |not ok |● |✖ |FAIL ))"
_FRAME = re.compile(
    r'File "([^"]+)", line (\d+)|(?:file://)?((?:\b[A-Z]:)?[^\s:()\[\]\'"]+\.[a-z]{1,4}):\[?(\d+)'
)
_TELLING = re.compile(
    r"(?i:error|exception|panic)\b.*:|Error$|^[-+] |!==?|\.go:\d+: "
    r"|^(?i:expected|actual|received|got|left|right)\b|[Aa]ssertion"
)
_NEVER_RAN = re.compile(
    r"(?m)^\S+: No module named \w+$|: can't open file "
    r"|^ERROR: (?:usage|file or directory not|not found)"
    r"|Missing script:|No rule to make target|no makefile found|Start directory is not importable"
    r"|could not find `Cargo.toml`|go.mod file not found|does not contain main module"
    r"|there is no POM|Could not resolve dependencies|or one of its dependencies could not be"
    r"|\bcd: .*(?:can't cd|No such file)|^Could not find '|npm (?:error|ERR!) (?:code )?ENOENT"
    r"|is not recognized as an internal or external command"
)
NO_TESTS = re.compile(
    r"(?m)\bno tests ran\b|^Ran 0 tests|No tests? (?:files )?found|^running 0 tests|^\W+ tests 0$"
    r"|\[no test(?: file)?s|No tests to run|^ *0 passing"
)
_MISSING = re.compile(r"(?:No module named|Cannot find (?:module|package)) '([^']+)'")


def plain(output: str) -> str:
    return "\n".join(it[:500] for it in re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", output).splitlines())


def failed(output: str) -> tuple[str, ...]:
    """The runner's names for the tests that failed. A plain script has none."""
    return tuple(dict.fromkeys(it[it.lastindex or 0] for it in _FAILED.finditer(output)))


def short_name(test: str) -> str:
    """`test_sum` for `tests/test_cart.py::TestCart::test_sum[1.5]`."""
    name = re.sub(r"(?<=\w)\[.*| [\[(](?!.* > ).*| #\d+$", "", test)
    return re.split(r"::|\.(?=\w+$)| [>\u203a] ", name)[-1]


def file_of(test: str) -> str:
    return re.split("::| > ", test)[0]


def section(output: str, test: str) -> str:
    """What was printed about one test."""
    starts = [it.start() for it in re.finditer(_HEADING, output)]
    pieces = (output[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False))
    name = re.compile(rf"(?<!\w){re.escape(short_name(test))}(?!\w)")
    own = [it for it in pieces if test and name.search(it.partition("\n")[0])]
    return next((it for it in own if frames(it)), output)


def frames(output: str) -> list[tuple[str, int]]:
    """Each file and line that is mentioned, the innermost call first."""
    found = [(a or c, int((b or d)[:9])) for a, b, c, d in _FRAME.findall(output)]
    python = [it for it in found if it[0].endswith(".py")]
    return list(dict.fromkeys([*reversed(python), *found]))[:200]


def gist(output: str) -> list[str]:
    """The few lines that say what went wrong."""
    text = re.split(r"(?m)^E +Full diff:", output)[0].replace(": |-\n", ": ")
    lines = [" ".join(line.split())[:160] for line in text.split("\n") if line.strip()]
    marked = [line[2:] for line in lines if line.startswith("E ") and "Use -v" not in line]
    telling = [it for it in lines if _TELLING.search(it) and not it.startswith(("at ", "code:"))]
    return list(dict.fromkeys(marked or telling or lines[-6:]))[:6]


def listed(tests: Sequence[str]) -> str:
    return ", ".join(tests[:3]) + (f" and {len(tests) - 3} more" if len(tests) > 3 else "")


def broken_setup(output: str, failures: Sequence[str], folder: Path) -> str:
    """The line that shows that the tests could not start. `failures` is each one's own text."""
    found = None if failures else _NEVER_RAN.search(output)
    if not found and all(missing := [_MISSING.search(it) for it in failures or [output]]):
        name = found[1] if (found := missing[0]) else ""
        # A project's own module under a wrong name is a fault in its code.
        own = name.startswith(".") or ("." in name and (folder / name.split(".")[0]).is_dir())
        found = None if own and not name.startswith("/") else found
    text = found.string if found else ""
    return text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0] if found else ""
