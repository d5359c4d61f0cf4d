"""A file's top-level functions by the standard library alone, as the published design has it.

The scorer uses this and not suture's engine, so that the engine is never its own judge.
"""

import ast
import re
import warnings
from dataclasses import dataclass

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Function:
    name: str
    signature: str
    start_line: int
    end_line: int


def parse(source: str) -> ast.Module:
    """Whatever is wrong with the source is a SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "nested too deeply") from None


def split_lines(text: str) -> list[str]:
    """Lines as Python numbers them: `str.splitlines` would also break at a form feed."""
    lines = re.split(r"\r\n|\r|\n", text)
    return lines if lines[-1] else lines[:-1]


def nodes(tree: ast.Module) -> list[FunctionNode]:
    return [node for node in tree.body if isinstance(node, FunctionNode)]


def by_name(tree: ast.Module) -> dict[str, FunctionNode]:
    """Of several definitions the last, which is the one in force."""
    return {node.name: node for node in nodes(tree)}


def first_line(node: FunctionNode) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def describe(node: FunctionNode) -> Function:
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    signature = f"{node.name}({ast.unparse(node.args)}){returns}"
    return Function(node.name, signature, first_line(node), node.end_lineno or node.lineno)


def listed(source: str) -> list[Function]:
    return [describe(node) for node in nodes(parse(source))]


def identifiers(tree: ast.Module) -> set[str]:
    """Every name that the code defines or uses."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    return used | attributes | defined(tree)


def defined(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, FunctionNode | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
    return names
