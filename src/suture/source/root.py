"""A project's folder, how it is found, and the paths inside it."""

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.source.document import read_bytes

_MANIFESTS = (
    *("suture.toml", "pyproject.toml", "setup.py", "package.json", "tsconfig.json"),
    *("go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", ".hg"),
)


@dataclass(frozen=True)
class Root:
    path: Path
    unsaved: Mapping[Path, bytes] = field(default_factory=dict, compare=False, repr=False)
    """What an editor's buffers hold, by real path. It stands in for the disk's content."""
    loose: tuple[Path, ...] | None = None
    """Set where the folder is the home folder or `/`, which is no project unless it was named.
    The project is then these files, and those of the same kind that lie beside them."""

    @classmethod
    def around(cls, folder: Path) -> "Root":
        """The enclosing git work tree, else the folder itself."""
        folder = folder.resolve()
        return cls(_work_tree(folder) or folder, loose=() if _too_wide(folder) else None)

    @classmethod
    def of(cls, paths: Sequence[Path], here: Path) -> "Root":
        """The project of the files or folders that the user named; with none, that of `here`."""
        current = cls.around(here)
        real = [current.resolve(here / path) for path in paths]
        folders = {_folder_of(path, current) for path in real} or {current.path}
        top = min(folders, key=lambda folder: len(folder.parts))
        is_loose = _too_wide(top) and top not in real
        if any(not f.is_relative_to(top) or (is_loose and f != top) for f in folders):
            listed = " and ".join(sorted(map(str, folders)))
            raise SutureError(f"These paths are in different projects: {listed}. Name one's.")
        if is_loose and not real:
            raise SutureError(
                f"{top} holds far more than one project. Change to the project's folder first."
            )
        return cls(top, loose=tuple(real) if is_loose else None)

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
        if not self._holds(real):
            raise Refused(f"{path} was not named, and {self.path} is not a project.")
        # Hooks and configuration in there run programs.
        if any(part.lower() == ".git" for part in real.relative_to(self.path).parts):
            raise Refused(f"{path} belongs to git. Use one of the project's own files.")
        return real

    def read(self, path: Path) -> bytes:
        return self.unsaved[path] if path in self.unsaved else read_bytes(path, self.show(path))

    def stamp(self, path: Path) -> str:
        """It changes whenever the file does."""
        if path in self.unsaved:
            return hashlib.sha256(self.unsaved[path]).hexdigest()
        try:
            status = path.stat()
        except OSError:
            return ""
        return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"

    def show(self, path: Path) -> str:
        return (path.relative_to(self.path) if path.is_relative_to(self.path) else path).as_posix()

    def files(
        self, under: Path | None = None, suffixes: Collection[str] | None = None
    ) -> Iterator[Path]:
        """The files worth searching: none that is ignored or in a hidden folder."""
        if self.loose is not None:
            beside = (p for p in sorted(self.path.iterdir()) if self._holds(p))
            plain = (p for p in beside if p.is_file() and not p.is_symlink())
            return (p for p in plain if suffixes is None or p.suffix.lower() in suffixes)
        from suture.source import walk  # pathspec is slow to import, and most edits don't search

        return walk.files(self.path, under or self.path, suffixes)

    def all_files(self) -> list[Path]:
        """Every file that git tracks or would track, in any folder."""
        from suture.source import walk

        return walk.all_files(self.path) if self.loose is None else list(self.files())

    def _holds(self, path: Path) -> bool:
        if self.loose is None or path in self.loose:
            return True
        alike = bool(path.suffix) and any(path.suffix == named.suffix for named in self.loose)
        return alike and path.parent == self.path and not path.name.startswith(".")


def _too_wide(folder: Path) -> bool:
    home = os.path.expanduser("~")  # noqa: PTH111  # Path.home raises for a user who has none
    return folder in (Path(home).resolve(), Path(folder.anchor))


def _upwards(folder: Path) -> Iterator[Path]:
    """The folder and those above it, short of the home folder, where dotfiles may be in git."""
    for each in (folder, *folder.parents):
        if _too_wide(each):
            return
        yield each


def _work_tree(folder: Path) -> Path | None:
    return next((each for each in _upwards(folder) if (each / ".git").exists()), None)


def _folder_of(path: Path, current: Root) -> Path:
    folder = path if path.is_dir() else path.parent
    inside = current.loose is None and path.is_relative_to(current.path)
    if tree := _work_tree(folder):
        # A submodule's users are in the project around it.
        is_part = inside and (tree / ".git").is_file() and (current.path / ".gitmodules").exists()
        return current.path if is_part else tree
    # Without git the widest likely folder is the safest, since the gates then see more uses.
    existing = [each for each in _upwards(folder) if each.is_dir()]
    marked = (f for f in existing if any((f / name).exists() for name in _MANIFESTS))
    above_packages = (f for f in existing if not (f / "__init__.py").exists())
    own = next(marked, None) or next(above_packages, None) or (existing or [folder])[-1]
    return current.path if inside and own.is_relative_to(current.path) else own
