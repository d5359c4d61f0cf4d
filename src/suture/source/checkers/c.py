"""C: `cc -S` on each changed file, and on those that include one."""

import re
from collections.abc import Iterator
from pathlib import Path

from suture.source.checkers.base import Checker, Job, Tree

# Older compilers only warn of these, and newer ones reject them.
_ERRORS = "implicit-function-declaration implicit-int int-conversion incompatible-pointer-types"
_INCLUDE = re.compile(rb'#\s*include\s*["<](?:[^">\n]*/)?([^">/\n]+)')
_EXTERNAL = re.compile(rb"^(?!static\b)\w[\w \t*]*?\n?\b(\w+) *\([^;{}]*\)(?=\s*\{)", re.MULTILINE)
_BUILDS = r"Makefile|GNUmakefile|CMakeLists\.txt|meson\.build|configure(?:\.ac)?"


def _affected(tree: Tree) -> set[Path]:
    included = {path: set(_INCLUDE.findall(tree.files[path])) for path in tree.files}
    found = more = {*tree.changed, *tree.dependents}
    while more:
        names = {path.name.encode(errors="replace") for path in more}
        more = {path for path in included if included[path] & names} - found
        found = found | more
    return found


def _jobs(tree: Tree) -> Iterator[Job]:
    # A function that can end with no `return` shows only once code is made for it.
    command = [tree.program("cc"), "-S", *(f"-Werror={e}" for e in _ERRORS.split())]
    affected = _affected(tree)
    units = sorted(path for path in affected if path.suffix.lower() == ".c")
    headers = {path.parent for path in tree.with_suffix(".h")}
    # The build's own -I and -D are unknown. The system's headers come first, so none is hidden.
    folders = sorted({tree.root, *headers, *(each.parent for each in headers - {tree.root})})
    command += [word for folder in folders[:500] for word in ("-idirafter", str(folder))]
    built = any(re.fullmatch(_BUILDS, path.name) for path in tree.files)
    if files := units or sorted(tree.changed):
        yield Job(
            [*command, "-Werror=return-type", "-x", "c", *map(str, files)],
            tree.scratch,
            affected,
            blind=built,
        )
    for path in (each for each in tree.changed if each.suffix.lower() == ".c"):
        yield from _across_files(tree, path, command)


def _across_files(tree: Tree, path: Path, command: list[str]) -> Iterator[Job]:
    """Files that declare a changed function for themselves, each read as if joined to its file.

    The linker would take a wrong prototype without a word, and no header ties the two together.
    """
    old, new = ({m[1]: m[0] for m in _EXTERNAL.finditer(data)} for data in tree.changed[path])
    names = [
        name.decode() for name in old if new.get(name, old[name]) != old[name] and name != b"main"
    ]
    others = [each for each in tree.mentioning(names, tree.with_suffix(".c")) if each != path]
    if others:
        clash = re.compile(rf"conflicting types for .(?:{'|'.join(names)})\b")
        yield Job(
            [*command, "-include", str(path), *map(str, others)],
            tree.scratch,
            counts=lambda error: clash.search(error.message),
        )


checker = Checker(
    "cc",
    (".c", ".h"),
    _jobs,
    error=r"^(?P<file>\S[^\n]*?):(?P<line>\d+):(?:(?P<column>\d+):)? "
    r"(?:fatal )?error: (?P<message>.+)",
    copied=_BUILDS,
    stops=r"No such file or directory|file not found|^expected|^unterminated",
    missing=r"No such file or directory|file not found",
)
