"""What a small model is held to. Left alone, it invents a file, or searches for a file's name."""

import contextlib
import os
import re
from pathlib import Path

from suture.agent.constrained import ANSWER, Menu
from suture.agent.workspace import Workspace
from suture.errors import SutureError
from suture.fix.fixing import is_repair
from suture.guided.asking import Asker, Rejected
from suture.models.base import Model, ModelError
from suture.source.search.files import is_test_file

_PATH = re.compile(r"[\w./-]*(?:\w/\w|\w\.[a-z]{1,4}\b(?!\())[\w./-]*")
_WORD = re.compile(r"(`?)((?:\w+\.)*([^\W\d]\w*))(\(?)")
_CODE_LIKE = re.compile(r"_|[a-z][A-Z]|\w\w\.\w\w")


def menu(request: str, space: Workspace, turn: int, model: Model) -> Menu | None:
    paths = [Path(path.rstrip(".")) for path in _PATH.findall(request[:2000])]
    commands = _test_commands(paths, space) if "fix" in space.offered else []
    fix = {"fix": {"test": commands}} if commands else {}
    if turn == 1 and fix and space.approvals.may("write") and _is_repair(request, model):
        return fix
    held = _searches(request, paths, space) if turn == 1 and "grep" in space.offered else {}
    if "path" in held.get("grep", {}):
        return held
    held |= fix
    return {name: held.get(name, {}) for name in (*space.offered, ANSWER)} if held else None


def _is_repair(request: str, model: Model) -> bool:
    """Offered a dozen tools, it searches without end. A choice of three is within its reach."""
    try:
        return is_repair(Asker(model), request)
    except (ModelError, Rejected):
        return False


def _test_commands(paths: list[Path], space: Workspace) -> list[str]:
    """Those that fail now, or else the project's own, for the test files that were named."""
    if (failing := space.verdict.failing_tests()) or not (usual := space.test_command):
        return failing
    root = space.project.root
    there = (it.as_posix() for it in space.public(paths) if os.path.exists(root / it))  # noqa: PTH110
    named = dict.fromkeys(filter(is_test_file, there) if usual.endswith("pytest -q") else ())
    return [" ".join([usual, *named])]


def _searches(request: str, paths: list[Path], space: Workspace) -> dict[str, dict[str, list[str]]]:
    """A request that names code but no file starts with a search for that name.

    One that names both may start anyhow, but a search is for what the file defines.
    """
    words = _WORD.findall(_PATH.sub(" ", request[:2000]))
    if not paths:
        code = (
            name for tick, whole, name, call in words if tick or call or _CODE_LIKE.search(whole)
        )
        names = list(dict.fromkeys(code))
        return {"grep": {"pattern": names, "path": ["."]}} if names else {}
    defined: set[str] = set()
    for path in space.public(paths[:3]):
        with contextlib.suppress(SutureError, OSError):
            defined.update(it.short_name for it in space.project.outline(path))
    names = list(dict.fromkeys(name for _, _, name, _ in words if name in defined))
    return {"grep": {"pattern": names}} if names else {}
