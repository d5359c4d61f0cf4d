"""Report each test's outcome, and the lines that it runs. PYTEST_DONT_REWRITE

The project's Python, which may be old, imports this because its folder is on `PYTHONPATH`.
"""

import atexit
import contextlib
import importlib
import json
import os
import sys
import threading
from typing import Any

JOB = json.loads(os.environ.get("SUTURE_JOB", "{}"))
NESTED = "SUTURE_IN_RUNNER"
"""Set while a runner is at work: the tests that a test runs are not the project's."""
lines: "dict[str, dict[str, set[int]]]" = {}
current = [""]


def append(suffix: str, record: Any) -> None:
    with open(f"{JOB['reports']}/{os.getpid()}.{suffix}", "a") as file:  # noqa: PTH123
        file.write(json.dumps(record, default=sorted) + "\n")


def pytest_configure(config: Any) -> None:
    for name, own in (("PYTEST_PLUGINS", __name__), ("PYTEST_ADDOPTS", JOB["options"])):
        os.environ[name] = os.environ.get(name, "").replace(own, "").strip(", ")
    config.option.maxfail, os.environ[NESTED] = 0, "1"


def pytest_runtest_logstart(nodeid: str) -> None:
    current[0] = nodeid


def pytest_runtest_logreport(report: Any) -> None:
    name, part = report.nodeid, getattr(report, "context", None)
    name += f" [{part.msg or ''}{part.kwargs}]" if part and hasattr(part, "kwargs") else ""
    if report.when == "call" or not report.passed:
        append("tests", [name or "collection", report.outcome, report.longreprtext])


pytest_collectreport = pytest_runtest_logreport


def watch_unittest(runner: Any) -> None:
    def run(self: Any, suite: Any) -> Any:
        if os.environ.get(NESTED) or not isinstance(self.resultclass, type):
            return usual(self, suite)
        self.failfast, os.environ[NESTED] = False, "1"
        self.resultclass = type("Result", (Reporting, self.resultclass), {})
        try:
            return usual(self, suite)
        finally:
            del os.environ[NESTED]

    usual, runner.run = runner.run, run


def reporting(method: str, outcome: str) -> Any:
    def add(self: Any, test: Any, *rest: Any) -> None:
        getattr(super(Reporting, self), method)(test, *rest)
        test, *rest = rest if method == "addSubTest" else (test, *rest)  # type: ignore[assignment]
        text = self._exc_info_to_string(rest[0], test) if not outcome and rest[0] else ""
        append("tests", [test.id(), outcome or ("failed" if text else "passed"), text])

    return add


class Reporting:
    addSuccess, addSkip = reporting("addSuccess", "passed"), reporting("addSkip", "skipped")
    addFailure, addError = reporting("addFailure", ""), reporting("addError", "")
    addSubTest = reporting("addSubTest", "")

    def startTest(self, test: Any) -> None:
        current[0] = test.id()
        super().startTest(test)  # type: ignore[misc]


class Imports:
    """Finds nothing, but sees a runner being imported. Other programs then pay nothing."""

    @staticmethod
    def find_spec(name: str, *_: Any, **__: Any) -> None:
        if name == "_pytest" and not os.environ.get(NESTED):
            others = os.environ.get("PYTEST_PLUGINS", "").split(",")
            os.environ["PYTEST_PLUGINS"] = ",".join(filter(None, {*others, __name__}))
        elif name == "unittest.main":
            watch_unittest(importlib.import_module("unittest.runner").TextTestRunner)


def on_call(frame: Any, *_: Any) -> Any:
    path, is_function = frame.f_code.co_filename, frame.f_code.co_flags & 1
    if not is_function or "site-packages" in path or path.startswith(("<", LIBRARY)):
        return None
    seen = lines.setdefault(current[0], {}).setdefault(path, set())

    def on_line(frame: Any, *_: Any) -> Any:
        seen.add(frame.f_lineno or 0)
        return on_line

    return on_line


def moved(path: str) -> str:
    """An editable install names the project's own folder, and the copy may be elsewhere."""
    inside = (path + os.sep).startswith(JOB["project"] + os.sep)
    return JOB["root"] + path[len(JOB["project"]) :] if inside else path


LIBRARY = os.path.dirname(os.__file__) + os.sep  # noqa: PTH120
sys.path[:] = [it for it in sys.path if it != os.path.dirname(__file__)]  # noqa: PTH120
if JOB:
    sys.path[:] = map(moved, sys.path)
    for finder in [it for name, it in sys.modules.items() if name.startswith("__editable__")]:
        mapping = getattr(finder, "MAPPING", {})
        mapping.update({name: moved(path) for name, path in mapping.items()})
    sys.meta_path.insert(0, Imports)
if JOB.get("trace"):
    timer = threading.Timer(JOB["trace"], append, ("lines", lines))  # in case a test never ends
    timer.daemon = True
    timer.start()
    atexit.register(append, "lines", lines)
    threading.settrace(on_call)
    sys.settrace(on_call)
own = sys.modules.pop(__name__)
with contextlib.suppress(ImportError):
    importlib.import_module(__name__)  # the one that this one hides
sys.modules[__name__] = own
