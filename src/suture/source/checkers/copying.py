"""A copy of a project for a checker: sources are real files, and all else is a link."""

import contextlib
import os
import re
import shutil
from pathlib import Path

from suture.source.checkers.base import Checker, Tree, Unavailable
from suture.source.root import Root

MAX_BYTES = 256 * 2**20


def sources(root: Root, checker: Checker) -> dict[Path, bytes]:
    """The files that a checker reads, as they are now."""
    found, size = {}, 0
    for path in dict.fromkeys([*root.files(), *root.unsaved]):
        if not is_wanted(path, checker) or not path.is_relative_to(root.path):
            continue
        with contextlib.suppress(OSError):  # then the checker can't read it either
            size += 0 if path in root.unsaved else path.stat().st_size
            if size > MAX_BYTES:
                raise Unavailable(f"the project has over {MAX_BYTES >> 20} MiB of sources")
            found[path] = root.unsaved[path] if path in root.unsaved else path.read_bytes()
    return found


def is_wanted(path: Path, checker: Checker) -> bool:
    return path.suffix.lower() in checker.suffixes or bool(re.fullmatch(checker.copied, path.name))


def make(tree: Tree, checker: Checker) -> None:
    """Folders that hold none of the tree's files are linked whole."""
    project, copy = tree.project, tree.root
    inside = {path.relative_to(copy): data for path, data in tree.files.items()}
    folders = {Path(), *(folder for path in inside for folder in path.parents)}
    # A workspace's packages find each other through links, which must lead to their copies.
    own = {project / folder for folder in folders} if ".ts" in checker.suffixes else set()
    entries = (p for f in own for glob in ("*", "@*/*") for p in (f / "node_modules").glob(glob))
    links = [path for path in entries if path.is_symlink() and path.resolve() in own]
    folders |= {folder for link in links for folder in link.relative_to(project).parents}
    whole = {p.parent for p, data in inside.items() if checker.embeds and checker.embeds in data}
    for folder in sorted(folders):
        (copy / folder).mkdir()
    for path, data in inside.items():
        (copy / path).write_bytes(data)
    for folder in folders:
        real = not whole.isdisjoint([folder, *folder.parents])
        for name in _names(project / folder):
            path = folder / name
            if path not in inside and path not in folders and name != ".git":
                _stand_in(project, copy, path, real or is_wanted(path, checker))


def _names(folder: Path) -> list[str]:
    try:
        return [each.name for each in folder.iterdir()]
    except OSError:
        return []


def _stand_in(project: Path, copy: Path, path: Path, real: bool) -> None:
    source, target = project / path, copy / path
    with contextlib.suppress(OSError):  # the checker will say so, if it needs the file
        if source.is_symlink():  # one to a source must lead to that source's copy
            end = Path(os.path.realpath(source))
            target.symlink_to(
                copy / end.relative_to(project) if end.is_relative_to(project) else end
            )
        elif real and source.is_file():
            shutil.copyfile(source, target)
        elif real and source.is_dir():
            target.mkdir()
            for name in _names(source):
                _stand_in(project, copy, path / name, real)
        elif source.is_file() or source.is_dir():
            target.symlink_to(source, source.is_dir())
