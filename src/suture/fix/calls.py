"""Call functions of a Python or JavaScript file, in many versions, in a private copy.

For each version, the child appends a line to a file: the outcome of loading, then of each call."""

import json
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from suture.fix import commands
from suture.running.copy import Copy

_CHILD = Path(__file__).parent / "child"
_PROBES = {".py": "probe.py", **dict.fromkeys((".js", ".cjs", ".mjs"), "probe.cjs")}
_PASSED_ON = "PATH HOME LANG LC_ALL SYSTEMROOT PYTHONPATH NODE_PATH LD_LIBRARY_PATH".split()


class Outcome(msgspec.Struct, frozen=True, array_like=True):
    kind: Literal["value", "raise", "crash", "hang", "unfit"]
    """`raise` is an error that the code raises on purpose. `unfit` says nothing about the code:
    the call itself was wrong, reached outside, or was never made."""
    text: str
    line: str = ""

    @property
    def brief(self) -> str:
        return self.text if self.kind == "value" else self.text.partition(":")[0]

    @property
    def symptom(self) -> str:
        does = {"value": f"returns {self.text[:160]}", "hang": "never ends"}
        return does.get(self.kind, f"raises {self.text} at `{self.line}`")


LOADING, BROKE = "", ("crash", "hang")
NOT_MADE = Outcome("unfit", "not run")


class Results(dict[str, Outcome]):
    """The outcome of each call and, under `LOADING`, of loading the file."""

    def __missing__(self, call: str) -> Outcome:
        return NOT_MADE


def can_call(path: Path) -> bool:
    return path.suffix == ".py" or (path.suffix in _PROBES and bool(shutil.which("node")))


def make(
    copy: Copy,
    files: Mapping[Path, bytes],
    path: Path,
    versions: Sequence[str],
    calls: Sequence[str],
    seconds: float = 2.0,
    total: float = 30.0,
    check: Callable[[], None] | None = None,
) -> list[Results]:
    """One result a version of `path`, in the project with `files`. `seconds` is for each call."""
    found, deadline = list[list[Outcome]](), time.monotonic() + total
    folder = next(it for it in path.parents if it.is_dir())
    program = commands.python_for(folder) if path.suffix == ".py" else ["node"]
    command = [*program, str(_CHILD / _PROBES[path.suffix]), str(copy.scratch / "job")]
    env = {it: copy.moved(os.environ[it]) for it in _PASSED_ON if it in os.environ}
    env["PYTHONHASHSEED"] = "0"
    job = {"root": str(copy.root), "path": copy.moved(str(path)), "results": f"{command[-1]}.out"}
    while len(found) < len(versions) and (left := deadline - time.monotonic()) > 0:
        rest = [_splice(versions[0], it) for it in versions[len(found) :]]
        work = {"text": versions[0], "versions": rest, "calls": calls, "seconds": seconds}
        copy.reset(files)
        Path(command[-1]).write_text(json.dumps({**job, **work}))
        (results := Path(job["results"])).touch()
        done = copy.run(command, folder, left, env, offline=True, check=check, memory=2**30)
        lines = results.read_bytes().split(b"\n")[:-1]
        found += [msgspec.convert(json.loads(it), list[Outcome]) for it in lines]
        if len(found) < len(versions):  # that one took the child down
            found.append([Outcome("hang", "no end") if done.limit else NOT_MADE])
    found += [[NOT_MADE]] * (len(versions) - len(found))
    return [Results(zip([LOADING, *calls], it, strict=False)) for it in found]


def _splice(base: str, text: str) -> tuple[int, int, str]:
    """Hundreds of versions of a large file differ in a few characters each."""
    start = len(os.path.commonprefix([base, text]))  # noqa: RUF071
    kept = len(os.path.commonprefix([base[start:][::-1], text[start:][::-1]]))  # noqa: RUF071
    return start, len(base) - kept, text[start : len(text) - kept]
