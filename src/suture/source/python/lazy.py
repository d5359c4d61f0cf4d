"""Parse a very long file with its functions' bodies left out until something looks at them.

Building the tree of 100,000 lines takes seconds, and an edit looks inside a few functions.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

MIN_LINES = 5_000
_ONE_BY_ONE = 40
"""After so many bodies, whoever asks is walking the tree, and one whole parse is cheaper."""

TEXT = re.compile(
    r"""#.*|'''(?:[^'\\]++|\\[\s\S]|'(?!''))*+'''|\"\"\"(?:[^"\\]++|\\[\s\S]|"(?!""))*+\"\"\""""
    r"""|'(?:[^'\\\n]++|\\[\s\S])*+'|"(?:[^"\\\n]++|\\[\s\S])*+\""""
)
_FUNCTION = re.compile(
    r"^( *)(?:async )?def (?:.*\n(?:\1 .*\n)*?\1\))??.*: *\n(?: *\n)*+((?:\1 .*\n| *\n)++)",
    re.MULTILINE,
)
_NESTED = re.compile(r"\b(?:def|class)\s")


@dataclass(frozen=True)
class _Body:
    first: int
    """Its first line, counted from 1."""
    load: Callable[[], list[ast.stmt]]


def _read(node: ast.AST, name: str) -> Any:
    """The first look at a body parses it, and leaves an ordinary node."""
    if name != "body":
        raise AttributeError(name)
    own = vars(node)
    own["body"] = own["_unread"].load()
    del own["_unread"]
    node.__class__ = type(node).__bases__[0]
    return own["body"]


# Visitors go by the name of a node's class, so that stays.
_UNREAD: dict[type, type] = {
    kind: type(kind.__name__, (kind,), {"__slots__": (), "__getattr__": _read})
    for kind in (ast.FunctionDef, ast.AsyncFunctionDef)
}


def is_unread(node: ast.AST) -> bool:
    """Such a function holds no definition, and its body starts on a line of its own."""
    return "_unread" in vars(node)


def body_line(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> int:
    first: int = vars(node)["_unread"].first if is_unread(node) else node.body[0].lineno
    return first


def outline(
    text: str, parse: Callable[[str], ast.Module], whole: Callable[[], ast.Module]
) -> ast.Module | None:
    """The tree, or None where a full parse must decide. `whole` is that parse, or raises."""
    lines = text.split("\n")
    spans, skeleton = _skeleton(text, lines)
    try:
        tree = parse("\n".join(skeleton))
    except SyntaxError:
        return None
    loaded: dict[int, list[ast.stmt]] = {}
    asked = 0

    def load(line: int, first: int, last: int) -> list[ast.stmt]:
        nonlocal asked
        asked += 1
        if not loaded and asked <= _ONE_BY_ONE:
            try:
                [block] = parse(
                    "\n" * (first - 2) + "\n".join(["if 1:", *lines[first - 1 : last]])
                ).body
                if isinstance(block, ast.If) and not block.orelse:
                    return block.body
            except (SyntaxError, ValueError, RecursionError):
                pass  # the whole parse says what is wrong
        if not loaded:
            loaded.update({node.lineno: node.body for node in _functions(whole())})
        return loaded[line]

    for node in _functions(tree):
        if len(node.body) == 1 and (first := spans.pop(node.body[0].lineno, 0)):
            place = node.lineno, first, node.body[0].lineno
            del node.body
            vars(node)["_unread"] = _Body(first, partial(load, *place))
            node.__class__ = _UNREAD[type(node)]
    return None if spans else tree


def _functions(tree: ast.Module) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    found = []
    waiting: list[ast.AST] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found.append(node)
        else:
            arms = ("body", "orelse", "finalbody", "handlers", "cases")
            waiting += [inner for arm in arms for inner in getattr(node, arm, ())]
    return found


def _blanked(found: re.Match[str]) -> str:
    """Nothing for a comment. For a string, zeros that end where it does, with CR for its LFs."""
    if found[0][0] == "#":
        return ""
    *above, last = found[0].split("\n")
    return ("0" + "\r" * len(above) if above else "") + "0" * len(last)


def _skeleton(text: str, lines: list[str]) -> tuple[dict[int, int], list[str]]:
    """Each body gives way to a number that ends where it did. The first line, by the last."""
    code = TEXT.sub(_blanked, text)
    spans, skeleton = {}, list(lines)
    line, at = 1, 0
    for found in _FUNCTION.finditer(code):
        body = found[2].rstrip()
        line += code.count("\n", at, found.start(2)) + code.count("\r", at, found.start(2))
        at = found.start(2)
        opened = sum(map(body.count, "([{")) - sum(map(body.count, ")]}"))
        nests = ("def" in body or "class" in body) and _NESTED.search(body)
        if not body or opened or nests or body.endswith(("\\", ";")):
            continue
        last = line + body.count("\n") + body.count("\r")
        end = len(body) - max(body.rfind("\n"), body.rfind("\r")) - 1
        width, indent = len(lines[last - 1][:end].encode()), len(found[1]) + 1
        if width > indent:
            stand_in = " " * indent + "0" * (width - indent)
            skeleton[line - 1 : last] = [*[""] * (last - line), stand_in]
            spans[last] = line
    return spans, skeleton
