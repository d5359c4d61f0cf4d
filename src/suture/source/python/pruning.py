"""Cut two versions of a file down to what an edit can affect, so that checks cost what it does."""

import ast
import copy
import re

from suture.source import diffs
from suture.source.python import imports
from suture.source.python.module import Block, Function, Module, bound_names


def text_of(module: Module, node: ast.stmt) -> str:
    return "\n".join(module.lines[module.first_line(node) - 1 : module.final_line(node)])


def pruned(old: Module, new: Module) -> tuple[ast.Module, ast.Module]:
    """Both trees, less the definitions that the edit leaves as they are.

    Those that the rest mentions stay as bare names. A definition's inside can reach other code
    only through `global`, and can break only if a name is lost or comes to be defined too late.
    """
    if _upsets_order(old, new):
        return old.tree, new.tree
    removed, added = diffs.changed_lines(old.lines, new.lines)
    outside = [_untouched(old, removed), _untouched(new, added)]
    same = {
        text for text in set(outside[0].values()) & set(outside[1].values()) if "global" not in text
    }
    idle = {node for nodes in outside for node, text in nodes.items() if text in same}
    live = (text_of(m, node) for m in (old, new) for node in m.tree.body if node not in idle)
    words = set(re.findall(r"\w+", " ".join(live)))

    def cut(block: list[ast.stmt], at_top: bool) -> list[ast.stmt]:
        kept: list[ast.stmt] = []
        for node in block:
            if node not in idle and isinstance(node, ast.ClassDef):
                node = copy.copy(node)
                node.body = cut(node.body, at_top=False)
            if node not in idle:
                kept.append(node)
            elif isinstance(node, Block) and (
                node.name in words or not at_top or not node.name.isascii()
            ):
                name = ast.copy_location(ast.Name(node.name, ast.Store()), node)
                value = ast.copy_location(ast.Constant(None), node)
                kept.append(ast.copy_location(ast.Assign([name], value), node))
        return kept

    return ast.Module(cut(old.tree.body, True), []), ast.Module(cut(new.tree.body, True), [])


def _untouched(module: Module, changed: set[int]) -> dict[ast.stmt, str]:
    """The text of each definition, or method of a changed class, that has no changed line."""
    found: dict[ast.stmt, str] = {}
    waiting = list(module.tree.body)
    while waiting:
        node = waiting.pop()
        if not isinstance(node, Block):
            continue
        if changed.isdisjoint(range(module.first_line(node), module.final_line(node) + 1)):
            found[node] = text_of(module, node)
        elif not isinstance(node, Function):
            waiting += node.body
    return found


def _upsets_order(old: Module, new: Module) -> bool:
    """Whether names are bound in another order, or a class has lost one."""
    before, after = _bound_in_order(old), _bound_in_order(new)
    lost_member = any(scope for scope, _ in before.keys() - after.keys())
    return lost_member or [n for n in before if n in after] != [n for n in after if n in before]


def _bound_in_order(module: Module) -> dict[tuple[str, str], None]:
    return {
        (each.scope, name): None
        for each in module.statements
        if not isinstance(each.owner, Function)
        for name in (
            map(imports.bound_name, each.node.names)
            if isinstance(each.node, imports.Import)
            else bound_names(each.node)
        )
    }
