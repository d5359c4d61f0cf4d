"""Whether each of the four tasks was done."""

import ast
import copy
import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from suture.bench import functions
from suture.bench.functions import Function, FunctionNode


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a reply, whatever prose or fences surround them."""
    decoder = json.JSONDecoder()
    end = 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() < end:
            continue
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except ValueError:
            continue
        except RecursionError:
            return
        yield value


def validator_name(target: str) -> str:
    return f"validate_{target}_input"


def _bare(signature: str) -> str:
    # The task doesn't say whether `def` and the colon belong to a signature.
    return re.sub(r"^\s*def\s|:\s*$|\s", "", signature)


def reported(answer: str, target: Function) -> bool:
    """T1. Of several objects the last is the answer."""
    objects = [found for found in json_objects(answer) if "name" in found]
    if not objects:
        return False
    said = objects[-1]
    return (
        said["name"] == target.name
        and _bare(str(said.get("signature"))) == _bare(target.signature)
        and (said.get("start_line"), said.get("end_line")) == (target.start_line, target.end_line)
    )


def _is_guard(node: ast.AST, function: FunctionNode) -> bool:
    parameters = [*function.args.posonlyargs, *function.args.args]
    match node:
        case ast.If(
            test=ast.Compare(ast.Name(tested), [ast.Is()], [ast.Constant(None)]),
            body=[ast.Raise(ast.Call(ast.Name("ValueError")) | ast.Name("ValueError"))],
        ):
            return bool(parameters) and tested == parameters[0].arg
    return False


def inserted(original: ast.Module, edited: ast.Module, target: str) -> bool:
    """T2. The published predicate doesn't look at the parameters, though the task asks for them."""
    was, now = functions.by_name(original)[target], functions.by_name(edited)
    function, validator = now.get(target), now.get(validator_name(target))
    if not (function and validator and (function, validator) in pairwise(functions.nodes(edited))):
        return False
    has_guard = any(_is_guard(node, validator) for node in ast.walk(validator))
    return has_guard and _parameters(validator) == _parameters(was)


def _parameters(function: FunctionNode) -> str:
    """Their names, order, kinds and defaults. Annotations change no call, so they don't count."""
    parameters = copy.deepcopy(function.args)
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(parameters)


def guarded(original: ast.Module, edited: ast.Module, target: str) -> bool:
    """T3. Without the guard, the function must be what it was."""
    was, function = functions.by_name(original)[target], functions.by_name(edited).get(target)
    if function is None:
        return False
    body = function.body
    first = 0 if ast.get_docstring(function) is None else 1
    guard = body[first] if len(body) > first else None
    if not isinstance(guard, ast.If) or not _is_guard(guard, function) or guard.orelse:
        return False
    # A guard above the docstring leaves every statement in place but ends the documentation.
    if ast.get_docstring(function) != ast.get_docstring(was):
        return False
    rest = [ast.dump(statement) for statement in body if statement is not guard]
    return _head(function) == _head(was) and rest == [ast.dump(s) for s in was.body]


def _head(function: FunctionNode) -> tuple[object, ...]:
    decorators = [ast.dump(decorator) for decorator in function.decorator_list]
    return type(function), decorators, functions.describe(function).signature


def removed(original: ast.Module, edited: ast.Module, target: str) -> bool:
    """T4."""
    before, after = functions.by_name(original).keys(), functions.by_name(edited).keys()
    return target not in after and before - {target} <= after
