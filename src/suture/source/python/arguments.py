"""Fit a call to a signature that has lost or reordered parameters. No model is needed for that."""

import ast
import copy

from suture.source.python import facts
from suture.source.python.module import Function, Module, parse_tree


def takes(callee: Function) -> list[str]:
    return [name for name in facts.parameters(callee) if name not in ("self", "cls")]


def _has_stars(call: ast.Call, *callees: Function) -> bool:
    """With `*` or `**` on either side, there is no telling which argument goes where."""
    unpacks = any(isinstance(each, ast.Starred) for each in call.args)
    unpacks |= any(each.arg is None for each in call.keywords)
    return unpacks or any(each.args.vararg or each.args.kwarg for each in callees)


def fits(call: ast.Call, callee: Function) -> bool:
    if _has_stars(call, callee):
        return True
    keywords = {keyword.arg for keyword in call.keywords}
    names = takes(callee)
    positional = len(names) - len(callee.args.kwonlyargs)
    left = names[len(call.args) :]
    required = set(left) - set(facts.defaults(callee))
    return len(call.args) <= positional and required <= keywords <= set(left)


def refitted(module: Module, call: ast.Call, old: Function, new: Function) -> str:
    """The call's new text, or "" if its arguments don't simply carry over."""
    had, has = takes(old), takes(new)
    if _has_stars(call, old, new) or not set(has) <= set(had) or call.lineno != call.end_lineno:
        return ""
    placed = dict(zip(had, call.args, strict=False))
    made = ast.Call(call.func, [], [])
    for at, name in enumerate(has):
        if name in placed and at == len(made.args) and at < len(has) - len(new.args.kwonlyargs):
            made.args.append(placed[name])
        elif name in placed:
            made.keywords.append(ast.keyword(name, placed[name]))
    made.keywords += [each for each in call.keywords if each.arg in has]
    listed = [*map(module.source, made.args)]
    listed += [f"{each.arg}={module.source(each.value)}" for each in made.keywords]
    text = f"{module.source(call.func)}({', '.join(listed)})"
    # Brackets may be lost, and before Python 3.12 a place inside an f-string can be wrong.
    is_faithful = _reads_as(module.source(call), call) and _reads_as(text, made)
    return text if is_faithful and fits(made, new) else ""


def _reads_as(text: str, call: ast.Call) -> bool:
    try:
        return ast.dump(parse_tree(text)) == ast.dump(ast.Module([ast.Expr(call)], []))
    except SyntaxError:
        return False


def differ_only_in_calls(old: ast.AST, new: ast.AST, called: str) -> bool:
    """Whether two versions of a caller are the same but for what they pass to `called`."""

    def blanked(node: ast.AST) -> str:
        node = copy.deepcopy(node)
        for each in ast.walk(node):
            if isinstance(each, ast.Call) and ast.unparse(each.func).rpartition(".")[2] == called:
                each.args, each.keywords = [], []
        return ast.dump(node)

    return blanked(old) == blanked(new)
