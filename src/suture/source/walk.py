"""The files of a project, less those that its ignore files leave out."""

import os
import subprocess
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

_NEVER = {".git", ".hg", ".svn", ".jj", "__pycache__", "node_modules", "site-packages"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}


class Rules:
    """What the ignore files of these names leave out, below one folder. The nearest decides."""

    def __init__(self, top: Path, *names: str) -> None:
        self._top, self._names = top, names
        self._of = cache(self._read)

    def ignore(self, folder: Path, name: str, is_folder: bool) -> bool:
        for route, spec in self._of(folder):
            if (verdict := spec.check_file(route + name + "/" * is_folder).include) is not None:
                return verdict
        return False

    def _read(self, folder: Path) -> list[tuple[str, GitIgnoreSpec]]:
        """Each file's patterns, with the route from its folder to this one."""
        is_top = folder == self._top or self._top not in folder.parents
        sources = (folder / name for name in (*self._names, *[".git/info/exclude"] * is_top))
        here = [("", _patterns(it)) for it in sources if os.path.isfile(it)]  # noqa: PTH113
        above = [] if is_top else self._of(folder.parent)
        return here + [(f"{route}{folder.name}/", spec) for route, spec in above]


def all_files(root: Path) -> list[Path]:
    """Every file that git tracks or would track, hidden folders included. Links are skipped."""
    found = dict.fromkeys(files(root, root, hidden=True))
    if (root / ".git").exists():
        listed = (root / os.fsdecode(name) for name in _tracked(root))
        others = filter(os.path.isfile, (path for path in listed if path not in found))
        found |= dict.fromkeys(path for path in others if not path.is_symlink())
    return list(found)


def _tracked(root: Path) -> list[bytes]:
    """Only git knows the files that it tracks in spite of an ignore rule."""
    # A repository's settings can name a program for core.fsmonitor, which ls-files would run.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-zco", "--exclude-standard"]
    try:
        return subprocess.run(
            command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=True
        ).stdout.split(b"\0")
    except (OSError, subprocess.CalledProcessError):
        return []


def files(
    root: Path, under: Path, suffixes: Collection[str] | None = None, hidden: bool = False
) -> Iterator[Path]:
    """Files below `under`, in a fixed order. Links and environments are skipped."""
    rules, waiting = Rules(root, ".ignore", ".gitignore"), [under]
    while waiting:
        entries = _entries(folder := waiting.pop())
        if folder != under and any(entry.name in _ENVIRONMENT_MARKS for entry in entries):
            continue
        below = []
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                skipped = entry.name in _NEVER or (entry.name.startswith(".") and not hidden)
                if not skipped and not rules.ignore(folder, entry.name, is_folder=True):
                    below.append(Path(entry.path))
            elif _wanted(entry, suffixes) and not rules.ignore(folder, entry.name, is_folder=False):
                yield Path(entry.path)
        waiting += reversed(below)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted(found, key=lambda entry: entry.name)
    except OSError:
        return []


def _wanted(entry: os.DirEntry[str], suffixes: Collection[str] | None) -> bool:
    suffix = "." + entry.name.rpartition(".")[2].lower()
    fits = entry.name != ".git" and (suffixes is None or suffix in suffixes)
    return fits and entry.is_file(follow_symlinks=False)


def _patterns(source: Path) -> GitIgnoreSpec:
    lines = source.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """git passes over a malformed pattern, where pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line], backend="simple")
    except ValueError:
        return False
    return True
