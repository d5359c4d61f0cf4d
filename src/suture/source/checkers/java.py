"""Java: `javac` with no annotation processors, and so with no class path."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from suture.source.checkers.base import Checker, Job, Tree

_BUILDS = r"pom\.xml|build\.(?:gradle(?:\.kts)?|xml|sbt)|BUILD(?:\.bazel)?|.*\.jar"
_ALL_UP_TO = 300
_OPTIONS = (
    "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-Duser.language=en -proc:none -implicit:none "
    # By default it stops at the first stage with an error, so an old error would hide a new one.
    "-nowarn -encoding UTF-8 -Xmaxerrs 10000 -XDshould-stop.ifError=FLOW -Xdiags:verbose"
)


def _class_path(tree: Tree, path: Path) -> tuple[str, ...]:
    package = re.search(rb"^\s*package\s+([\w.]+)", tree.files[path], re.MULTILINE)
    return (*(package[1].decode().split(".") if package else ()), path.stem)


def _jobs(tree: Tree) -> Iterator[Job]:
    javac = tree.program("javac")
    sources = [path for path in tree.with_suffix(".java") if path.stem != "module-info"]
    if not (changed := [path for path in tree.changed if path in sources]):
        return
    # Of classes with one name, in separate programs, the one nearest to the change is meant.
    near = {folder for path in changed for folder in path.parents}
    sources.sort(key=lambda path: (path in changed, len(near.intersection(path.parents))))
    classes = {_class_path(tree, path): path for path in sources}
    files = list(classes.values())
    roots = {path.parents[min(len(name), len(path.parents)) - 1] for name, path in classes.items()}
    options = []
    if len(files) > _ALL_UP_TO:
        for _ in range(2):  # the users of a class, and theirs, who may inherit from it
            changed = tree.mentioning({path.stem for path in changed}, files)
            if len(changed) > _ALL_UP_TO:
                break
        files = changed
        options = ["-sourcepath", os.pathsep.join(map(str, sorted(roots)))]
    listing = tree.scratch / "files"
    words = (json.dumps(str(each), ensure_ascii=False) for each in (*options, *files))
    listing.write_text("\n".join(words), errors="surrogateescape")
    command = [javac, *_OPTIONS.split(), "-cp", ".", "-d", ".", f"@{listing}"]
    above = (folder for folder in near if folder.is_relative_to(tree.root))
    names = (each.name for folder in above for each in folder.iterdir())
    yield Job(command, tree.scratch, files, blind=any(re.fullmatch(_BUILDS, n) for n in names))


checker = Checker(
    "javac",
    (".java",),
    _jobs,
    error=r"^(?P<file>\S[^\n]*\.java):(?P<line>\d+): error: (?P<message>.+)"
    r"(?:\n.*\n(?P<column> *\^)(?:\n +symbol:(?P<more>.*))?)?",
    stops=r"expected|illegal|reached end|unclosed|not a statement",
    missing=r"package (?!java\.)\w+\.[\w.]+ does not exist|package [a-z]\w* does not exist",
    follows=r"cannot find symbol|package \S+ does not exist|does not override or implement"
    r"|static import only from|might not have been initialized|cannot be applied to given types",
)
