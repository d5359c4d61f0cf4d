"""A change may wait at a prompt while the project moves on. This tells whether it still holds."""

import os
import re
from collections.abc import Callable, Collection
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.source.root import Root

# File times come from a coarser clock than ours.
_CLOCK_SLACK = 0.05


def recheck(
    root: Root,
    since: float,
    own: Collection[Path],
    renamed: Collection[str],
    gates: Callable[[], object],
) -> None:
    """Run `gates` again if any other file was saved, added or removed since.

    No gate redoes a rename or a move, so a saved file that mentions its name is refused outright.
    """
    since -= _CLOCK_SLACK
    files = root.all_files()
    saved = [path for path in files if path not in own and _changed(path, since)]
    for path in (path for path in saved if _changed(path, since + _CLOCK_SLACK)):
        if word := _mentioned(root, path, renamed):
            raise Refused(
                f"{root.show(path)} was saved meanwhile and mentions {word}, so nothing was "
                "written. Try again."
            )
    folders = {root.path, *(path.parent for path in files)}
    if saved or any(_changed(folder, since) for folder in folders):
        gates()


def _changed(path: Path, since: float) -> bool:
    try:
        status = path.stat()
    except OSError:
        return True
    # A copy can keep its modification time, but not the time of its last change of status.
    return (status.st_mtime if os.name == "nt" else status.st_ctime) > since


def _mentioned(root: Root, path: Path, words: Collection[str]) -> str | None:
    try:
        text = root.read(path).decode(errors="replace") if words else ""
    except (SutureError, OSError):
        return None
    return next((word for word in words if re.search(rf"\b{re.escape(word)}\b", text)), None)
