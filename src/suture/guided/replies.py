"""Take from a model's code the part that was asked for."""

import ast
import re
import textwrap
import tokenize

from suture.guided.asking import Rejected
from suture.guided.describe import parameters, variables
from suture.source import layout
from suture.source.model import GateRefused
from suture.source.placeholders import is_placeholder
from suture.source.python.fragment import parse_fragment, string_lines, tokens
from suture.source.python.module import Block, Function, has_docstring, last_line


def definition(reply: str, name: str) -> str:
    """One Python definition: less imports, calls that show it off, and a docstring of its own."""
    lines = textwrap.dedent(reply).split("\n")
    opening = re.compile(rf"(?:async def|def|class) {re.escape(name)}\b")
    at = next((i for i, line in enumerate(lines) if opening.match(line)), None)
    if at is None:
        raise Rejected(f"Write the whole of {name}, starting with its first line.")
    try:
        inside = string_lines("\n".join(lines) + "\n")
    except (tokenize.TokenError, SyntaxError):
        inside = set()
    first = next((i for i in range(at) if lines[i].startswith("@")), at)
    others = (i for i in range(at + 1, len(lines)) if re.match(r"[\w@]", lines[i]))
    return _undocumented(
        "\n".join(lines[first : next((i for i in others if i + 1 not in inside), None)])
    )


def lone_guard(body: str, old: Function) -> str:
    """The checks that make up a reply's body, if all that follows is "the rest is unchanged".

    They must read nothing that the function has yet to assign.
    """
    *lines, last = textwrap.dedent(body).strip("\n").split("\n")
    if not last.lstrip().startswith("#") or not is_placeholder(last):
        return ""
    try:
        new = parse_fragment("\n".join(lines))
    except GateRefused:
        return ""
    nodes = [node for statement in new.statements for node in ast.walk(statement)]
    only_raises = all(isinstance(n, ast.If | ast.Raise) for n in nodes if isinstance(n, ast.stmt))
    assigned = variables(old, ast.Store)
    read = {name for each in new.statements for name in variables(each)} - set(parameters(old))
    is_guard = new.statements and all(isinstance(each, ast.If) for each in new.statements)
    return new.text if is_guard and only_raises and read.isdisjoint(assigned) else ""


def braced(reply: str, name: str) -> str:
    """In a language with braces, the one definition or statement that starts with `name`."""
    lines = textwrap.dedent(reply).split("\n")
    opening = re.compile(rf"(?![\s/*#]).*?(?<!\w){re.escape(name)}(?!\w)")
    at = next((i for i, line in enumerate(lines) if opening.match(line)), None)
    if at is None or not name:
        return reply
    ends = (i for i in range(at, len(lines)) if re.fullmatch(r"(?=\S).*[;}]\s*(?://.*)?", lines[i]))
    end = next(ends, len(lines))
    while at and re.match(r"\s*(?:/|\*|@|#\[)", lines[at - 1]):
        at -= 1
    return "\n".join(lines[at : end + 1])


def _undocumented(code: str) -> str:
    try:
        new = parse_fragment(code)
    except GateRefused:
        return code  # an excerpt need not parse; the merged function must
    node = new.statements[0]
    if isinstance(node, Block) and has_docstring(node) and new.module.owns_lines(node.body[0]):
        return layout.replace_lines(new.text, node.body[0].lineno, last_line(node.body[0]), "")
    return code


def without_remarks(reply: str, shown: str, language: str) -> str:
    """A model's comments on its own edit ("changed this") are no part of the code.

    A placeholder stays, for the gate to refuse.
    """
    lines = reply.split("\n")
    for row, column in reversed(_comments(reply, language)):
        comment = lines[row][column:]
        if comment not in shown and not is_placeholder(comment):
            code = lines[row][:column].rstrip()
            lines[row : row + 1] = [code] if code else []
    return "\n".join(lines)


def _comments(code: str, language: str) -> list[tuple[int, int]]:
    if language != "Python":
        rows = enumerate(code.split("\n"))
        return [(row, line.index("//")) for row, line in rows if line.lstrip().startswith("//")]
    try:
        found = [token.start for token in tokens(code + "\n") if token.type == tokenize.COMMENT]
    except (tokenize.TokenError, SyntaxError):
        return []
    return [(row - 1, column) for row, column in found]
