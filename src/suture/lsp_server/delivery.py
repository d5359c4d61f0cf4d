"""Hand a checked change to the editor, whose user may have typed since it was asked for."""

from dataclasses import dataclass
from pathlib import Path

from suture.errors import Refused
from suture.lsp_server import hunks
from suture.lsp_server.buffers import Buffer, Buffers, project_with, split_lines
from suture.lsp_server.editor import Editor, Meter
from suture.source import languages
from suture.source.draft import decode
from suture.source.model import Change, FileChange, GateRefused
from suture.source.root import Root

TRIES = 8
SYNC_SECONDS = 2.0
"""How long an editor may hold back news of typing."""


@dataclass(frozen=True)
class _Edit:
    buffer: Buffer
    hunks: list[hunks.Hunk]


def deliver(
    editor: Editor, meter: Meter, root: Root, then: Buffers, change: Change, label: str
) -> list[Buffer]:
    """The buffers that took the edit. `then` is what the editor held when the job began."""
    planned = [_planned(file, then.get(file.path)) for file in change.files]
    new = {file.path for file in change.files if file.before is None}
    for _ in range(TRIES):
        now = editor.buffers()
        edits = [_carried_over(it, root, then, _current(it.buffer, now, new)) for it in planned]
        if now != then or edits != planned:
            meter.stage("Checking it again, since you typed")
            _check(root, now, edits)
        meter.check()
        if editor.buffers() != now:
            continue
        create = [it.buffer.uri for it in edits if it.buffer.path in new]
        reason = editor.apply(label, [(it.buffer, it.hunks) for it in edits], create)
        if reason is None:
            if any(it.buffer.version is not None for it in edits):
                editor.wait_for_change(now, SYNC_SECONDS)  # or the next job would miss this edit
            return [it.buffer for it in edits]
        if not editor.wait_for_change(now, SYNC_SECONDS):
            raise Refused(f"The editor didn't take the edit: {reason}.")
    raise Refused("The buffer kept changing, so the edit was dropped. Ask again.")


def _saved(path: Path, data: bytes) -> Buffer:
    return Buffer(path.as_uri(), path, "".join(decode(path, path.name, data).lines()))


def _planned(file: FileChange, opened: Buffer | None) -> _Edit:
    old = opened or _saved(file.path, file.before or b"")
    new = file.after.decode(old.encoding) if opened else _saved(file.path, file.after).text
    old.check_line_ends()
    return _Edit(old, hunks.between(old.lines, split_lines(new)))


def _current(old: Buffer, now: Buffers, new: set[Path]) -> Buffer:
    if old.path in now and old.path not in new:
        return now[old.path]
    if old.version is not None:
        raise Refused(f"{old.path.name} was closed, so the edit was dropped.")
    if old.path not in new:
        return _saved(old.path, old.path.read_bytes())
    if old.path in now or old.path.exists():
        raise Refused(f"{old.path.name} exists by now, so the edit was dropped. Ask again.")
    return old


def _carried_over(edit: _Edit, root: Root, then: Buffers, now: Buffer) -> _Edit:
    old = edit.buffer
    if old.text == now.text:
        return _Edit(now, edit.hunks)
    now.check_line_ends()
    # What the model wrote for a function was written for all of it, as it then was.
    project = project_with(root, {**then, old.path: old})
    symbols = project.outline(old.path) if languages.for_path(old.path) else ()
    functions = [it for it in symbols if it.kind in ("function", "method")]
    spans = [range(it.start_line - 1, it.end_line) for it in functions]
    moved = hunks.rebased(edit.hunks, old.lines, now.lines, spans)
    if moved is None:
        raise Refused(
            f"That code in {old.path.name} changed while the model worked, so the edit was "
            "dropped. Ask again."
        )
    return _Edit(now, moved)


def _check(root: Root, now: Buffers, edits: list[_Edit]) -> None:
    draft = project_with(root, now).draft()
    for edit in edits:
        draft.write(edit.buffer.path, "".join(hunks.applied(edit.buffer.lines, edit.hunks)))
    try:
        draft.check()
    except GateRefused as refusal:
        raise Refused(
            f"The edit doesn't fit what you typed meanwhile, so it was dropped: {refusal}"
        ) from None
