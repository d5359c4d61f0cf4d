"""One command from the editor, with all that its stages share."""

from functools import cached_property
from pathlib import Path

from suture.errors import Refused
from suture.lsp_server.actions import Command, Selection
from suture.lsp_server.buffers import Buffers
from suture.lsp_server.editor import Editor, path_of
from suture.lsp_server.meter import Meter
from suture.source.root import Root


class Job:
    def __init__(
        self, editor: Editor, command: Command, selection: Selection, buffers: Buffers
    ) -> None:
        """`buffers` are as they were when the command came."""
        self.editor, self.buffers = editor, buffers
        self.command, self.selection = command, selection
        self.meter = Meter(editor, None if command is Command.READ_AHEAD else "suture")

    @cached_property
    def path(self) -> Path:
        if (path := path_of(self.selection.uri)) is None:
            raise Refused("This buffer has no file name. Give it one, and ask again.")
        return path

    @cached_property
    def root(self) -> Root:
        """As if the file were named on a command line, in the editor's folder that holds it."""
        path, folders = self.path, self.editor.folders()
        around = (path, *path.parents)
        return Root.of([path], next((it for it in around if it in folders), path.parent))
