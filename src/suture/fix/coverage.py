"""Which lines a failing test runs, and how well they tell failing tests from passing ones."""

import contextlib
import json
import math
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from suture.fix.suite import Trial
from suture.running.reports import Run

Weights = dict[Path, dict[int, float]]
"""For each line that ran, from 0 to 1: how particular it is to the failure."""


class Coverage(NamedTuple):
    weights: Weights
    by_test: Mapping[str, Collection[tuple[Path, int]]]


def measure(trial: Trial, files: Mapping[Path, bytes], only: str, like: Run, test: str) -> Coverage:
    """Ochiai's measure, by Python's and Node's own means, so the project needs no coverage tool."""
    trial.run(files, only, like.done.normal_seconds * (1 if like.done.limit else 3), trace=True)
    copy, ran = trial.copy, defaultdict[str, set[tuple[Path, int]]](set)
    real = cache(lambda it: copy.project / os.path.relpath(trial.suite.folder / it, copy.root))
    for file in (copy.scratch / "reports").glob("*.lines"):
        with contextlib.suppress(ValueError):  # its process was stopped while writing
            for name, paths in json.loads(file.read_bytes().partition(b"\n")[0]).items():
                ran[name] |= {(real(path), line) for path in paths for line in paths[path]}
    failing = ran.keys() & {*like.failed, *(it.partition(" ")[0] for it in like.failed)}
    fails = Counter(line for it in failing for line in ran[it])
    passes = Counter(line for it in ran.keys() - {"", *failing} for line in ran[it])
    weights: Weights = defaultdict(dict)
    # A subtest's name is its test's, then a space. A script names no test.
    for line in ran[test] or ran[test.partition(" ")[0]] or set().union(*ran.values()):
        count = fails[line] or 1
        weights[line[0]][line[1]] = count / math.sqrt((len(failing) or 1) * (count + passes[line]))
    return Coverage(dict(weights), ran)
