"""Small facts about Python code: what a function takes, reads and gives."""

import ast
import re

from suture.source.python.module import Function, has_docstring, inner_blocks

_DOCSTRING = re.compile(r""":\s*(?:#.*\n\s*)*[rRuU]?("{3}|'{3})((?s:.*?))\1""")


def without_docs(source: str) -> str:
    return _DOCSTRING.sub(":", source)


def summary(source: str, most: int = 120) -> str:
    """The first sentence of the first docstring in a symbol's source."""
    found = _DOCSTRING.search(source)
    paragraph = " ".join(found[2].strip().split("\n\n")[0].split()) if found else ""
    sentence = re.split(r"(?<=[a-z)`*]{2}\.)\s", paragraph)[0]
    sentence = re.sub(r":\w+:|[`*~]", "", sentence)
    return sentence if len(sentence) <= most else sentence[:most].rpartition(" ")[0] + "..."


def variables(node: ast.AST, use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """The bare names in some code: all, or those that it reads or assigns."""
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def bare(node: Function) -> str:
    """A function's code at the left margin, with no docstring or comments."""
    body = node.body[has_docstring(node) :] or [ast.Pass()]
    return ast.unparse(type(node)(**{**vars(node), "body": body}))


def parameters(node: Function) -> list[str]:
    return list(hints(node))


def hints(node: Function) -> dict[str, ast.expr | None]:
    """By parameter, in the order of the source."""
    args = node.args
    every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    return {arg.arg: arg.annotation for arg in every if arg}


def defaults(node: Function) -> dict[str, ast.expr]:
    args = node.args
    positional = zip(
        reversed([*args.posonlyargs, *args.args]), reversed(args.defaults), strict=False
    )
    pairs = [*positional, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]
    return {arg.arg: value for arg, value in pairs if value}


def early_exits(function: Function) -> list[ast.stmt]:
    """Each `return` or `raise` that is not the last statement of its block."""
    blocks = (it for n in ast.walk(function) if isinstance(n, ast.stmt) for it in inner_blocks(n))
    return [it for block in blocks for it in block[:-1] if isinstance(it, ast.Return | ast.Raise)]


def gives(function: ast.AST) -> bool:
    """Whether a function itself, and not one inside it, returns or yields a value."""
    return any(
        (isinstance(node, ast.Yield | ast.YieldFrom | ast.Return) and node.value) or gives(node)
        for node in ast.iter_child_nodes(function)
        if not isinstance(node, Function | ast.Lambda)
    )
