"""Follow a module's imports through the project as Python would, without running anything.

This finds an import of a name that its module lacks, and a cycle that fails on loading.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from suture.source.languages.base import Files
from suture.source.model import Gate, Problem
from suture.source.python.imports import Import, bound_name, origin
from suture.source.python.module import Module, bound_names, parse

_MAX_MODULES = 60
_OPEN_ENDED = re.compile(r"import \*|__getattr__|globals\(\)|vars\(\)|sys\.modules|exec\(|_convert")
Failure = tuple[Path, str, Path, bool]
"""Who imports which name from where, and whether it is defined there, but too late."""


def problems(path: Path, old: Module, new: Module, files: Files) -> Iterator[Problem]:
    added = {ast.dump(n) for n in _imports(new)} - {ast.dump(n) for n in _imports(old)}
    if not added or path.suffix != ".py":
        return
    after = _Loader(files, edited=True)
    after.start(path)
    entries = [path, *after.importers(path)[:5]]
    if not (failures := {f for entry in entries for f in _Loader(files, True).start(entry)}):
        return
    failures -= {f for entry in entries for f in _Loader(files, False).start(entry)}
    for user, name, home, late in sorted(failures):
        if late:
            message = (
                f"{user.name} and {home.name} would import each other, and {name} is not yet "
                "defined when it is needed. Import inside the function that uses it."
            )
            yield Problem(Gate.UNDEFINED, message)
            return
        if user == path:
            message = f"{home.name} defines no {name}. Import a name that it has, or add it first."
            yield Problem(Gate.UNDEFINED, message, name)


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
            below = home.parent / name
            if home.name == "__init__.py" and (found := self._find(below)):
                self._load(found)
            elif home.name == "__init__.py" and (
                below.exists() or any(home.parent.glob(f"{name}.*"))
            ):
                continue  # a folder with no `__init__.py`, or a compiled module
            elif name in self._pending.get(home, ()):
                self._failures.add((user, name, home, True))
            elif not name.startswith("__") and self._lacks(home, name):
                self._failures.add((user, name, home, False))

    def _lacks(self, home: Path, name: str) -> bool:
        text = self._text(home) or ""
        return not re.search(rf"\b{name}\b", text) and not _OPEN_ENDED.search(text)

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


def _bound(node: ast.stmt) -> list[str]:
    return list(map(bound_name, node.names)) if isinstance(node, Import) else bound_names(node)
