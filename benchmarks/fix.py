"""Measure `suture fix`. Run it again with the same --out to go on where it stopped.

    python benchmarks/fix.py tasks --file humanevalfix-report.jsonl --out tasks.jsonl
    python benchmarks/fix.py seeded --out seeded.jsonl

`tasks` takes the first 40 sound tasks whose `example` shows the bug. suture gets that example as
its test, and the hidden test judges the result. `seeded` takes 30 bugs that `seeded_bugs.py` puts
in real packages, whose own tests are all that suture gets. There a fix is right if it restores
the original code, wrong if the tests fail or were changed, and otherwise `other`: read its diff.

Give --suture twice to pair two installations: they take turns on each task. Anything after `--`
goes to `suture fix`. The model is the usual one, or SUTURE_MODEL.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec
import seeded_bugs

from suture.bench import task_files

Job = tuple[str, Callable[[Path], str], Callable[[Path], str]]
"""A name; what fills a folder and gives its test command; and what judges that folder."""

VERDICTS = ("right", "other", "wrong", "declined", "error")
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


def from_file(path: Path) -> Iterator[Job]:
    def prepare(task: task_files.Task, folder: Path) -> str:
        task_files.prepare(task, folder)
        program, test, head = TESTS[task.language]
        (folder / test).write_text(head + examples[task.id], encoding="utf-8")
        return shlex.join([program, test])

    rows = map(json.loads, filter(bytes.strip, path.read_bytes().splitlines()))
    examples = {row["id"]: row.get("example") for row in rows}
    for task in task_files.load(path):
        if examples[task.id] and task_files.is_sound(task):
            shown = msgspec.structs.replace(task, test=examples[task.id])
            if not task_files.passes(shown, task.before.encode()):
                yield task.id, partial(prepare, task), partial(task_files.judge, task)


def attempt(suture: str, job: Job, flags: list[str]) -> dict[str, object]:
    name, prepare, judge = job
    with tempfile.TemporaryDirectory() as folder:
        command = [suture, "fix", "--yes", "--json", "--test", prepare(Path(folder)), *flags]
        began = time.monotonic()
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        seconds, said = time.monotonic() - began, json.loads(done.stdout or "{}")
        verdict = judge(Path(folder)) if done.returncode in (0, 1) else "error"
    kept = {key: said.get(key) for key in ("techniques", "tried", "model_calls", "message", "diff")}
    return {"task": name, "suture": suture, "verdict": verdict, "seconds": seconds, **kept}


def report(rows: list[dict]) -> None:
    groups = defaultdict(list)
    for row in rows:
        for found_by in ("+".join(row["techniques"] or ["nothing"]), "all"):
            groups[row["suture"], found_by == "all", found_by].append(row)
    print(f"\n| suture | Found by | {' | '.join(VERDICTS)} | Median |\n{'|---' * 8}|")
    for (suture, _, found_by), own in sorted(groups.items()):
        counts = Counter(row["verdict"] for row in own)
        cells = " | ".join(str(counts[it]) for it in VERDICTS)
        median = statistics.median(row["seconds"] for row in own)
        print(f"| {suture} | {found_by} | {cells} | {median:.0f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("set", choices=("tasks", "seeded"))
    parser.add_argument("--file", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--suture", action="append")
    own = sys.argv[1 : sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    options, flags = parser.parse_args(own), sys.argv[len(own) + 2 :]
    if options.set == "tasks" and not options.file:
        parser.error("tasks needs --file")
    programs = options.suture or [Path(sys.executable).with_name("suture")]
    programs = [str(Path(it).absolute()) for it in programs]
    seeded = ((it.name, it.prepare, it.judge) for it in seeded_bugs.bugs())
    jobs = from_file(options.file) if options.set == "tasks" else seeded
    options.out.touch()
    rows = [json.loads(it) for it in options.out.read_text().splitlines()]
    rows = [row for row in rows if row["verdict"] != "error"]  # those are tried again
    for number, job in enumerate(islice(jobs, options.count)):
        for suture in programs[:: -1 if number % 2 else 1]:  # neither always has the warm cache
            if not any((row["task"], row["suture"]) == (job[0], suture) for row in rows):
                rows.append(row := attempt(suture, job, flags))
                with options.out.open("a") as out:
                    print(json.dumps(row), file=out)
                print(
                    f"{job[0]:40} {row['verdict']:9} {row['seconds']:6.1f} s {suture}", flush=True
                )
    report(rows)


if __name__ == "__main__":
    main()
