"""Imports that new code needs and code can supply, and those that an edit leaves unused."""

import ast
import importlib
import re
import sys
from itertools import pairwise
from pathlib import Path

from suture.guided.request import Request
from suture.guided.steps import Step
from suture.source.draft import Draft
from suture.source.model import Gate, Op
from suture.source.python import imports
from suture.source.python.module import parse_document

# In order of preference. Importing these to see what they hold runs nothing but their definitions.
_COMMON = """typing collections functools itertools dataclasses contextlib pathlib decimal fractions
    enum abc copy datetime math operator textwrap""".split()
_INSPECTABLE = {
    *_COMMON,
    *"re os sys string json time random warnings logging heapq bisect".split(),
}
# Words that are far more often a forgotten variable than a forgotten import.
_TOO_COMMON = {"count", "field", "index", "e", "copy", "date", "time", "error", "product", "repeat"}


def stdlib_has(module: str, name: str) -> bool | None:
    """Whether a standard module has an attribute, or None if that isn't known."""
    return hasattr(importlib.import_module(module), name) if module in _INSPECTABLE else None


def spelled_out(request: Request) -> list[str]:
    """The standard functions whose names a request gives as two words: "deep copy"."""
    words = request.gist.split()
    names = {gap.join(pair) for pair in pairwise(words) for gap in ("", "_") if len(pair[0]) > 1}
    return [
        f"{module}.{name}"
        for module in ("copy", "functools", "itertools", "math", "textwrap", "collections")
        for name in _exports(module)
        if name.lower() in names and len(name) > 6
    ]


def supply(draft: Draft, step: Step) -> None:
    """Import each name that the draft leaves undefined, where its source is beyond doubt."""
    if draft.language(step.path).name != "Python":
        return
    old, new = draft.original(step.path), draft.document(step.path)
    problems, _ = draft.language(step.path).problems(old, new)
    for problem in problems:
        if problem.gate is Gate.UNDEFINED and (line := _import_of(problem.name, new.text, step)):
            draft.edit(step.path, Op.ADD_IMPORT, code=line)


def _import_of(name: str, text: str, step: Step) -> str:
    for path, symbol in step.related:
        if symbol.name == name and path != step.path and (module := _module_name(path, step.path)):
            return f"from {module} import {name}"
    if asked := _asked_for(name, step.request):
        return asked
    used_as_module = re.findall(rf"(?<![\w.]){re.escape(name)}\.(\w+)", text)
    if name in sys.stdlib_module_names and used_as_module:
        known = [stdlib_has(name, attribute) for attribute in used_as_module]
        if all(known) or (known[0] is None and (step.request.holds(name) or len(name) > 6)):
            below = {"urllib": "parse", "importlib": "util"}.get(name)
            return f"import {name}.{below}" if below in used_as_module else f"import {name}"
    is_called = re.search(rf"(?<![\w.]){re.escape(name)}\(|@{re.escape(name)}\b", text)
    if (name[0].isupper() or is_called) and (name not in _TOO_COMMON or step.request.holds(name)):
        if module := standard_home(name):
            return f"from {module} import {name}"
    return ""


def standard_home(name: str) -> str:
    """The everyday standard module that offers a name, if any does."""
    homes = (module for module in _COMMON if not name.startswith("_") and name in _exports(module))
    return next(homes, "")


def is_standard_member(module: str, name: str) -> bool:
    """Whether it is known to be in a standard module, and no module itself."""
    return bool(stdlib_has(module, name)) and f"{module}.{name}" not in sys.modules


def _exports(module: str) -> list[str]:
    loaded = importlib.import_module(module)
    aliases = {"OrderedDict", "Counter", "ChainMap"} if module == "typing" else set()
    return [name for name in getattr(loaded, "__all__", dir(loaded)) if name not in aliases]


def _asked_for(name: str, request: Request) -> str:
    """The import that the request itself spells out, as in "use os.path.join"."""
    word = re.escape(name)
    if found := re.search(
        rf"\bfrom [\w.]+ import {word}\b|\bimport [\w.]+ as {word}\b", request.text
    ):
        return found[0]
    for mention in request.mentions:
        if mention.parts[0] in sys.stdlib_module_names and len(mention.parts) > 1:
            if mention.parts[0] == name and mention.short_name != name:
                dotted = mention.parts[0] in ("urllib", "xml", "email", "concurrent", "importlib")
                return f"import {'.'.join(mention.parts[:-1]) if dotted else name}"
            if mention.short_name == name and mention.parts[0] != name:
                return f"from {'.'.join(mention.parts[:-1])} import {name}"
    found = re.search(rf"\b{word}\b[`'\"()]* from (?:the )?[`'\"]?([\w.]*\w)", request.text)
    if found and found[1].partition(".")[0] in sys.stdlib_module_names:
        return f"from {found[1]} import {name}"
    return f"import {name}" if request.says(f"import {re.escape(name.lower())}") else ""


def _module_name(source: Path, importer: Path) -> str:
    """How one file imports another of its own package or folder, or "" if it isn't that simple."""
    in_package = (importer.parent / "__init__.py").is_file()
    if source.parent != importer.parent or source.stem == "__init__":
        return ""
    return f".{source.stem}" if in_package else source.stem


def unused_imports(draft: Draft, path: Path) -> list[str]:
    """The names that a file imports at its top level and never mentions again."""
    module = parse_document(draft.document(path))
    used = {node.id for node in ast.walk(module.tree) if isinstance(node, ast.Name)}
    strings = " ".join(
        node.value
        for node in ast.walk(module.tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "\n" not in node.value
    )
    return [
        name
        for node in module.tree.body
        if isinstance(node, imports.Import) and imports.origin(node) != "__future__"
        if "noqa" not in module.lines[node.lineno - 1]
        for name in map(imports.bound_name, node.names)
        if name != "*" and name not in used and not re.search(rf"\b{name}\b", strings)
    ]
