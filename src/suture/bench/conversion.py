"""Make a task file from a public set, as its makers publish it."""

import json
from pathlib import Path

import msgspec

from suture.errors import SutureError

_LANGUAGES = {"Python": "python", "JavaScript": "javascript"}
_SLOT = "{{Code}}"


class _EditEval(msgspec.Struct):
    task_id: str
    instruction: str
    input: str
    output: str
    test: str
    context: str | None = None

    def task(self) -> dict[str, str] | None:
        if _SLOT in (self.context or ""):  # a fragment, which isn't a file on its own
            return None
        return {
            "id": self.task_id,
            "language": "python",
            "request": self.instruction,
            "before": self.input,
            "after": self.output,
            "test": f"{self.test}\n\ncheck()\n",
        }


class _HumanEvalFix(msgspec.Struct):
    task_id: str
    entry_point: str
    prompt: str
    buggy_solution: str
    canonical_solution: str
    test: str
    example_test: str

    def task(self) -> dict[str, str] | None:
        if not (language := _LANGUAGES.get(self.task_id.partition("/")[0])):
            return None
        return {
            "id": self.task_id,
            "language": language,
            "request": f"Fix bugs in {self.entry_point}.",
            "before": self.prompt + self.buggy_solution,
            "after": self.prompt + self.canonical_solution,
            "test": self.test,
            "example": self.example_test,
        }


def convert(source: Path, target: Path) -> tuple[int, int]:
    """Returns how many tasks were written, and how many left out."""
    if not source.is_file():
        raise SutureError(f"There is no file {source}.")
    if target.exists():
        raise SutureError(f"{target} exists already. Delete it, or give another name.")
    found = []
    for number, line in enumerate(source.read_bytes().splitlines(), 1):
        try:
            found += [_read(line).task()] if line.strip() else []
        except (ValueError, TypeError, RecursionError) as error:
            raise SutureError(
                f"{source}, line {number}, is from neither EditEval nor HumanEvalPack: {error}."
            ) from None
    if not (tasks := [task for task in found if task]):
        raise SutureError(f"{source} has no task that is a whole file of Python or JavaScript.")
    target.write_bytes(b"".join(msgspec.json.encode(task) + b"\n" for task in tasks))
    return len(tasks), len(found) - len(tasks)


def _read(line: bytes) -> _EditEval | _HumanEvalFix:
    value = json.loads(line)
    if "buggy_solution" in value:
        return msgspec.convert(value, _HumanEvalFix)
    return msgspec.convert(value, _EditEval)
