"""Mistakes that neither the compiler nor the checker reports, such as code that does nothing."""

import ast
import re
from collections.abc import Iterator

from pyflakes import checker

from suture.source.python import facts
from suture.source.python.module import Definition, Function, Module

_TELLING = (
    "StringDotFormat",
    "PercentFormat",
    "UnusedVariable",
    "IsLiteral",
    "RaiseNotImplemented",
)


def new_mistakes(module: Module, new: Definition, old: ast.stmt | None) -> Iterator[str]:
    """What is wrong with a definition that wasn't with its old version, as advice to its writer."""
    if not isinstance(new.node, Function):
        return
    yield from _unreachable(new.node, old)
    yield from _idle_parameters(new.node, old)
    known = set(_flakes(old)) if old else set()
    yield from (f"{text}." for text in _flakes(new.node) if text not in known)
    yield from sorted(set(_late_tests(new.node)) - set(_late_tests(old) if old else ()))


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
    """The mistake of `_late_tests`, mended where a condition has only those two parts."""
    late = r"(?m)^(\s*(?:el)?if )((\w+) [<>]=? [\w.-]+) (and \3 is not None|or \3 is None):"

    def swapped(found: re.Match[str]) -> str:
        joiner, test = found[4].split(" ", 1)
        return f"{found[1]}{test} {joiner} {found[2]}:"

    return re.sub(late, swapped, code)


def _idle_parameters(new: Function, old: ast.stmt | None) -> Iterator[str]:
    if not isinstance(old, Function):
        return
    read = {n.id for part in new.body for n in ast.walk(part) if isinstance(n, ast.Name)}
    for name in facts.parameters(new):
        if name not in facts.parameters(old) and name not in read:
            yield f"The new parameter {name} is never used. Use it in the body."


def _unreachable(new: Function, old: ast.stmt | None) -> Iterator[str]:
    def dead(function: ast.AST) -> list[ast.stmt]:
        blocks = (getattr(n, arm, None) for n in ast.walk(function) for arm in ("body", "orelse"))
        ends = ast.Return | ast.Raise | ast.Continue | ast.Break
        return [
            block[i + 1]
            for block in blocks
            if isinstance(block, list)
            for i in range(len(block) - 1)
            if isinstance(block[i], ends)
        ]

    if (found := dead(new)) and len(found) > (len(dead(old)) if old else 0):
        line = ast.unparse(found[0]).partition("\n")[0]
        yield f"`{line}` can never run, because the line before it leaves the function."
