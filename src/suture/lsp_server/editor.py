"""The editor, as a job in another thread sees it: its buffers, messages, progress and edits."""

import os
import threading
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from suture.errors import Refused
from suture.lsp_server import hunks
from suture.lsp_server.actions import one_line
from suture.lsp_server.buffers import Buffer, Buffers

ANSWER_SECONDS = 60
REPORT_SECONDS = 0.25


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(path)) if path and "\0" not in path else None


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._open: dict[str, Buffer] = {}
        self._changed = threading.Condition()

    def sync(self, uri: str, text: str | None, version: int | None = None) -> None:
        """A buffer's new text, or None once it is closed."""
        path = path_of(uri)
        with self._changed:
            self._open.pop(uri, None)  # of two names for one file, the last typed in comes last
            if path and text is not None:
                self._open[uri] = Buffer(uri, path, text, version)
            self._changed.notify_all()

    def buffers(self) -> Buffers:
        with self._changed:
            return {buffer.path: buffer for buffer in self._open.values()}

    def buffer(self, uri: str) -> Buffer | None:
        path = path_of(uri)
        return self.buffers().get(path) if path else None

    def wait_for_change(self, since: Buffers, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.buffers() != since, seconds)

    def folders(self) -> list[Path]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [path for uri in uris if (path := path_of(uri))]

    def say(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, one_line(text)))

    def show(self, uri: str, line: int = 0, character: int = 0) -> None:
        window = self._server.client_capabilities.window
        if window and window.show_document and window.show_document.support:
            at = types.Position(line, character)
            shown = types.ShowDocumentParams(uri, take_focus=True, selection=types.Range(at, at))
            self._server.window_show_document(shown)

    def apply(
        self,
        label: str,
        edits: Sequence[tuple[Buffer, Sequence[hunks.Hunk]]],
        create: Sequence[str] = (),
    ) -> str | None:
        """None if the editor took the edit, else its reason. It checks each buffer's version."""
        width = self._server.workspace.position_codec.client_num_units
        changes: list[types.CreateFile | types.TextDocumentEdit] = [
            types.CreateFile(uri=uri) for uri in create
        ]
        for buffer, found in edits:
            document = types.OptionalVersionedTextDocumentIdentifier(buffer.uri, buffer.version)
            texts = [hunks.text_edit(hunk, buffer.lines, width) for hunk in found]
            changes.append(types.TextDocumentEdit(document, texts))
        edit = types.ApplyWorkspaceEditParams(types.WorkspaceEdit(document_changes=changes), label)
        try:
            result = self._server.workspace_apply_edit(edit).result(ANSWER_SECONDS)
        except (JsonRpcException, TimeoutError, CancelledError) as error:
            reason = str(error) or "it gave no answer"
            raise Refused(f"The editor didn't confirm the edit: {reason}.") from None
        return None if result.applied else result.failure_reason or "it gave no reason"


class Cancelled(BaseException):
    """Like Ctrl-C, it passes through whatever retries on an error."""


class Meter:
    """One job's progress in the editor, from the moment it is queued."""

    def __init__(self, server: LanguageServer, title: str | None) -> None:
        """A job with no title shows nothing."""
        self.token = str(uuid.uuid4())
        self._bar = server.work_done_progress
        self._title = title or ""
        self._lock = threading.Lock()
        self._begun = self._ended = False
        self._stage, self._written, self._reported = "Starting", 0, 0.0
        window = server.client_capabilities.window
        if title and window and window.work_done_progress:
            self._bar.create(self.token, self._begin)

    def _begin(self, *_: object) -> None:
        with self._lock:
            self._begun = True
            begin = types.WorkDoneProgressBegin(self._title, cancellable=True, message=self._stage)
            self._bar.begin(self.token, begin)
            if self._ended:
                self._bar.end(self.token, types.WorkDoneProgressEnd(message=self._stage))

    def check(self) -> None:
        if self._ended:
            raise Cancelled

    def stage(self, text: str) -> None:
        self.check()
        self._stage, self._written = one_line(text), 0
        self._report(self._stage)

    def wrote(self, text: str) -> None:
        self.check()
        self._written += len(text)
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self._report(f"{self._stage} ({self._written} characters)")

    def _report(self, message: str) -> None:
        with self._lock:
            self.check()
            self._reported = time.monotonic()
            if self._begun:
                report = types.WorkDoneProgressReport(cancellable=True, message=message)
                self._bar.report(self.token, report)

    def end(self, message: str) -> None:
        """The editor hears at once. A job that is still running stops at its next step."""
        with self._lock:
            if not self._ended:
                self._ended, self._stage = True, message
                if self._begun:
                    self._bar.end(self.token, types.WorkDoneProgressEnd(message=message))
