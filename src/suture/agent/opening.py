"""What a small model is held to. Left alone, it invents a file, or searches for a file's name."""

import contextlib
import re
from pathlib import Path

from suture.agent.constrained import ANSWER, Menu
from suture.agent.workspace import Workspace
from suture.errors import SutureError

_PATH = re.compile(r"[\w./-]*(?:\w/\w|\w\.[a-z]{1,4}\b(?!\())[\w./-]*")
_WORD = re.compile(r"(`?)((?:\w+\.)*([^\W\d]\w*))(\(?)")
_CODE_LIKE = re.compile(r"_|[a-z][A-Z]|\w\w\.\w\w")


def menu(request: str, space: Workspace, turn: int) -> Menu | None:
    """A request that names code but no file starts with a search for that name.

    One that names both may start anyhow, but a search is for what the file defines.
    """
    if turn > 1 or "grep" not in space.offered:
        return None
    paths = [path.rstrip(".") for path in _PATH.findall(request[:2000])]
    words = _WORD.findall(_PATH.sub(" ", request[:2000]))
    if not paths:
        code = (
            name for tick, whole, name, call in words if tick or call or _CODE_LIKE.search(whole)
        )
        names = list(dict.fromkeys(code))
        return {"grep": {"pattern": names, "path": ["."]}} if names else None
    defined: set[str] = set()
    for path in space.public(map(Path, paths[:3])):
        with contextlib.suppress(SutureError, OSError):
            defined.update(it.short_name for it in space.project.outline(path))
    names = list(dict.fromkeys(name for _, _, name, _ in words if name in defined))
    if not names:
        return None
    return {**{name: {} for name in (*space.offered, ANSWER)}, "grep": {"pattern": names}}
