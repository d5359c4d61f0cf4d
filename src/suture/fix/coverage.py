"""Which lines a failing test runs, and how well they tell failing tests from passing ones."""

import contextlib
import json
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from suture.fix.suite import Trial
from suture.running.reports import Run

Weights = dict[Path, dict[int, float]]
"""For each line that ran, from 0 to 1: how particular it is to the failure."""


def measure(trial: Trial, files: Mapping[Path, bytes], only: str, like: Run, test: str) -> Weights:
    """Ochiai's measure, by Python's and Node's own means, so the project needs no coverage tool."""
    trial.run(files, only, like.done.normal_seconds * (1 if like.done.limit else 3), trace=True)
    copy, ran = trial.copy, defaultdict[str, set[tuple[str, int]]](set)
    for file in (copy.scratch / "reports").iterdir():
        with contextlib.suppress(ValueError, OSError):  # its process was stopped while writing
            if file.suffix == ".lines":
                for name, paths in json.loads(file.read_bytes().partition(b"\n")[0]).items():
                    ran[name] |= {(path, line) for path in paths for line in paths[path]}
            elif file.name.startswith("coverage-"):
                ran[""].update(_node(json.loads(file.read_bytes())["result"], copy.root))
    failing = [
        it for it in ran if it and any(f"{each} ".startswith(f"{it} ") for each in like.failed)
    ]
    own = next((ran[it] for it in failing if f"{test} ".startswith(f"{it} ")), None)
    fails = Counter(line for it in failing for line in ran[it])
    passes = Counter(line for it in ran.keys() - {"", *failing} for line in ran[it])
    weights: Weights = defaultdict(dict)
    for line in own or set().union(*ran.values()):
        path = copy.project / os.path.relpath(trial.suite.folder / line[0], copy.root)
        count = fails[line] or 1
        weights[path][line[1]] = count / math.sqrt((len(failing) or 1) * (count + passes[line]))
    return dict(weights)


def _node(scripts: list[Any], root: Path) -> Iterator[tuple[str, int]]:
    """V8 counts ranges of UTF-16 units, an inner range overriding the one around it."""
    for script in scripts:
        path = Path(url2pathname(script["url"].removeprefix("file://")))
        path = path if script["url"].startswith("node:") else root / path
        if not path.is_relative_to(root) or "node_modules" in path.parts or not path.is_file():
            continue
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
        lengths = [(len(it.encode("utf-16-le")) // 2, len(it.lstrip())) for it in text.split("\n")]
        size = sum(length + 1 for length, _ in lengths) - 1
        ranges = [it for function in script["functions"] for it in function["ranges"]]
        if not ranges or abs(ranges[0]["endOffset"] - size) > 1:
            continue  # what ran was compiled from this file, so its offsets don't fit
        ran, at = bytearray(size + 2), 0
        for each in ranges[1:]:
            start, end = each["startOffset"], each["endOffset"]
            ran[start:end] = bytes([each["count"] > 0]) * (end - start)
        for number, (length, filled) in enumerate(lengths, 1):
            if any(ran[at + length - filled : at + length]):
                yield str(path), number
            at += length + 1
