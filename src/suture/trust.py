"""Whether the user trusts a project to approve actions, start programs and widen their settings.

Trust is in the project's `[agent]` table as the user saw it: a change to it, by a pull or by the
agent itself, has to be trusted again.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from suture import folders

FORMAT = 1
HARMLESS = ("calls", "pinned", "allowed_models")
"""The keys that can't give the agent more than the user did. Every other key may need trust."""
_PROGRAMS = ("allow", "mcp", "judge")


def is_trusted(root: Path) -> bool:
    if not _file(root).is_file():
        return False
    from suture import settings  # slow to import, and every command imports this module

    return trusted_keys(root, settings.project_agent(root)) is not None


def trusted_keys(root: Path, table: Mapping[str, Any]) -> set[str] | None:
    """The keys of the project's `[agent]` table that the user's trust covers, if there is any.

    Trust in the keys that approve and start programs outlasts the addition of other keys.
    """
    if not _file(root).is_file():
        return None
    whole = _seen(table)
    for part in (whole, {key: whole[key] for key in _PROGRAMS if key in whole}):
        if _file(root).read_bytes() == _entry(root, part):
            return set(part)
    return None


def grant(root: Path, table: Mapping[str, Any]) -> None:
    _file(root).parent.mkdir(parents=True, exist_ok=True)
    _file(root).write_bytes(_entry(root, _seen(table)))


def revoke(root: Path) -> None:
    _file(root).unlink(missing_ok=True)


def _seen(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table in one spelling: `Shell: ls` for `shell:ls`, or `args = []`, is no change."""
    seen = {key: value for key, value in table.items() if key not in HARMLESS}
    if isinstance(rules := seen.get("allow"), list):
        parts = (str(rule).partition(":") for rule in rules)
        seen["allow"] = [kind.strip().lower() + colon + rest.strip() for kind, colon, rest in parts]
    if isinstance(servers := seen.get("mcp"), dict):
        seen["mcp"] = {
            name: {key: value for key, value in it.items() if value} if isinstance(it, dict) else it
            for name, it in servers.items()
        }
    return {key: value for key, value in seen.items() if value or key not in _PROGRAMS}


def _file(root: Path) -> Path:
    name = hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:32]
    return folders.state() / "trusted" / f"{name}.json"


def _entry(root: Path, table: Mapping[str, Any]) -> bytes:
    digest = hashlib.sha256(json.dumps(table, sort_keys=True, default=str).encode()).hexdigest()
    return json.dumps({"format": FORMAT, "project": str(root.resolve()), "sha256": digest}).encode()
