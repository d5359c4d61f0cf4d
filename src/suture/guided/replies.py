"""Take from a model's code the part that was asked for."""

import re
import textwrap
import tokenize
from contextlib import suppress
from itertools import chain
from pathlib import Path

from suture.errors import Refused
from suture.source import languages
from suture.source.document import Document
from suture.source.layout import STRING, indent_of
from suture.source.model import GateRefused, Symbol
from suture.source.placeholders import is_placeholder
from suture.source.python import docstrings
from suture.source.python.fragment import tokens
from suture.source.search.request import Request

AFTER_A_FUNCTION = ("\ndef ", "\n\n#", "\nprint(")
"""What a model goes on with, in Python, once it has written what it was asked for."""
_PYTHON = re.compile(rf"#.*|(?s:((\"{{3}}|'{{3}})(?:\\.|[^\\])*?\2|{STRING}))")
_BRACED = re.compile(rf"//.*|{STRING}|(?s:/\*.*?\*/|(`(?:\\.|[^`\\])*`))")


def definitions(reply: str, like: Path) -> dict[Symbol, str]:
    """The symbols of a reply with their code at the margin, or none if it doesn't parse."""
    language = languages.for_path(like)
    try:
        document = Document(like.name, "").with_text(reply + "\n")
        symbols = language.symbols(document) if language else []
    except Refused:
        return {}
    return {symbol: at_margin(reply[symbol.start : symbol.end]) for symbol in symbols}


def at_margin(code: str) -> str:
    indent = indent_of(code)
    return "\n".join(line.removeprefix(indent) for line in code.split("\n"))


def cut(reply: str, name: str, language: str) -> str:
    """One definition, told by its layout, since an excerpt or a lone method need not parse."""
    lines = textwrap.dedent(reply).split("\n")
    word = re.escape(name).replace("_", "[._]" if name[:1] == "[" else "_")  # `[Symbol.iterator]`
    is_python = language == "Python"
    opening = re.compile(
        rf"(?:async def|def|class) {word}\b|{word}\s*[:=]"
        if is_python
        else rf"(?:(?![\s/*#]|import |use ).*?(?<![\w$])|#\s*define |){word}(?![\w$])"
    )
    comments, inside = comment_lines(lines, language), in_strings("\n".join(lines), language)
    code = [i for i in range(len(lines)) if i not in comments and i not in inside]
    at = next((i for i in code if opening.match(lines[i])), None)
    if at is None:
        return ""
    if is_python:
        end = next((i for i in code if i > at and re.match(r"[\w@]", lines[i])), len(lines))
        first = next((i for i in range(at) if lines[i].startswith("@")), at)
        at = at if any(re.match("def |class ", line) for line in lines[first:at]) else first
        return "\n".join(lines[at:end]).rstrip()
    if lines[at].startswith("}"):  # C names a type at its end
        at = next((i for i in range(at - 1, -1, -1) if re.match(r"\w", lines[i])), at)
    closing = re.compile(r"(?=\S).*[;}],?\s*(//.*)?")
    end = next((i for i in code if i >= at and closing.fullmatch(lines[i])), len(lines))
    above = re.compile(r"@.*|#\[.*|(?!import )\w[\w *]*")  # an annotation, or C's result type
    while at and (at - 1 in comments or above.fullmatch(lines[at - 1])):
        at -= 1
    return "\n".join(lines[at : end + 1])


def as_given(code: str, name: str, request: Request, language: str) -> str:
    """Where the model only retyped a definition that the request spells out, the user's own text,
    with its comments."""
    for block in request.blocks:
        given = cut(block, name, language)
        is_remarked = remarks(given, language) or _comments(given, language)
        if given and is_remarked and _bare(given, language) == _bare(code, language):
            return textwrap.indent(given, indent_of(code))
    return code


def _bare(code: str, language: str) -> list[str]:
    code = at_margin(code)
    code = without_docstrings(code, inner_only=False) if language == "Python" else code
    return without_remarks(code, "", language).replace("'", '"').split()


def in_strings(code: str, language: str) -> set[int]:
    """The lines, from 0, that start inside a string."""
    found = (_PYTHON if language == "Python" else _BRACED).finditer(code)
    starts = ((code.count("\n", 0, it.start()), it[1]) for it in found if "\n" in (it[1] or ""))
    return {row + 1 + n for row, text in starts for n in range(text.count("\n"))}


def code_lines(code: str, language: str) -> list[str]:
    """Without their comments. Those that have nothing else are left out."""
    pattern = _PYTHON if language == "Python" else _BRACED
    bare = pattern.sub(lambda it: "" if it[0][0] in "#/" else it[0], code)
    return [line.rstrip() for line in bare.split("\n") if line.strip()]


def without_docstrings(reply: str, inner_only: bool) -> str:
    """The real ones are put back, and the model wasn't asked for others."""
    try:
        return docstrings.taken_out(reply, inner_only)[0]
    except GateRefused:
        return reply  # an excerpt need not parse; the merged code must


def without_remarks(reply: str, shown: str, language: str) -> str:
    """A model's comments on its own edit ("changed this") are no part of the code.

    A placeholder stays, for the gate to refuse.
    """
    lines = reply.split("\n")
    for row, column in reversed(_comments(reply, language)):
        comment = lines[row][column:]
        is_own = comment not in shown or (
            language != "Python" and "/*" not in shown and "//" not in comment
        )
        if is_own and not is_placeholder(comment):
            code = lines[row][:column].rstrip()
            lines[row : row + 1] = [code] if code else []
    return "\n".join(lines)


def remarks(code: str, language: str) -> list[str]:
    """The worded lines of some code's comments and docstrings."""
    lines = code.split("\n")
    found = [lines[row] for row in sorted(comment_lines(lines, language))]
    with suppress(GateRefused):
        found += chain(*docstrings.taken_out(code)[1].values()) if language == "Python" else ()
    return [line.strip(" \t\"'#/*") for line in found if re.search(r"\w", line)]


def _comments(code: str, language: str) -> list[tuple[int, int]]:
    if language != "Python":
        lines = code.split("\n")
        return [(row, len(indent_of(lines[row]))) for row in sorted(comment_lines(lines, language))]
    try:
        found = [token.start for token in tokens(code + "\n") if token.type == tokenize.COMMENT]
    except (tokenize.TokenError, SyntaxError):
        return []
    return [(row - 1, column) for row, column in found]


def comment_lines(lines: list[str], language: str) -> set[int]:
    text = "\n".join(lines)
    braced = r"//.*|/\*(?:(?!\*/)[\s\S])*\*/[ \t]*$"
    comments = re.finditer(rf"(?m)^[ \t]*(?:{'#.*' if language == 'Python' else braced})", text)
    return {
        text.count("\n", 0, found.start()) + line
        for found in comments
        for line in range(found[0].count("\n") + 1)
    } - in_strings(text, language)
