"""Find what still refers to the definitions that an edit removes."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from suture.source import diffs
from suture.source.languages.base import Search
from suture.source.model import Use
from suture.source.python import imports
from suture.source.python.module import Definition, Function, Module, last_line, parse


def broken(path: Path, old: Module, new: Module, search: Search) -> dict[str, list[Use]]:
    found = {}
    for lost in _lost(old, new):
        name = lost.symbol.short_name
        word = re.compile(rf"\b{re.escape(name)}\b")
        uses = []
        for file, document in search(name):
            if not word.search(document.text):
                continue
            lines = document.text.split("\n")
            try:
                numbers = set(_lines_using(lost, path, file, parse(document.text)))
            except (SyntaxError, RecursionError):
                numbers = {n for n, line in enumerate(lines, 1) if word.search(line)}
            # The user will look the line up in the file as it is, with nothing deleted.
            shown = _old_numbers(old, new) if file == path and numbers else {}
            uses += [Use(file, shown.get(n, n), lines[n - 1].strip()) for n in sorted(numbers)]
        if uses:
            found[lost.symbol.name] = uses
    return found


def _old_numbers(old: Module, new: Module) -> dict[int, int]:
    runs = diffs.matches(old.lines, new.lines)
    return {run.b + i + 1: run.a + i + 1 for run in runs for i in range(run.size)}


def _lost(old: Module, new: Module) -> Iterator[Definition]:
    """Definitions that other code can reach and that are gone, but not their members."""
    kept = {symbol.name for symbol in new.symbols} | {""}
    for each in new.statements:
        if isinstance(each.node, imports.Import):
            kept |= {f"{each.scope}.{imports.bound_name(a)}".lstrip(".") for a in each.node.names}
    defined = {symbol.name for symbol in new.symbols} | {""}
    for lost in {each.symbol.name: each for each in old.definitions}.values():
        gone = lost.symbol.name not in kept and lost.scope in defined
        if gone and not isinstance(lost.owner, Function) and not _inherited(lost, new):
            yield lost


def _base_names(node: ast.ClassDef) -> set[str]:
    return {ast.unparse(base).partition("[")[0].rpartition(".")[2] for base in node.bases}


def _inherited(lost: Definition, module: Module) -> bool:
    """Whether a member overrode one that takes its place."""
    if not isinstance(lost.owner, ast.ClassDef):
        return False
    name = lost.symbol.short_name
    classes = {
        d.symbol.name: d.node for d in module.definitions if isinstance(d.node, ast.ClassDef)
    }
    members = {symbol.name for symbol in module.symbols}
    waiting = _base_names(lost.owner)
    while waiting:
        base = waiting.pop()
        if f"{base}.{name}" in members:
            return True
        if node := classes.pop(base, None):
            waiting |= _base_names(node)
    return hasattr(object, name) or name == "__all__"


def _lines_using(lost: Definition, home: Path, file: Path, module: Module) -> Iterator[int]:
    name = lost.symbol.short_name
    if lost.owner:
        yield from _member_uses(lost, module, same_file=file == home)
        return
    if name == "__all__":
        return
    visible = file == home
    handles = set()
    for node in ast.walk(module.tree):
        if not isinstance(node, imports.Import):
            continue
        source = imports.origin(node)
        from_home = bool(source) and _offers(source, file, home)
        for alias in node.names:
            if from_home and alias.name == name:
                yield alias.lineno
            visible |= from_home and alias.name == "*"
            handles |= _handles(source, alias, file, home)
    for node in _mentions(module, name):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in handles:
            yield last_line(node)
    if visible and (file == home or name not in {symbol.name for symbol in module.symbols}):
        yield from _global_reads(module.tree, name)
        yield from (entry.lineno for entry in imports.exports(module) if entry.value == name)


def _mentions(module: Module, name: str) -> Iterator[ast.Attribute]:
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Attribute) and node.attr == name:
            yield node


def _handles(source: str, alias: ast.alias, file: Path, home: Path) -> set[str]:
    """The expressions through which an import lets `file` reach the module at `home`."""
    dotted = f"{source}{'' if source.endswith('.') or not source else '.'}{alias.name}"
    spelled = alias.asname or alias.name
    found = {spelled} if _offers(dotted, file, home) else set()
    # `import pkg` also reaches `pkg.sub.module`.
    parts = _module_parts(home)
    for depth in range(1, min(len(parts), 6)):
        below = ".".join(parts[-depth:])
        if _names(f"{dotted}.{below}", file, parts):
            found.add(f"{spelled}.{below}")
    return found


def _module_parts(path: Path) -> tuple[str, ...]:
    return path.parent.parts if path.stem == "__init__" else (*path.parent.parts, path.stem)


def _names(dotted: str, file: Path, parts: tuple[str, ...]) -> bool:
    """Whether `dotted`, imported in `file`, can mean the module with these path parts."""
    level = len(dotted) - len(dotted.lstrip("."))
    wanted = tuple(filter(None, dotted.split(".")))
    if level:
        return (*file.parts[:-level], *wanted) == parts
    return parts[-len(wanted) :] == wanted


def _offers(dotted: str, file: Path, home: Path) -> bool:
    """Whether `dotted` is the module at `home`, or a package that re-exports it with `*`."""
    if _names(dotted, file, _module_parts(home)):
        return True
    for package in home.parents:
        init = package / "__init__.py"
        if _names(dotted, file, package.parts) and init.is_file():
            return b"import *" in init.read_bytes()
    return False


def _global_reads(tree: ast.AST, name: str) -> Iterator[int]:
    """Where a module-level name is read, in scopes that have no local of that name."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and node.id == name and not isinstance(node.ctx, ast.Store):
            yield node.lineno
        elif isinstance(node, Function | ast.Lambda) and _has_local(node, name):
            outside = [*node.args.defaults, *node.args.kw_defaults]
            waiting += [*filter(None, outside), *getattr(node, "decorator_list", ())]
        else:
            waiting += ast.iter_child_nodes(node)


def _has_local(function: Function | ast.Lambda, name: str) -> bool:
    if any(isinstance(arg, ast.arg) and arg.arg == name for arg in ast.walk(function.args)):
        return True
    local = False
    waiting = list(ast.iter_child_nodes(function))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Global) and name in node.names:
            return False
        stored = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name
        local |= stored or (isinstance(node, ast.alias) and imports.bound_name(node) == name)
        if isinstance(node, Function | ast.ClassDef):
            local |= node.name == name
        elif not isinstance(node, ast.Lambda | ast.comprehension):
            waiting += ast.iter_child_nodes(node)
    return local


def _member_uses(lost: Definition, module: Module, same_file: bool) -> Iterator[int]:
    """Without types, any `x.name` may be the member. Only sure strangers are left out."""
    name, owner = lost.symbol.short_name, lost.scope.rpartition(".")[2]
    strangers = {
        imports.bound_name(alias)
        for each in module.statements
        if isinstance(each.node, ast.Import)
        for alias in each.node.names
    }
    own_member = [
        each.owner
        for each in module.definitions
        if each.symbol.short_name == name and isinstance(each.owner, ast.ClassDef)
    ]
    strangers |= {node.name for node in own_member if same_file or node.name != owner}
    for node in _mentions(module, name):
        base = node.value
        if isinstance(node.ctx, ast.Store) or isinstance(base, ast.Constant | ast.JoinedStr):
            continue
        receiver = base.id if isinstance(base, ast.Name) else ""
        inside_own = any(c.lineno <= node.lineno <= last_line(c) for c in own_member)
        if receiver not in strangers and not (receiver in ("self", "cls") and inside_own):
            yield last_line(node)
