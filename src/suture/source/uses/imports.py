"""What no checker reports of Python's imports: a cycle, a name that `*` hides or would miss."""

import builtins
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from suture.errors import SutureError
from suture.source import policy
from suture.source.languages import python_fallback
from suture.source.model import Gate, Problem
from suture.source.python import gates
from suture.source.python.imports import Import, bound_name, entries, exports, origin
from suture.source.python.module import Module, bound_names, parse
from suture.source.uses.resolver import FOREIGN, Resolver
from suture.source.uses.scopes import Scopes
from suture.source.view import View

_MAX_MODULES = 60
_OPEN_ENDED = re.compile(r"import \*|__getattr__|globals\(\)|vars\(\)|sys\.modules|exec\(")


def problems(
    draft: View, path: Path, old: Module, added: Collection[tuple[str, str]]
) -> Iterator[Problem]:
    """`added` holds what follows `from`, and what follows `import`."""
    now = Resolver(draft, path)
    modules = (source or entry.partition(" ")[0] for source, entry in added)
    if path.suffix == ".py" and any(now.module(each, path) != FOREIGN for each in modules):
        yield from _cycles(now, path)
    stars = [source for source, entry in entries(old) if entry == "*"]
    for source, entry in added:
        name = entry.rpartition(" ")[2]
        if name == "*" and not all(isinstance(node, Import) for node in old.tree.body):
            yield from _starred(source, _offered(now, source, path), old)
        for star in (each for each in stars if source and each != source):
            offered = _offered(now, star, path)
            if offered is None or name in offered:
                if name.isidentifier() and gates.keeps_reading(old, draft.text(path), name):
                    yield policy.hides(name, f"the {name} of `from {star} import *`")


def missing_exports(draft: View, path: Path, old: Module, new: Module) -> Iterator[Problem]:
    """pyflakes passes over a package's `__all__`, since that may name its modules."""
    added = {str(it.value) for it in exports(new)} - {it.value for it in exports(old)}
    if not added or _OPEN_ENDED.search(new.text):
        return
    beside = (
        it for it in (*path.parent.glob("*"), *draft.in_memory()) if path.parent in it.parents
    )
    modules = {it.relative_to(path.parent).parts[0].partition(".")[0] for it in beside}
    for name in sorted(added - modules - Scopes(new.tree).top.bound.keys()):
        yield Problem(Gate.UNDEFINED, f"__all__ lists {name}. Import it first.", name)


def _module(draft: View, path: Path) -> Module:
    with suppress(SutureError, OSError):
        return python_fallback.module(draft.document(path))
    return parse("")


def _names(module: Module) -> set[str]:
    return {*(each.name for each in module.symbols), *entries(module).values()}


def _offered(resolver: Resolver, source: str, importer: Path) -> set[str] | None:
    """What `*` brings that its module defines. That is known only of the project's own."""
    module = _module(resolver.draft, resolver.module(source, importer).path)
    if not module.text or _OPEN_ENDED.search(module.text):
        return None
    return {each.name for each in module.symbols if not each.parent and each.name[0] != "_"}


def _starred(source: str, offered: set[str] | None, old: Module) -> Iterator[Problem]:
    if offered is None:
        message = f"`from {source} import *` may hide any name here. Import the names you need."
        yield Problem(Gate.DUPLICATE, message)
        return
    taken = {*_names(old), *dir(builtins)}
    for name in sorted(offered & taken & set(re.findall(r"\w+", old.text))):
        yield policy.hides(name, f"another {name}")


def _cycles(now: Resolver, path: Path) -> Iterator[Problem]:
    """Whether a cycle fails depends on which of its modules is imported first."""
    starts = [path, *_Loader(now, path).importers.get(path, [])[:5]]
    if failures := {each for start in starts for each in _Loader(now, start).failures}:
        before = Resolver(View(now.draft.root), path)
        failures -= {each for start in starts for each in _Loader(before, start).failures}
    for user, name, home in sorted(failures)[:1]:
        message = (
            f"{user.name} and {home.name} would import each other, and {name} is not yet "
            "defined when it is needed. Import inside the function that uses it."
        )
        yield Problem(Gate.UNDEFINED, message)


class _Loader:
    """Follows the imports that always run, as Python would on importing one module."""

    def __init__(self, resolver: Resolver, start: Path) -> None:
        self._resolver = resolver
        self._pending: dict[Path, set[str]] = {}
        """For each module that has begun to load, the names that it has yet to bind."""
        self.importers: dict[Path, list[Path]] = {}
        self.failures: set[tuple[Path, str, Path]] = set()
        self._load(start)

    def _load(self, path: Path) -> None:
        package = path.parents[path.stem == "__init__"] / "__init__.py"
        if package.is_file() and package != path:
            self._load(package)
        if path in self._pending or len(self._pending) >= _MAX_MODULES:
            return
        module = _module(self._resolver.draft, path)
        pending = self._pending[path] = _names(module)
        for node in (each.node for each in module.statements if not each.scope):
            if isinstance(node, Import) and node in module.tree.body:
                self._import(path, node)
            bound = map(bound_name, node.names) if isinstance(node, Import) else bound_names(node)
            pending.difference_update(bound)

    def _import(self, user: Path, node: Import) -> None:
        source = origin(node)
        for alias in node.names:
            home = self._resolver.module(source or alias.name, user)
            if home == FOREIGN:
                continue
            self.importers.setdefault(home.path, []).append(user)
            self._load(home.path)
            below = self._resolver.module(f"{source}{'.' * (source[-1:] != '.')}{alias.name}", user)
            if source and below != FOREIGN:
                self._load(below.path)
            elif source and alias.name in self._pending.get(home.path, ()):
                self.failures.add((user, alias.name, home.path))
