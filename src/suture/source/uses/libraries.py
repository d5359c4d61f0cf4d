"""Whether code that a Python project builds on has a name. Nothing is run."""

import mmap
import os
import re
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from suture.source.uses import mentions
from suture.source.uses.corpus import Corpus

_IMPORTS = r"(?m)^[ \t]*(?:import|from(?= \S+ import)) +(\w[\w.]*(?:(?: as \w+)?, *\w[\w.]*)*)"
_CODE = (".py", ".pyi", ".so", ".pyd")
_SKIPPED = ("test", "tests", "site-packages", "__pycache__", "idlelib")
_MAX_BYTES = 500 * 2**20


def may_have(corpus: Corpus, home: Path, word: str, users: Collection[Path]) -> bool:
    """True as well if a library that the `users` or their neighbours import can't be found."""
    import jedi  # its stubs describe the standard library's compiled modules too

    places = {Path(jedi.__file__).parent / "third_party/typeshed/stdlib"}
    places.add(Path(sysconfig.get_path("stdlib")))
    stores = _stores(corpus.draft.root.path)
    known = {part for path in corpus.paths for part in (path.stem, path.parent.name)}
    beside = " ".join(corpus.readable(path) or "" for path in users)
    for path, text in corpus.matching(_IMPORTS, home):
        imports_one = any(mentions.word(user.stem).search(text) for user in users)
        is_near = path in users or imports_one or mentions.word(path.stem).search(beside)
        for name in re.findall(r"(?:^|, *)(\w+)", ",".join(re.findall(_IMPORTS, text))):
            found = {p for it in stores for glob in (name, f"{name}.*") for p in it.glob(glob)}
            if is_near and not found and name not in known and name not in sys.stdlib_module_names:
                return True
            places |= found
    return not all(map(Path.exists, places)) or _holds(places, word)


def _stores(root: Path) -> list[Path]:
    """The folders in which libraries are installed."""
    active = filter(None, [os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")])
    environments = [root / ".venv", root / "venv", *map(Path, active)]
    patterns = ("lib/python*/site-packages", "Lib/site-packages")
    stores = [store for each in environments for p in patterns for store in each.glob(p)]
    return stores + [Path(each) for each in sys.path if each.endswith("-packages")]


def _holds(places: set[Path], word: str) -> bool:
    name = re.escape(word).encode()
    pattern, size = re.compile(rb"%s(?<!\w%s)(?!\w)" % (name, name)), 0
    for path in (file for place in places for file in _files(place)):
        with (
            suppress(OSError, ValueError),  # an empty file can't be mapped
            path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            size += len(data)
            if size > _MAX_BYTES or pattern.search(data):
                return True
    return False


def _files(place: Path) -> Iterator[Path]:
    yield from [place] if place.is_file() else ()
    for folder, below, names in os.walk(place):
        below[:] = [name for name in below if name not in _SKIPPED]
        paths = (Path(folder, name) for name in names if name.endswith(_CODE))
        yield from filter(Path.is_file, paths)
