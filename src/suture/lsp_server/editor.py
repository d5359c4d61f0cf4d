"""The editor, as a job in another thread sees it: its buffers, messages and edits."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from suture.errors import Refused
from suture.lsp_server import hunks
from suture.lsp_server.actions import one_line
from suture.lsp_server.buffers import Buffer, Buffers, Edit

ANSWER_SECONDS = 60
SYNC_SECONDS = 2.0
"""How long an editor may hold back news of typing."""


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(path)) if path and "\0" not in path else None


def _named(buffer: Buffer) -> types.OptionalVersionedTextDocumentIdentifier:
    return types.OptionalVersionedTextDocumentIdentifier(buffer.uri, buffer.version)


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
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

    def wait_until(self, holds: Callable[[Buffers], bool]) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: holds(self.buffers()), SYNC_SECONDS)

    def folders(self) -> list[Path]:
        workspace = self.server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [path for uri in uris if (path := path_of(uri))]

    def say(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, one_line(text)))

    def show(self, uri: str, line: int = 0, character: int = 0) -> None:
        if self._declared("window.show_document.support"):
            at = types.Position(line, character)
            shown = types.ShowDocumentParams(uri, take_focus=True, selection=types.Range(at, at))
            self.server.window_show_document(shown)

    @property
    def lists_actions(self) -> bool:
        """Whether the editor knows code actions, and not only bare commands."""
        return bool(self._declared("text_document.code_action.code_action_literal_support"))

    @property
    def can_ask(self) -> bool:
        return self._declared("window.show_message") is not None

    @property
    def can_review(self) -> bool:
        own = self._declared("experimental")
        return isinstance(own, dict) and own.get("sutureReview") is True

    @property
    def checks_versions(self) -> bool:
        return bool(self._declared("workspace.workspace_edit.document_changes"))

    @property
    def is_all_or_nothing(self) -> bool:
        """Whether the editor has changed no text when it reports that an edit failed."""
        handling = self._declared("workspace.workspace_edit.failure_handling")
        return handling not in (None, types.FailureHandlingKind.Abort)

    def check_takes_edits(self) -> None:
        if not self._declared("workspace.apply_edit"):
            raise Refused(
                "This editor doesn't take edits from a language server. Use `suture edit --at` "
                "in a terminal."
            )

    def apply(self, label: str, edits: Sequence[Edit]) -> types.ApplyWorkspaceEditResult:
        """The editor checks each buffer's version. `failed_change` counts `edits` alone."""
        create = [it.buffer for it in edits if it.is_new]
        operations = self._declared("workspace.workspace_edit.resource_operations") or ()
        can_create = self.checks_versions and types.ResourceOperationKind.Create in operations
        if create and not can_create:
            raise Refused(
                f"This editor can't create {create[0].path.name}. Create it, and ask again."
            )
        if self.checks_versions:
            changes = [types.TextDocumentEdit(_named(it.buffer), self._texts(it)) for it in edits]
            creations = [types.CreateFile(uri=it.uri) for it in create]
            whole = types.WorkspaceEdit(document_changes=[*creations, *changes])
        else:
            whole = types.WorkspaceEdit({it.buffer.uri: self._texts(it) for it in edits})
        try:
            asked = self.server.workspace_apply_edit(types.ApplyWorkspaceEditParams(whole, label))
            result = asked.result(ANSWER_SECONDS)
        except JsonRpcException as error:
            return types.ApplyWorkspaceEditResult(False, str(error))
        except (TimeoutError, CancelledError):
            raise Refused("The editor didn't say whether it took the edit.") from None
        if result.failed_change is not None:
            result.failed_change = max(result.failed_change - len(create), 0)
        return result

    def _texts(self, edit: Edit) -> list[types.TextEdit]:
        width = self.server.workspace.position_codec.client_num_units
        return [hunks.text_edit(hunk, edit.buffer.lines, width) for hunk in edit.hunks]

    def _declared(self, path: str) -> Any:
        found: Any = self.server.client_capabilities
        for name in path.split("."):
            found = found and getattr(found, name)
        return found
