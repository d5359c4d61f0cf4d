"""Make a task file from a public set, as its makers publish it."""

import json
from pathlib import Path
from typing import Any

import msgspec

from suture.errors import SutureError

_LANGUAGES = {"Python": "python", "JavaScript": "javascript"}


def _task(row: dict[str, Any]) -> dict[str, Any] | None:
    if "buggy_solution" in row:
        task = {
            "language": _LANGUAGES.get(row["task_id"].partition("/")[0]),
            "request": f"Fix bugs in {row['entry_point']}.",
            "before": row["prompt"] + row["buggy_solution"],
            "after": row["prompt"] + row["canonical_solution"],
            "test": row["test"],
            "example": row["example_test"],
        }
    else:
        is_fragment = "{{Code}}" in (row.get("context") or "")  # which isn't a file on its own
        task = {
            "language": None if is_fragment else "python",
            "request": row["instruction"],
            "before": row["input"],
            "after": row["output"],
            "test": row["test"] + "\n\ncheck()\n",
        }
    return {"id": row["task_id"], **task} if task["language"] else None


def convert(source: Path, target: Path) -> tuple[int, int]:
    """Returns how many tasks were written, and how many left out."""
    if not source.is_file():
        raise SutureError(f"There is no file {source}.")
    if target.exists():
        raise SutureError(f"{target} exists already. Delete it, or give another name.")
    found = []
    for number, line in enumerate(source.read_bytes().splitlines(), 1):
        try:
            found += [_task(json.loads(line))] if line.strip() else []
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise SutureError(
                f"{source}, line {number}, is from neither EditEval nor HumanEvalPack: {error!r}."
            ) from None
    if not (tasks := [task for task in found if task]):
        raise SutureError(f"{source} has no task that is a whole file of Python or JavaScript.")
    target.write_bytes(b"".join(msgspec.json.encode(task) + b"\n" for task in tasks))
    return len(tasks), len(found) - len(tasks)
