"""Which lines each definition takes up. The judge's own reading, apart from suture's engine."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath

from suture.bench.suite import trees

IMPORT = "<import>"


@dataclass(frozen=True)
class Span:
    """Line numbers count from 0, so each pair of them is a slice."""

    name: str
    first: int
    end: int
    body: int = 0  # the first line of a function after its signature and docstring
    comment: int = 0  # where the comment directly above begins; `first` if there is none
    docstring: str = ""
    repeatable: bool = False  # a second definition of the name is normal, as with an overload


@lru_cache(maxsize=16)
def python_tree(data: bytes) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # old packages have invalid escapes
        return ast.parse(data)


def spans(path: str, data: bytes) -> list[Span]:
    """Every definition and import, at any depth. Files in other languages have none."""
    suffix = PurePosixPath(path).suffix
    if suffix in (".py", ".pyi"):
        lines = data.splitlines()
        return [_with_comment(span, lines) for span in _python(python_tree(data), "")]
    return [
        Span(name or IMPORT, first, end, body, comment, repeatable=repeatable)
        for name, comment, first, body, end, repeatable in trees.definitions(suffix, data)
    ]


def _with_comment(span: Span, lines: list[bytes]) -> Span:
    comment = span.first
    while comment and lines[comment - 1].lstrip().startswith(b"#"):
        comment -= 1
    return replace(span, comment=comment)


def _python(parent: ast.AST, prefix: str) -> Iterator[Span]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            span = _definition(node, prefix)
            yield span
            yield from _python(node, span.name + ".")
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield Span(prefix + IMPORT, node.lineno - 1, _end(node), repeatable=True)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    yield Span(prefix + target.id, node.lineno - 1, _end(node), repeatable=True)
        elif not isinstance(node, ast.expr):
            yield from _python(node, prefix)


def _definition(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, prefix: str) -> Span:
    name = prefix + node.name
    decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
    for role in ("setter", "deleter"):
        if f"{node.name}.{role}" in decorators:
            name += f".{role}"
    docstring = ast.get_docstring(node)
    return Span(
        name,
        first=min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]) - 1,
        end=_end(node),
        body=node.body[0].lineno - 1 if docstring is None else _end(node.body[0]),
        docstring=docstring or "",
        repeatable=any(decorator.endswith("overload") for decorator in decorators),
    )


def _end(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno
