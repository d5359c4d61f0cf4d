"""The protocol's side. Every handler returns at once; `jobs` does the work in another thread."""

from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from suture.lsp_server import actions
from suture.lsp_server.actions import Command, Selection
from suture.lsp_server.editor import Editor
from suture.lsp_server.job import Job
from suture.lsp_server.jobs import Jobs
from suture.lsp_server.model import Models
from suture.version import __version__


def build(models: Models) -> LanguageServer:
    # Whole texts, since pygls patches them by lines that it splits at form feeds too.
    server = LanguageServer("suture", __version__, types.TextDocumentSyncKind.Full)
    editor = Editor(server)
    jobs = Jobs(models)
    _follow_buffers(server, editor)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(actions.KINDS))
    def list_actions(params: types.CodeActionParams) -> list[Any]:
        buffer = editor.buffer(params.text_document.uri)
        found = actions.offered(buffer, params, jobs.busy) if buffer else []
        return found if editor.lists_actions else [it.command for it in found]

    @server.feature(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
    def cancel_one(params: types.WorkDoneProgressCancelParams) -> None:
        jobs.cancel(str(params.token))

    @server.command(actions.CANCEL)
    def cancel_all(*_: Any) -> None:
        jobs.cancel()

    def handler(command: Command) -> Any:
        def start(*arguments: Any) -> None:
            jobs.add(Job(editor, command, _parsed(command, arguments), editor.buffers()))

        return start

    for command in Command:
        server.command(command.value)(handler(command))
    return server


def _parsed(command: Command, arguments: tuple[Any, ...]) -> Selection:
    try:
        return msgspec.convert(arguments, tuple[Selection])[0]
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(f"{command} takes one object, with a uri. {error}.") from None


def _follow_buffers(server: LanguageServer, editor: Editor) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        editor.sync(document.uri, document.text, document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        for change in params.content_changes[-1:]:
            # A part, which wasn't asked for, must never be taken for the whole.
            is_whole = isinstance(change, types.TextDocumentContentChangeWholeDocument)
            editor.sync(document.uri, change.text if is_whole else None, document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        editor.sync(params.text_document.uri, None)
