"""Small mechanical changes to a piece of code, each the reverse of a common slip."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations, pairwise, permutations

from tree_sitter import Node

from suture.fix import syntax
from suture.fix.suspects import Suspect
from suture.fix.syntax import parts, text

MOST = 600

# An operator, those that are often typed in its place, and those that seldom are.
_OPERATORS = {
    "<": ("<= >", ">= == !="),
    "<=": ("< >=", "> =="),
    ">": (">= <", "<= == !="),
    ">=": ("> <=", "< =="),
    "==": ("!=", "<= >="),
    "!=": ("==", ""),
    "===": ("!==", "<= >="),
    "!==": ("===", ""),
    "+": ("-", "* / // %"),
    "-": ("+", "* / // %"),
    "*": ("/ +", "- // %"),
    "/": ("* //", "+ - %"),
    "//": ("/ %", "+ - *"),
    "%": ("//", "/ + - *"),
    "=": ("+=", "-= *="),
    "+=": ("-= =", "*="),
    "-=": ("+=", "= /= //= %="),
    "*=": ("+= /=", "="),
    "/=": ("*= //=", "-= %="),
    "//=": ("/=", "-= %="),
    **{
        a: (b, "")
        for pair in ("and or", "&& ||", "++ --", "& |", "<< >>")
        for a, b in permutations(pair.split())
    },
}
_OPPOSITES = [
    *("True False", "true false", "min max", "any all", "some every", "floor ceil round"),
    *("lower upper", "toLowerCase toUpperCase", "startswith endswith", "startsWith endsWith"),
    *("strip lstrip rstrip", "find rfind", "indexOf lastIndexOf", "keys values", "break continue"),
    *("append extend", "push unshift", "pop shift"),
]
_BINARY = ("binary_operator", "boolean_operator", "comparison_operator", "binary_expression")
_CALLS = ("call", "call_expression", "method_invocation")
_LISTS = ("argument_list", "arguments", "tuple", "list", "array", "expression_list")
_BOUNDED = ("subscript", "subscript_expression", "index_expression", "slice", *_LISTS[:2])
_NUMBERS = ("integer", "number", "int_literal", "integer_literal", "decimal_integer_literal")
_IDLE = re.compile(r"(?:[*/%] ?[01]|[-+] ?0)$|^(?:[01] ?\*|0 ?\+)")

_Edit = tuple[str, Node, str]
KINDS = "operator opposite exchange number string swap drop bound negation variable delete unusual"
"""In the order in which they are tried."""


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: int
    start: int
    end: int
    """With `start`, in bytes of the file's text."""
    new: str

    def apply(self, source: str) -> str:
        data = source.encode(errors="replace")
        return (data[: self.start] + self.new.encode() + data[self.end :]).decode()


def of(suspect: Suspect, source: str, test: str) -> list[Mutant]:
    """The likeliest first. Only lines that ran are changed, where that is known."""
    nodes = list(syntax.within(syntax.parse(suspect.path, source), suspect.first, suspect.last))
    variables = list(dict.fromkeys(text(it) for it in nodes if _is_bound(it)))[:12]
    read = Counter(text(it) for it in nodes if it.type == "identifier" and not _is_bound(it))
    python = suspect.path.suffix.startswith(".py")
    donors = [a or b for a, b in re.findall(r"""'([^'"\\\n]*)'|"([^'"\\\n]*)\"""", test)][:100]
    mutants = {}
    for node in nodes:
        edits = [
            *_tokens(node, python),
            *_shapes(node),
            *_control(node, python),
            *_uses(node, variables, read),
        ]
        for kind, old, new in [*edits, *_strings(node, donors)]:
            start, end = old.start_byte, old.end_byte
            if kind == "delete":
                start, end = start - old.start_point[1], end + 1
            if new != text(old) and not _is_idle(old, new):
                mutants[start, end, new] = Mutant(kind, syntax.line(old), start, end, new)
    for line, start, end, new in _exchanges(nodes, variables, source):
        mutants[start, end, new] = Mutant("exchange", line, start, end, new)
    weights = suspect.lines or dict.fromkeys(range(suspect.first, suspect.last + 1), 1.0)
    found = [it for it in mutants.values() if it.line in weights or it.line - 1 in weights]
    order = KINDS.split()
    return sorted(found, key=lambda it: order.index(it.kind) - 6 * weights.get(it.line, 0))[:MOST]


def _exchanges(
    nodes: list[Node], variables: list[str], source: str
) -> Iterator[tuple[int, int, int, str]]:
    """Two opposites, or two variables, each used throughout in the other's place."""
    data = source.encode(errors="replace")
    leaves = [it for it in nodes if not it.child_count and "string" not in it.type]
    leaves = [it for it in leaves if not _is_bound(it)]
    for group in (*map(str.split, _OPPOSITES), variables[:5]):
        for pair in combinations(group, 2):
            uses = [it for it in leaves if text(it) in pair]
            if len({text(it) for it in uses}) == 2:
                gaps = [data[a.end_byte : b.start_byte].decode() for a, b in pairwise(uses)]
                words = (pair[text(it) == pair[0]] for it in uses)
                new = "".join(map(str.__add__, words, [*gaps, ""]))
                yield syntax.line(uses[0]), uses[0].start_byte, uses[-1].end_byte, new


def _is_idle(old: Node, new: str) -> bool:
    """Whether it gives the likes of `n * 1`, which is a clumsy way to drop an operand."""
    if not old.parent or old.parent.type not in _BINARY:
        return False
    after = _spliced(old.parent, old.start_byte, old.end_byte, new)
    return bool(_IDLE.search(after)) and not _IDLE.search(text(old.parent))


def _tokens(node: Node, python: bool) -> Iterator[_Edit]:
    word, parent = text(node) if node.child_count == 0 else "", node.parent
    if not word or not parent or "string" in node.type or "comment" in node.type:
        return
    if node.type in _NUMBERS and word.isdecimal() and len(word) < 12:
        for number in dict.fromkeys((int(word) + 1, int(word) - 1, 0, 1)):
            yield "number", node, str(number)
    elif re.search("binary|[nl]_operator|assignment|update|compound", parent.type):
        for kind, others in zip(("operator", "unusual"), _OPERATORS.get(word, ()), strict=False):
            yield from ((kind, node, it) for it in others.split() if python or "//" not in it)
    for group in (it.split() for it in _OPPOSITES if word in it.split()):
        yield from (("opposite", node, it) for it in group)


def _strings(node: Node, donors: list[str]) -> Iterator[_Edit]:
    """A wrong character or a misspelt word, put right from the test's own strings."""
    if node.type != "string" or not (
        found := re.fullmatch(r"""(['"])([^'"]{1,30})\1""", text(node))
    ):
        return
    quote, value = found.groups()
    if len(value) <= 2:
        marks = Counter(it for it in "".join(donors) if not it.isalnum())
        others = ["", value[0], *(it for it, _ in marks.most_common(4))]
    else:
        others = get_close_matches(value, sorted({*donors}), 2, 0.75)
    yield from (("string", node, f"{quote}{it}{quote}") for it in others)


def _shapes(node: Node) -> Iterator[_Edit]:
    inner, parent = parts(node), node.parent
    if node.type in _BINARY and len(inner) == 2:
        if text(node.children[1]) not in ("==", "===", "!=", "!==", "*", "&&", "||", "and", "or"):
            yield "swap", node, _swapped(node, *inner)
        if text(node.children[1]) in "+ - * / // % && || and or".split():
            yield from (("drop", node, text(it)) for it in inner)
    if node.type in _LISTS and len(inner) <= 4:
        yield from (("swap", node, _swapped(node, a, b)) for a, b in pairwise(inner))
        if len(inner) > 1 and node.type in _LISTS[:2]:
            yield "drop", node, _spliced(node, inner[-2].end_byte, inner[-1].end_byte, "")
    if node.type in ("not_operator", "unary_operator", "unary_expression") and inner:
        yield "drop", node, text(inner[-1])
    if node.type in _CALLS and len(given := parts(node.child_by_field_name("arguments"))) == 1:
        if parent and parent.type != "expression_statement":
            yield "drop", node, text(given[0])


def _control(node: Node, python: bool) -> Iterator[_Edit]:
    inner, parent = parts(node), node.parent
    if parent and _is_a_bound(node, parent):
        yield from (("bound", node, f"{text(node)} {sign} 1") for sign in "+-")
    if condition := node.child_by_field_name("condition"):
        yield from _negated(condition, python)
    if node.type == "expression_statement" and inner and "string" not in inner[0].type:
        if _owns_its_line(node):
            yield "delete", node, ""


def _negated(condition: Node, python: bool) -> Iterator[_Edit]:
    if condition.type == "parenthesized_expression" and parts(condition):
        condition = parts(condition)[0]
    written = text(condition)
    if condition.type not in _BINARY:
        yield "negation", condition, ("not " if python else "!") + written
    elif python and len(condition.children) == 3:
        operator = condition.children[1]
        other = {"in": "not in", "not in": "in", "is": "is not", "is not": "is"}
        yield "negation", operator, other.get(text(operator), text(operator))


def _is_a_bound(node: Node, parent: Node) -> bool:
    compared = parent.type in _BINARY and text(parent.children[1]) in ("<", "<=", ">", ">=")
    indexed = parent.type in _BOUNDED[:3] and node == parent.children[0]
    valued = ("identifier", "attribute", "member_expression", "unary_expression", *_CALLS, *_BINARY)
    return (compared or parent.type in _BOUNDED) and not indexed and node.type in valued


def _uses(node: Node, variables: list[str], read: Counter[str]) -> Iterator[_Edit]:
    if node.type == "identifier" and text(node) in variables and not _is_bound(node):
        kind = "variable" if read[text(node)] > 1 else "unusual"  # it would leave one unused
        yield from ((kind, node, it) for it in variables)


def _is_bound(node: Node) -> bool:
    parent = node.parent
    if node.type != "identifier" or not parent:
        return False
    if re.search("parameters|pattern", parent.type):
        return True
    binds = re.search("^assignment$|declarat|parameter|^for_|^let_", parent.type)
    return bool(binds) and "function" not in parent.type and node == parts(parent)[0]


def _owns_its_line(node: Node) -> bool:
    before, after = node.prev_sibling, node.next_sibling
    alone = not after or after.start_point[0] > node.end_point[0]
    held = node.parent and re.search("block|compound|statement_list", node.parent.type)
    return bool(held and alone and (before.end_point[0] < node.start_point[0] if before else after))


def _spliced(node: Node, start: int, end: int, new: str) -> str:
    data, at = node.text or b"", node.start_byte
    return (data[: start - at] + new.encode() + data[end - at :]).decode(errors="replace")


def _swapped(node: Node, a: Node, b: Node) -> str:
    between = (node.text or b"")[a.end_byte - node.start_byte : b.start_byte - node.start_byte]
    return _spliced(node, a.start_byte, b.end_byte, text(b) + between.decode() + text(a))
