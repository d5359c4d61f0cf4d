"""Which projects' settings may grant approval or start a program.

Trust is in the settings as the user saw them: any change to them, by a pull or by the agent
itself, has to be trusted again.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from suture import folders

FORMAT = 1


def _file(root: Path) -> Path:
    name = hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:32]
    return folders.state() / "trusted" / f"{name}.json"


def _entry(root: Path, settings: Mapping[str, Any]) -> bytes:
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()
    return json.dumps({"format": FORMAT, "project": str(root.resolve()), "sha256": digest}).encode()


def is_trusted(root: Path, settings: Mapping[str, Any]) -> bool:
    return _file(root).is_file() and _file(root).read_bytes() == _entry(root, settings)


def grant(root: Path, settings: Mapping[str, Any]) -> None:
    _file(root).parent.mkdir(parents=True, exist_ok=True)
    _file(root).write_bytes(_entry(root, settings))


def revoke(root: Path) -> None:
    _file(root).unlink(missing_ok=True)
