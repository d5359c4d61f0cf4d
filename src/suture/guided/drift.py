"""Notice when an edit leaves a docstring, or its examples, saying what is no longer so."""

import ast
import re
from collections.abc import Iterator

from suture.guided.describe import defaults, parameters
from suture.source.python.module import Function, has_docstring


def contradictions(old: ast.stmt, new: ast.stmt) -> list[str]:
    """Found by comparing text. The examples are not run: that would run unreviewed code."""
    if not isinstance(old, Function) or not isinstance(new, Function):
        return []
    doc = ast.get_docstring(new)
    if not doc or doc != ast.get_docstring(old):
        return []
    found = [*_signature(old, new, doc), *_values(old, new, doc), *_examples(old, new, doc)]
    return [f"The docstring of {new.name} {each}." for each in dict.fromkeys(found)]


def _mentions(doc: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", doc))


def _signature(old: Function, new: Function, doc: str) -> Iterator[str]:
    before, after = parameters(old), parameters(new)
    for name in before:
        if name not in after and _mentions(doc, name):
            yield f"still describes the parameter {name}"
    if re.search(r"^\s*(?::param|Args:|Parameters\b)", doc, re.MULTILINE):
        for name in after:
            if name not in before and not _mentions(doc, name):
                yield f"lists the parameters, but not {name}"
    now = {name: ast.unparse(value) for name, value in defaults(new).items()}
    for name, value in defaults(old).items():
        was = ast.unparse(value)
        if now.get(name, was) == was:
            continue
        if _mentions(doc, was) or _mentions(doc, was.replace("'", '"')):
            yield f"still mentions {was}, the old default of {name}"
        elif any(name not in call for call in re.findall(rf">>>.*\b{new.name}\(.*", doc)):
            yield f"has examples that rely on {was}, the old default of {name}"


def _facts(function: Function) -> set[str]:
    """The texts, numbers and errors in a function's code."""
    found = set()
    for statement in function.body[has_docstring(function) :]:
        for node in ast.walk(statement):
            match node:
                case ast.Constant(str(text)):
                    found |= {part.strip() for part in re.split(r"%\w|\{.*?\}", text)}
                case ast.Constant(int(number) | float(number)) if abs(number) > 2:
                    found.add(str(number))
                case ast.Raise(ast.Call(ast.Name(error)) | ast.Name(error)):
                    found.add(error)
    return {fact for fact in found if re.search(r"\w\w|\d", fact)}


def _values(old: Function, new: Function, doc: str) -> Iterator[str]:
    for fact in sorted(_facts(old) - _facts(new)):
        if _mentions(doc, fact):
            yield f"still mentions {fact!r}, which the code no longer has"


def _examples(old: Function, new: Function, doc: str) -> Iterator[str]:
    def results(function: Function) -> set[str]:
        given = (n for n in ast.walk(function) if isinstance(n, ast.Return | ast.Yield))
        return set(map(ast.unparse, given))

    same_inputs = parameters(old) == parameters(new)
    if ">>>" in doc and same_inputs and results(old) - results(new):
        yield "has examples, and what the function returns has changed: check that they hold"
