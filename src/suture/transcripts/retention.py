"""Delete suture's own old transcripts, if the user has said how long to keep them."""

import contextlib
import time
from pathlib import Path

from suture import settings

_DAY = 86_400


def prune(folder: Path) -> None:
    """A transcript's age counts from its last record. Its saved diffs go when it does."""
    if (days := settings.transcript_days()) is None:
        return
    for transcript in folder.glob("*.jsonl"):
        with contextlib.suppress(FileNotFoundError):  # another command is pruning too
            if time.time() - transcript.stat().st_mtime > days * _DAY:
                transcript.unlink()
    for diff in folder.glob("*.diff"):
        if not (folder / f"{diff.name.partition('.')[0]}.jsonl").exists():
            with contextlib.suppress(FileNotFoundError):
                if time.time() - diff.stat().st_mtime > days * _DAY:
                    diff.unlink()
