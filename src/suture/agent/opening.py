"""A small model's first call. Asked about a name, it would invent the file that holds it."""

import re
from collections.abc import Collection

from suture.agent.constrained import Menu
from suture.guided.request import Request

_PATH = re.compile(r"\w/\w|\w\.[a-z]{1,4}\b(?!\()")


def menu(request: str, offered: Collection[str]) -> Menu | None:
    """A request that names code but no file starts with a search for that name."""
    if "grep" not in offered or _PATH.search(request):
        return None
    names = [it.short_name for it in Request(request[:2000]).mentions if it.is_code]
    return {"grep": {"pattern": list(dict.fromkeys(names)), "path": ["."]}} if names else None
