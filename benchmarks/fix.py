"""Measure `suture fix`, and give each technique's share of the fixes.

    python benchmarks/fix.py tasks TASKS.jsonl COUNT [FLAG...]
    python benchmarks/fix.py seeded [FLAG...]

`tasks` takes the first COUNT sound tasks whose `example` shows the bug. suture gets that example
as its test, and the hidden test judges the result. `seeded` takes the `failing-tests` set of
`suture bench agent`. Each FLAG goes to suture; the model is the usual one, or SUTURE_MODEL.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec

from suture.bench import task_files
from suture.bench.agent import tasks as seeded_tasks
from suture.bench.suite import packages
from suture.fix.commands import quote

Result = tuple[str, str, str, float]
"""The task, the verdict, the technique and the seconds."""

TESTS = {
    "python": (sys.executable, "test_main.py", "from main import *\n"),
    "javascript": (
        "node",
        "test_main.js",
        "console.assert = require('assert');\nglobalThis.require = require;\n"
        "require('vm').runInThisContext("
        "require('fs').readFileSync('main.js', 'utf8'), 'main.js');\n",
    ),
}


def fix(folder: Path, arguments: list[str]) -> tuple[str, float]:
    began = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-m", "suture", "fix", "--yes", "--json", *arguments],
        cwd=folder,
        env=seeded_tasks.environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode not in (0, 1):
        print(done.stderr.decode(errors="replace")[-500:], file=sys.stderr)
    techniques = json.loads(done.stdout or "{}").get("techniques", [])
    return "+".join(techniques) or "none", time.monotonic() - began


def from_file(path: Path, flags: list[str]) -> Iterator[Result]:
    rows = map(json.loads, filter(bytes.strip, path.read_bytes().splitlines()))
    examples = {row["id"]: row.get("example") for row in rows}
    for task in task_files.load(path):
        example = examples[task.id]
        if not example or not task_files.is_sound(task):
            continue
        if task_files.passes(msgspec.structs.replace(task, test=example), task.before.encode()):
            continue
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            task_files.prepare(task, folder)
            program, test, head = TESTS[task.language]
            (folder / test).write_text(head + example, encoding="utf-8")
            technique, seconds = fix(folder, ["--test", f"{quote(program)} {test}", *flags])
            yield task.id, task_files.judge(task, folder), technique, seconds


def seeded(flags: list[str]) -> Iterator[Result]:
    for task in seeded_tasks.load("failing-tests").task:
        with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as judging:
            start = seeded_tasks.start(task)
            packages.write(start, Path(work))
            technique, seconds = fix(Path(work), [*flags, "--", task.request])
            left = packages.read(Path(work))
            wrong = seeded_tasks.problem(task, left, "", Path(judging))
        verdict = "declined" if left == start else "wrong" if wrong else "right"
        yield task.id, verdict, technique, seconds


def main() -> None:
    match sys.argv[1:]:
        case ["tasks", path, count, *flags]:
            runs: Iterator[Result] = islice(from_file(Path(path), flags), int(count))
        case ["seeded", *flags]:
            runs = seeded(flags)
        case _:
            sys.exit(__doc__)
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    times: dict[str, list[float]] = defaultdict(list)
    for name, verdict, technique, seconds in runs:
        print(f"{name:24} {verdict:9} {technique:11} {seconds:6.1f} s", flush=True)
        for row in (technique, "all"):
            verdicts[row][verdict] += 1
            times[row].append(seconds)
    print("\n| Found by | Right | Wrong | Declined | Median |\n|---|---|---|---|---|")
    for row in sorted(verdicts, key=lambda it: (it == "all", -verdicts[it]["right"])):
        counts = " | ".join(str(verdicts[row][it]) for it in ("right", "wrong", "declined"))
        print(f"| {row} | {counts} | {statistics.median(times[row]):.0f} s |")


if __name__ == "__main__":
    main()
