"""The requests, read from the TOML files beside this module."""

from importlib import resources
from typing import Literal, get_args

import msgspec
from msgspec.structs import replace

from suture.errors import SutureError

Half = Literal["tune", "report", "languages", "extra", "pr-tune", "pr-report"]
HALVES = get_args(Half)
VERSION = 1

Kind = Literal[
    "guard",
    "change",
    "parameter",
    "function",
    "method",
    "property",
    "docstring",
    "hints",
    "import",
    "delete",
    "bug",
    "long",
    "several",
    "decline",
    "constant",
    "rename",
    "move",
]
Part = Literal["feature", "test", "docs", "changelog", "correction", "selection"]
"""The kinds that only a pull request has."""
Style = Literal["terse", "misspelt", "symptom", "error", "no-function", "no-file"]


class Edit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One step of a seeded bug or of a reference solution. `docs/suite.md` lists the operations."""

    op: Literal["replace", "begin", "after", "delete", "import", "move", "rename", "append"]
    name: str = ""
    find: str = ""
    text: str = ""


class Earlier(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The last edit, which a request corrects."""

    request: str
    steps: tuple[Edit, ...]


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An editor may be shown `text`, `paths`, `at` and `earlier`. The rest is for judging."""

    id: str
    kind: Kind | Part
    package: str
    file: str
    text: str = msgspec.field(name="request")
    styles: tuple[Style, ...] = ()
    may_change: tuple[str, ...] = ()
    may_add: tuple[str, ...] = ()
    may_reword: tuple[str, ...] = ()
    at: tuple[int, int] | None = None
    follows: str | None = None
    earlier: Earlier | None = None
    rename: tuple[str, str] | None = None
    check: str = ""
    setup: tuple[Edit, ...] = ()
    reference: tuple[Edit, ...] = ()

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that the user names: none, or one."""
        return () if "no-file" in self.styles else (self.file,)

    @property
    def needs_typescript(self) -> bool:
        return any(".ts" in name for name in (self.file, *self.may_change, *self.may_add))

    def locate(self, name: str) -> tuple[str, str]:
        """The file and symbol meant by `path::Name`, or by a bare `Name` in the request's file."""
        path, _, symbol = name.rpartition("::")
        return path or self.file, symbol


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    task: list[Request]


def parse(text: str, origin: str) -> list[Request]:
    try:
        document = msgspec.toml.decode(text, type=_Document)
    except msgspec.DecodeError as error:
        raise SutureError(f"{origin} is not a list of requests: {error}.") from error
    if document.version != VERSION:
        raise SutureError(
            f"{origin} has version {document.version}, and this suture reads version {VERSION}."
        )
    found: dict[str, Request] = {}
    for request in document.task:
        if request.id in found:
            raise SutureError(f"{origin} has 2 requests called {request.id}. Rename one.")
        if request.follows and request.follows not in found:
            raise SutureError(f"{origin}: {request.id} follows no request that is above it.")
        found[request.id] = _after(found[request.follows], request) if request.follows else request
    return list(found.values())


def _after(first: Request, second: Request) -> Request:
    """`second`, starting from the project in which `first` was done right."""
    done = (*first.setup, *(first.earlier.steps if first.earlier else ()), *first.reference)
    steps = (replace(step, name="::".join(first.locate(step.name))) for step in done)
    return replace(second, setup=(*steps, *second.setup))


def load(half: str) -> list[Request]:
    """The requests of one of `HALVES`, in the order of their file."""
    if half not in HALVES:
        raise SutureError(f"The suite has no part called {half!r}. Name {', '.join(HALVES)}.")
    data = resources.files(__package__) / f"{half}.toml"
    return parse(data.read_text(encoding="utf-8"), data.name)
