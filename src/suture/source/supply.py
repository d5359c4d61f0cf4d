"""Imports that new code needs and code can supply, and those that a file doesn't use."""

import ast
import contextlib
import importlib
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from pyflakes.checker import Checker
from pyflakes.messages import UnusedImport

from suture.errors import Refused
from suture.source.draft import Draft
from suture.source.model import Gate, Op
from suture.source.python import imports
from suture.source.python.module import Module, parse, parse_tree

# In order of preference. Importing these to see what they hold runs nothing but their definitions.
_COMMON = """typing collections functools itertools dataclasses contextlib pathlib decimal fractions
    enum abc copy datetime math operator textwrap""".split()
_INSPECTABLE = {
    *_COMMON,
    *"re os sys string json time random warnings logging heapq bisect statistics".split(),
}
_PACKAGES = ("urllib", "xml", "email", "concurrent", "importlib", "http")
"""Importing these alone gives none of their modules."""
_STATEMENT = re.compile(
    r"\bfrom [\w.]+ import (?:\([^)]*\)|\w+(?: as \w+)?(?:, ?\w+(?: as \w+)?)*)"
    r"|\bimport [\w.]+ as \w+|^[ \t]*import [\w., ]+$",
    re.MULTILINE,
)


def stdlib_has(module: str, name: str) -> bool | None:
    """Whether a standard module has an attribute, or None if that isn't known."""
    return hasattr(importlib.import_module(module), name) if module in _INSPECTABLE else None


def supply(
    draft: Draft, path: Path, asked: str, offered: str, home_of: Callable[[str], Path | None]
) -> None:
    """Import each name that the draft leaves undefined, where its source is beyond doubt.

    `asked` is text that may spell an import out, and is believed. The import statements in
    `offered` are taken if what they name exists. `home_of` finds a project's own symbol.
    """
    old, new = draft.original(path), draft.document(path)
    problems, _ = draft.language(path).problems(old, new)
    for name in (problem.name for problem in problems if problem.gate is Gate.UNDEFINED):
        if (home := home_of(name)) and home != path:
            line = f"from {module_name(draft, home, path)} import {name}"
        else:
            real = (it for it in _statements(offered, name) if _exists(draft, path, it, asked))
            line = next(_statements(asked, name), "") or next(real, "")
            line = line or _standard(name, new.text, asked)
        if line:
            draft.edit(path, Op.ADD_IMPORT, code=line)


def remove_orphans(draft: Draft, path: Path, module: Module) -> None:
    """Remove each import from the standard library whose last mention the draft removed."""
    standard, old = sys.stdlib_module_names - {"__future__"}, draft.original(path).text
    for (source, spelled), name in imports.entries(module).items():
        if (source or spelled).partition(".")[0] not in standard:
            continue
        # With the name first, the search can skip ahead to it.
        mentions = re.compile(r"{0}\b(?<![\w.]{0})".format(re.escape(name))).findall
        if len(mentions(module.text)) == 1 < len(mentions(old)):
            tidy = draft.fork()
            tidy.write(path, imports.without_import(parse(draft.text(path)), name))
            with contextlib.suppress(Refused):  # another module takes it from this one
                tidy.check(quick=True)
                draft.write(path, tidy.text(path))


def _statements(text: str, name: str) -> Iterator[str]:
    """The imports in a text that bind a name, cut down to that name."""
    for found in _STATEMENT.findall(text):
        with contextlib.suppress(SyntaxError):
            node = parse_tree(found.strip()).body[0]
            assert isinstance(node, imports.Import)
            node.names = [alias for alias in node.names if imports.bound_name(alias) == name]
            if node.names:
                yield ast.unparse(node)


def _exists(draft: Draft, path: Path, statement: str, asked: str) -> bool:
    _, module, *rest = statement.split()
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names:
        return statement.startswith("import") or stdlib_has(module, rest[1]) is not False
    if top and re.search(rf"\b{re.escape(top)}\b", asked, re.IGNORECASE):
        return True
    opening = re.compile(rf"(?m)^\s*(?:from|import) {re.escape(module)}\b")
    return top == "pytest" or any(opening.search(it.text) for _, it in draft.search(path, module))


def _standard(name: str, text: str, asked: str) -> str:
    word = re.escape(name)
    members = re.findall(rf"(?<![\w.]){word}\.(\w+)", text)
    is_asked = bool(re.search(rf"\b{word}\b", asked))
    if name == "pytest" and members:
        return "import pytest"
    if name in sys.stdlib_module_names and members:
        known = [stdlib_has(name, member) for member in members]
        if all(known) or (known[0] is None and (is_asked or len(name) > 5)):
            return f"import {name}.{members[0]}" if name in _PACKAGES else f"import {name}"
    spelled = re.search(rf"\b(\w+(?:\.\w+)*)\.{word}\b", asked)
    if spelled and spelled[1].partition(".")[0] in sys.stdlib_module_names:
        return f"from {spelled[1]} import {name}"
    # A short name that isn't called is far more often a forgotten variable than a missing import.
    is_called = re.search(rf"(?<![\w.]){word}\(|@{word}\b", text)
    home = _home(name) if name[0].isupper() or (is_called and (is_asked or len(name) > 2)) else ""
    return f"from {home} import {name}" if home else ""


def _home(name: str) -> str:
    """The everyday standard module that offers a name, if any does."""
    return next((it for it in _COMMON if not name.startswith("_") and name in _exports(it)), "")


def _exports(module: str) -> list[str]:
    loaded = importlib.import_module(module)
    aliases = {"OrderedDict", "Counter", "ChainMap"} if module == "typing" else set()
    return [name for name in getattr(loaded, "__all__", dir(loaded)) if name not in aliases]


def statement_for(dotted: str) -> str:
    """The import of a module, or of a name in one: `os.path`, `math.floor`, `Fraction`."""
    module, _, name = dotted.rpartition(".")
    if dotted in sys.stdlib_module_names:
        return f"import {dotted}"
    if not module and (home := _home(name)):
        return f"from {home} import {name}"
    if module and (name[0].isupper() or (stdlib_has(module, name) and dotted not in sys.modules)):
        return f"from {module} import {name}"
    if name[0].isupper() and not name.isupper():
        raise Refused(f"It isn't clear where {name} is from. Say `import MODULE.{name}`.")
    return f"import {dotted}"


def module_name(draft: Draft, source: Path, importer: Path) -> str:
    """What one file of a project writes after `from` to import from another."""
    parts, folder = [] if source.stem == "__init__" else [source.stem], source.parent
    relative = "." + "".join(parts) if folder == importer.parent else ""
    while (folder / "__init__.py").is_file() and folder != draft.root.path.parent:
        parts, folder = [folder.name, *parts], folder.parent
    if not relative or folder == source.parent:
        return ".".join(parts)
    # A file that imports its own package by name may be run as a script, where a dot fails.
    text = draft.text(importer) if importer in draft.edited or importer.exists() else ""
    is_named = re.search(rf"(?m)^(?:from|import) {re.escape(parts[0])}\b", text)
    return ".".join(parts) if is_named and "\nfrom ." not in f"\n{text}" else relative


def unused(module: Module) -> list[str]:
    """The names that a file imports and never uses."""
    found = (it for it in Checker(module.tree).messages if isinstance(it, UnusedImport))
    wanted = (it.message_args[0] for it in found if "noqa" not in module.lines[it.lineno - 1])
    return re.findall(r"(?m)\w+$", "\n".join(map(str, wanted)))
