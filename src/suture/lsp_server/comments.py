"""Comments that hold a request: for editors that can't ask for text, and for notes left in code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from suture.errors import Refused
from suture.lsp_server.buffers import Buffer
from suture.source import languages, names
from suture.source.layout import indent_of
from suture.source.model import Symbol

MAX_LINES = 40
_PYTHON = re.compile(r"(?<!\S)#")
_OTHERS = re.compile(r"(?<!\S)(?://|/\*(?=(?:(?!\*/).)*\*/\s*$))")


@dataclass(frozen=True)
class Comment:
    line: int
    """Counted from 1."""
    code: str
    """What stands before it on its line."""
    words: str

    @property
    def is_alone(self) -> bool:
        return not self.code.strip()


def opener(path: Path) -> str | None:
    language = languages.SUFFIXES.get(path.suffix.lower())
    return language and ("#" if language == "python" else "//")


def on_line(buffer: Buffer, number: int) -> Comment | None:
    """By the look of one line, since listing actions can't wait for a parse. `taken` makes sure."""
    mark = opener(buffer.path)
    if not mark or not 1 <= number <= len(buffer.lines):
        return None
    line = buffer.lines[number - 1].rstrip()
    if len(line) > 1000:
        return None
    for found in (_PYTHON if mark == "#" else _OTHERS).finditer(line):
        code = line[: found.start()]
        if code.count('"') % 2 == 0:
            words = line[found.end() :].removesuffix("*/" if found[0] == "/*" else "")
            return Comment(number, code, words.lstrip("#/*").strip())
    return None


def run_around(buffer: Buffer, comment: Comment) -> tuple[int, int]:
    """The first and last of the comment lines that touch this one."""

    def reach(step: int) -> int:
        line = comment.line
        while comment.is_alone and abs(line - comment.line) < MAX_LINES:
            beside = on_line(buffer, line + step)
            if not beside or beside.code != comment.code:
                break
            line += step
        return line

    return reach(-1), reach(1)


def taken(buffer: Buffer, first: int, last: int) -> tuple[list[Comment], Buffer]:
    """The comments on these lines, and the buffer without them."""
    found = [it for line in range(first, last + 1) if (it := on_line(buffer, line))]
    if len(found) != last - first + 1 or not _are_comments(buffer, found):
        raise Refused("That is not a comment. Put the cursor on a comment that says what to do.")
    if not any(comment.words for comment in found):
        raise Refused("The comment is empty. Write in it what should change.")
    lines = list(buffer.lines)
    for comment in found:
        line = lines[comment.line - 1]
        ending = line[len(line.rstrip("\r\n")) :]
        lines[comment.line - 1] = "" if comment.is_alone else comment.code.rstrip() + ending
    if opener(buffer.path) == "#" and _was_a_body(lines, found[0]):
        lines[first - 1] = f"{found[0].code}pass{ending}"
    return found, replace(buffer, text="".join(lines))


def _was_a_body(lines: list[str], comment: Comment) -> bool:
    """Whether a Python block held nothing but this comment, and so doesn't parse without it."""

    def code(some: list[str]) -> str:
        return next((it for it in some if it.strip() and not it.lstrip().startswith("#")), "")

    above, below = code(lines[: comment.line - 1][::-1]), code(lines[comment.line :])
    opens = comment.is_alone and above.rstrip().endswith(":")
    return opens and len(indent_of(below)) <= len(indent_of(above)) < len(comment.code)


def subject(buffer: Buffer, comment: Comment, symbols: Sequence[Symbol]) -> tuple[int, int] | None:
    """The lines that a comment is about, or None if it stands alone between definitions.

    `buffer` and `symbols` are those without the comment, so its line is now the next one's.
    """
    lines, at, depth = ["", *buffer.lines, ""], comment.line, len(comment.code)
    if not comment.is_alone:
        return at, at
    above = next((n for n in range(at - 1, 0, -1) if lines[n].strip()), 0)
    shallower = (it for it in symbols if len(indent_of(lines[it.start_line])) < depth)
    owner = names.innermost(shallower, above)
    if lines[at].strip() and len(indent_of(lines[at])) >= depth:
        below = names.innermost(symbols, at)
        return (below.start_line, below.end_line) if below and below != owner else (at, at)
    return (owner.start_line, owner.end_line) if owner else None


def _are_comments(buffer: Buffer, found: list[Comment]) -> bool:
    """A line of a long string can look like one."""
    import tree_sitter
    import tree_sitter_python

    from suture.source.treesitter.grammar import is_comment
    from suture.source.treesitter.language import TreeSitter

    language = languages.for_path(buffer.path)
    load = (
        language.grammar.load if isinstance(language, TreeSitter) else tree_sitter_python.language
    )
    text = "\n".join(line.rstrip("\r\n") for line in buffer.lines)
    root = tree_sitter.Parser(tree_sitter.Language(load())).parse(text.encode()).root_node
    for comment in found:
        row, column = comment.line - 1, len(comment.code.encode())
        node = root.named_descendant_for_point_range((row, column), (row, column + 1))
        if not node or not is_comment(node) or tuple(node.start_point) != (row, column):
            return False
    return True


def opened(buffer: Buffer, number: int) -> Buffer:
    """The buffer with an empty comment above this line."""
    mark = opener(buffer.path)
    if not mark:
        raise Refused(
            f"This editor can't ask for text, and suture doesn't know the comments of "
            f"{buffer.path.name}. Use `suture edit --at` in a terminal."
        )
    lines = list(buffer.lines)
    indent = indent_of(lines[number - 1]) if lines else ""
    ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    lines.insert(number - 1, f"{indent}{mark} {ending}")
    return replace(buffer, text="".join(lines))
