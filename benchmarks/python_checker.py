"""How often Python's checker refuses a right edit, and the processor time that it adds.

    python benchmarks/python_checker.py [TASKS.jsonl ...]

The edits are the reference edits of the suite's `tune` and `extra` parts, on real packages, and of
any files of tasks whose lines have `language`, `before` and `after`.
"""

import json
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from suture.bench.suite import edits, packages, requests
from suture.source import checkers
from suture.source.model import FileChange
from suture.source.root import Root

Files = dict[str, bytes]


def of_the_suite() -> Iterator[tuple[str, Files, Files]]:
    for request in (*requests.load("tune"), *requests.load("extra")):
        if request.reference and request.file.endswith(".py"):
            before = packages.original(request)
            yield request.id, before, edits.apply(request, request.reference, before)


def of_a_file(path: str) -> Iterator[tuple[str, Files, Files]]:
    for task in map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()):
        if task["language"] == "python":
            yield task["id"], {"m.py": task["before"].encode()}, {"m.py": task["after"].encode()}


def measure(label: str, tasks: Iterator[tuple[str, Files, Files]]) -> None:
    seconds, refused = [], 0
    for name, before, after in tasks:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "project").resolve()
            os.environ["SUTURE_HOME"] = str(root.with_name("home"))
            packages.write(before, root)
            changed = [n for n in after if after[n] != before.get(n)]
            files = [FileChange(root / n, before.get(n), after[n]) for n in changed]
            start = sum(os.times()[:4])
            problems, warnings = checkers.judge(Root(root), files, lambda: False)
            seconds.append(sum(os.times()[:4]) - start)
        refused += bool(problems)
        for said in (*(problem.message for problem in problems), *warnings):
            print(f"{name}: {said}")
    print(
        f"{label}: {refused} of {len(seconds)} refused; seconds of CPU: "
        f"median {statistics.median(seconds):.2f}, most {max(seconds):.2f}"
    )


if __name__ == "__main__":
    measure("The suite", of_the_suite())
    for each in sys.argv[1:]:
        measure(Path(each).name, of_a_file(each))
