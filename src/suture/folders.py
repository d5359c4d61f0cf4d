"""Where suture keeps things. `SUTURE_HOME` moves all of them; nothing is kept in a project."""

import contextlib
import os
from pathlib import Path

import platformdirs


def _folder(kind: str, usual: str) -> Path:
    home = os.environ.get("SUTURE_HOME")
    return Path(home).absolute() / kind if home else Path(usual)


def _private(folder: Path) -> Path:
    """Made here and closed to other users, so that nothing put in it can leak by its own mode."""
    with contextlib.suppress(OSError):  # whoever then writes there reports it
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.is_dir() and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    return folder


def config() -> Path:
    """The user's settings."""
    return _folder("config", platformdirs.user_config_dir("suture"))


def state() -> Path:
    """What can't be made again: transcripts, undo history, conversations."""
    return _private(_folder("state", platformdirs.user_state_dir("suture")))


def cache() -> Path:
    """What is safe to delete: models, indexes, saved prompt prefixes."""
    return _private(_folder("cache", platformdirs.user_cache_dir("suture")))
