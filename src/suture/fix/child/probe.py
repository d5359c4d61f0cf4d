"""Make calls in versions of one module, in the project's Python. `calls.py` writes the job."""

from __future__ import annotations

import importlib.util
import itertools
import json
import os
import random
import re
import signal
import sys
import traceback
from pathlib import Path
from typing import Any


def alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # processor time, so that a busy machine looks like no loop
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)


def load(text: str) -> str:
    home, names = PATH.parent, [] if PATH.stem == "__init__" else [PATH.stem]
    while (home / "__init__.py").exists():
        home, names = home.parent, [home.name, *names]
    sys.path[:0] = [it for it in (str(home), JOB["root"]) if it not in sys.path]
    spec = importlib.util.spec_from_file_location(".".join(names), PATH)
    assert spec
    module = sys.modules[spec.name] = LOADED[0] = importlib.util.module_from_spec(spec)
    exec(compile(text, str(PATH), "exec", dont_inherit=True), vars(module))
    return ""


def call(text: str) -> str:
    random.seed(0)
    value = eval(text, vars(LOADED[0]))
    if type(value).__name__ == "coroutine":
        value = importlib.import_module("asyncio").run(value)
    if hasattr(value, "__next__"):
        value = list(itertools.islice(value, 100))
    plain = repr(value) == object.__repr__(value) and hasattr(value, "__dict__")
    shown = f"{type(value).__name__}({vars(value)})" if plain else repr(value)
    return re.sub(r" at 0x\w+", "", shown[:1000])


def attempt(source: str, seconds: float, action: Any, text: str) -> list[str]:
    try:
        try:
            alarm(seconds)
            return ["value", action(text), ""]
        finally:
            alarm(0)
    except KeyboardInterrupt:  # from the alarm
        return ["hang", "no end", ""]
    except BaseException as error:
        said = f"{type(error).__name__}: {error}"[:200].rstrip(": ")
        own = [it for it in traceback.extract_tb(error.__traceback__) if it.filename == str(PATH)]
        line = source.split("\n")[(own[-1].lineno or 1) - 1].strip() if own else ""
        if re.search(r"\b(raise|assert)\b", line):
            return ["raise", said, line]
        outside = isinstance(error, (OSError, EOFError, SystemExit))
        return ["unfit" if outside or not own else "crash", said, line]


if __name__ == "__main__":
    JOB = json.loads(Path(sys.argv.pop()).read_bytes())
    PATH, LOADED = Path(JOB["path"]), [sys]
    del sys.path[0]
    for start, end, middle in JOB["versions"]:
        source = JOB["text"][:start] + middle + JOB["text"][end:]
        found = [attempt(source, 10, load, source)]
        for each in JOB["calls"] if found[0][0] == "value" else ():
            if found[-1][0] != "hang":
                found.append(attempt(source, JOB["seconds"], call, each))
        with Path(JOB["results"]).open("a") as results:
            print(json.dumps(found), file=results)
    os._exit(0)
