"""`read`, `write` and the exact-text `edit`, for any text file."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from suture.agent.tools.base import fitting
from suture.agent.workspace import Missed, Workspace
from suture.errors import Refused
from suture.source.document import with_lf
from suture.source.draft import Draft

_GLANCE = 30


def read(space: Workspace, path: str, offset: int = 1, limit: int = 0) -> str:
    """Read a file's lines."""
    real = space.existing(path)
    text = space.project.draft().document(real).text
    lines = text.removesuffix("\n").split("\n")
    first, limit = max(int(offset), 1), max(int(limit), 0)
    if first > len(lines):
        raise Refused(f"{path} has only {len(lines)} lines.")
    wanted = lines[first - 1 :][: limit or None]
    shown = fitting(wanted, space.room if limit else space.page)
    body, last = "\n".join(shown), first + len(shown) - 1
    if len(body) > space.room:
        body = f"{body[: space.room]}[... line {first} is cut]"
    elif len(shown) == len(lines):
        return body or "(The file is empty.)"
    more = f" More: read(path={json.dumps(path)}, offset={last + 1})" * (last < len(lines))
    return f"{body}\n[Lines {first}-{last} of {len(lines)}.{more}]"


def whole_texts(messages: Sequence[AnyMessage]) -> set[str]:
    """What the model has read or written. A part of a file has a note at its end, so it is no
    file's whole text; nor is a read that an extension has cut, or that compaction has dropped."""
    texts = {str(it.text) for it in messages if isinstance(it, ToolMessage) and it.name == "read"}
    for message in messages:
        for call in message.tool_calls if isinstance(message, AIMessage) else ():
            if call["name"] == "write":
                texts.add(with_lf(str(call["args"].get("content"))).removesuffix("\n"))
    return texts


def _commit(space: Workspace, draft: Draft, real: Path, given: str, label: str) -> str:
    """A file keeps its line ends, so the model is told if its own were not used."""
    change = draft.check()
    if "\r" in given and change.files and b"\r" not in change.files[0].after:
        kept = f"{space.project.paths.show(real)} keeps its LF line ends; no CR was written."
        change = replace(change, warnings=(kept, *change.warnings))
    return space.commit(change, label)


def write(space: Workspace, path: str, content: str) -> str:
    """Create a file."""
    real, draft = space.project.confine(path), space.project.draft()
    text = draft.document(real).text.removesuffix("\n") if real.exists() else ""
    if text and text not in space.seen:
        raise Refused(
            f"{path} exists, and write would discard text that you have not read. "
            "Change only the part that must change, with another tool."
        )
    draft.write(real, content)
    return _commit(space, draft, real, content, f"write {path}")


def edit(space: Workspace, path: str, old: str, new: str) -> str:
    """Replace one exact piece of text in a file."""
    real, draft = space.existing(path), space.project.draft()
    text, old = draft.document(real).text, with_lf(old)
    if not old:
        raise Missed("old is empty. Give the text to replace; to add, repeat it in new.")
    at = text.find(old)
    if at < 0:
        raise Missed(f"The old text is not in {path}. Copy it exactly from the file.")
    if (again := text.find(old, at + 1)) >= 0:
        first, second = (text.count("\n", 0, it) + 1 for it in (at, again))
        # Left to find the place, a small model reads the file from the top, page by page.
        look = f" See them: read(path={json.dumps(path)}, offset={first}, limit={_GLANCE})"
        raise Missed(
            f"The old text is in {path} more than once (lines {first} and {second}). "
            "Include the lines around it, so that it matches one place."
            + look
            * ("read" in space.offered)
        )
    draft.write(real, text[:at] + with_lf(new) + text[at + len(old) :])
    return _commit(space, draft, real, new, f"edit {path}")
