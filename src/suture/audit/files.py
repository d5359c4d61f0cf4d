"""What one model has read and written: repeat reads, and why its edits failed."""

import posixpath
import re

from suture.audit import shell, tables
from suture.audit.anchors import Anchors, Shown
from suture.audit.context import Context
from suture.audit.tables import CallRow
from suture.rules import anchor_recovery
from suture.transcripts.events import Change, Read, Result, Value, key_of
from suture.transcripts.readers.recent import remember

_FAILURES = {
    "ambiguous": re.compile(r"found \d+ (?:occurrences|matches)|\d+ times|more than once", re.I),
    "changed_since_read": re.compile(r"modified since read|unexpectedly modified"),
    "not_read_yet": re.compile(r"has not been read yet"),
    "no_change": re.compile(r"no changes (?:made|to make)", re.I),
}


class _Touch(Value, frozen=True):
    history: int
    line: int


class Files:
    def __init__(self, project: str, context: Context) -> None:
        self.project, self._context = project, context
        self._touched: dict[str, _Touch] = {}
        self._written_at: dict[str, int] = {}
        self._read: dict[str, dict[str, tuple[int, int]]] = {}
        self._resolved: dict[str, str] = {}
        self._missed: set[str] = set()
        self._shell_at = 0
        self.anchors = Anchors()

    def resolve(self, path: str) -> str:
        if path not in self._resolved:
            full = shell.joined(self.project, path).replace("\\", "/")
            remember(self._resolved, path, posixpath.normpath(full))
        return self._resolved[path]

    def ran_command(self, line: int) -> None:
        self._shell_at = line

    def read(self, row: CallRow, read: Read, result: Result) -> None:
        """A successful look at a file. Only a row marked `read` counts among the reads."""
        path, text = self.resolve(read.path), result.output or result.text
        remember(self._touched, path, _Touch(tables.HAD_READ, result.line))
        if not result.unchanged:
            self.anchors.shown(path, Shown(text, not read.span))
        if path in self._missed:
            self._missed.remove(path)
            row.after_miss = True
        if not row.read:
            return
        spans, content = self._read.get(path) or remember(self._read, path, {}), key_of(text)
        row.target, row.same_path = key_of(path), bool(spans)
        if read.span in spans:
            line, earlier = spans[read.span]
            content = earlier if result.unchanged else content
            row.exact = True
            # Different text shows a change that no editing tool made.
            row.cacheable = self._written_at.get(path, 0) < line and content == earlier
        remember(spans, read.span, (result.line, content))

    def changed(self, row: CallRow, changes: tuple[Change, ...], result: Result) -> None:
        for change in changes:
            path = self.resolve(change.path)
            row.target = key_of(path)
            remember(self._touched, path, _Touch(tables.JUST_WRITTEN, result.line))
            remember(self._written_at, path, result.line)
            self._missed.discard(path)
            original = (
                result.original() if result.original and self.anchors.waits_for(path) else None
            )
            self.anchors.changed(path, change, original)

    def failed(self, row: CallRow, changes: tuple[Change, ...], result: Result) -> None:
        error = (result.output or result.text)[:2000]
        row.failure = tables.FAILURES.index("refused" if result.refused else _failure(error))
        if not changes:
            return
        named = [change for change in changes if change.path in error]
        blamed = max(named, key=lambda change: len(change.path)) if named else changes[0]
        path = self.resolve(blamed.path)
        row.target, row.history = key_of(path), tables.NEVER_READ
        if touch := self._touched.get(path):
            row.history = touch.history
            row.left_context = not self._context.holds(touch.line)
            row.shell_since = self._shell_at > touch.line
        if row.failure == tables.ANCHOR_MISSING:
            self._missed.add(path)
            anchors = [each.old for each in changes if each.old and each.path == blamed.path]
            self.anchors.missed(row, path, anchors)


def _failure(error: str) -> str:
    if anchor_recovery.missed_anchor(error):
        return "anchor_missing"
    return next((name for name, words in _FAILURES.items() if words.search(error)), "other")
