"""What each MCP tool does."""

import gc
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from mcp.server.mcpserver.exceptions import ToolError

from suture.errors import Refused, SutureError, describe
from suture.mcp_server import schemas
from suture.mcp_server.checkouts import Checkouts
from suture.mcp_server.schemas import PAGE, Checkout, Code, FilePath, Limit, Name, Offset
from suture.source import diffs, private
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.model import Op, Symbol
from suture.source.project import Project
from suture.transcripts.writer import record_undo

PAGE_CHARACTERS = 8000
DIFF_CHARACTERS = 3000

_QUOTED_LINE = re.compile(r"^ *(?P<place>(?P<path>\S.*?):\d+): .*", re.MULTILINE)


def _entry(symbol: Symbol) -> schemas.Entry:
    lines = symbol.start_line, symbol.end_line
    return schemas.Entry(
        name=symbol.label, signature=symbol.signature, kind=symbol.kind, lines=lines
    )


def _following(items: Sequence[object], end: int) -> int | None:
    return end if end < len(items) else None


def _cut(text: str, start: int, size: int) -> str:
    """At most `size` characters, in whole lines where one fits."""
    page = text[start : start + size]
    return page if start + size >= len(text) else page[: page.rfind("\n") + 1] or page


def _diff(draft: Draft, path: Path) -> str:
    new = draft.document(path)
    return diffs.unified(new.name, draft.original(path).lines(), new.lines())


def _discreet(project: Project, message: str) -> str:
    """A gate quotes the lines that use a name. Of a private file it may give only the place."""
    quoted = [Path(line["path"]) for line in _QUOTED_LINE.finditer(message)]
    files = {path for path in quoted if os.path.isfile(project.root / path)}  # noqa: PTH113
    hidden = files.difference(private.public(project.root, files))
    return _QUOTED_LINE.sub(
        lambda line: f"  {line['place']} (private)" if Path(line["path"]) in hidden else line[0],
        message,
    )


class Tools:
    """Each public method is a tool, and its docstring is what the client's model reads."""

    def __init__(self, checkouts: Checkouts) -> None:
        self._checkouts = checkouts
        self._last_written = str(checkouts.main.root)
        # Calls arrive on several threads, and the parsers' caches are not made for that.
        self._turn = threading.Lock()

    @contextmanager
    def _call(self, path: str) -> Iterator[Project]:
        project = self._checkouts.main
        with self._turn:
            gc.disable()  # it would rescan a large file's trees many times in one call
            try:
                project = self._checkouts.holding(path)
                yield project
            except (SutureError, OSError) as error:
                message = _discreet(project, describe(error)[1])
                raise ToolError(f"{message}\nRoot: {project.root}") from None
            finally:
                gc.enable()

    def outline(self, path: FilePath, offset: Offset = 0, limit: Limit = PAGE) -> schemas.Outline:
        """List a file's symbols, with their signatures and lines."""
        with self._call(path) as project:
            symbols = project.outline(self._checkouts.file(project, path))
        return schemas.Outline(
            root=str(project.root),
            symbols=[_entry(symbol) for symbol in symbols[offset : offset + limit]],
            total=len(symbols),
            next_offset=_following(symbols, offset + limit),
        )

    def find_symbol(
        self, name: Name, offset: Offset = 0, limit: Limit = 20, root: Checkout = ""
    ) -> schemas.Matches:
        """Find where a symbol is defined in the project. `size` finds `Box.size` too."""
        wanted = name.strip().replace("::", ".").lower()
        with self._call(root) as project, closing(Index(project.paths)) as index:
            project.confine(self._checkouts.main.root / root)

            def public(found: list[Found]) -> list[Found]:
                shown = set(private.public(project.root, {each.path for each in found}))
                return [each for each in found if each.path in shown]

            same = public(index.named(wanted.rpartition(".")[2]))
            exact = [each for each in same if f".{each.symbol.name.lower()}".endswith(f".{wanted}")]
            found = exact or same or public(index.search([name]))
            for near in [] if found else index.nearest(name):
                named = public(index.named(near.rpartition(".")[2]))
                found += [each for each in named if each.symbol.name == near]
        return schemas.Matches(
            root=str(project.root),
            symbols=[
                schemas.Match(path=project.paths.show(each.path), **vars(_entry(each.symbol)))
                for each in found[offset : offset + limit]
            ],
            total=len(found),
            next_offset=_following(found, offset + limit),
            exact=bool(exact),
        )

    def show(self, path: FilePath, name: Name, offset: Offset = 0) -> schemas.Source:
        """Read one symbol's source. A long one comes in pages."""
        with self._call(path) as project:
            draft, file = project.draft(), self._checkouts.file(project, path)
            symbol, code = draft.symbol(file, name), draft.show(file, name)
        page = _cut(code, offset, PAGE_CHARACTERS)
        return schemas.Source(
            root=str(project.root),
            code=page,
            lines=(symbol.start_line, symbol.end_line),
            next_offset=_following(code, offset + len(page)),
        )

    def edit(
        self, path: FilePath, op: schemas.Operation, name: Name = "", code: Code = ""
    ) -> schemas.Written:
        """Make one checked edit.

        replace, delete, insert_after, insert_before: the named symbol. A replacement keeps the
        decorators and the comments above, unless it brings its own. add_member: into the named
        class or type, or with no name the file. add_statement, append_statement: at the start or
        the end of the named function. add_import takes no name.
        """
        return self.edit_many([schemas.Edit(path=path, op=op, name=name, code=code)])

    def edit_many(self, edits: schemas.Edits) -> schemas.Written:
        """Make several edits in order, each as `edit` takes it: all of them or none.

        Only the final result is checked, so use this where a change needs several places, such as
        deleting a function and its last call. One undo takes back all of it.
        """

        def change(project: Project, draft: Draft) -> None:
            for number, each in enumerate(edits, 1):
                try:
                    if each.op == "delete" and each.code.strip():
                        raise Refused(
                            "delete takes no code. To put new code in its place, use replace."
                        )
                    file = self._checkouts.file(project, each.path)
                    draft.edit(file, Op(each.op), each.name, each.code)
                except SutureError as error:
                    which = f"Edit {number} of {len(edits)}, so none was made: "
                    raise Refused(f"{which if len(edits) > 1 else ''}{error}") from None

        label = ", ".join(f"{each.op} {each.name}".strip() for each in edits)
        return self._write(edits[0].path, label, change)

    def rename(self, path: FilePath, name: Name, new_name: str) -> schemas.Written:
        """Rename a symbol or a parameter (function.parameter), with its uses in the project."""
        from suture.refactor.rename import rename

        def change(project: Project, draft: Draft) -> None:
            rename(draft, self._checkouts.file(project, path), name, new_name)

        return self._write(path, f"rename {name} to {new_name}", change)

    def move(
        self, path: FilePath, name: Name, to: FilePath = "", after: Name = "", before: Name = ""
    ) -> schemas.Written:
        """Move a symbol after or before another, or `to` another Python module, which may be new.

        Imports across the project follow it.
        """
        from suture.refactor.move import move

        def change(project: Project, draft: Draft) -> None:
            if not (to or after or before):
                raise Refused("Say where it goes: give to, after or before.")
            source = self._checkouts.file(project, path)
            target = self._checkouts.file(project, to) if to else None
            move(draft, source, name, to=target, after=after or None, before=before or None)

        return self._write(path, f"move {name}", change)

    def undo(self, root: Checkout = "") -> schemas.Undone:
        """Take back suture's last change, by default in the checkout where you last wrote.

        Repeat it to go further back.
        """
        root = root or self._last_written
        with self._call(root) as project:
            project.confine(self._checkouts.main.root / root)
            recovered, project.recovered = [*project.recovered, *project.history.recover()], []
            if recovered:
                return schemas.Undone(root=str(project.root), undid=" ".join(recovered), files=[])
            steps = project.history.steps()
            for file in steps[0].files if steps else ():
                project.confine(file.path)  # a person's command may have gone outside
            step = project.undo()
            record_undo(step.transcript, step.time)
        files = [project.paths.show(file.path) for file in step.files]
        return schemas.Undone(root=str(project.root), undid=step.label, files=files)

    def _write(
        self, path: str, label: str, change: Callable[[Project, Draft], None]
    ) -> schemas.Written:
        with self._call(path) as project:
            with project.editing(label) as draft:
                change(project, draft)
            self._last_written = str(project.root)
            notes, project.recovered = project.recovered, []
            paths = [file.path for file in draft.change.files]
            whole = draft.change.diff
            if (shown := private.public(project.root, paths)) != paths:
                whole = "".join(_diff(draft, each) for each in shown)
            diff = _cut(whole, 0, DIFF_CHARACTERS)
            return schemas.Written(
                root=str(project.root),
                files=[project.paths.show(each) for each in paths],
                diff=diff,
                diff_is_cut=diff != draft.change.diff,
                warnings=[_discreet(project, each) for each in (*notes, *draft.change.warnings)],
            )
