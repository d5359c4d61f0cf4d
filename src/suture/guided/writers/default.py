"""Change a parameter's default: the model writes a signature, and only that value is taken."""

import ast

from suture.guided import describe
from suture.guided.asking import Rejected, fenced
from suture.guided.writers.base import Attempt
from suture.source.python.module import Function

_MORE_THAN_THAT = "add|new|optional|option|accept|take|if|when|flag|give|let|allow|remove|drop"


def changed(attempt: Attempt) -> bool:
    """Whether the request is about a default alone, and the model changed one."""
    request, module, place = attempt.step.request, attempt.module, attempt.definition
    if not module or not place or not isinstance(place.node, Function):
        return False
    node, old = place.node, describe.defaults(place.node)
    # A default of None usually stands for one that the body works out.
    in_signature = any(ast.unparse(v) != "None" or request.holds(name) for name, v in old.items())
    if not in_signature or not request.says("defaults?") or request.says(_MORE_THAN_THAT):
        return False
    arguments = ast.unparse(node.args)
    shown = fenced("python", f"def {node.name}({arguments}):\n    ...")
    reply = attempt.signature("change", node.name, shown, max_tokens=len(arguments) + 60)
    new = reply.statements[0]
    if not isinstance(new, Function):
        raise Rejected(f"Write the first line of {node.name}.")
    values = {
        name: reply.module.source(value)
        for name, value in describe.defaults(new).items()
        if name in old and ast.dump(value) != ast.dump(old[name])
    }
    text = module.text
    named = [name for name in values if request.holds(name)] or list(values)
    for name in sorted(named, key=lambda name: module.span(old[name]), reverse=True):
        begin, end = module.span(old[name])
        value = values[name]
        if text[begin] == '"' and value[0] == "'" and not {'"', "\\"} & set(value):
            value = value.replace("'", '"')
        text = text[:begin] + value + text[end:]
    attempt.draft.write(attempt.step.path, text)
    return bool(named)
