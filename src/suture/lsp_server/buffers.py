"""The text that an editor holds, and a project that reads it in place of the disk's."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from suture import trust
from suture.errors import Refused
from suture.source.document import check_size
from suture.source.hunks import Hunk, applied, split_lines
from suture.source.project import Project
from suture.source.root import Root
from suture.source.view import decode


@dataclass(frozen=True)
class Buffer:
    uri: str
    path: Path
    """The real file behind `uri`. It needn't exist yet."""
    text: str
    version: int | None = None
    """None for a file that the editor doesn't have open."""

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def encoding(self) -> str:
        """What the text says it is saved as. A byte-order mark counts as part of the text."""
        declared = decode(self.path, self.path.name, "".join(self.lines[:2]).encode()).encoding
        return declared.removesuffix("-sig")

    def encode(self) -> bytes:
        check_size(len(self.text), self.path.name)
        try:
            return self.text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise Refused(
                f"{self.path.name} holds {error.object[error.start]!a}, which can't be saved as "
                f"{error.encoding}. Remove it, or write it as an escape."
            ) from None

    def check_line_ends(self) -> None:
        """Editors disagree on whether such a character ends a line, and so on where edits go."""
        if "\n" in self.text:
            for number, line in enumerate(self.lines, 1):
                if line.endswith("\r"):
                    raise Refused(
                        f"Line {number} of {self.path.name} holds a stray carriage return. "
                        "Remove it, and ask again."
                    )


Buffers = Mapping[Path, Buffer]


@dataclass(frozen=True)
class Edit:
    buffer: Buffer
    hunks: list[Hunk]
    is_new: bool = False
    """Whether the file has yet to be created."""

    @property
    def result(self) -> str:
        return "".join(applied(self.buffer.lines, self.hunks))


def project_with(root: Root, buffers: Buffers) -> Project:
    unsaved = {}
    for path, buffer in buffers.items():
        if path.is_relative_to(root.path):
            with suppress(Refused):  # one odd buffer must not stop an edit to another
                unsaved[path] = buffer.encode()
    project = Project(replace(root, unsaved=unsaved))
    project.trusted = trust.is_trusted
    return project
