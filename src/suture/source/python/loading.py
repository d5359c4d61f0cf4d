"""Follow a module's imports through the project as Python would, without running anything.

This finds an import of a name that its module lacks, and a cycle that fails on loading.
"""

import ast
import builtins
import importlib
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from suture.source import policy
from suture.source.languages.base import Files
from suture.source.model import Gate, Problem
from suture.source.python.imports import Import, bound_name, origin
from suture.source.python.module import Block, Module, bound_names, inner_blocks, parse

_MAX_MODULES = 60
_OPEN_ENDED = re.compile(r"import \*|__getattr__|globals\(\)|vars\(\)|sys\.modules|exec\(|_convert")
_ACT_ON_IMPORT = {"antigravity", "this", "idlelib", "turtledemo", "test", "__main__", "__phello__"}
Failure = tuple[Path, str, Path]
"""Who imports which name from where, before it is defined there."""


def problems(path: Path, old: Module, new: Module, files: Files) -> Iterator[Problem]:
    known = {(origin(node), ast.unparse(alias)) for node in _imports(old) for alias in node.names}
    added = [
        (origin(node), alias)
        for node in _imports(new)
        for alias in node.names
        if (origin(node), ast.unparse(alias)) not in known
    ]
    if path.suffix != ".py":
        return
    loader = _Loader(files, edited=True)
    if any(loader.locate(path, source or alias.name) for source, alias in added):
        yield from _on_loading(path, files)
    for source, alias in added:
        if alias.name == "*":
            yield from _starred(source, loader.text_of(loader.locate(path, source)), old)
        else:
            yield from _by_name(path, source, alias, old, loader)


def _starred(source: str, text: str, old: Module) -> Iterator[Problem]:
    """Only of the project's own modules is it known what `*` brings."""
    if all(isinstance(node, Import) for node in old.tree.body):
        return
    if not text or _OPEN_ENDED.search(text):
        message = f"`from {source} import *` may hide any name here. Import the names you need."
        yield Problem(Gate.DUPLICATE, message)
        return
    taken = {name for _, names in _steps(old.text) for name in names} | set(dir(builtins))
    for name in sorted(_defined(text) & taken & set(re.findall(r"\w+", old.text))):
        yield policy.hides(name, f"another {name}")


def _defined(text: str) -> set[str]:
    """What `*` takes from a module, less what that module only imports."""
    return {name for node, names in _steps(text) if not node for name in names if name[0] != "_"}


def _by_name(
    path: Path, source: str, alias: ast.alias, old: Module, loader: "_Loader"
) -> Iterator[Problem]:
    name = bound_name(alias)
    if source and loader.offers(path, source, alias.name) is False:
        message = f"{source} has no {alias.name}. Import a name that exists, or add it first."
        yield Problem(Gate.UNDEFINED, message, name)
    for star in (origin(node) for node in _imports(old) if node.names[0].name == "*"):
        used = source and star != source and re.search(rf"(?<![\w.]){re.escape(name)}\b", old.text)
        text = loader.text_of(loader.locate(path, star)) if used else ""
        if name in _defined(text) if text else used and loader.offers(path, star, name):
            yield policy.hides(name, f"the {name} of `from {star} import *`")


def _on_loading(path: Path, files: Files) -> Iterator[Problem]:
    after = _Loader(files, edited=True)
    after.start(path)
    entries = [path, *after.importers(path)[:5]]
    if not (failures := {f for entry in entries for f in _Loader(files, True).start(entry)}):
        return
    failures -= {f for entry in entries for f in _Loader(files, False).start(entry)}
    for user, name, home in sorted(failures)[:1]:
        message = (
            f"{user.name} and {home.name} would import each other, and {name} is not yet "
            "defined when it is needed. Import inside the function that uses it."
        )
        yield Problem(Gate.UNDEFINED, message)


def _imports(module: Module) -> list[Import]:
    """Those that always run. One under `try` or `if` may be allowed to fail."""
    return [node for node in module.tree.body if isinstance(node, Import)]


class _Loader:
    def __init__(self, files: Files, edited: bool) -> None:
        self._root = files.root
        self._text = files.after if edited else files.before
        self._pending: dict[Path, set[str]] = {}
        """For each module that has begun to load, the names that it has yet to bind."""
        self._edges: list[tuple[Path, Path]] = []
        self._failures: set[Failure] = set()

    def start(self, path: Path) -> set[Failure]:
        packages = []
        for folder in path.parents:
            if self._text(folder / "__init__.py") is None:
                break
            packages.append(folder / "__init__.py")
        for each in (*reversed(packages), path):
            self._load(each)
        return self._failures

    def importers(self, path: Path) -> list[Path]:
        return [user for user, home in self._edges if home == path]

    def _load(self, path: Path) -> None:
        if path in self._pending or len(self._pending) >= _MAX_MODULES:
            return
        steps = _steps(self.text_of(path))
        pending = self._pending[path] = {name for _, names in steps for name in names}
        for node, names in steps:
            if node:
                self._import(path, node)
            pending -= names

    def text_of(self, path: Path | None) -> str:
        return (path and self._text(path)) or ""

    def _import(self, user: Path, node: Import) -> None:
        if not origin(node):
            for alias in node.names:
                self._module(user, alias.name)
            return
        if not (home := self._module(user, origin(node))):
            return
        for name in (alias.name for alias in node.names if alias.name != "*"):
            if home.name == "__init__.py" and (below := self._find(home.parent / name)):
                self._load(below)
            elif name in self._pending.get(home, ()):
                self._failures.add((user, name, home))

    def offers(self, user: Path, dotted: str, name: str) -> bool | None:
        """Whether a module has a name. None if that can't be told, as of an installed package."""
        if home := self.locate(user, dotted):
            text, below = self._text(home) or "", home.parent / name
            if home.name == "__init__.py" and (self._find(below) or _may_exist(below)):
                return None
            unsure = name.startswith("__") or _OPEN_ENDED.search(text)
            return True if re.search(rf"\b{name}\b", text) else None if unsure else False
        if level := len(dotted) - len(dotted.lstrip(".")):
            stem = user.parents[min(level, len(user.parents)) - 1].joinpath(*dotted.split("."))
            return None if _may_exist(stem) else False
        top = dotted.partition(".")[0]
        own = any(self._find(folder / top) for folder in (user.parent, self._root))
        return _in_library(dotted, name) if top in sys.stdlib_module_names and not own else None

    def locate(self, user: Path, dotted: str) -> Path | None:
        """The file of a module, if it is the project's."""
        return next(iter(self._route(user, dotted)[-1:]), None)

    def _module(self, user: Path, dotted: str) -> Path | None:
        for step in self._route(user, dotted):
            self._edges.append((user, step))
            self._load(step)
        return self.locate(user, dotted)

    def _route(self, user: Path, dotted: str) -> list[Path]:
        """The packages above a module of the project, and then the module."""
        parts = [part for part in dotted.split(".") if part]
        if level := len(dotted) - len(dotted.lstrip(".")):
            bases = list(user.parents[level - 1 : level])
        elif parts[0] in sys.stdlib_module_names:
            return []
        else:
            outside = (f for f in user.parents if self._text(f / "__init__.py") is None)
            bases = [next(outside, self._root), self._root, self._root / "src"]
        for base in bases:
            if found := self._find(base.joinpath(*parts)):
                above = (self._find(base.joinpath(*parts[:n])) for n in range(1, len(parts)))
                return [*filter(None, above), found]
        return []

    def _find(self, stem: Path) -> Path | None:
        choices = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
        return next((each for each in choices if self._text(each) is not None), None)


@lru_cache(maxsize=4 * _MAX_MODULES)
def _steps(text: str) -> list[tuple[Import | None, frozenset[str]]]:
    """Each top-level statement, if it is an import, and the names that it may bind."""
    try:
        body = parse(text).tree.body
    except (SyntaxError, RecursionError):
        return []
    return [(node if isinstance(node, Import) else None, frozenset(_bound(node))) for node in body]


def _may_exist(stem: Path) -> bool:
    """A folder with no `__init__.py`, a compiled module, or one that the build generates."""
    return stem.exists() or any(stem.parent.glob(f"{stem.name}.*")) or stem.name.startswith("_")


def _in_library(dotted: str, name: str) -> bool | None:
    """Asks the standard library of the Python that runs suture. No project code is loaded."""
    if not _ACT_ON_IMPORT.isdisjoint(dotted.split(".")):
        return None
    top = dotted.partition(".")[0]
    found = PathFinder.find_spec(top)
    library = (sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED") or "\0")
    if found and not (found.origin or "").startswith(library):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            module = importlib.import_module(dotted)
            is_package = hasattr(module, "__path__")
            return hasattr(module, name) or bool(is_package and find_spec(f"{dotted}.{name}"))
    except ImportError:  # another platform's
        return None


def _bound(node: ast.stmt) -> list[str]:
    if isinstance(node, Import):
        return list(map(bound_name, node.names))
    arms = [] if isinstance(node, Block) else inner_blocks(node)
    return [*bound_names(node), *(name for arm in arms for each in arm for name in _bound(each))]
