"""A parsed Python file and its definitions."""

import ast
import gc
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import accumulate

from suture.errors import Refused
from suture.source import names
from suture.source.document import Document
from suture.source.layout import indent_of
from suture.source.model import Symbol
from suture.source.python import lazy

Function = ast.FunctionDef | ast.AsyncFunctionDef
Block = Function | ast.ClassDef
Branch = tuple[tuple[int, int], ...]
"""The arms of `if`, `try` and the like that lead to a statement: (line, which arm) for each."""

TOO_DEEP = (
    "is nested too deeply. The limits are 100 levels of indentation, 200 of brackets "
    "and about 300 operators in one chain."
)
_ONLY_A_COMMENT_FOLLOWS = re.compile(r"[ \t\f]*;?[ \t\f]*(#.*)?")
_BROKEN: set[int] = set()
"""The hashes of long texts that turned out not to parse."""


class Unparsable(Refused):
    """The running interpreter can't parse a file."""


@dataclass(frozen=True)
class Statement:
    """A statement of a module, class or function, with where it stands."""

    node: ast.stmt
    block: list[ast.stmt]
    scope: str
    owner: Block | None
    branch: Branch


@dataclass(frozen=True)
class Definition(Statement):
    symbol: Symbol


def parse_tree(text: str) -> ast.Module:
    """Raises SyntaxError, or RecursionError past the parser's limits."""
    collecting = gc.isenabled()
    gc.disable()  # the collector would rescan the growing tree, which doubles the time
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except MemoryError:
        raise RecursionError from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None
    finally:
        if collecting:
            gc.enable()


def describe(error: SyntaxError, text: str, offset: int = 0) -> str:
    """A syntax error with its line quoted. `offset` lines were put before `text` to parse it."""
    lines = text.split("\n")
    number = min(max((error.lineno or 1) - offset, 1), len(lines))
    return f"line {number}, `{lines[number - 1].strip()[:120]}`: {error.msg}"


@lru_cache(maxsize=6)
def parse(text: str) -> "Module":
    """Of a very long text, a syntax error inside a function shows only later, as `Unparsable`."""
    is_long = text.count("\n") >= lazy.MIN_LINES and hash(text) not in _BROKEN
    tree = lazy.outline(text, parse_tree, partial(_parse_rest, text)) if is_long else None
    return Module(text, tree or parse_tree(text))


def _parse_rest(text: str) -> ast.Module:
    try:
        return parse_tree(text)
    except SyntaxError as error:
        _BROKEN.add(hash(text))
        parse.cache_clear()
        raise Unparsable(
            f"A file is not valid Python: {describe(error, text)}. Fix that first."
        ) from None
    except RecursionError:
        raise Refused(f"A file {TOO_DEEP}") from None


def parse_document(document: Document) -> "Module":
    try:
        return parse(document.text)
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise Unparsable(
            f"{document.name} is not valid Python {version}: {describe(error, document.text)}. "
            "Fix that first."
        ) from None
    except RecursionError:
        raise Refused(f"{document.name} {TOO_DEEP}") from None


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def has_docstring(node: Block | ast.Module) -> bool:
    return ast.get_docstring(node, clean=False) is not None


def bound_names(node: ast.stmt) -> list[str]:
    """The names that a definition or an assignment gives a meaning to."""
    if isinstance(node, Block):
        return [node.name]
    if isinstance(node, ast.Assign):
        return [name for target in node.targets for name in _target_names(target)]
    if isinstance(node, ast.AnnAssign):
        return _target_names(node.target)
    if type(node).__name__ == "TypeAlias":  # Python 3.12 and later
        return _target_names(vars(node)["name"])
    return []


def _target_names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Starred):
        return _target_names(target.value)
    if isinstance(target, ast.Tuple | ast.List):
        return [name for element in target.elts for name in _target_names(element)]
    return [target.id] if isinstance(target, ast.Name) else []


def inner_blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    """The arms of a compound statement. An `elif` chain is flattened, however long it is."""
    if isinstance(node, ast.Match):
        return [case.body for case in node.cases]
    if not hasattr(node, "body"):
        return []
    blocks = []
    while isinstance(node, ast.If) and len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        blocks.append(node.body)
        node = node.orelse[0]
    parts = vars(node)  # `hasattr` has seen to it that the body is there
    blocks += [parts["body"], *(handler.body for handler in parts.get("handlers", ()))]
    return [*blocks, *(parts[arm] for arm in ("orelse", "finalbody") if parts.get(arm))]


def decorator_name(decorator: ast.expr) -> str:
    return ast.unparse(decorator.func if isinstance(decorator, ast.Call) else decorator)


def _role(node: ast.stmt) -> str:
    for decorator in getattr(node, "decorator_list", ()):
        last = decorator_name(decorator).rpartition(".")[2]
        if last in ("setter", "deleter", "getter", "overload", "register"):
            return last
        if last.endswith("property"):
            return "getter"
    return ""


class Module:
    def __init__(self, text: str, tree: ast.Module) -> None:
        self.text = text
        self.tree = tree
        self._final_lines: dict[ast.stmt, int] = {}
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    @cached_property
    def statements(self) -> list[Statement]:
        """Those of the module and its classes, and the definitions inside functions."""
        return list(_statements(self.tree.body, "", None, ()))

    @cached_property
    def definitions(self) -> list[Definition]:
        found = [
            (each, f"{each.scope}.{name}" if each.scope else name)
            for each in self.statements
            for name in dict.fromkeys(bound_names(each.node))
        ]
        labels = names.labels([name for _, name in found])
        return [
            Definition(**vars(each), symbol=self._symbol(each, name, label))
            for (each, name), label in zip(found, labels, strict=True)
        ]

    @cached_property
    def symbols(self) -> list[Symbol]:
        return [definition.symbol for definition in self.definitions]

    def definition(self, label: str) -> Definition:
        return next(each for each in self.definitions if each.symbol.label == label)

    def offset(self, line: int, column: int = 0) -> int:
        """The place in the text of a position in the tree, whose columns count UTF-8 bytes."""
        text = self.lines[line - 1]
        width = column if text.isascii() else len(text.encode()[:column].decode())
        return self._starts[line - 1] + width

    def span(self, node: ast.stmt | ast.expr | ast.arg | ast.alias) -> tuple[int, int]:
        end = self.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self.offset(node.lineno, node.col_offset), end

    def source(self, node: ast.stmt | ast.expr | ast.arg) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def first_line(self, node: ast.stmt) -> int:
        """Decorators included."""
        decorators = getattr(node, "decorator_list", None)
        if not decorators:
            return node.lineno
        line: int = decorators[0].lineno
        while not self.lines[line - 1].lstrip().startswith("@"):
            line -= 1
        return line

    def final_line(self, node: ast.stmt) -> int:
        """Comments that close a block, indented under it, included."""
        if node not in self._final_lines:
            self._final_lines[node] = self._final_line(node)
        return self._final_lines[node]

    def _final_line(self, node: ast.stmt) -> int:
        last = last_line(node)
        if not isinstance(node, Block) and not inner_blocks(node):
            return last
        depth = len(self.indent(node))
        for number in range(last + 1, len(self.lines) + 1):
            line = self.lines[number - 1]
            if line.lstrip().startswith("#") and len(indent_of(line)) > depth:
                last = number
            elif line.strip():
                break
        return last

    def indent(self, node: ast.stmt) -> str:
        return indent_of(self.lines[node.lineno - 1])

    def starts_line(self, node: ast.stmt) -> bool:
        return not self.text[self._starts[node.lineno - 1] : self.span(node)[0]].strip()

    def owns_lines(self, node: ast.stmt) -> bool:
        rest = self.text[self.span(node)[1] : self._starts[last_line(node)] - 1]
        return self.starts_line(node) and bool(_ONLY_A_COMMENT_FOLLOWS.fullmatch(rest))

    def unit_inside(self, node: ast.stmt) -> str:
        """How much deeper than a statement its block is, or "" if it has none on its own lines."""
        blocks = inner_blocks(node)
        if not blocks or not self.starts_line(blocks[0][0]):
            return ""
        inner = self.indent(blocks[0][0])
        if isinstance(node, ast.Match):
            inner = indent_of(self.lines[node.cases[0].pattern.lineno - 1])
        return inner.removeprefix(self.indent(node))

    @cached_property
    def unit(self) -> str:
        """One level of indentation in this file."""
        return next(filter(None, map(self.unit_inside, self.tree.body)), "    ")

    def _symbol(self, statement: Statement, name: str, label: str) -> Symbol:
        node = statement.node
        first, last = self.first_line(node), self.final_line(node)
        whole = self._starts[first - 1], self._starts[last] - 1
        start, end = whole if self.owns_lines(node) else self.span(node)
        if isinstance(node, Function):
            kind = "method" if isinstance(statement.owner, ast.ClassDef) else "function"
        else:
            kind = "class" if isinstance(node, ast.ClassDef) else "constant"
        return Symbol(
            name, label, kind, self._signature(node), first, last, start, end, _role(node)
        )

    def _signature(self, node: ast.stmt) -> str:
        if not isinstance(node, Block):
            start, end = self.span(node)
            head = self.text[start : min(end, start + 80)].partition("\n")[0]
            return head if start + len(head) == end else f"{head} ..."
        line = self.lines[node.lineno - 1].strip()
        if line.endswith(":") and "#" not in line and lazy.body_line(node) == node.lineno + 1:
            return line[:-1]
        header = type(node)(**{**vars(node), "body": [ast.Pass()], "decorator_list": []})
        try:
            return ast.unparse(header).rpartition(":")[0].strip()
        except (RecursionError, ValueError):
            return line[:200]


def _statements(
    block: list[ast.stmt], scope: str, owner: Block | None, branch: Branch
) -> Iterator[Statement]:
    local = isinstance(owner, Function)
    for node in block:
        if isinstance(node, Block):
            yield Statement(node, block, scope, owner, branch)
            inner = f"{scope}.{node.name}" if scope else node.name
            if not lazy.is_unread(node):
                yield from _statements(node.body, inner, node, (*branch, (node.lineno, 0)))
            continue
        if not local:
            yield Statement(node, block, scope, owner, branch)
        for arm, statements in enumerate(inner_blocks(node)):
            yield from _statements(statements, scope, owner, (*branch, (node.lineno, arm)))
