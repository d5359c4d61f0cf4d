"""Make calls in versions of one module. It runs in the project's Python, which may be old.

The job's form is in `calls.py`.
"""

from __future__ import annotations

import ast
import contextlib
import importlib.machinery
import importlib.util
import itertools
import json
import linecache
import os
import random
import re
import signal
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

OUTWARD = re.compile(
    r"socket\.(connect|bind|send|get(addr|host))|subprocess|os\.(system|exec|fork|\w*spawn|kill)"
)
WRITES = re.compile(
    r"os\.(remove|rename|rmdir|mkdir|truncate|chmod|chown|link|symlink|utime)$|shutil\.rmtree"
    r"|sqlite3\.connect$"
)


class Late(BaseException):
    pass


class Blocked(BaseException):
    pass


def guard(event: str, arguments: tuple[Any, ...]) -> None:
    """Stops accidents, not code that means to get out."""
    if OUTWARD.match(event):
        raise Blocked(event)
    opens = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if opens or WRITES.match(event):
        for path in arguments[: 1 if opens else 2]:
            if isinstance(path, (str, bytes, os.PathLike)) and path != os.devnull:
                if SCRATCH not in Path(os.fsdecode(path)).resolve().parents:
                    raise Blocked(event)


def late(*_: object) -> None:
    raise Late


def alarm(seconds: float) -> None:
    # Processor time, so that a busy machine doesn't look like an endless loop.
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, late)
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)


def source_of(loader: importlib.machinery.SourceFileLoader, name: str) -> Any:
    path = os.path.realpath(loader.path)
    if path not in JOB["files"]:
        return USUAL(loader, name)
    text = JOB["files"][path]
    linecache.cache[path] = (len(text), None, text.splitlines(True), path)
    return compile(text, path, "exec", dont_inherit=True)


def load(text: str) -> dict[str, Any]:
    path = Path(JOB["path"])
    JOB["files"][str(path)] = text
    home, names = path.parent, [] if path.stem == "__init__" else [path.stem]
    while (home / "__init__.py").exists():
        home, names = home.parent, [home.name, *names]
    sys.path[:0] = [it for it in (str(home), JOB["root"]) if it not in sys.path]
    if len(names) > 1:
        importlib.import_module(".".join(names[:-1]))
    spec = importlib.util.spec_from_file_location(".".join(names), path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return vars(module)


def shown(value: Any) -> str:
    if type(value).__name__ == "coroutine":
        try:
            value.send(None)
        except StopIteration as done:
            return shown(done.value)
        raise Blocked("await")
    if isinstance(value, Iterator):
        value = list(itertools.islice(value, 100))
    plain = repr(value) == object.__repr__(value) and hasattr(value, "__dict__")
    text = f"{type(value).__name__}({vars(value)})" if plain else repr(value)
    return re.sub(r" at 0x\w+", "", text[:1000])


def failure(error: BaseException) -> list[str]:
    text = f"{type(error).__name__}: {error}"[:200].removesuffix(": ")
    frames = traceback.extract_tb(error.__traceback__)
    own = [it for it in frames if it.filename in JOB["files"]]
    if isinstance(error, Late):
        return ["hang", "no end", ""]
    if isinstance(error, (Blocked, EOFError, SystemExit)) or not own:
        return ["unfit", text, ""]
    line = own[-1].line or ""
    return ["raise" if re.search(r"\b(raise|assert)\b", line) else "crash", text, line]


def attempt(seconds: float, action: Any, *arguments: Any) -> tuple[Any, list[str] | None]:
    try:
        alarm(seconds)
        try:
            return action(*arguments), None
        finally:
            alarm(0)
    except BaseException as error:
        return None, failure(error)


def call(text: str, names: dict[str, Any]) -> str:
    random.seed(0)
    return shown(eval(compile(ast.parse(text, mode="eval"), "<call>", "eval"), names))


def outcomes(text: str) -> Iterator[list[str]]:
    names, failed = attempt(JOB["load_seconds"], load, text)
    yield failed or ["value", "", ""]
    for each in [] if failed else JOB["calls"]:
        value, failed = attempt(JOB["seconds"], call, each, names)
        yield failed or ["value", value, ""]
        if failed and failed[0] == "hang":
            return


if __name__ == "__main__":
    SCRATCH = Path.cwd().resolve()
    JOB = json.loads(Path("job.json").read_bytes())
    USUAL = importlib.machinery.SourceFileLoader.get_code
    importlib.machinery.SourceFileLoader.get_code = source_of  # type: ignore[method-assign,assignment]
    del sys.path[0]
    with contextlib.suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (2**26, 2**26))
    with Path("results").open("a") as results, open(os.devnull, "w") as nowhere:  # noqa: PTH123
        sys.stdout = sys.stderr = nowhere
        sys.addaudithook(guard)
        for start, end, middle in JOB["versions"]:
            found = list(outcomes(JOB["text"][:start] + middle + JOB["text"][end:]))
            print(json.dumps(found), file=results, flush=True)
            os.write(1, b".")
    os._exit(0)
