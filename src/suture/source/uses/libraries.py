"""Whether code that a Python or JavaScript project builds on has a name. Nothing is run."""

import mmap
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from suture.source import languages
from suture.source.uses import mentions
from suture.source.uses.corpus import Corpus

_IMPORTS = {
    "python": r"(?m)^[ \t]*(?:import|from(?= \S+ import)) +(\w[\w.]*(?:(?: as \w+)?, *\w[\w.]*)*)",
    "javascript": r"""\b(?:from|import|require)[ (]*["']((?:@[\w.-]+/)?\w[\w.-]*)["'/]""",
}
_NODE = (
    "assert buffer child_process crypto dns events fs http http2 https net os path querystring "
    "readline stream string_decoder timers tls url util vm worker_threads zlib"
).split()
_CODE = (".py", ".pyi", ".so", ".pyd", ".js", ".cjs", ".mjs", ".ts", "")
_SKIPPED = ("test", "tests", "site-packages", "__pycache__", "idlelib")
_MAX_BYTES = 500 * 2**20


def may_have(corpus: Corpus, home: Path, word: str, users: Collection[Path]) -> bool:
    """True as well if a library that the `users` or their neighbours import can't be found."""
    family, root = languages.family(home), corpus.draft.root.path
    places, stores = _python(root) if family == "python" else _javascript(home)
    own = {part for path in corpus.paths for part in (path.stem, path.parent.name)}
    beside = " ".join(corpus.readable(path) or "" for path in users)
    for path, text in corpus.matching(_IMPORTS[family], home):
        imports_one = any(mentions.word(user.stem).search(text) for user in users)
        is_near = path in users or imports_one or mentions.word(path.stem).search(beside)
        for name in re.split(r"(?: as \w+)?, *", ",".join(re.findall(_IMPORTS[family], text))):
            name = name.partition(".")[0] if family == "python" else name
            found = [p for store in stores for p in (store / name, *store.glob(f"{name}.*"))]
            places += (found := list(filter(Path.exists, found)))
            known = name in own | sys.stdlib_module_names if family == "python" else name in _NODE
            if is_near and not found and not known:
                return True
    return not all(map(Path.exists, places)) or _holds(set(places), word)


def _python(root: Path) -> tuple[list[Path], list[Path]]:
    """What describes the language itself, and the folders in which libraries are installed."""
    import jedi  # its stubs describe the standard library's compiled modules too

    stubs = Path(jedi.__file__).parent / "third_party/typeshed/stdlib"
    active = filter(None, [os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")])
    environments = [root / ".venv", root / "venv", *map(Path, active)]
    patterns = ("lib/python*/site-packages", "Lib/site-packages")
    stores = [store for each in environments for p in patterns for store in each.glob(p)]
    stores += [Path(each) for each in sys.path if each.endswith("-packages")]
    return [stubs, Path(sysconfig.get_path("stdlib"))], stores


def _javascript(home: Path) -> tuple[list[Path], list[Path]]:
    """Node's program holds its own modules' source, and TypeScript describes the browser."""
    node, tsc = (Path(shutil.which(name) or f"/no/{name}").resolve() for name in ("node", "tsc"))
    installed = tsc.parents[2] if len(tsc.parents) > 2 else tsc
    browser = [
        p for f in ("typescript", "@typescript") for p in (installed / f).rglob("lib.dom.d.ts")
    ]
    shared = (
        [*node.parent.parent.glob("lib/**/libnode.*")]
        if node.exists() and node.stat().st_size < 2**20
        else []
    )
    return [node, *shared, *(browser or [Path("/no/types")])], [
        f / "node_modules" for f in home.parents
    ]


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
        yield from (
            p for name in names if (p := Path(folder, name)).suffix in _CODE and p.is_file()
        )
