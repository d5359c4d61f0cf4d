"""Put a change on disk for as long as it takes to test it."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace

from suture.source.model import Change
from suture.source.project import Project

_RECOVER = """
import sys
if not sys.stdin.read():
    from pathlib import Path
    from suture.source.project import Project
    Project(Path(sys.argv[1]))
"""


class _TakeBack(Exception):
    pass


@contextlib.contextmanager
def applied(project: Project, change: Change) -> Iterator[None]:
    """The files are as they were after the block, and the undo history has no new step."""
    if not change.files:
        yield
        return
    label = "a candidate under test"
    with (
        contextlib.suppress(_TakeBack),
        project.history.trial(replace(change, recheck=None), label),
    ):
        yield
        raise _TakeBack


@contextlib.contextmanager
def watched(project: Project) -> Iterator[None]:
    """If suture is killed outright, a waiting process rolls the candidate back at once.

    The next command would too, but until then the project would hold a change that nobody chose.
    """
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _RECOVER, project.root],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()
