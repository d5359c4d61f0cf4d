"""Call functions of a Python or JavaScript file, in versions that exist only in memory.

The child process works in a scratch folder, under `bwrap` where that works. It reads `job.json`
there, and for each version appends a line to `results`: the outcome of loading, then of each call.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from suture.fix import commands
from suture.running import processes

MEMORY = 2**30
_LOAD_SECONDS = 10
_CHILD = Path(__file__).parent / "child"
_PROBES = {".py": "probe.py", **dict.fromkeys((".js", ".cjs", ".mjs"), "probe.cjs")}
_PASSED_ON = ("PATH", "LANG", "LC_ALL", "SYSTEMROOT", "PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH")
_SANDBOX = "bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /run --unshare-all".split()


class Outcome(msgspec.Struct, frozen=True, array_like=True):
    kind: Literal["value", "raise", "crash", "hang", "unfit"]
    """`raise` is an error that the code raises on purpose. `unfit` says nothing about the code:
    the call itself was wrong, reached outside, or was never made."""
    text: str
    line: str = ""

    @property
    def broke(self) -> bool:
        return self.kind in ("crash", "hang")

    @property
    def brief(self) -> str:
        return self.text if self.kind == "value" else self.text.partition(":")[0]


NOT_MADE = Outcome("unfit", "not run")
_HANG = Outcome("hang", "no end")


@dataclass(frozen=True)
class Results:
    loading: Outcome
    calls: Mapping[str, Outcome]

    def of(self, call: str) -> Outcome:
        return self.calls.get(call, NOT_MADE)


def can_call(path: Path) -> bool:
    return path.suffix == ".py" or (path.suffix in _PROBES and bool(shutil.which("node")))


@cache
def has_sandbox() -> bool:
    """`bwrap` is often installed where the kernel or a container forbids what it does."""
    return sys.platform == "linux" and processes.run([*_SANDBOX, "true"], Path(), 10).status == 0


def make(
    root: Path,
    path: Path,
    versions: Sequence[str],
    calls: Sequence[str],
    *,
    others: Mapping[Path, str] | None = None,
    seconds: float = 2.0,
    total: float = 30.0,
    check: Callable[[], None] | None = None,
) -> list[Results]:
    """One result a version of `path`. `others` stand in for other files; `seconds` is per call."""
    found: list[list[Outcome]] = []
    deadline = time.monotonic() + total
    job = {
        "root": str(root),
        "path": str(path),
        "files": {str(name): text for name, text in (others or {}).items()},
        "text": versions[0],
        "calls": calls,
        "seconds": seconds,
        "load_seconds": _LOAD_SECONDS,
    }
    while len(found) < len(versions) and (left := deadline - time.monotonic()) > 0:
        job["versions"] = [_splice(versions[0], it) for it in versions[len(found) :]]
        with tempfile.TemporaryDirectory(prefix="suture-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            (scratch / "job.json").write_text(json.dumps(job))
            (scratch / "results").touch()
            env = {key: os.environ[key] for key in _PASSED_ON if key in os.environ}
            env |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), str(scratch)) | {"PYTHONHASHSEED": "0"}
            done = processes.run(
                _command(root, path, scratch),
                scratch,
                left,
                check,
                memory=MEMORY,
                silence=3 + 5 * seconds,
                env=env,
            )
            *lines, _ = (scratch / "results").read_bytes().split(b"\n")
        found += [msgspec.convert(json.loads(it), list[Outcome]) for it in lines]
        if len(found) < len(versions) and time.monotonic() < deadline:
            found.append([_HANG if done.limit else NOT_MADE])  # this version took the child down
    found += [[NOT_MADE]] * (len(versions) - len(found))
    return [Results(first, dict(zip(calls, rest, strict=False))) for first, *rest in found]


def _splice(base: str, text: str) -> tuple[int, int, str]:
    """Hundreds of versions of a large file differ in a few characters each."""
    start = len(os.path.commonprefix([base, text]))  # noqa: RUF071
    kept = len(os.path.commonprefix([base[start:][::-1], text[start:][::-1]]))  # noqa: RUF071
    return start, len(base) - kept, text[start : len(text) - kept]


def _command(root: Path, path: Path, scratch: Path) -> list[str]:
    program = commands.python_for(root) if path.suffix == ".py" else "node"
    program = str(root / program) if os.sep in program else program
    command = [program, str(_CHILD / _PROBES[path.suffix])]
    if not has_sandbox():
        return command
    return [*_SANDBOX, "--die-with-parent", "--bind", str(scratch), str(scratch), *command]
