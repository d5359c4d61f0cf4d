"""The requests, read from the TOML files beside this module."""

from collections import Counter
from importlib import resources
from typing import Literal

import msgspec

from suture.errors import SutureError

HALVES = ("tune", "report", "languages", "extra")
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
Style = Literal["terse", "misspelt", "symptom", "error", "no-function", "no-file"]


class Edit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One step of a seeded bug or of a reference solution. `docs/suite.md` lists the operations."""

    op: Literal["replace", "begin", "after", "delete", "import", "move", "rename"]
    name: str = ""
    find: str = ""
    text: str = ""


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An editor may be shown `text` and `paths`. Everything else is for judging."""

    id: str
    kind: Kind
    package: str
    file: str
    text: str = msgspec.field(name="request")
    styles: tuple[Style, ...] = ()
    may_change: tuple[str, ...] = ()
    rename: tuple[str, str] | None = None
    check: str = ""
    setup: tuple[Edit, ...] = ()
    reference: tuple[Edit, ...] = ()

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that the user names: none, or one."""
        return () if "no-file" in self.styles else (self.file,)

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
    for name, count in Counter(request.id for request in document.task).items():
        if count > 1:
            raise SutureError(f"{origin} has {count} requests called {name}. Rename one.")
    return document.task


def load(half: str) -> list[Request]:
    """The requests of one of `HALVES`, in the order of their file."""
    if half not in HALVES:
        raise SutureError(f"The suite has no part called {half!r}. Name {', '.join(HALVES)}.")
    data = resources.files(__package__) / f"{half}.toml"
    return parse(data.read_text(encoding="utf-8"), data.name)
