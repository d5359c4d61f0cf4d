"""Small mechanical changes to a piece of code, each the reverse of a common slip."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations, islice, pairwise, permutations, product, takewhile

from tree_sitter import Node

from suture.fix import syntax
from suture.fix.suspects import Suspect
from suture.fix.syntax import parts, text

MOST = 600
WORDING = "wording"
KINDS = f"""{WORDING} operator opposite exchange number string swap drop bound negation variable
    delete unusual"""
"""From the likeliest to be right down."""
_KIND_STEP = 0.85

# Each member of a group is often typed in place of another; of the second table's, seldom.
_OPERATORS = "< <= >,<= >=,> >=,== !=,=== !==,+ -,* /,* +,/ //,// %,= +=,+= -=,*= /=,/= //=,"
_OPERATORS += "and or,&& ||,++ --,& |,<< >>,in not_in,is is_not"
_UNUSUAL = "< <= > >= == !=,=== <= >=,+ - * / // %,= += -= *= /= //= %="
_OPPOSITES = """True False,true false,min max,any all,some every,floor ceil round,lower upper,
    toLowerCase toUpperCase,startswith endswith,startsWith endsWith,strip lstrip rstrip,find rfind,
    indexOf lastIndexOf,keys values,break continue,append extend,push unshift,pop shift"""
_BINARY = ("binary_operator", "boolean_operator", "comparison_operator", "binary_expression")
_CALLS = ("call", "call_expression", "method_invocation")
_LISTS = ("argument_list", "arguments", "tuple", "list", "array", "expression_list")
_BOUNDED = ("subscript", "subscript_expression", "index_expression", "slice", *_LISTS[:2])
_VALUED = ("identifier", "attribute", "member_expression", "unary_expression", *_CALLS, *_BINARY)
_CLUMSY = re.compile(r"(?:[*/%] ?[01]|[-+] ?0)(?![\w.])|(?<![\w.])(?:[01] ?\*|0 ?\+)")

_Edit = tuple[str, dict[Node, str]]


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: int
    odds: float
    """Only for putting mutants in order."""
    edits: tuple[tuple[int, int, str], ...]  # spans of the file's bytes, and what replaces each

    def apply(self, source: str) -> str:
        data = bytearray(source.encode(errors="replace"))
        for start, end, new in reversed(self.edits):
            data[start:end] = new.encode() or b"\0"
        return re.sub(r"(?m)^[ \t]*\0\n|\0 ?\0|\0", "", data.decode())


def of(suspect: Suspect, source: str, test: str, failure: str = "") -> list[Mutant]:
    """The likeliest first. Only lines that ran are changed, where that is known."""
    nodes = list(syntax.within(syntax.parse(suspect.path, source), suspect.span))
    weights = suspect.lines or dict.fromkeys(suspect.span, 1.0)
    top = max(weights.values())
    python, order = suspect.path.suffix.startswith(".py"), KINDS.split()
    found: dict[object, Mutant] = {}
    donors, slips = _quoted(test)[:100], _differences(failure)
    each = (
        (*_tokens(it, python), *_shapes(it, python), *_strings(it, donors), *_worded(it, slips))
        for it in nodes
    )
    for kind, new in [*(edit for edits in each for edit in edits), *_names(nodes)]:
        edits = tuple(sorted((it.start_byte, it.end_byte, new[it]) for it in new))
        line = min(map(syntax.line, new))
        if any(text(it) != new[it] for it in new) and weights.keys() & {line, line - 1}:
            heat = (weights.get(line, top / 2) / top) ** 0.5
            odds = suspect.score * heat * _KIND_STEP ** order.index(kind)
            found.setdefault(edits, Mutant(kind, line, odds, edits))
    ranked = sorted(found.values(), key=lambda it: -it.odds)
    clumsy = len(_CLUMSY.findall(source))  # such as `n * 1`, where `n` will do
    return [it for it in ranked[:MOST] if len(_CLUMSY.findall(it.apply(source))) <= clumsy]


def _like(word: str, table: str) -> list[str]:
    groups = ([it.replace("_", " ") for it in group.split()] for group in table.split(","))
    return [it for group in groups if word in group for it in group]


def _tokens(node: Node, python: bool) -> Iterator[_Edit]:
    word, parent = text(node), node.parent.type if node.parent else ""
    if re.search("^(?:integer|number|\\w*int\\w*_literal)$", node.type) and word.isdecimal():
        numbers = (int(word) + 1, int(word) - 1, 0, 1) if len(word) < 12 else ()
        yield from (("number", {node: str(it)}) for it in numbers)
    elif not node.is_named and re.search("binary|[nl]_operator|assignment|update|compound", parent):
        for kind, table in (("operator", _OPERATORS), ("unusual", _UNUSUAL)):
            yield from ((kind, {node: it}) for it in _like(word, table) if python or "//" not in it)
    elif not node.child_count and not re.search("string|comment", node.type):
        yield from (("opposite", {node: it}) for it in _like(word, _OPPOSITES))


def _strings(node: Node, donors: list[str]) -> Iterator[_Edit]:
    """A wrong character or a misspelt word, put right from the test's own strings."""
    if node.type == "string" and (found := re.fullmatch(r"""(['"])([^'"]{1,30})\1""", text(node))):
        quote, value = found.groups()
        marks = Counter(it for it in "".join(donors) if not it.isalnum()).most_common(4)
        short = ["", value[0], *(it for it, _ in marks)]
        others = short if len(value) <= 2 else get_close_matches(value, sorted({*donors}), 2, 0.75)
        yield from (("string", {node: f"{quote}{it}{quote}"}) for it in others)


def _quoted(text: str) -> list[str]:
    return [a or b for a, b in re.findall(r"""'([^'"\\\n]*)'|"([^'"\\\n]*)\"""", text)]


def _differences(failure: str) -> list[tuple[str, str]]:
    """How the two texts of a failed comparison differ, each way, with ever less around that."""
    found = []
    for old, new in permutations(list(dict.fromkeys(_quoted(failure)))[:2], 2):
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        for left, right in product((2, 0), repeat=2) if start + end else ():
            first, rest = max(start - left, 0), max(end - right, 0)
            found.append((old[first : len(old) - rest], new[first : len(new) - rest]))
    return [it for it in found if it[0]]


def _shared(one: str, other: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, one, other))))


def _worded(node: Node, slips: list[tuple[str, str]]) -> Iterator[_Edit]:
    """The wrong part of a result, in a string that the result may be built from."""
    if node.type in ("string_content", "string_fragment"):
        fitting = (text(node).replace(*it, 1) for it in slips if it[0] in text(node))
        yield from ((WORDING, {node: it}) for it in islice(fitting, 2))


def _shapes(node: Node, python: bool) -> Iterator[_Edit]:
    inner, parent = parts(node), node.parent or node
    sign = text(node.children[1]) if node.type in _BINARY and len(inner) == 2 else ""
    ordered = sign and sign not in "== === != !== * && || and or".split()
    if ordered or (node.type in _LISTS and len(inner) <= 4):
        yield from (("swap", {a: text(b), b: text(a)}) for a, b in pairwise(inner))
    if sign in "+ - * / // % && || and or".split() or re.match("not_op|unary_", node.type):
        yield from (("drop", {node: text(it)}) for it in inner)
    if node.type in _LISTS[:2] and len(inner) > 1 and (comma := inner[-1].prev_sibling):
        yield "drop", {comma: "", inner[-1]: ""}
    if node.type in _CALLS and len(given := parts(node.child_by_field_name("arguments"))) == 1:
        yield from [("drop", {node: text(given[0])})] * (parent.type != "expression_statement")
    compared = parent.type in _BINARY and text(parent.children[1]) in ("<", "<=", ">", ">=")
    indexed = parent.type in _BOUNDED[:3] and node == parent.children[0]
    if (compared or parent.type in _BOUNDED) and not indexed and node.type in _VALUED:
        yield from (("bound", {node: f"{text(node)} {it} 1"}) for it in "+-")
    if test := node.child_by_field_name("condition"):
        test = (parts(test) or [test])[0] if test.type == "parenthesized_expression" else test
        if test.type not in _BINARY:
            yield "negation", {test: ("not " if python else "!") + text(test)}
    if node.type == "expression_statement" and inner and "string" not in inner[0].type:
        yield from [("delete", {node: ""})] * bool(re.search("block|compound|_list", parent.type))


def _names(nodes: list[Node]) -> Iterator[_Edit]:
    """One variable for another; or two variables or opposites, each throughout for the other."""
    variables = list(dict.fromkeys(text(it) for it in nodes if _is_bound(it)))[:12]
    uses = [it for it in nodes if not it.child_count and "string" not in it.type]
    read = Counter(map(text, uses := [it for it in uses if not _is_bound(it)]))
    for node in (it for it in uses if it.type == "identifier" and text(it) in variables):
        kind = "variable" if read[text(node)] > 1 else "unusual"  # it would leave one unused
        yield from ((kind, {node: it}) for it in variables)
    for group in (*map(str.split, _OPPOSITES.split(",")), variables[:5]):
        for pair in combinations(filter(read.get, group), 2):
            yield "exchange", {it: pair[text(it) == pair[0]] for it in uses if text(it) in pair}


def _is_bound(node: Node) -> bool:
    if node.type != "identifier" or not (parent := node.parent):
        return False
    binds = re.search("^assignment$|declarat|parameter|^for_|^let_", parent.type)
    first = bool(binds) and "function" not in parent.type and node == parts(parent)[0]
    return first or bool(re.search("parameters|pattern", parent.type))
