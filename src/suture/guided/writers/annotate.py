"""Add type hints: the model writes a signature, and only its annotations are taken from it."""

import ast

from suture.guided import describe
from suture.guided.asking import Rejected, fenced
from suture.guided.writers import change
from suture.guided.writers.base import Attempt
from suture.source.python.module import Function, Module

_CODE_LINES = 14


def write(attempt: Attempt) -> None:
    module, place = attempt.module, attempt.definition
    if not module or not place or not isinstance(place.node, Function):
        change.write(attempt)
        return
    node = place.node
    lines = describe.bare(module, node).split("\n")[len(node.decorator_list) :]
    if len(lines) > _CODE_LINES:
        lines = [*lines[: _CODE_LINES - 3], "    ...", *lines[-2:]]
    parts = describe.summary(module.source(node)), fenced("python", "\n".join(lines))
    reply = attempt.signature("annotate", node.name, *parts, max_tokens=len(lines[0]) + 80)
    new = reply.statements[0]
    if not isinstance(new, Function):
        raise Rejected(f"Write the first line of {node.name}, with type hints.")
    text = module.text
    replaces = attempt.step.request.says("change|fix|wrong|should be|instead|update|correct")
    for begin, end, piece in sorted(
        _splices(module, node, new, place.scope, replaces), reverse=True
    ):
        text = text[:begin] + piece + text[end:]
    if text == module.text:
        raise Rejected("No type hint was added. Annotate each parameter, and the result.")
    attempt.draft.write(attempt.step.path, text)


def _arguments(node: Function) -> dict[str, ast.arg]:
    return {each.arg: each for each in ast.walk(node.args) if isinstance(each, ast.arg)}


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
