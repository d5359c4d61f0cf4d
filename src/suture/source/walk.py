"""The files of a project, less those that its ignore files leave out."""

import os
import subprocess
from collections.abc import Collection, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

_IGNORE_FILES = (".gitignore", ".ignore")
_NEVER = {".git", ".hg", ".svn", ".jj", "__pycache__", "node_modules", "site-packages"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}

_Rules = tuple[tuple[str, GitIgnoreSpec], ...]


def all_files(root: Path) -> list[Path]:
    """Every file that git tracks or would track, hidden folders included. Links are skipped."""
    found = dict.fromkeys(files(root, root, hidden=True))
    if (root / ".git").exists():
        listed = (root / os.fsdecode(name) for name in _tracked(root))
        found |= dict.fromkeys(p for p in listed if p not in found and _is_plain_file(p))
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


def _is_plain_file(path: Path) -> bool:
    return os.access(path, os.F_OK) and path.is_file() and not path.is_symlink()


def files(
    root: Path, under: Path, suffixes: Collection[str] | None = None, hidden: bool = False
) -> Iterator[Path]:
    """Files below `under`, in a fixed order. Links and environments are skipped."""
    rules = _with_rules((), root, root / ".git" / "info" / "exclude")
    for parent in reversed(under.parents):
        if parent.is_relative_to(root):
            rules = _with_rules(rules, parent, *(parent / name for name in _IGNORE_FILES))
    waiting = [(under, rules)]
    while waiting:
        folder, rules = waiting.pop()
        entries = _entries(folder)
        names = {entry.name for entry in entries}
        if folder != under and names & _ENVIRONMENT_MARKS:
            continue
        rules = _with_rules(rules, folder, *(folder / n for n in _IGNORE_FILES if n in names))
        below = []
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                skipped = entry.name in _NEVER or (entry.name.startswith(".") and not hidden)
                if not skipped and not _ignored(entry.path + "/", rules):
                    below.append((Path(entry.path), rules))
            elif _wanted(entry, suffixes) and not _ignored(entry.path, rules):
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


def _with_rules(rules: _Rules, folder: Path, *sources: Path) -> _Rules:
    for source in sources:
        if source.is_file():
            lines = source.read_text(encoding="utf-8-sig", errors="replace").splitlines()
            spec = GitIgnoreSpec.from_lines(filter(_is_pattern, lines))
            rules = (*rules, (str(folder).rstrip(os.sep) + os.sep, spec))
    return rules


def _is_pattern(line: str) -> bool:
    """git passes over a malformed pattern, where pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line], backend="simple")
    except ValueError:
        return False
    return True


def _ignored(path: str, rules: _Rules) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path.removeprefix(folder)).include
        if verdict is not None:
            return verdict
    return False
