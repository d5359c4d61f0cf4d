"""New code: parsed in the place that it is meant for, and re-indented to fit there."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from suture.source.layout import indent_of, units
from suture.source.model import GateRefused, Problem
from suture.source.treesitter import gates
from suture.source.treesitter.grammar import is_comment
from suture.source.treesitter.parsed import Item, Parsed, parse

_LITERAL = re.compile("string|text_block|escape_sequence")


@dataclass(frozen=True)
class Fragment:
    parsed: Parsed
    """The whole file, with the code in it."""
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.parsed.text[self.start : self.end]

    @property
    def items(self) -> list[Item]:
        """Its outermost declarations."""
        found: list[Item] = []
        for item in self.parsed.items:
            if self.start <= item.head < self.end and not (found and item.head < found[-1].end):
                found.append(item)
        return found

    @property
    def nodes(self) -> list[Node]:
        """Its outermost nodes, less comments and punctuation. One may reach outside the code."""
        parsed, text = self.parsed, self.text
        start, end = self.end - len(text.lstrip()), self.start + len(text.rstrip())
        holder = parsed.node_at(start, end)
        while holder.parent and not _holds(parsed, holder, start):
            holder = holder.parent
        spans = ((node, parsed.span(node)) for node in holder.children)
        touched = (node for node, (first, last) in spans if first < end and last > start)
        return [node for node in touched if node.is_named and not is_comment(node)]


def _holds(parsed: Parsed, node: Node, start: int) -> bool:
    """Whether a node is a block that the code was put in, and not a part of the code."""
    if node.type in ("statement_list", "compound_statement"):
        return node.type == "statement_list" or parsed.span(node)[0] < start
    return parsed.span(node)[0] < start and not node.type.endswith(("expression", "statement"))


def ended(code: str, mark: str) -> str:
    """The code with a comma or semicolon at its end, ahead of any comment there."""
    remark = re.search(r"(?:[ \t]+//[^\n\"'`]*|[ \t]*/\*[^\n*]*\*/)?[ \t]*\Z", code)
    at = remark.start() if remark else len(code)
    has_one = re.search(r"[,;]\s*(/[/*].*)?\Z", code)
    return code if has_one else code[:at] + mark + code[at:]


def placed(old: Parsed, before: str, code: str, after: str) -> Fragment:
    """Refuses code that brings a syntax error to the place."""
    new = parse(old.grammar, before + code + after)
    if fault := gates.new_error(old, new):
        message = f"The new code would make a syntax error: {fault}. Fix the code."
        raise GateRefused(Problem(None, message))
    return Fragment(new, len(before), len(before) + len(code))


def unit_of(parsed: Parsed) -> str:
    return next(iter(units(parsed.text[:50_000])), parsed.grammar.unit)


def fitted(new: Fragment, indent: str, accepted: list[str]) -> str:
    """The code at `indent`, in the first of the accepted units unless it uses another of them."""
    lines = new.text.split("\n")
    if not indent_of(lines[0]) and indent and re.match(rf"{indent}[}})\]]", lines[-1]):
        lines[0] = indent + lines[0]  # only the first line lost its indentation
    own = indent_of(lines[0])
    own_unit = next(iter(units("\n".join(lines))), accepted[0])
    unit = own_unit if own_unit in accepted else accepted[0]
    if (own, own_unit) == (indent, unit):
        return "\n".join(lines)
    offset = new.start
    for number, line in enumerate(new.text.split("\n")):
        movable = line.strip() and not (number and _in_literal(new.parsed, offset))
        offset += len(line) + 1
        line = lines[number]
        if movable and line.startswith(own) and not re.match(r"#\s*[a-z]+\b(?![(=;]| =)", line):
            rest = line.removeprefix(own)
            levels = re.match(f"(?:{own_unit})*", rest)
            width = levels.end() if levels else 0
            lines[number] = indent + unit * (width // len(own_unit)) + rest[width:]
    return "\n".join(lines)


def _in_literal(parsed: Parsed, line_start: int) -> bool:
    """Whether the line end before this place is part of a string's value."""
    node = parsed.node_at(line_start - 1, line_start)
    return bool(_LITERAL.search(node.type)) and node.type != "concatenated_string"
