"""Mistakes that compile and would fail, or do nothing, when the function runs."""

import ast
import re
from collections.abc import Iterator

from pyflakes import checker

from suture.guided import describe
from suture.source.python.module import Definition, Function, Module

_TELLING = (
    "StringDotFormat",
    "PercentFormat",
    "UnusedVariable",
    "IsLiteral",
    "RaiseNotImplemented",
)


def new_slips(module: Module, new: Definition, old: ast.stmt | None) -> Iterator[str]:
    known = set(_flakes(old)) if old else set()
    yield from (f"{text}." for text in _flakes(new.node) if text not in known)
    yield from sorted(set(_late_tests(new.node)) - set(_late_tests(old) if old else ()))
    before = {ast.dump(node) for node in ast.walk(old) if isinstance(node, ast.Call)} if old else ()
    for call, callee in describe.calls(module, new):
        if ast.dump(call) not in before and not callee.decorator_list and not fits(call, callee):
            names = ", ".join(takes(callee))
            yield f"`{ast.unparse(call)}` has the wrong arguments. It takes ({names})."


def _flakes(node: ast.stmt) -> Iterator[str]:
    for found in checker.Checker(ast.Module([node], [])).messages:
        if type(found).__name__.startswith(_TELLING):
            yield found.message % found.message_args


def _late_tests(node: ast.stmt) -> Iterator[str]:
    """In `n < 1 and n is not None`, None has already failed the comparison."""
    for chain in (each for each in ast.walk(node) if isinstance(each, ast.BoolOp)):
        ordered = set()
        for part in chain.values:
            match part:
                case ast.Compare(ast.Name(name), [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()]):
                    ordered.add(name)
                case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot()]) if name in ordered:
                    yield f"Put `{ast.unparse(part)}` first, before {name} is compared."


def with_none_tested_first(code: str) -> str:
    """The slip of `_late_tests`, mended where a condition has only those two parts."""
    late = r"(?m)^(\s*(?:el)?if )((\w+) [<>]=? [\w.-]+) (and \3 is not None|or \3 is None):"

    def swapped(found: re.Match[str]) -> str:
        joiner, test = found[4].split(" ", 1)
        return f"{found[1]}{test} {joiner} {found[2]}:"

    return re.sub(late, swapped, code)


def takes(callee: Function) -> list[str]:
    return [name for name in describe.parameters(callee) if name not in ("self", "cls")]


def fits(call: ast.Call, callee: Function) -> bool:
    keywords = [keyword.arg for keyword in call.keywords]
    unpacks = None in keywords or any(isinstance(each, ast.Starred) for each in call.args)
    if unpacks or callee.args.vararg or callee.args.kwarg:
        return True
    names = takes(callee)
    positional = len(names) - len(callee.args.kwonlyargs)
    left = names[len(call.args) :]
    required = set(left) - set(describe.defaults(callee))
    return len(call.args) <= positional and required <= set(keywords) <= set(left)
