"""A project's folder, and the paths inside it."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from suture.errors import Refused
from suture.source.document import read_bytes


@dataclass(frozen=True)
class Root:
    path: Path
    unsaved: Mapping[Path, bytes] = field(default_factory=dict, compare=False, repr=False)
    """What an editor's buffers hold, by real path. It stands in for the disk's content."""

    @classmethod
    def around(cls, folder: Path) -> "Root":
        """The enclosing git work tree, else the folder itself."""
        folder = folder.resolve()
        return cls(next((f for f in (folder, *folder.parents) if (f / ".git").exists()), folder))

    def resolve(self, path: Path | str) -> Path:
        """The real file behind a path, which counts from the root unless it is absolute."""
        if "\0" in str(path):
            raise Refused("A path can't hold a NUL character.")
        return Path(os.path.realpath(self.path / path))

    def confine(self, path: Path | str) -> Path:
        """Like `resolve`, for a path that a model chose."""
        real = self.resolve(path)
        if not real.is_relative_to(self.path):
            raise Refused(f"{path} is outside the project. Use a path inside {self.path}.")
        # Hooks and configuration in there run programs.
        if any(part.lower() == ".git" for part in real.relative_to(self.path).parts):
            raise Refused(f"{path} belongs to git. Use one of the project's own files.")
        return real

    def read(self, path: Path) -> bytes:
        return self.unsaved[path] if path in self.unsaved else read_bytes(path, self.show(path))

    def show(self, path: Path) -> str:
        return (path.relative_to(self.path) if path.is_relative_to(self.path) else path).as_posix()

    def files(
        self, under: Path | None = None, suffixes: Collection[str] | None = None
    ) -> Iterator[Path]:
        from suture.source import walk  # pathspec is slow to import, and most edits don't search

        return walk.files(self.path, under or self.path, suffixes)
