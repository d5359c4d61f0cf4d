"""The test command that the user last agreed to run in a folder. It is offered, never just run."""

import hashlib
import os
from pathlib import Path
from typing import Literal

import msgspec

from suture import folders
from suture.fix.commands import find_test_command, package_of
from suture.source import atomic


class _Entry(msgspec.Struct):
    format: Literal[1]
    command: str


def _file(folder: Path) -> Path:
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:32]
    return folders.state() / "test-commands" / f"{name}.json"


def usual_command(folder: Path) -> str | None:
    try:
        return msgspec.json.decode(_file(folder).read_bytes(), type=_Entry).command
    except (OSError, msgspec.DecodeError):
        return find_test_command(folder)


def nearest_command(root: Path) -> tuple[Path, str | None]:
    """In a repository of several packages, the tests of the one that the user is in."""
    folder = package_of(Path.cwd().resolve(), root)
    return folder, usual_command(folder)


def remember(folder: Path, command: str) -> None:
    atomic.write(_file(folder), msgspec.json.encode(_Entry(1, command)), new_mode=0o600)
