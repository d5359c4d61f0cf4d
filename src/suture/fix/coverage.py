"""Which lines a failing test runs, and how few passing tests run them too."""

import json
import math
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from suture.fix import output
from suture.fix.suite import Run, Suite

Weights = dict[Path, dict[int, float]]
"""For each line that ran, from 0 to 1: how particular it is to the failure."""

_TRACING = Path(__file__).parent / "child" / "tracing"
_Lines = set[tuple[Path, int]]


def measure(suite: Suite, root: Path, before: Run, test: str) -> Weights:
    """Python's and Node's own means are used, so the project needs no coverage tool."""
    slower = replace(before.done, seconds=before.normal_seconds * 2 + 0.5, limit="")
    with tempfile.TemporaryDirectory(prefix="suture-") as folder:
        job = {"root": f"{root}{os.sep}", "folder": folder, "seconds": slower.seconds * 3}
        path = os.pathsep.join(filter(None, [str(_TRACING), os.environ.get("PYTHONPATH")]))
        env = {"SUTURE_TRACE": json.dumps(job), "PYTHONPATH": path, "NODE_V8_COVERAGE": folder}
        suite.run(Run(slower), env)
        ran: dict[str, _Lines] = defaultdict(set)
        for file in Path(folder).iterdir():
            try:
                record = json.loads(file.read_bytes())
                found = _python(record) if file.suffix == ".lines" else _node(record, suite, root)
                for name, lines in found:
                    ran[name] |= lines
            except (ValueError, OSError):
                continue  # its process was stopped while writing
    return _weights(ran, output.short_name(test), set(map(output.short_name, before.failed)))


def _weights(ran: dict[str, _Lines], test: str, failing: set[str]) -> Weights:
    """Ochiai's measure, for one failing test. Lines outside any test count where it ran none."""
    ran.pop("<import>", None)
    shared = ran.pop("", set())
    if not test and ran:  # a script stops at its first failure
        test = next(reversed(ran))
    own = ran.get(test, set())
    passes = Counter(it for name in ran.keys() - failing - {test} for it in ran[name])
    weights: Weights = defaultdict(dict)
    for path, line in own | shared:
        weight = 1.0 if (path, line) in own or not own else 0.4
        weights[path][line] = weight / math.sqrt(1 + passes[path, line])
    return dict(weights)


def _python(record: dict[str, dict[str, list[int]]]) -> Iterator[tuple[str, _Lines]]:
    for test, files in record.items():
        for name, lines in files.items():
            yield test, {(Path(name), line) for line in lines}


def _node(record: dict[str, list[dict]], suite: Suite, root: Path) -> Iterator[tuple[str, _Lines]]:  # type: ignore[type-arg]
    """V8 counts ranges of UTF-16 units, an inner range overriding the one around it."""
    for script in record["result"]:
        url = urlsplit(script["url"])
        path = (suite.folder / url2pathname(url.path)).resolve()
        own = path.is_relative_to(root) and "node_modules" not in path.parts
        if url.scheme not in ("", "file") or not own or not path.is_file():
            continue
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
        lengths = [(len(it.encode("utf-16-le")) // 2, len(it.lstrip())) for it in text.split("\n")]
        size = sum(length + 1 for length, _ in lengths) - 1
        ranges = [it for function in script["functions"] for it in function["ranges"]]
        if not ranges or abs(ranges[0]["endOffset"] - size) > 1:
            continue  # what ran was compiled from this file, so its offsets don't fit
        ran = bytearray(size + 2)
        for each in ranges[1:]:
            start, end = each["startOffset"], each["endOffset"]
            ran[start:end] = bytes([each["count"] > 0]) * (end - start)
        at, lines = 0, set()
        for number, (length, filled) in enumerate(lengths, 1):
            if any(ran[at + length - filled : at + length]):
                lines.add((path, number))
            at += length + 1
        yield "", lines
