"""Record which lines each test runs. Python imports this when its folder is on `PYTHONPATH`."""

from __future__ import annotations

import atexit
import json
import os
import sys
import threading
from pathlib import Path
from types import FrameType
from typing import Any

JOB = json.loads(os.environ["SUTURE_TRACE"])
IMPORTING = "<import>"
lines: dict[str, dict[str, set[int]]] = {}
homes: dict[str, str] = {}
running: list[tuple[FrameType, str]] = []


def home(name: str) -> str:
    if name not in homes:
        path = os.path.realpath(name)
        own = path.startswith(JOB["root"]) and "site-packages" not in path and name[:1] != "<"
        homes[name] = path if own else ""
    return homes[name]


def on_call(frame: FrameType, *_: object) -> Any:
    path, name = home(frame.f_code.co_filename), frame.f_code.co_name
    if not path:
        return None
    if name == "<module>" and frame.f_globals.get("__name__") != "__main__":
        running.append((frame, IMPORTING))
    elif name.startswith("test") and not running:
        running.append((frame, name))
    seen = lines.setdefault(running[-1][1] if running else "", {}).setdefault(path, set())

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        seen.add(frame.f_lineno)
        if event == "return" and running and running[-1][0] is frame:
            running.pop()
        return on_line

    return on_line


def save() -> None:
    sys.settrace(None)
    Path(JOB["folder"], f"{os.getpid()}.lines").write_text(json.dumps(lines, default=sorted))


timer = threading.Timer(JOB["seconds"], save)  # a test that never ends is killed soon after
timer.daemon = True
timer.start()
atexit.register(save)
threading.settrace(on_call)
sys.settrace(on_call)
