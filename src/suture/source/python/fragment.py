"""New code: parsed at whatever indentation it came with, and re-indented to fit its place."""

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from suture.source.layout import indent_of, trimmed
from suture.source.model import GateRefused, Problem
from suture.source.python.module import TOO_DEEP, Module, describe, parse_tree

_OPENER = "if 1:\n"
_NO_CODE = (tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER)


def tokens(text: str) -> Iterator[tokenize.TokenInfo]:
    return tokenize.generate_tokens(io.StringIO(text).readline)


@dataclass(frozen=True)
class Fragment:
    text: str
    """With no blank line at either end, and no final newline."""
    module: Module
    """The parsed text, under an extra first line if it is indented."""
    statements: list[ast.stmt]

    @property
    def offset(self) -> int:
        """How many lines `module` has before `text`."""
        return int(self.statements is not self.module.tree.body)

    def fitted(self, indent: str, unit: str) -> "Fragment":
        """The same code at `indent`, with `unit` for each level below."""
        own_indent = self.module.indent(self.statements[0]) if self.statements else indent
        own_unit = next(filter(None, map(self.module.unit_inside, self.statements)), unit)
        if (own_indent, own_unit) == (indent, unit):
            return self
        lines = list(self.module.lines[:-1])
        for number, old, depth in _placements(self.module.text):
            line = lines[number - 1]
            if own_unit == unit and old.startswith(own_indent):
                new = indent + old.removeprefix(own_indent)
            else:
                new = indent + unit * max(depth - self.offset, 0)
            if line.strip() and line.startswith(old):
                lines[number - 1] = new + _in_unit(line.removeprefix(old), own_unit, unit)
        return parse_fragment("\n".join(lines[self.offset :]))


def _in_unit(rest: str, old: str, new: str) -> str:
    """A hanging indent of exactly one or two levels follows the file; an alignment stays."""
    hang = indent_of(rest)
    if hang in (old, old * 2) or (old == "\t" and not hang.strip("\t")):
        return new * (len(hang) // len(old)) + rest.removeprefix(hang)
    return rest


def _placements(text: str) -> Iterator[tuple[int, str, int]]:
    """For each line that may move: its number, and its statement's indentation and depth.

    A line that starts inside a string is part of its value and stays, unless that is a docstring.
    """
    lines = text.split("\n")
    levels = [""]
    statement: list[tokenize.TokenInfo] = []
    comments: list[int] = []
    opens_body = True
    for token in tokens(text):
        if token.type == tokenize.INDENT:
            levels.append(token.string)
        elif token.type == tokenize.DEDENT:
            levels.pop()
        elif token.type == tokenize.COMMENT and not statement:
            comments.append(token.start[0])
        elif token.type == tokenize.NEWLINE and statement:
            is_doc = opens_body and all(t.type == tokenize.STRING for t in statement)
            fixed = set() if is_doc else _inside_strings(statement)
            rows = set(range(statement[0].start[0], token.start[0] + 1)) - fixed
            yield from ((row, levels[-1], len(levels) - 1) for row in rows)
            opens_body = statement[-1].string == ":"
            statement = []
        elif token.type not in _NO_CODE:
            yield from _comment_placements(lines, comments, levels)
            comments = []
            statement.append(token)
    yield from _comment_placements(lines, comments, levels)


def _comment_placements(
    lines: list[str], rows: list[int], levels: list[str]
) -> Iterator[tuple[int, str, int]]:
    for row in rows:
        own = indent_of(lines[row - 1])
        depth = max((i for i, level in enumerate(levels) if own.startswith(level)), default=0)
        if own != levels[depth]:  # it closes a block that has already ended
            depth += 1
        yield row, own, depth


def string_lines(text: str) -> set[int]:
    """The numbers of the lines that start inside a string."""
    return _inside_strings(tokens(text))


def _inside_strings(statement: Iterable[tokenize.TokenInfo]) -> set[int]:
    rows: set[int] = set()
    opened: list[int] = []
    for token in statement:
        kind = tokenize.tok_name[token.type]
        if kind.endswith("STRING_START"):  # from 3.12, an f-string is several tokens
            opened.append(token.start[0])
        elif kind.endswith("STRING_END"):
            rows.update(range(opened.pop() + 1, token.end[0] + 1))
        elif kind == "STRING":
            rows.update(range(token.start[0] + 1, token.end[0] + 1))
    return rows


def parse_fragment(code: str) -> Fragment:
    text = trimmed(code)
    first = re.search(r"^[ \t\f]*[^\s#].*", text, re.MULTILINE)
    opener = _OPENER if first and indent_of(first[0]) else ""
    whole = f"{opener}{text}\n"
    try:
        tree = parse_tree(whole)
    except SyntaxError as error:
        where = describe(error, text, len(opener) and 1)
        message = f"The new code has a syntax error in its {where}. Fix that line."
        raise GateRefused(Problem(None, message)) from None
    except RecursionError:
        raise GateRefused(Problem(None, f"The new code {TOO_DEEP}")) from None
    if not opener:
        return Fragment(text, Module(whole, tree), tree.body)
    block = tree.body[0]
    if len(tree.body) > 1 or not isinstance(block, ast.If) or block.orelse:
        message = "The new code has a line indented less than its first. Indent it evenly."
        raise GateRefused(Problem(None, message))
    return Fragment(text, Module(whole, tree), block.body)
