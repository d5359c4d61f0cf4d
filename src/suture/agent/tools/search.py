"""`grep`, `find` and `ls`, which need no shell and so no approval. None searches a private file."""

import os
import time
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

import regex

from suture.agent.tools.base import fitting
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError
from suture.source.document import read_bytes, with_lf

SECONDS = 20
_MOST = 200
_LINE = 160
_DEFINES = regex.compile(r":\d+: (?:\w+ )?(?:def|class|function|fn|func) ")


def _listed(space: Workspace, rows: Iterator[str], nothing: str, narrower: str) -> str:
    found = list(islice(rows, _MOST + 1))
    shown = fitting(found[:_MOST], space.page // 2)
    return ("\n".join(shown) or nothing) + f"\n[There are more. {narrower}]" * (shown != found)


def _files(space: Workspace, under: Path) -> list[Path]:
    if not space.public([under]):
        raise Refused(f"{space.project.paths.show(under)} is private, so it isn't searched.")
    return space.public(space.project.paths.files(under))


def _compiled(pattern: str) -> regex.Pattern[str]:
    """Letter case counts only if the pattern has a capital. A broken pattern is plain text."""
    flags = regex.MULTILINE | (regex.IGNORECASE if pattern == pattern.lower() else 0)
    if len(pattern) > 1000 or regex.search(r"\{\d{4}", pattern):
        raise Refused("The pattern is too large. Search for a few words.")
    try:
        return regex.compile(pattern, flags)
    except (regex.error, RecursionError):
        return regex.compile(regex.escape(pattern), flags)


def _hits(space: Workspace, pattern: regex.Pattern[str], under: Path) -> Iterator[str]:
    deadline = time.monotonic() + SECONDS
    for file in _files(space, under) if under.is_dir() else [under]:
        space.check()
        try:
            text = with_lf(read_bytes(file, "").decode("utf-8-sig", errors="replace"))
        except (SutureError, OSError):
            continue  # binary, huge or unreadable
        start, line = 0, 1
        while start < len(text):
            found = pattern.search(text, start, timeout=max(deadline - time.monotonic(), 1e-6))
            if found is None:
                break
            line += text.count("\n", start, found.start())
            start = text.find("\n", found.start()) + 1 or len(text)
            begins = max(text.rfind("\n", 0, found.start()) + 1, found.start() - _LINE // 2)
            shown = text[begins:start].strip()[:_LINE]
            yield f"{space.project.paths.show(file)}:{line}: {shown}"
            line += 1


def grep(space: Workspace, pattern: str, path: str = ".") -> str:
    """Search inside files for a regex."""
    rows = _hits(space, _compiled(pattern), space.existing(path))
    is_file = os.path.isfile(space.project.root / pattern.lstrip("/"))  # noqa: PTH113
    nothing = "No match." + f" {pattern} is a file: read it." * (is_file and ".." not in pattern)
    try:
        # A name's definition would otherwise be lost among its uses.
        rows = iter(sorted(islice(rows, _MOST + 1), key=lambda row: not _DEFINES.search(row)))
        return _listed(space, rows, nothing, "Give a path or a longer pattern.")
    except TimeoutError:
        raise Refused(f"No result in {SECONDS} s. Give a path or a simpler pattern.") from None


def find(space: Workspace, pattern: str) -> str:
    """Find files by name or glob."""
    glob = pattern.strip().lower().removeprefix("./").replace("**/", "*")
    glob = glob if "*" in glob or "?" in glob else f"*{glob}*"
    names = map(space.project.paths.show, _files(space, space.project.root))
    rows = (it for it in names if fnmatch(it.lower(), glob) or fnmatch(it.lower(), f"*/{glob}"))
    return _listed(space, rows, "No file matches.", "Give a longer pattern.")


def ls(space: Workspace, path: str = ".") -> str:
    """List a folder."""
    folder = space.existing(path)
    if not folder.is_dir():
        raise Refused(f"{path} is a file. Name a folder.")
    entries = sorted(it for it in folder.iterdir() if it.name not in (".git", "__pycache__"))
    rows = (it.name + "/" * it.is_dir() for it in entries)
    return _listed(space, rows, "(The folder is empty.)", "Search by name instead.")
