"""A file together with the code that hides in its strings: doctests and quoted annotations.

That code is appended to a copy of the file, so that one analysis covers all of it.
"""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from suture.source.model import Use
from suture.source.python.module import Module, parse, parse_tree
from suture.source.refactor.scopes import Scopes

PYTHON = (".py", ".pyi", ".pyw")
_EXAMPLE = re.compile(r"^[ \t]*>>> .*(?:\n[ \t]*\.\.\.(?: .*|$))*", re.MULTILINE)
_PROMPTED = re.compile(r"^[ \t]*(?:>>>|\.\.\.) (.*?)(?:\"\"\"|''')?$", re.MULTILINE)
_OUTPUT = re.compile(r"(?:\n(?![ \t]*(?:>>>|```|$)).*)*", re.MULTILINE)

Piece = tuple[int, str]
"""A line of hidden code, and where in the file it starts."""


@dataclass(frozen=True)
class Splice:
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts, done = [], 0
    for splice in sorted(set(splices), key=lambda each: (each.start, each.end)):
        parts += [text[done : splice.start], splice.text]
        done = splice.end
    return "".join(parts) + text[done:]


class File:
    """Raises SyntaxError or RecursionError. A file that isn't Python gives only its doctests."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.outputs: list[tuple[int, int]] = []
        """The spans of what the doctests expect to be printed."""
        own = parse(text if path.suffix.lower() in PYTHON else "")
        self.own_lines = len(own.lines)
        self._moved = [(0, 0)]
        parts, size = [own.text], len(own.text)
        for number, pieces in enumerate(self._hidden(own)):
            parts.append(f"\ndef _hidden_{number}():")
            size += len(parts[-1])
            for origin, line in pieces:
                self._moved.append((size + 2, origin))
                parts.append(f"\n {line}")
                size += len(parts[-1])
        self.module = parse("".join(parts))
        self.scopes = Scopes(self.module.tree)

    def _hidden(self, own: Module) -> Iterator[list[Piece]]:
        spans = [(0, len(self.text))] if not own.text else []
        for node in ast.walk(own.tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                spans.append(own.span(node))
            for quoted in _quoted_types(node):
                start, end = own.span(quoted)
                code = self.text[start + 1 : end - 1]
                if code == quoted.value and _parses(code):
                    yield [(start + 1, code)]
        for start, end in spans:
            if pieces := list(self._examples(start, end)):
                yield pieces

    def _examples(self, start: int, end: int) -> Iterator[Piece]:
        for example in _EXAMPLE.finditer(self.text, start, end):
            lines = [(m.start(1), m[1]) for m in _PROMPTED.finditer(self.text, *example.span())]
            if _parses("\n".join(line for _, line in lines)):
                yield from lines
            if output := _OUTPUT.match(self.text, example.end(), end):
                self.outputs.append(output.span())

    def origin(self, offset: int) -> int:
        """Where in the real file an offset of `module` is."""
        here, there = self._moved[bisect_right(self._moved, offset, key=lambda m: m[0]) - 1]
        return there + offset - here

    def span(self, node: ast.AST) -> tuple[int, int]:
        """In the real file."""
        place = vars(node)
        start = self.module.offset(place["lineno"], place["col_offset"])
        end = self.module.offset(place["end_lineno"], place["end_col_offset"])
        return self.origin(start), self.origin(end)

    def is_hidden(self, node: ast.AST) -> bool:
        return self.scopes.statement(node).lineno > self.own_lines

    def use(self, offset: int) -> Use:
        return use_at(self.path, self.text, offset)


def use_at(path: Path, text: str, offset: int) -> Use:
    start = text.rfind("\n", 0, offset) + 1
    line = text[start : start + 2000].partition("\n")[0]
    return Use(path, text.count("\n", 0, start) + 1, line.strip())


def _parses(code: str) -> bool:
    try:
        return bool(parse_tree(code).body)
    except (SyntaxError, RecursionError):
        return False


def called_name(node: ast.AST) -> str:
    """The last part of a dotted name."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _quoted_types(node: ast.AST) -> Iterator[ast.Constant]:
    waiting = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    if isinstance(node, ast.Call) and called_name(node.func) == "cast":
        waiting += node.args[:1]
    elif isinstance(node, ast.Call) and called_name(node.func) == "TypeVar":
        waiting += [*node.args[1:], *(keyword.value for keyword in node.keywords)]
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Subscript):
        generic = called_name(node.value.value) in ("Union", "Optional", "Callable", "list", "List")
        waiting += [node.value] if generic else []
    elif isinstance(node, ast.AnnAssign) and called_name(node.annotation) == "TypeAlias":
        waiting.append(node.value)
    while waiting:
        match waiting.pop():
            case ast.Constant(str()) as quoted:
                yield quoted
            case ast.Subscript(head, ast.Tuple([first, *_])) if called_name(head) == "Annotated":
                waiting.append(first)
            case ast.Subscript(head, inner) if called_name(head) != "Literal":
                waiting.append(inner)
            case ast.Tuple(items) | ast.List(items):
                waiting += items
            case ast.BinOp(left, _, right):
                waiting += [left, right]
