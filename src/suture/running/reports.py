"""Run tests in a copy, and take each one's outcome from the runner's own report."""

import contextlib
import json
import os
import re
import shlex
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from suture.running import output, processes
from suture.running.copy import Copy

_HOOKS = Path(__file__).parent / "child" / "hooks"
_FLAGS = {
    r"\bgo test\b": r"\g<0> -json -count=1",
    r"(?<=\s)--?failfast\b": "",
    r"\bcargo (?:\+\S+ )?test\b(?!.*--no-fail-fast)": r"\g<0> --no-fail-fast",
    r"(\bcargo [^|&;]*?) (?:-q|--quiet)\b": r"\1",  # it would print a dot for each test
    r"\bmvnw? (?=.*\b(?:test|verify)\b)": r"\g<0>-Dmaven.test.failure.ignore ",
    r"\bPYTHONPATH=": lambda it: f"{it[0]}{shlex.quote(str(_HOOKS))}{os.pathsep}",
}
_LISTED = re.compile(
    r"""(?mx)^(?:test\ (?P<cargo>.+?)(?:\ \(line\ \d+\))?\ \.\.\.\ (?P<said>ok|FAILED|ignored).*
    | \ *(?P<tap>ok|not\ ok)\ \d+\ (?:-\ )?(?P<title>.*?)(?P<skip>\ \#\ (?i:skip|todo).*)?
      (?P<more>\n\ +---(?:\n(?!\ +\.\.\.$)(?:\ .*)?)*)?
    | \ *(?P<mark>[✔✖﹣])\ (?P<spec>.+?)\ \([\d.]+ms\)(?P<note>\ \#.*)?)$"""
)
_GO_EVENT = ('{"Time"', '{"ImportPath"')
_WORDS = dict.fromkeys(("passed", "pass", "ok", "✔"), "passed")
_WORDS |= dict.fromkeys(("failed", "fail", "FAILED", "not ok", "✖"), "failed")
_SKIPS = re.compile(r"skipped=(\d{1,9})|(\d{1,9}) (?:skipped|pending|ignored)")

_Record = tuple[str, str, str]  # a test, the runner's word for its outcome, and any failure


@dataclass(frozen=True)
class Run:
    done: processes.Finished
    text: str
    outcomes: Mapping[str, tuple[str, str]]
    """For each test: `passed`, `failed` or `skipped`, and the account of its failure."""
    itemised: bool  # passes are listed too. If not, only the whole command's success shows anything

    @cached_property
    def failed(self) -> tuple[str, ...]:
        return tuple(name for name, it in self.outcomes.items() if it[0] == "failed")

    @cached_property
    def passed(self) -> set[str]:
        return {name for name, it in self.outcomes.items() if it[0] == "passed"}

    @property
    def ok(self) -> bool:
        return self.done.status == 0 and not self.failed

    @property
    def is_empty(self) -> bool:
        """The runner started, and no test either passed or failed."""
        if self.passed or self.failed or self.done.limit:
            return False
        some = re.search(r"(?m)^ok |\b[1-9]\d* pass|^Ran [1-9]|^running [1-9]", self.text)
        return self.itemised or (bool(output.NO_TESTS.search(self.text)) and not some)

    def about(self, test: str) -> str:
        return self.outcomes.get(test, ("", ""))[1] or output.section(self.text, test)

    def harm(self, before: "Run") -> str:
        """How this run is worse than an earlier one. Empty if it was seen to be no worse."""
        # To mend one failure may let the runner reach others, which were always there.
        freed = any(it not in self.failed for it in before.failed)
        new = [it for it in self.failed if it not in before.failed]
        if self.done.limit:
            return self.done.limit
        if broken := [it for it in new if it in before.outcomes or not freed]:
            return f"failed in {output.listed(broken)}"
        if self.done.status and not (self.itemised and self.failed and before.done.status):
            return f"failed with status {self.done.status}"
        if lost := sorted(before.passed - self.passed):
            return f"skipped or never reached {output.listed(lost)}, which passed before"
        if not self.itemised and (self.failed or _skips(self) > _skips(before) or self.is_empty):
            return "failed, or skipped more than before"
        return ""

    def mends(self, test: str, before: "Run") -> bool:
        """A failure to load or build has a name of its own, which gives way to those of tests."""
        if not self.itemised:
            return self.ok and not self.is_empty
        gained = bool(self.passed - before.outcomes.keys())
        dodged = {*before.failed} - self.passed - {*self.failed}
        honest = not dodged or (gained and dodged.isdisjoint(self.outcomes))
        return honest and test not in self.failed and bool(test or self.ok or gained)


def _skips(run: Run) -> int:
    return sum(int(a or b) for a, b in _SKIPS.findall(run.text))


def run(
    copy: Copy, command: str, folder: Path, only: str = "", trace: float = 0, **limits: Any
) -> Run:
    """`only` is a test that the runner may keep to. `trace` is how long to record lines for."""
    began = (reports := copy.scratch / "reports").stat().st_mtime
    options = f"--maxfail=0 --junitxml={shlex.quote(str(reports / 'pytest.xml'))}"
    job = {"reports": str(reports), "options": options, "only": only, "trace": trace}
    job |= {"project": str(copy.project), "root": str(copy.root)}
    env = {name: copy.moved(it) for name, it in os.environ.items() if name != "SUTURE_IN_RUNNER"}
    env |= {"CI": "true", "PYTHONUNBUFFERED": "1", "SUTURE_JOB": json.dumps(job)}
    for name, joint, own in (
        ("PYTHONPATH", os.pathsep, str(_HOOKS)),
        ("PYTEST_ADDOPTS", " ", f"--continue-on-collection-errors {options}"),
        ("NODE_OPTIONS", " ", f"--require {json.dumps(str(_HOOKS / 'runners.cjs'))}"),
    ):
        env[name] = joint.join(filter(None, [own, env.get(name)]))
    for pattern, flags in _FLAGS.items():
        command = re.sub(pattern, flags, command)  # type: ignore[call-overload]
    piped = bool(re.search(r"(?<!\|)\|(?!\|)", command))
    shell = [shutil.which("bash") or "sh", "-o", "pipefail", "-c", command]
    words = shell if piped and os.name != "nt" else command
    done = copy.run(words, folder, env=env, kept=2**22, **limits)
    text, printed = _printed(done.output)
    # pytest's JUnit file names no subtest, so it is only for where the hooks were not loaded.
    filed = list(_filed(sorted(reports.glob("*.tests")) or reports.glob("*.xml")))
    if not filed and not printed:  # Maven and Gradle leave JUnit files in the project
        built = copy.layer.rglob("TEST-*.xml")
        filed = list(_filed(it for it in built if it.stat().st_mtime >= began))
    stopped = "error: test failed, to rerun" in text and "--no-fail-fast" not in command  # by make
    whole = not (piped or stopped or processes.GAP in done.output)
    outcomes: dict[str, tuple[str, str]] = {}
    for name, word, said in filed or printed or [(it, "failed", "") for it in output.failed(text)]:
        name = re.sub(r"\b0x[\da-f]{6,}", "0x", name.replace(str(copy.root), str(copy.project)))
        if outcomes.get(name, ("passed",))[0] == "passed":
            said = output.plain(said.replace(str(copy.root), str(copy.project)))
            outcomes[name] = _WORDS.get(word, "skipped"), said
    return Run(done, text, outcomes, bool(filed or (printed and whole)))


def _filed(files: Iterable[Path]) -> Iterator[_Record]:
    for file in files:
        with contextlib.suppress(ValueError, SyntaxError):  # one that was cut short shows no more
            lines = file.read_bytes().splitlines()
            yield from _numbered(_junit(file)) if file.suffix == ".xml" else map(json.loads, lines)


def _junit(file: Path) -> Iterator[_Record]:
    from junitparser import JUnitXml

    for case in (case for suite in JUnitXml.fromfile(str(file)) for case in suite):
        word = "passed" if case.is_passed else "skipped" if case.is_skipped else "failed"
        said = "\n".join(it.text or it.message or "" for it in case.result)
        yield f"{case.classname}.{case.name}".lstrip("."), word, said


def _printed(printed: str) -> tuple[str, list[_Record]]:
    """The text for people, and the outcomes of the runners whose report is what they print."""
    said, records, lines, failing = defaultdict[str, str](str), list[_Record](), [], set[str]()
    for line in printed.splitlines():
        with contextlib.suppress(ValueError):
            if line.startswith(_GO_EVENT) and "Action" in (event := json.loads(line)):
                package, line = event.get("Package", ""), event.get("Output", "").rstrip("\n")
                said[name := "::".join(filter(None, [package, event.get("Test")]))] += f"{line}\n"
                # A Go package that fails with no failing test did not build, or was cut off.
                first = (word := event["Action"]) == "fail" and package not in failing
                if first or (word in ("pass", "skip", "fail") and "Test" in event):
                    records.append((name, word, said[name] + said[""] * (name == package)))
                    failing |= {package} if first else set()
        lines.append(line)
    text = output.plain("\n".join(lines))
    for it in () if records else _LISTED.finditer(text.partition("✖ failing tests:")[0]):
        word = "" if it["skip"] or it["note"] else it["said"] or it["tap"] or it["mark"]
        records.append((it["cargo"] or it["title"] or it["spec"] or "test", word, it["more"] or ""))
    return text, list(_numbered(records))


def _numbered(records: Iterable[_Record]) -> Iterator[_Record]:
    """Two tests of one name must not hide each other."""
    seen: Counter[str] = Counter()
    for name, word, said in records:
        seen[name] += 1
        yield name + f" #{seen[name]}" * (seen[name] > 1), word, said
