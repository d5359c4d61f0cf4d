"""Follow a module's imports through the project as Python would, without running anything.

This finds an import of a name that its module lacks, and a cycle that fails on loading.
"""

import ast
import importlib
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from suture.source import policy
from suture.source.languages.base import Files
from suture.source.model import Gate, Problem
from suture.source.python.imports import Import, bound_name, origin
from suture.source.python.module import Module, bound_names, parse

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
    if added and path.suffix == ".py":
        yield from _on_loading(path, files)
        for source, alias in added:
            yield from _by_name(path, source, alias, old, _Loader(files, edited=True))


def _by_name(
    path: Path, source: str, alias: ast.alias, old: Module, loader: "_Loader"
) -> Iterator[Problem]:
    name = bound_name(alias)
    if source and alias.name != "*" and loader.offers(path, source, alias.name) is False:
        message = f"{source} has no {alias.name}. Import a name that exists, or add it first."
        yield Problem(Gate.UNDEFINED, message, name)
    for star in (origin(node) for node in _imports(old) if node.names[0].name == "*"):
        used = source and star != source and re.search(rf"(?<![\w.]){re.escape(name)}\b", old.text)
        if used and loader.offers(path, star, name):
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
        try:
            body = parse(self._text(path) or "").tree.body
        except (SyntaxError, RecursionError):
            body = []
        pending = self._pending[path] = {name for node in body for name in _bound(node)}
        for node in body:
            if isinstance(node, Import):
                self._import(path, node)
            elif isinstance(node, ast.If | ast.Try | ast.With):  # any of its arms may have run
                pending -= {n for s in ast.walk(node) if isinstance(s, ast.stmt) for n in _bound(s)}
            pending -= set(_bound(node))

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
        if home := self._module(user, dotted):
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

    def _module(self, user: Path, dotted: str) -> Path | None:
        """Load a module and the packages above it. None if it isn't the project's."""
        parts = [part for part in dotted.split(".") if part]
        if level := len(dotted) - len(dotted.lstrip(".")):
            bases = list(user.parents[level - 1 : level])
        elif parts[0] in sys.stdlib_module_names:
            return None
        else:
            outside = (f for f in user.parents if self._text(f / "__init__.py") is None)
            bases = [next(outside, self._root), self._root, self._root / "src"]
        for base in bases:
            if found := self._find(base.joinpath(*parts)):
                for depth in range(1, len(parts) + 1):
                    if step := self._find(base.joinpath(*parts[:depth])):
                        self._edges.append((user, step))
                        self._load(step)
                return found
        return None

    def _find(self, stem: Path) -> Path | None:
        choices = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
        return next((each for each in choices if self._text(each) is not None), None)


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
    return list(map(bound_name, node.names)) if isinstance(node, Import) else bound_names(node)
