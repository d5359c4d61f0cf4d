"""Spell, rewrite and follow the imports between a project's modules."""

import ast
from collections.abc import Iterator
from pathlib import Path

from suture.errors import Refused
from suture.source import layout
from suture.source.python import imports
from suture.source.python.module import Function, parse
from suture.source.uses.files import File
from suture.source.uses.resolver import FOREIGN, Resolver


def _parts(path: Path) -> tuple[str, ...]:
    return path.parent.parts if path.stem == "__init__" else (*path.parent.parts, path.stem)


def _packages(path: Path) -> list[Path]:
    """The `__init__.py` files above a module, the nearest first."""
    return [each for folder in path.parents if (each := folder / "__init__.py").is_file()]


def _top_package(path: Path) -> Path | None:
    return next((each.parent for each in reversed(_packages(path))), None)


def spell(resolver: Resolver, module: Path, importer: Path, relative: bool) -> str:
    """What follows `from` when `importer` imports from `module`."""
    package, parts = _top_package(module), _parts(module)
    if relative and package and package == _top_package(importer):
        level, base = next((n, f) for n, f in enumerate(importer.parents, 1) if f in module.parents)
        names, dots = parts[len(base.parts) :], "." * level
    else:
        folders = [f for f in resolver.sources(importer) if f in module.parents]
        root = resolver.draft.root.path
        own = [f for f in folders if f in (importer.parent, root, root / "src")]
        base = package.parent if package else max(own or folders, key=lambda f: len(f.parts))
        names, dots = parts[len(base.parts) :], ""
    if not all(name.isidentifier() for name in names):
        shown = resolver.draft.root.show(module)
        raise Refused(f"{shown} can't be imported by that name. Use letters, digits and _.")
    return dots + ".".join(names)


def spell_like(resolver: Resolver, module: Path, old: Path, file: File) -> str:
    """From the same folder as a file's absolute import of `old`, which is known to work."""
    for node in file.scopes.of:
        if isinstance(node, imports.Import) and not getattr(node, "level", 0):
            for dotted in [imports.origin(node) or alias.name for alias in node.names]:
                base = _parts(old)[: -len(dotted.split("."))]
                if resolver.module(dotted, file.path).path == old and Path(*base) in module.parents:
                    names = _parts(module)[len(base) :]
                    return ".".join(names) if all(map(str.isidentifier, names)) else ""
    return ""


def is_relative(file: File) -> bool:
    """Whether a file imports its neighbours with leading dots."""
    return any(node.level for node in file.scopes.every(ast.ImportFrom))


def for_types_only(file: File, node: ast.AST) -> bool:
    tests = (each.test for each in file.scopes.around(node) if isinstance(each, ast.If))
    return any(ast.unparse(test).endswith("TYPE_CHECKING") for test in tests)


def with_export(text: str, name: str) -> str:
    """The text with `name` at the end of `__all__`, if it has that list."""
    module = parse(text)
    for node in module.tree.body:
        listing = getattr(node, "value", None)
        if module.source(node).startswith("__all__") and isinstance(listing, ast.List | ast.Tuple):
            if not listing.elts:
                start, end = module.span(listing)
                return f'{text[:start]}["{name}"]{text[end:]}'
            last = listing.elts[-1]
            start, end = module.span(last)
            quote = "'" if text[start] == "'" else '"'
            indent = layout.indent_of(module.lines[last.lineno - 1])
            gap = f"\n{indent}" if last.lineno > listing.lineno else " "
            return f"{text[:end]},{gap}{quote}{name}{quote}{text[end:]}"
    return text


def taken_by(resolver: Resolver, path: Path) -> Iterator[tuple[Path, str]]:
    """The project's modules that importing `path` imports, each with a name that it takes."""
    if not (file := resolver.file(path)):
        return
    for node in file.scopes.of:
        if not isinstance(node, imports.Import) or for_types_only(file, node):
            continue
        if any(isinstance(each, Function) for each in file.scopes.around(node)):
            continue
        source = imports.origin(node)
        for alias in node.names:
            dot = "." if source.strip(".") else ""
            ref, name = resolver.module(f"{source}{dot}{alias.name}", path), ""
            if source and ref == FOREIGN:
                ref, name = resolver.module(source, path), alias.name
            if ref != FOREIGN:
                yield ref.path, name


def routes(resolver: Resolver, *starts: Path) -> dict[Path, list[Path]]:
    """Every module that these load, with the shortest line of imports that leads to it."""
    found = {start: [start] for start in starts}
    for path in (waiting := list(found)):
        if path not in resolver.loads:
            modules = [module for module, _ in taken_by(resolver, path)]
            # A package that holds `path` came before it.
            packages = [p for it in modules for p in _packages(it) if p.parent not in path.parents]
            resolver.loads[path] = modules + packages
        for module in (each for each in resolver.loads[path] if each not in found):
            found[module] = [*found[path], module]
            waiting.append(module)
    return found


def closure(resolver: Resolver, path: Path) -> set[Path]:
    """All that is loaded once `path` is."""
    inside = (each for each in _packages(path) if each.is_relative_to(resolver.draft.root.path))
    return set(routes(resolver, path, *inside))
