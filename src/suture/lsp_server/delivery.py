"""Hand a checked change to the editor, whose user may have typed since it was asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import ne
from pathlib import Path

from suture.errors import Refused
from suture.lsp_server import hunks
from suture.lsp_server.buffers import Buffer, Buffers, Edit, project_with
from suture.lsp_server.editor import Editor
from suture.lsp_server.job import Job
from suture.source import languages
from suture.source.hunks import between, split_lines
from suture.source.model import Change, FileChange, GateRefused
from suture.source.root import Root
from suture.source.view import decode

TRIES = 8


def edits_of(change: Change, then: Buffers) -> list[Edit]:
    """`then` is what the editor held when the job began."""
    return [_planned(file, then.get(file.path)) for file in change.files]


def checked(root: Root, buffers: Buffers, edits: Sequence[Edit]) -> Change:
    draft = project_with(root, buffers).draft()
    for edit in edits:
        draft.write(edit.buffer.path, edit.result)
    return draft.check()


def deliver(job: Job, planned: list[Edit], label: str) -> None:
    """All of the edits land, or none."""
    editor = job.editor
    for _ in range(TRIES):
        now = editor.buffers()
        edits = [_carried_over(job, it, _current(it, now)) for it in planned]
        if now != job.buffers or edits != planned:
            job.meter.stage("Checking it again, since you typed")
            try:
                checked(job.root, now, edits)
            except GateRefused as refusal:
                raise Refused(
                    f"The edit doesn't fit what you typed meanwhile, so it was dropped: {refusal}"
                ) from None
            if not editor.checks_versions:  # it can't refuse a stale edit, so wait for a pause
                editor.wait_until(partial(ne, now))
        job.meter.check()
        if editor.buffers() == now and _landed(editor, now, edits, label):
            return
    raise Refused("The buffer kept changing, so the edit was dropped. Ask again.")


def _landed(editor: Editor, now: Buffers, edits: list[Edit], label: str) -> bool:
    """False if the editor turned it down, and has since sent news of typing."""
    result = editor.apply(label, edits)
    if result.applied:
        if opened := [it.buffer for it in edits if it.buffer.version is not None]:
            # Or the next job would miss this edit.
            editor.wait_until(lambda later: all(later.get(it.path) != it for it in opened))
        return True
    reason = result.failure_reason or "it gave no reason"
    may_be_partial = not editor.is_all_or_nothing and len(edits) > 1
    undone = _taken_back(editor, edits, result.failed_change, reason) if may_be_partial else []
    others = [it.buffer.path for it in edits if it not in undone]
    if editor.wait_until(lambda later: any(later.get(it) != now.get(it) for it in others)):
        return False
    raise Refused(f"The editor didn't take the edit: {reason}.")


def _taken_back(editor: Editor, edits: list[Edit], failed: int | None, reason: str) -> list[Edit]:
    """Some editors apply files in turn, and stop at one that has changed. Not all say which."""

    def took(buffers: Buffers) -> list[Edit]:
        texts = {path: it.text for path, it in buffers.items()}
        return [it for it in edits if it.hunks and texts.get(it.buffer.path) == it.result]

    said = [it for it in edits[:failed] if it.hunks]
    editor.wait_until(lambda later: took(later) == said)
    now = editor.buffers()
    if not (changed := took(now) if failed is None else said):
        return []
    pairs = ((now[it.buffer.path], it.buffer) for it in took(now))
    back = [Edit(new, between(new.lines, old.lines)) for new, old in pairs]
    if took(now) == changed and editor.apply("suture: take back", back).applied:
        editor.wait_until(lambda later: not took(later))
        return changed
    raise Refused(
        f"The editor took only part of the edit: {reason}. Undo it in "
        f"{', '.join(it.buffer.path.name for it in changed)}."
    )


def _saved(path: Path, data: bytes) -> Buffer:
    return Buffer(path.as_uri(), path, "".join(decode(path, path.name, data).lines()))


def _planned(file: FileChange, opened: Buffer | None) -> Edit:
    old = opened or _saved(file.path, file.before or b"")
    new = file.after.decode(old.encoding) if opened else _saved(file.path, file.after).text
    old.check_line_ends()
    return Edit(old, between(old.lines, split_lines(new)), file.before is None)


def _current(edit: Edit, now: Buffers) -> Buffer:
    old = edit.buffer
    if edit.is_new:
        if old.path in now or old.path.exists():
            raise Refused(f"{old.path.name} exists by now, so the edit was dropped. Ask again.")
        return old
    if old.path in now:
        return now[old.path]
    # Editors close a tab that was only looked at when they open another.
    saved = _saved(old.path, old.path.read_bytes()) if old.path.exists() else None
    if not saved or (old.version is not None and saved.text != old.text):
        raise Refused(f"{old.path.name} was closed, so the edit was dropped.")
    return saved


def _carried_over(job: Job, edit: Edit, now: Buffer) -> Edit:
    old = edit.buffer
    if old.text == now.text:
        return replace(edit, buffer=now)
    now.check_line_ends()
    # What the model wrote for a function was written for all of it, as it then was.
    project = project_with(job.root, {**job.buffers, old.path: old})
    symbols = project.outline(old.path) if languages.for_path(old.path) else ()
    functions = [it for it in symbols if it.kind in ("function", "method")]
    spans = [range(it.start_line - 1, it.end_line) for it in functions]
    moved = hunks.rebased(edit.hunks, old.lines, now.lines, spans)
    if moved is None:
        raise Refused(
            f"That code in {old.path.name} was changed or copied meanwhile, so the edit was "
            "dropped. Ask again."
        )
    return Edit(now, moved)
