"""A small model's first call. Left alone, it invents a file, or searches for the file's name."""

import contextlib
import re

from suture.agent.constrained import ANSWER, Menu
from suture.agent.workspace import Workspace
from suture.errors import SutureError
from suture.guided.request import Request, paths_in

_PATH = re.compile(r"\w/\w|\w\.[a-z]{1,4}\b(?!\()")


def menu(request: str, space: Workspace) -> Menu | None:
    """A request that names code but no file starts with a search for that name.

    One that names both may start anyhow, but a search is for what the file defines.
    """
    if "grep" not in space.offered:
        return None
    mentions = Request(request[:2000]).mentions
    if not _PATH.search(request):
        names = list(dict.fromkeys(it.short_name for it in mentions if it.is_code))
        return {"grep": {"pattern": names, "path": ["."]}} if names else None
    defined: set[str] = set()
    for path in paths_in(request[:2000])[:3]:
        with contextlib.suppress(SutureError, OSError):
            defined.update(it.short_name for it in space.project.outline(path))
    names = list(dict.fromkeys(it.short_name for it in mentions if it.short_name in defined))
    if not names:
        return None
    return {**{name: {} for name in (*space.offered, ANSWER)}, "grep": {"pattern": names}}
