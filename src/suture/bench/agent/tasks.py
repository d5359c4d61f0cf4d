"""A task for the agent: how its project is made, and how the outcome is judged."""

import os
import sys
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Struct

from suture.bench.suite import packages
from suture.errors import SutureError
from suture.running import processes

FORMAT = 1
CHECK_SECONDS = 60


class Bug(Struct, frozen=True, forbid_unknown_fields=True):
    file: str
    find: str
    put: str
    after: str = ""
    """The first `find` after this text is the one replaced."""


class Task(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    package: str
    request: str
    check: str
    bug: Bug | None = None
    files: dict[str, str] = {}
    """Tests, added to the package and run by the check."""
    solution: list[Bug] = []
    answer: str = ""
    """With `solution`, a right outcome, which proves that the check can pass."""


class TaskSet(Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    task: Annotated[list[Task], msgspec.Meta(min_length=1)]
    tools: list[str] | None = None


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def load(name: str) -> TaskSet:
    """One of suture's sets, or a file of the same form."""
    path = built_in().get(name, Path(name))
    if not path.is_file():
        raise SutureError(f"{name} is no file, and none of the sets {', '.join(built_in())}.")
    try:
        found = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=TaskSet)
    except (ValueError, msgspec.DecodeError) as error:
        raise SutureError(f"{path} isn't a set of tasks: {error}.") from None
    if found.format != FORMAT:
        raise SutureError(f"{path} has format {found.format}, not {FORMAT}. Upgrade suture.")
    if len({task.id for task in found.task}) < len(found.task):
        raise SutureError(f"Two tasks in {path} have the same id. Give each its own.")
    return found


def start(task: Task, *, seeded: bool = True) -> packages.Files:
    files = packages.read(packages.fetch(task.package))
    if task.bug and seeded:
        files = _replaced(task, task.bug, files)
    return files | {name: text.encode() for name, text in task.files.items()}


def _replaced(task: Task, step: Bug, files: packages.Files) -> packages.Files:
    text = files.get(step.file, b"").decode()
    at = text.find(step.find, text.find(step.after)) if step.after in text else -1
    if at < 0:
        raise SutureError(f"A change of {task.id} does not fit {step.file} in {task.package}.")
    return files | {step.file: (text[:at] + step.put + text[at + len(step.find) :]).encode()}


def flaw(task: Task) -> str | None:
    """Why the task can't be trusted to tell its solution from no change, if there is a reason."""
    solved = before = start(task)
    for step in task.solution:
        solved = _replaced(task, step, solved)
    if problem(task, before, task.answer) is None:
        return "it passes before any change"
    return problem(task, solved, task.answer)


def environment() -> dict[str, str]:
    """`python` and `pytest` are this installation's."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    own = {
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        # As if the package were installed for development, so that a bare `pytest` finds it.
        "PYTEST_ADDOPTS": "-o pythonpath=. --rootdir=.",
    }
    return os.environ | own | {"PATH": path}


def problem(task: Task, left: packages.Files, answer: str) -> str | None:
    """Why the agent did not succeed, judged in a temporary copy.

    Only its changes to the package's own files count: the tests are restored, and files that it
    added, such as a `conftest.py`, are left out.
    """
    original = start(task)
    own = {name: left[name] for name in original if name in left and name not in task.files}
    steps = {"the tests": ["-m", "pytest", "-q", *task.files]} if task.files else {}
    steps["the check"] = ["-c", f"answer = {answer[:20_000]!a}\n{task.check}"]
    with packages.copied(own | {name: original[name] for name in task.files}) as root:
        for name, flags in steps.items():
            done = processes.run([sys.executable, *flags], root, CHECK_SECONDS, env=environment())
            if done.status != 0:
                return f"{name} {done.limit or 'failed'}"
    return None


if __name__ == "__main__":
    found = ((task.id, flaw(task)) for name in sys.argv[1:] for task in load(name).task)
    sys.exit("\n".join(f"{name}: {why}" for name, why in found if why) or 0)
