"""What a Codex script did. The model calls `exec` with JavaScript, which calls the real tools."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from suture.transcripts.events import Change, Edit, Nested, Result, Shell
from suture.transcripts.readers.actions import command_line, hunks, patch_of
from suture.transcripts.readers.codex_output import item_type, seconds_of
from suture.transcripts.readers.lines import text_of

_PATCH_FAILED = re.compile(
    r"^(?:.{0,40} )?(?:apply_patch verification failed|patch rejected)", re.M
)


@dataclass
class Script:
    source: str
    items: list[dict[str, Any]] = field(default_factory=list)
    """The commands and patches that were recorded while it ran."""


def explained(result: Result, script: Script) -> Result:
    """A script that did one kind of thing stands for it. In any other, each is a nested call."""
    done = _patches(result, script)
    seconds = result.seconds
    if commands := [item for item in script.items if item_type(item) == "commandexecution"]:
        line = "\n".join(command_line(item.get("command")) for item in commands)
        failed = any(item.get("exit_code") for item in commands)
        done.append(Nested("exec_command", Shell(line), failed))
        seconds = sum(seconds_of(item.get("duration")) or 0 for item in commands) or seconds
    error = result.error or any(each.error for each in done)
    # A script can fail after its patch went through, and that is no failed edit.
    if len(done) == 1 and (commands or done[0].error == error):
        return replace(result, error=error, seconds=seconds, action=done[0].action)
    return replace(result, error=error, seconds=seconds, nested=tuple(done))


def _patches(result: Result, script: Script) -> list[Nested]:
    printed = result.output or ""
    found = [
        Nested("apply_patch", _recorded(item), item.get("status") in ("failed", "declined"))
        for item in script.items
        if item_type(item) == "filechange"
    ]
    if "apply_patch" in script.source and not any(each.error for each in found):
        # A patch that doesn't fit its file leaves no item, only the error.
        if failure := _PATCH_FAILED.search(printed):
            patch = _written(script.source, len(found))
            found.append(Nested("apply_patch", patch, True, printed[failure.start() :]))
        elif not (script.items or result.error) and "tools.apply_patch(" in script.source:
            found.append(Nested("apply_patch", _written(script.source, 0), False))
    return found


def _recorded(item: dict[str, Any]) -> Edit:
    files = item.get("changes")
    changes: list[Change] = []
    for path, change in files.items() if isinstance(files, dict) else ():
        facts = change if isinstance(change, dict) else {}
        if facts.get("type") == "add":
            changes.append(Change(path, None, text_of(facts.get("content"))))
        else:
            changes += hunks(path, text_of(facts.get("unified_diff")))
    return Edit(tuple(changes))


def _written(source: str, number: int) -> Edit:
    """One of the patches that the script spells out in a string, counted from 0."""
    patches = source.split("*** Begin Patch")[1:]
    text = patches[min(number, len(patches) - 1)].partition("*** End Patch")[0] if patches else ""
    if "\n" not in text:
        try:
            text = json.loads(f'"{text}"')
        except ValueError:  # in single quotes, whose escapes JSON doesn't know
            text = text.replace("\\n", "\n")
    return patch_of(text)
