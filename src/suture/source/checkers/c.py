"""C: `cc -fsyntax-only` on each changed file, and on those that include one."""

import re
from collections.abc import Iterator
from pathlib import Path

from suture.source.checkers.base import Checker, Job, Tree

# Older compilers only warn of these, and newer ones reject them.
_ERRORS = "implicit-function-declaration implicit-int int-conversion incompatible-pointer-types"
_INCLUDE = re.compile(rb'#\s*include\s*["<](?:[^">\n]*/)?([^">/\n]+)')
_BUILDS = r"Makefile|GNUmakefile|CMakeLists\.txt|meson\.build|configure(?:\.ac)?"


def _affected(tree: Tree) -> set[Path]:
    included = {path: set(_INCLUDE.findall(tree.files[path])) for path in tree.files}
    found = more = set(tree.changed)
    while more:
        names = {path.name.encode(errors="replace") for path in more}
        more = {path for path in included if included[path] & names} - found
        found = found | more
    return found


def _jobs(tree: Tree) -> Iterator[Job]:
    command = [tree.program("cc"), "-fsyntax-only", *(f"-Werror={e}" for e in _ERRORS.split())]
    affected = _affected(tree)
    units = sorted(path for path in affected if path.suffix.lower() == ".c")
    headers = {path.parent for path in tree.with_suffix(".h")}
    # The build's own -I and -D are unknown. The system's headers come first, so none is hidden.
    folders = sorted({tree.root, *headers, *(each.parent for each in headers - {tree.root})})
    command += [word for folder in folders[:500] for word in ("-idirafter", str(folder))]
    built = any(re.fullmatch(_BUILDS, path.name) for path in tree.files)
    if files := units or sorted(tree.changed):
        command += ["-Werror=return-type", "-x", "c", *map(str, files)]
        yield Job(command, tree.scratch, affected, blind=built)


checker = Checker(
    "cc",
    (".c", ".h"),
    _jobs,
    error=r"^(?P<file>\S[^\n]*?):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<message>.+)",
    copied=_BUILDS,
    missing=r"No such file or directory|file not found",
)
