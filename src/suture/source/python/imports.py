"""Add imports where the file keeps its own, and keep `__all__` in step with a deletion."""

import ast
import re
import sys
from collections.abc import Sequence
from itertools import takewhile

from suture.source import layout, policy
from suture.source.python import lazy
from suture.source.python.fragment import Fragment
from suture.source.python.module import Block, Function, Module, has_docstring, last_line, parse

Import = ast.Import | ast.ImportFrom
_LINE_LENGTH = 79
_SETS_UP = re.compile(
    r"\bsys\.(?:path|meta_path|modules)\b|\bpath\.(?:insert|append|extend)\(|\baddsitedir\("
    r"|\benviron(?:\[.*\] *=[^=]|\.setdefault|\.update)|\bchdir\(|\bdjango\.setup\(|\bload_dotenv\("
)


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def origin(node: Import) -> str:
    """What follows `from`, dots included; "" for a plain import."""
    return "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""


def entries(module: Module) -> dict[tuple[str, str], str]:
    """What the module imports from where, and the name that this binds."""
    nodes = (each.node for each in module.statements if not each.scope)
    return {
        (origin(node), ast.unparse(alias)): bound_name(alias)
        for node in nodes
        if isinstance(node, Import)
        for alias in node.names
    }


def add(module: Module, new: Fragment) -> str:
    """What the file already imports, in time, is not imported again."""
    for node in new.statements:
        assert isinstance(node, Import)
        present = {
            (origin(old), alias.name, alias.asname)
            for old in _leading_imports(module.tree.body[: _first_use(module, node)])
            for alias in old.names
        }
        missing = [a for a in node.names if (origin(node), a.name, a.asname) not in present]
        if missing:
            module = parse(_add_one(module, type(node)(**{**vars(node), "names": missing})))
    return module.text


def _leading_imports(body: list[ast.stmt]) -> list[Import]:
    """Those before the first definition: a later one may come too late for the new code."""
    leading = takewhile(lambda node: not isinstance(node, Block), body)
    return [node for node in leading if isinstance(node, Import)]


def _first_use(module: Module, new: Import) -> int:
    """The index of the first statement that may need the import when it runs."""
    words = {bound_name(alias) for alias in new.names}
    known = {bound_name(a) for node in _leading_imports(module.tree.body) for a in node.names}
    if not origin(new):  # `import a.b` adds nothing to an `a` that is there but its `b`
        words = words - known | {a.asname or a.name.rpartition(".")[2] for a in new.names}
    for index, node in enumerate(module.tree.body):
        is_doc = not index and has_docstring(module.tree)
        text = "" if is_doc or isinstance(node, Import) else module.source(node)
        decorators = map(module.source, getattr(node, "decorator_list", ()))
        if not _mentions(" ".join([text, *decorators]), words):
            continue
        if not isinstance(node, Function) or node.decorator_list:
            return index
        if _mentions(" ".join(module.lines[node.lineno - 1 : lazy.body_line(node) - 1]), words):
            return index
        words.add(node.name)  # its body needs the import only once it is called
    return len(module.tree.body)


def _mentions(text: str, words: set[str]) -> bool:
    return not words.isdisjoint(re.findall(r"\w+", text))


def _after_set_up(module: Module, new: Import, before: int) -> int:
    """The index after the last statement that may decide how, or whether, the import works."""
    if _section(new) < 2:
        return 0
    package = (origin(new) or new.names[0].name).partition(".")[0]
    body, found, waiting = module.tree.body, 0, 0
    for index, node in enumerate(body[:before], 1):
        if isinstance(node, Import):
            found = max(found, waiting) if _section(node) >= 2 else found  # it was worth waiting
        elif not isinstance(node, Block):
            text = module.source(node)
            acts = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
            waiting = index if acts else waiting
            is_main = "__main__" in text and index == len(body)
            if (_SETS_UP.search(text) and not is_main) or (acts and text.startswith(f"{package}.")):
                found = index
    return found


def _section(node: Import) -> int:
    top = (origin(node) or node.names[0].name).partition(".")[0]
    if top == "__future__":
        return 0
    return 1 if top in sys.stdlib_module_names else 2 if top else 3


def _order(node: Import) -> tuple[int, bool, str]:
    return _section(node), bool(origin(node)), (origin(node) or node.names[0].name).lower()


def _add_one(module: Module, new: Import) -> str:
    code = ast.unparse(new)
    body, end = module.tree.body, _first_use(module, new)
    start = _after_set_up(module, new, end)
    old = [node for node in _leading_imports(body[start:end]) if module.owns_lines(node)]
    for node in old:
        if origin(new) and origin(node) == origin(new) and (merged := _merged(module, node, new)):
            return merged
    if earlier := [node for node in old if _order(node) <= _order(new)]:
        anchor = max(earlier, key=lambda node: (_section(node), node.lineno))
        apart = _section(anchor) != _section(new)
        if not apart or not (old := [node for node in old if _section(node) == _section(new)]):
            return layout.insert(module.text, last_line(anchor), code, above=int(apart))
    if old and _section(new) and _section(old[0]) == _section(new):
        return layout.insert(module.text, old[0].lineno - 1, code)
    if not start:
        return _add_first(module, code)
    if not module.owns_lines(body[start - 1]):
        raise policy.crowded_line(last_line(body[start - 1]))
    below = 2 if start < len(body) and isinstance(body[start], Block) else 1
    return layout.insert(module.text, module.final_line(body[start - 1]), code, 1, below)


def _merged(module: Module, old: Import, new: Import) -> str:
    """The text with the new names on the old statement's line, or "" if they don't fit there."""
    names = [ast.unparse(alias) for alias in (*old.names, *new.names)]
    if "*" in names or old.lineno != last_line(old):
        return ""
    if names[: len(old.names)] == sorted(names[: len(old.names)]):
        names.sort()
    line = f"from {origin(old)} import {', '.join(names)}"
    start, end = module.span(old)
    return module.text[:start] + line + module.text[end:] if len(line) <= _LINE_LENGTH else ""


def _add_first(module: Module, code: str) -> str:
    """Above all code, but under the docstring, `__future__` imports and opening comments."""
    body = module.tree.body
    top = int(has_docstring(module.tree))
    while top < len(body) and getattr(body[top], "module", "") == "__future__":
        top += 1
    below = 2 if top < len(body) and isinstance(body[top], Block) else 1
    if top:
        return layout.insert(module.text, last_line(body[top - 1]), code, 1, below)
    comments = next(i for i, line in enumerate([*module.lines, ""]) if not line.startswith("#"))
    if body and module.first_line(body[0]) == comments + 1 and isinstance(body[0], Block):
        comments = layout.preamble(module.lines)  # the rest is the definition's own
    return layout.insert(module.text, comments, code, 1, below)


def without_import(module: Module, name: str) -> str:
    """The text less a top-level import of `name`. Others in the same statement stay."""
    for node in module.tree.body:
        if not isinstance(node, Import) or not module.owns_lines(node):
            continue
        names = [bound_name(alias) for alias in node.names]
        if names == [name]:
            return layout.remove(module.text, node.lineno, last_line(node))
        if name in names:
            return _without_item(module, node.names, names.index(name))
    return module.text


def _exporting(module: Module) -> list[ast.stmt]:
    nodes = (each.node for each in module.statements if not each.scope)
    return [node for node in nodes if module.lines[node.lineno - 1].lstrip().startswith("__all__")]


def exports(module: Module) -> list[ast.Constant]:
    """The strings that the module puts in `__all__`."""
    nodes = (node for statement in _exporting(module) for node in ast.walk(statement))
    return [n for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def without_export(module: Module, name: str) -> str:
    """The text with `name` taken out of the lists and tuples of `__all__`."""
    for node in (inner for statement in _exporting(module) for inner in ast.walk(statement)):
        items = node.elts if isinstance(node, ast.List | ast.Tuple) else []
        if name not in (names := [getattr(item, "value", None) for item in items]):
            continue
        index = names.index(name)
        text = _without_item(module, items, index)
        if isinstance(node, ast.Tuple) and len(items) <= 2:  # only a comma makes a tuple of one
            rest = "".join(f"{module.source(it)}," for it in items if it is not items[index])
            start, end = module.span(node)
            text = f"{module.text[:start]}({rest}){module.text[end:]}"
        return without_export(parse(text), name)
    return module.text


def _without_item(module: Module, items: Sequence[ast.alias | ast.expr], index: int) -> str:
    start, end = layout.item_span(module.text, [*map(module.span, items)], index)
    return module.text[:start] + module.text[end:]
