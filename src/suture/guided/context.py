"""What a model needs to know of the code around a function, and no more."""

import ast
import builtins

from suture.guided import describe, needs
from suture.guided.describe import parameters
from suture.guided.request import Request, stem
from suture.source.index import split_words
from suture.source.python.module import Definition, Function, Module


def around(module: Module, place: Definition, request: Request, shown: str) -> list[str]:
    if not isinstance(place.node, Function):
        return []
    stems = {stem(term) for term in request.terms} - _stems(place.symbol.name)
    inside = (n for statement in place.node.body for n in ast.walk(statement))
    read = dict.fromkeys(n.id for n in inside if isinstance(n, ast.Name))
    read |= dict.fromkeys(ast.unparse(each) for each in describe.defaults(place.node).values())
    top = {each.symbol.name: each for each in module.definitions if not each.scope}
    constants = [
        name
        for name in read
        if name in top and top[name].symbol.kind == "constant" and name in shown
        if name not in parameters(place.node) and not hasattr(builtins, name)
    ]
    lines = (
        [f"Defined elsewhere, to be used as they are: {', '.join(constants)}"] if constants else []
    )
    for spelled, callee in {
        ast.unparse(c.func): f for c, f in describe.calls(module, place)
    }.items():
        unseen = [name for name in parameters(callee) if name not in shown.replace("self.", "")]
        if f"{spelled}(" in shown and stems & _stems(" ".join(unseen)):
            takes = [name for name in parameters(callee) if name not in ("self", "cls")]
            lines.append(f"It calls {spelled}({', '.join(takes)})")
    if isinstance(place.owner, ast.ClassDef):
        held = describe.attributes(module, place.owner)
        wanted = [f"self.{a}" for a in held if stems & _stems(a) and f"self.{a}" not in shown]
        lines += [f"Attributes: {', '.join(wanted[:6])}"] if wanted else []
    standard = [name for name in needs.spelled_out(request) if name.partition(".")[2] not in shown]
    return lines[:4] + [f"You can use: {name}" for name in standard[:1]]


def _stems(text: str) -> set[str]:
    return {stem(word) for word in split_words(text)}
