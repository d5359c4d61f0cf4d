"""Where suture keeps things. `SUTURE_HOME` moves all of them; nothing is kept in a project."""

import os
from pathlib import Path

import platformdirs


def _folder(kind: str, usual: str) -> Path:
    home = os.environ.get("SUTURE_HOME")
    return Path(home).absolute() / kind if home else Path(usual)


def config() -> Path:
    """The user's settings."""
    return _folder("config", platformdirs.user_config_dir("suture"))


def state() -> Path:
    """What can't be made again: transcripts, undo history, conversations."""
    return _folder("state", platformdirs.user_state_dir("suture"))


def cache() -> Path:
    """What is safe to delete: models, indexes, saved prompt prefixes."""
    return _folder("cache", platformdirs.user_cache_dir("suture"))
