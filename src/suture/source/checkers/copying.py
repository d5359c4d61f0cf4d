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
    unsaved = (path for path in root.unsaved if path.is_relative_to(root.path))
    for path in (it for it in dict.fromkeys([*root.files(), *unsaved]) if is_wanted(it, checker)):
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
    links_sources = checker.follows_links and os.name == "posix"  # Windows may refuse a link
    written = tree.files.keys() & {*tree.edited, *tree.dependents} if links_sources else tree.files
    inside = {path.relative_to(copy): tree.files[path] for path in written}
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
        for path in (folder / each.name for each in (project / folder).glob("*")):
            if path not in inside and path not in folders and path.name != ".git":
                is_source = not links_sources and is_wanted(path, checker)
                _stand_in(project, copy, path, real or is_source)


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
            for each in source.iterdir():
                _stand_in(project, copy, path / each.name, real)
        elif source.is_file() or source.is_dir():
            target.symlink_to(source, source.is_dir())
