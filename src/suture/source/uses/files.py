"""A file together with the code that hides in its strings: doctests and quoted annotations.

That code is appended to a copy of the file, so that one analysis covers all of it.
"""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from suture.source.model import Use
from suture.source.python.module import Definition, Module, parse, parse_tree
from suture.source.uses.mentions import use_at
from suture.source.uses.scopes import Scopes

PYTHON = (".py", ".pyi", ".pyw")
_HIDING = {ast.Expr, ast.FunctionDef, ast.AsyncFunctionDef, ast.Assign, ast.AnnAssign, ast.arg}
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

    def __init__(self, path: Path, text: str, removed: Sequence[Definition] = ()) -> None:
        """The `removed` definitions are put back as ghosts: names, with no place in the text."""
        self.path = path
        self.text = text
        self.outputs: list[tuple[int, int]] = []
        """The spans of what the doctests expect to be printed."""
        code = text if path.suffix.lower() in PYTHON else ""
        own = Module(code, parse_tree(code)) if removed else parse(code)
        self.own_lines = len(own.lines)
        self._moved = [(0, 0)]
        self.ghosts = {node for each in removed for node in ast.walk(_put_back(own, each))}
        self.scopes = Scopes(own.tree)
        parts, size = [], len(code)
        for number, pieces in enumerate(self._hidden(own)):
            parts.append(f"\ndef _hidden_{number}():")
            size += len(parts[-1])
            for origin, line in pieces:
                self._moved.append((size + 2, origin))
                parts.append(f"\n {line}")
                size += len(parts[-1])
        hidden = parse_tree("\n" * (self.own_lines - 1) + "".join(parts))
        self.module = Module(code + "".join(parts), ast.Module(own.tree.body + hidden.body, []))
        self.scopes.add(hidden.body)

    def _hidden(self, own: Module) -> Iterator[list[Piece]]:
        spans = [(0, len(self.text))] if not own.text else []
        # Calls are many, and only these two hold a quoted type.
        kinds = _HIDING | {ast.Call} if "cast(" in own.text or "TypeVar(" in own.text else _HIDING
        for node in [it for it in self.scopes.of if type(it) in kinds and it not in self.ghosts]:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                spans.append(own.span(node))
            for quoted in () if type(node) is ast.Expr else _quoted_types(node):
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

    def is_origin(self, offset: int) -> bool:
        """Whether a piece of hidden code starts here."""
        return any(there == offset for _, there in self._moved[1:])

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

    def use_of(self, node: ast.AST) -> Use:
        return self.use(self.span(node)[0])


def _put_back(module: Module, removed: Definition) -> ast.stmt:
    forms: dict[type, str] = {ast.ClassDef: "class {}: 0", ast.AnnAssign: "{}: 0 = 0"}
    plain = "{} = 0" if removed.symbol.kind in ("constant", "import") else "def {}(): 0"
    marks = "".join(f"@{ast.unparse(d)}\n" for d in getattr(removed.node, "decorator_list", ()))
    code = marks + forms.get(type(removed.node), plain).format(removed.symbol.short_name)
    ghost = parse_tree(code).body[0]
    owners = (each.node for each in module.definitions if each.symbol.name == removed.scope)
    next((n for n in owners if isinstance(n, ast.ClassDef)), module.tree).body.append(ghost)
    return ghost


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
