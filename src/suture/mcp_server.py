"""The engine's tools for any MCP client. No model is started, and nothing leaves the project."""

import gc
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from suture.errors import Refused, SutureError
from suture.source.draft import Draft
from suture.source.index import Index
from suture.source.model import Op, Symbol
from suture.source.project import Project
from suture.version import __version__

PAGE = 50
PAGE_CHARACTERS = 8000
DIFF_CHARACTERS = 3000

_INSTRUCTIONS = (
    "Read and edit code by symbol, in Python, JavaScript, TypeScript, Go, Rust, Java and C. "
    "Every write is checked first and can be undone. A refusal writes nothing and says what to fix."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=False
)

FilePath = Annotated[str, Field(description="A file, relative to the project's root.")]
Name = Annotated[str, Field(description="A dotted name as the outline gives it, such as Box.size.")]
Offset = Annotated[int, Field(ge=0, description="The next_offset of the previous page.")]
Limit = Annotated[int, Field(ge=1, le=4 * PAGE)]
Operation = Literal[
    "replace",
    "insert_after",
    "insert_before",
    "delete",
    "add_member",
    "add_statement",
    "append_statement",
    "add_import",
]


class Entry(BaseModel):
    name: str
    signature: str
    kind: str
    lines: tuple[int, int]


class Match(Entry):
    path: str


class Outline(BaseModel):
    symbols: list[Entry]
    total: int
    next_offset: int | None


class Matches(BaseModel):
    symbols: list[Match]
    total: int
    next_offset: int | None
    exact: bool = Field(description="False if no symbol has the name, and these are only related.")


class Source(BaseModel):
    code: str
    lines: tuple[int, int] = Field(description="Those of the whole symbol.")
    next_offset: int | None


class Written(BaseModel):
    files: list[str]
    diff: str
    diff_is_cut: bool
    warnings: list[str]


class Undone(BaseModel):
    undid: str
    files: list[str]


def _entry(symbol: Symbol) -> Entry:
    lines = symbol.start_line, symbol.end_line
    return Entry(name=symbol.label, signature=symbol.signature, kind=symbol.kind, lines=lines)


def _following(items: Sequence[object], end: int) -> int | None:
    return end if end < len(items) else None


def _cut(text: str, start: int, size: int) -> str:
    """At most `size` characters, in whole lines where one fits."""
    page = text[start : start + size]
    return page if start + size >= len(text) else page[: page.rfind("\n") + 1] or page


class Tools:
    """Each public method is a tool, and its docstring is what the client's model reads."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # Calls arrive on several threads, and the parsers' caches are not made for that.
        self._turn = threading.Lock()

    @contextmanager
    def _call(self) -> Iterator[None]:
        with self._turn:
            gc.disable()  # it would rescan a large file's trees many times in one call
            try:
                yield
            except SutureError as error:
                raise ToolError(str(error)) from None
            except OSError as error:
                raise ToolError(f"{error.filename or 'A file'}: {error.strerror}") from None
            finally:
                gc.enable()

    def outline(self, path: FilePath, offset: Offset = 0, limit: Limit = PAGE) -> Outline:
        """List a file's symbols, with their signatures and lines."""
        with self._call():
            symbols = self._project.outline(self._project.confine(path))
        page = [_entry(symbol) for symbol in symbols[offset : offset + limit]]
        following = _following(symbols, offset + limit)
        return Outline(symbols=page, total=len(symbols), next_offset=following)

    def find_symbol(self, name: Name, offset: Offset = 0, limit: Limit = 20) -> Matches:
        """Find where a symbol is defined in the project. `size` finds `Box.size` too."""
        wanted = name.strip().replace("::", ".").lower()
        with self._call(), closing(Index(self._project.paths)) as index:
            same = index.named(wanted.rpartition(".")[2])
            exact = [each for each in same if f".{each.symbol.name.lower()}".endswith(f".{wanted}")]
            found = exact or same or index.search([name])
            for near in [] if found else index.nearest(name):
                found += [e for e in index.named(near.rpartition(".")[2]) if e.symbol.name == near]
        page = [
            Match(path=self._project.paths.show(each.path), **vars(_entry(each.symbol)))
            for each in found[offset : offset + limit]
        ]
        following = _following(found, offset + limit)
        return Matches(symbols=page, total=len(found), next_offset=following, exact=bool(exact))

    def show(self, path: FilePath, name: Name, offset: Offset = 0) -> Source:
        """Read one symbol's source. A long one comes in pages."""
        with self._call():
            draft, file = self._project.draft(), self._project.confine(path)
            symbol, code = draft.symbol(file, name), draft.show(file, name)
        page = _cut(code, offset, PAGE_CHARACTERS)
        lines = symbol.start_line, symbol.end_line
        return Source(code=page, lines=lines, next_offset=_following(code, offset + len(page)))

    def edit(
        self,
        path: FilePath,
        op: Operation,
        name: Name = "",
        code: Annotated[str, Field(description="The new code in full, at any indentation.")] = "",
    ) -> Written:
        """Make one checked edit.

        replace, delete, insert_after, insert_before: the named symbol. A replacement keeps the
        decorators and the comments above, unless it brings its own. add_member: into the named
        class or type, or with no name the file. add_statement, append_statement: at the start or
        the end of the named function. add_import takes no name.
        """

        def change(draft: Draft) -> None:
            if op == "delete" and code.strip():
                raise Refused("delete takes no code. To put new code in its place, use replace.")
            draft.edit(self._project.confine(path), Op(op), name, code)

        return self._write(f"{op} {name}".strip(), change)

    def rename(self, path: FilePath, name: Name, new_name: str) -> Written:
        """Rename a symbol or a parameter (function.parameter), with its uses in the project."""
        from suture.source.refactor.rename import rename

        return self._write(
            f"rename {name} to {new_name}", lambda d: rename(d, path, name, new_name)
        )

    def undo(self) -> Undone:
        """Take back suture's last change to the project. Repeat it to go further back."""
        with self._call():
            if recovered := self._project.history.recover():
                return Undone(undid=" ".join(recovered), files=[])
            steps = self._project.history.steps()
            for file in steps[0].files if steps else ():
                self._project.confine(file.path)  # a person's command may have gone outside
            step = self._project.undo()
        files = [self._project.paths.show(file.path) for file in step.files]
        return Undone(undid=step.label, files=files)

    def _write(self, label: str, change: Callable[[Draft], None]) -> Written:
        with self._call():
            with self._project.editing(label) as draft:
                change(draft)
            notes, self._project.recovered = self._project.recovered, []
        diff = _cut(draft.change.diff, 0, DIFF_CHARACTERS)
        return Written(
            files=[self._project.paths.show(file.path) for file in draft.change.files],
            diff=diff,
            diff_is_cut=diff != draft.change.diff,
            warnings=[*notes, *draft.change.warnings],
        )


def build(root: Path) -> MCPServer[None]:
    server: MCPServer[None] = MCPServer(
        "suture", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    tools = Tools(Project(root))
    for reader in (tools.outline, tools.find_symbol, tools.show):
        server.add_tool(reader, annotations=_READS)
    for writer in (tools.edit, tools.rename, tools.undo):
        server.add_tool(writer, annotations=_WRITES)
    return server
