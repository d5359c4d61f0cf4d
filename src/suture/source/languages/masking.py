"""Make any Python text parse, by putting stand-ins for the statements that don't.

The masked text has the same lines, so the usual operations and gates work on it, and a stand-in
turns back into exactly the line that it hid.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from suture.errors import Refused
from suture.source.layout import indent_of
from suture.source.python import lazy
from suture.source.python.module import parse_tree

MAX_ERRORS = 200
_TOKEN = re.compile(r"\\\n|[\n()\[\]{}]|" + lazy.TEXT.pattern)
# No bracket holds one of these, so it shows where an unclosed one ends.
_STATEMENT = re.compile(r"[ \t]*(?:(?:async )?def|class|return|import|raise|while|try|with)\b")
_MARK = re.compile(r"masked-[0-9a-f]{8}-\d+")
_DEFINITION = re.compile(r"((?:async\s+)?def|class)\s+(\w+)")
_ASSIGNMENT = re.compile(r"(?:type\s+(\w+)|(\w+)\s*(?::[^=]+)?=(?!=))")


@dataclass
class Masked:
    lines: list[str]
    hidden: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each mark, its stand-in line and the real one."""
    faults: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By first line: each masked statement, and what the parser said."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def _statements(text: str) -> Iterator[tuple[int, int]]:
    """The first and last line, from 0, of each logical line that holds code."""
    lines = text.split("\n")
    first = line = depth = 0
    for token in _TOKEN.finditer(text + "\n"):
        if token[0] != "\n":
            line += token[0].count("\n")
            depth = max(depth + (token[0] in "([{") - (token[0] in ")]}"), 0)
            continue
        if not depth or line + 1 >= len(lines) or _STATEMENT.match(lines[line + 1]):
            if lines[first].strip()[:1] not in ("", "#"):
                last = min(line, len(lines) - 1)
                yield first, next(n for n in range(last, first - 1, -1) if lines[n].strip())
            first, depth = line + 1, 0
        line += 1


def _frame(code: str, opens_block: bool) -> tuple[str, str]:
    """What goes before and after the marks, so that the stand-in defines the same name."""
    end = "):" if opens_block else "): pass"
    if found := _DEFINITION.match(code):
        return f"{found[1]} {found[2]}({'' if found[1] == 'class' else '_='}", end
    if found := re.match(r"(elif|except|case)\b", code):
        return f"{found[1]} (", end
    if opens_block:
        return "if (", end
    if found := _ASSIGNMENT.match(code):
        return f"{found[1] or found[2]} = (", ")"
    return "@(" if code.startswith("@") else "(", ")"


class _Masker:
    def __init__(self, text: str) -> None:
        self.real = text.split("\n")
        self.result = Masked(list(self.real))
        self.salt = f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"
        self.attempts: dict[int, int] = {}

    def repair(self, statements: list[tuple[int, int]]) -> None:
        """Mask what it takes for one top-level statement to parse."""
        start, end = statements[0][0], statements[-1][1] + 1
        while True:
            try:
                parse_tree("\n".join(self.result.lines[start:end]) + "\n")
                return
            except SyntaxError as error:
                empty = re.search(r"expected an indented block .* on line (\d+)", error.msg)
                line = start + (int(empty[1]) if empty else error.lineno or 1) - 1
                open_ = [
                    n
                    for n, s in enumerate(statements)
                    if s[0] <= line and self.attempts.get(s[0], 0) < 2
                ]
                if not open_ or len(self.attempts) >= MAX_ERRORS:
                    raise
                self._mask(
                    statements, open_[-1], re.sub(r" \(detected.*| on line \d+", "", error.msg)
                )

    def _mask(self, statements: list[tuple[int, int]], index: int, reason: str) -> None:
        first, last = statements[index]
        indent = indent_of(self.real[first])
        attempt = self.attempts[first] = self.attempts.get(first, 0) + 1
        following = [indent_of(self.real[line]) for line, _ in statements[index + 1 : index + 2]]
        opens_block = any(len(each.expandtabs()) > len(indent.expandtabs()) for each in following)
        head, tail = _frame(self.real[first].strip(), opens_block)
        for number in range(first, last + 1):
            mark = f"masked-{self.salt}-{number}"
            framed = f"{head * (number == first)}'{mark}'{tail * (number == last)}"
            # What is in the wrong place altogether can only be a comment.
            line = self.result.lines[number] = indent + (framed if attempt == 1 else f"#{mark}")
            self.result.hidden[mark] = line, self.real[number]
        code = "\n".join(self.real[first : last + 1]).strip()
        self.result.faults.setdefault(first + 1, (code, reason))


@lru_cache(maxsize=6)
def mask(text: str) -> Masked:
    """Raises SyntaxError if there are too many errors, or no stand-in helps."""
    masker = _Masker(text)
    group: list[tuple[int, int]] = []
    for statement in _statements(text):
        line = masker.real[statement[0]]
        goes_on = indent_of(line) or re.match(r"(?:else|elif|except|finally)\b", line)
        if group and not goes_on and not masker.real[group[-1][0]].startswith("@"):
            masker.repair(group)
            group = []
        group.append(statement)
    if group:
        masker.repair(group)
    parse_tree(masker.result.text)
    return masker.result


def unmask(text: str, hidden: dict[str, tuple[str, str]]) -> str:
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if not (found := _MARK.search(line)) or found[0] not in hidden:
            continue
        stand_in, real = hidden[found[0]]
        if line.strip() != stand_in.strip():
            raise Refused(
                f"This edit would change `{real.strip()[:80]}`, which can't be parsed here. "
                "Replace the whole symbol."
            )
        # A line that continues a statement may be inside a string, and stays where it is.
        moved = line != stand_in and not stand_in.lstrip().startswith("'")
        lines[number] = indent_of(line) + real.lstrip() if moved else real
    return "\n".join(lines)
