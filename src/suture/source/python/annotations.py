"""Give a function the annotations of another signature, and change nothing else."""

import ast

from suture.source.python.module import Function, Module


def annotated(module: Module, old: Function, new: Function, scope: str) -> str:
    """The file's text. Annotations that are there stay, unless none is missing."""
    splices = _splices(module, old, new, scope, False) or _splices(module, old, new, scope, True)
    text = module.text
    for begin, end, piece in sorted(splices, reverse=True):
        text = text[:begin] + piece + text[end:]
    return text


def is_complete(signature: str) -> bool:
    """Whether a signature is Python's, and lacks no annotation."""
    try:
        node = ast.parse(f"{signature}: pass").body[0]
    except SyntaxError:
        return False
    if not isinstance(node, Function) or not node.returns:
        return False
    return all(it.annotation or name in ("self", "cls") for name, it in _arguments(node).items())


def _arguments(node: Function) -> dict[str, ast.arg]:
    return {it.arg: it for it in ast.iter_child_nodes(node.args) if isinstance(it, ast.arg)}


def _splices(
    module: Module, old: Function, new: Function, scope: str, replaces: bool
) -> list[tuple[int, int, str]]:
    def spelled(annotation: ast.expr) -> str:
        # A class doesn't exist yet while its own methods are being defined.
        own = any(isinstance(n, ast.Name) and n.id == scope for n in ast.walk(annotation))
        return repr(ast.unparse(annotation)) if own else ast.unparse(annotation)

    given, splices = _arguments(new), []
    for name, argument in _arguments(old).items():
        hint = given[name].annotation if name in given else None
        if hint is None or name in ("self", "cls"):
            continue
        end = module.span(argument)[1]
        if argument.annotation is None:
            tight = module.text[end] == "="
            splices.append((end, end + tight, f": {spelled(hint)}" + " = " * tight))
        elif replaces:
            splices.append((*module.span(argument.annotation), spelled(hint)))
    if new.returns and old.returns is None:
        at = _after_parameters(module, old)
        splices.append((at, at, f" -> {spelled(new.returns)}"))
    elif new.returns and old.returns and replaces:
        splices.append((*module.span(old.returns), spelled(new.returns)))
    return splices


def _after_parameters(module: Module, node: Function) -> int:
    parts = [n for n in ast.walk(node.args) if isinstance(n, ast.arg | ast.expr)]
    at = max((module.span(part)[1] for part in parts), default=module.span(node)[0])
    while module.text[at] != ":":
        at = module.text.index("\n", at) if module.text[at] == "#" else at + 1
    return module.text.rindex(")", 0, at) + 1
