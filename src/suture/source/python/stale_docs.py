"""Notice when an edit leaves a docstring, or its examples, saying what is no longer so."""

import ast
import contextlib
import operator
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from suture.source.python.facts import defaults, parameters, results
from suture.source.python.module import Function, has_docstring, parse_tree

_COMPARE: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}


def contradictions(old: ast.stmt, new: ast.stmt) -> list[str]:
    """Found by comparing text. The examples are not run: that would run unreviewed code."""
    if not isinstance(old, Function) or not isinstance(new, Function):
        return []
    doc = ast.get_docstring(new)
    if not doc or doc != ast.get_docstring(old):
        return []
    tests = _signature, _values, _examples, _guarded_examples
    found = [fault for test in tests for fault in test(old, new, doc)]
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
    same_inputs = parameters(old) == parameters(new)
    if ">>>" in doc and same_inputs and results(old) - results(new):
        yield "has examples, and what the function returns has changed: check that they hold"


def _guarded_examples(old: Function, new: Function, doc: str) -> Iterator[str]:
    known = {ast.dump(statement) for statement in old.body}
    for statement in new.body:
        if not isinstance(statement, ast.If) or not isinstance(statement.body[-1], ast.Raise):
            continue
        if ast.dump(statement) in known:
            continue
        for call in _example_calls(doc, new.name):
            given = dict(
                zip(
                    [p for p in parameters(new) if p not in ("self", "cls")],
                    call.args,
                    strict=False,
                )
            )
            given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
            with contextlib.suppress(KeyError, TypeError, ValueError):  # not all plain values
                if _value(statement.test, defaults(new) | given):
                    yield f"has an example that now raises: {ast.unparse(call)}"


def _example_calls(doc: str, name: str) -> Iterator[ast.Call]:
    for line in re.findall(r">>> (.*)", doc):
        with contextlib.suppress(SyntaxError):
            calls = (node for node in ast.walk(parse_tree(line)) if isinstance(node, ast.Call))
            yield from (c for c in calls if ast.unparse(c.func).rpartition(".")[2] == name)


def _value(node: ast.expr, arguments: dict[str, ast.expr]) -> Any:
    """A condition of comparisons, worked out for literal arguments without running any code."""
    match node:
        case ast.Name(name):
            return ast.literal_eval(arguments[name])
        case ast.UnaryOp(ast.Not(), operand):
            return not _value(operand, arguments)
        case ast.BoolOp(op, parts):
            return (all if isinstance(op, ast.And) else any)(_value(p, arguments) for p in parts)
        case ast.Call(ast.Name("len"), [sized]):
            return len(_value(sized, arguments))
        case ast.Compare(left, ops, rights):
            pairs = pairwise(_value(side, arguments) for side in (left, *rights))
            return all(_COMPARE[type(op)](*pair) for op, pair in zip(ops, pairs, strict=True))
    return ast.literal_eval(node)
