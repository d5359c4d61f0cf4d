"""Spell, rewrite and follow the imports between a project's modules."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from suture.errors import Refused
from suture.source import layout
from suture.source.python import imports
from suture.source.python.module import Function, Module, parse
from suture.source.uses.files import File, Splice
from suture.source.uses.resolver import FOREIGN, Resolver


def _parts(path: Path) -> tuple[str, ...]:
    return path.parent.parts if path.stem == "__init__" else (*path.parent.parts, path.stem)


def _top_package(path: Path) -> Path | None:
    return next((f for f in reversed(path.parents) if (f / "__init__.py").exists()), None)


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
    return any(isinstance(node, ast.ImportFrom) and node.level for node in file.scopes.of)


def for_types_only(file: File, node: ast.AST) -> bool:
    tests = (each.test for each in file.scopes.around(node) if isinstance(each, ast.If))
    return any(ast.unparse(test).endswith("TYPE_CHECKING") for test in tests)


def without_alias(file: File, alias: ast.alias) -> Splice:
    """Take one name out of an import that has several."""
    start, end = file.span(alias)
    text = file.text
    line_start = text.rfind("\n", 0, start) + 1
    rest = re.compile(r"[ \t]*,?[ \t]*(#.*)?\n").match(text, end)
    if rest and not text[line_start:start].strip() and text[:line_start][-2:] != "\\\n":
        return Splice(line_start, rest.end(), "")
    names = vars(file.scopes.parent[alias])["names"]
    if alias is names[-1]:
        return Splice(file.span(names[-2])[1], end, "")
    return Splice(start, file.span(names[names.index(alias) + 1])[0], "")


def with_export(text: str, name: str) -> str:
    """The text with `name` at the end of `__all__`, if it has that list."""
    module: Module = parse(text)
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
    file = resolver.file(path)
    for node in file.scopes.of if file else ():
        if not file or not isinstance(node, imports.Import) or for_types_only(file, node):
            continue
        if any(isinstance(each, Function) for each in file.scopes.around(node)):
            continue
        source = imports.origin(node)
        for alias in node.names:
            dot = "." if source.strip(".") else ""
            ref, name = resolver.module(f"{source}{dot}{alias.name}", path), ""
            if source and ref is FOREIGN:
                ref, name = resolver.module(source, path), alias.name
            if ref is not FOREIGN:
                yield ref.path, name


def loaded_by(resolver: Resolver, path: Path) -> list[Path]:
    """With the packages that hold those modules, unless they hold `path` and so come before it."""
    if path not in resolver.loads:
        modules = [module for module, _ in taken_by(resolver, path)]
        folders = (f for module in modules for f in module.parents if f not in path.parents)
        packages = (f / "__init__.py" for f in folders if (f / "__init__.py").is_file())
        resolver.loads[path] = list(dict.fromkeys([*modules, *packages]))
    return resolver.loads[path]


def closure(resolver: Resolver, path: Path) -> set[Path]:
    """All that is loaded once `path` is."""
    inside = (f for f in path.parents if f.is_relative_to(resolver.draft.root.path))
    found = [path, *(f / "__init__.py" for f in inside if (f / "__init__.py").is_file())]
    seen = set(found)
    for each in found:
        found += [module for module in loaded_by(resolver, each) if module not in seen]
        seen.update(loaded_by(resolver, each))
    return seen


def chain(resolver: Resolver, start: Path, goal: Path) -> list[Path]:
    """A line of imports from one module to another, or an empty list."""
    routes = [[start]]
    seen = {start}
    for route in routes:
        if route[-1] == goal:
            return route
        for following in loaded_by(resolver, route[-1]):
            if following not in seen:
                seen.add(following)
                routes.append([*route, following])
    return []
