"""What a tool call does to files or the shell, whichever agent's tool it is.

Models misspell and mistype arguments, so nothing here trusts their shape.
"""

import re
from typing import Any

from suture.transcripts.events import Action, Change, Edit, Read, Shell, Write

_SHELLS = {"bash", "shell", "powershell", "pwsh", "shell_command", "exec_command", "local_shell"}
_READS = {"read", "read_file"}
_EDITS = {"edit", "multiedit", "notebookedit", "apply", "change"}
_WRAPPER_FLAGS = {"-c", "-lc", "-command", "/c"}
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n", re.MULTILINE)
_HUNK_START = re.compile(r"^@@.*\n", re.MULTILINE)
_PATCH_COMMAND = re.compile(r"(?:cd [^\n&]+&& *)?apply_?patch\b")


def action_of(tool: str, arguments: Any) -> Action | None:
    name = tool.lower()
    if name == "apply_patch":
        text = _first(arguments, "input", "patch") if isinstance(arguments, dict) else arguments
        return patch_of(text) if isinstance(text, str) else Edit(())
    if not isinstance(arguments, dict):
        return None
    if name in _SHELLS:
        return _shell(arguments)
    path = _first(arguments, "file_path", "path", "notebook_path")
    if path is None:
        return None
    if name in _READS:
        offset, limit = arguments.get("offset"), arguments.get("limit")
        whole = offset in (None, 0, 1) and limit is None
        return Read(path, "" if whole else f"{offset or 1} {limit}")
    if name == "show":
        return Read(path, f"name {arguments.get('name')}")
    if name == "write":
        return Write(Change(path, None, _first(arguments, "content")))
    return _edit(path, arguments) if name in _EDITS else None


def command_line(command: Any) -> str:
    """A command given as text, or as words such as `["bash", "-lc", SCRIPT]`."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [str(word) for word in command]
    if len(words) >= 3 and words[-2].lower() in _WRAPPER_FLAGS and _is_a_shell(words[0]):
        return words[-1]
    return " ".join(f"'{word}'" if re.search(r"[\s|&;<>]", word) else word for word in words)


def _is_a_shell(program: str) -> bool:
    return program.lower().removesuffix(".exe").endswith(("sh", "powershell", "cmd"))


def _first(arguments: dict[str, Any], *names: str) -> str | None:
    for name in names:
        if isinstance(value := arguments.get(name), str):
            return value
    return None


def _shell(arguments: dict[str, Any]) -> Action:
    command = command_line(arguments.get("command") or arguments.get("cmd"))
    if _PATCH_COMMAND.match(command):
        return patch_of(command)
    return Shell(command, _first(arguments, "workdir", "working_directory") or "")


def _edit(path: str, arguments: dict[str, Any]) -> Edit:
    edits = arguments.get("edits")
    changes = []
    for part in edits if isinstance(edits, list) else [arguments]:
        if isinstance(part, dict):
            old = _first(part, "old_string", "oldText", "old")
            new = _first(part, "new_string", "newText", "new")
            changes.append(Change(path, old, new) if old else Change(path))
    return Edit(tuple(changes))


def patch_of(text: str) -> Edit:
    _, *parts = _PATCHED_FILE.split(text)
    changes: list[Change] = []
    for verb, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = name.strip()
        if verb == "Add":
            changes.append(Change(path, None, _side(body, "+")))
        else:
            changes += hunks(path, body)
    return Edit(tuple(changes))


def hunks(path: str, body: str) -> list[Change]:
    changes = []
    for hunk in _HUNK_START.split(body):
        if old := _side(hunk, "-"):
            changes.append(Change(path, old, _side(hunk, "+")))
        elif _side(hunk, "+"):
            changes.append(Change(path))
    return changes or [Change(path)]


def _side(hunk: str, mark: str) -> str:
    return "\n".join(line[1:] for line in hunk.split("\n") if line[:1] in (" ", mark))
