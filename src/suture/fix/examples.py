"""Calls that a docstring, a test or a request spells out, and calls near to those."""

import ast
import json
import math
import random
import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass

_LONGEST = 400
_GAP = 32
"""How far after a call its value may begin, as in `f(1) should give 2`."""
_TOKEN = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[][(){}]""")
_IN_DOC = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|/\*.*?\*/|(?:^[ \t]*//[^\n]*\n)+', re.S | re.M)
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}
_VALUE = re.compile(
    r"""(?<![\w)\]])(?:[\[({"']|-?\d[\d.]*(?:e-?\d+)?(?<!\.)"""
    r"|(?:[Tt]rue|[Ff]alse|None|null|undefined)\b)"
)


@dataclass(frozen=True)
class Example:
    call: str
    stated: str = ""
    """The value written after it. Only its place says that it is the call's result."""

    def holds(self, result: str) -> bool:
        try:
            return _same(_value(self.stated), _value(result))
        except ValueError:
            return False


def docs(code: str) -> str:
    """The docstrings and comments of some code, as prose."""
    return re.sub(
        r"(?m)^[ \t]*(?:\*|//)", "", "\n".join(it.strip("\"'") for it in _IN_DOC.findall(code))
    )


def find(text: str, names: Collection[str]) -> list[Example]:
    """Every call of one of these functions whose arguments are written out."""
    if not names:
        return []
    starts = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, names))})\(")
    found: dict[str, Example] = {}
    for start in starts.finditer(text):
        if not (end := _closing(text, start.end() - 1)):
            continue
        call = re.sub(r"\s*\n\s*", " ", text[start.start() : end])
        if call in found or not _is_self_contained(call):
            continue
        rest = text[end : end + 2 * _LONGEST]
        if text[max(start.start() - 8, 0) : start.start()].rstrip().endswith(">>>"):
            rest = rest.lstrip()
        found[call] = Example(call, "" if starts.match(rest) else _stated(rest, starts))
    return list(found.values())


def nearby(examples: Sequence[Example], python: bool, count: int) -> list[Example]:
    """Calls like these with other arguments. Versions that differ on one aren't the same fix."""
    seeds = []
    for example in examples:
        name, _, rest = example.call.partition("(")
        try:
            seeds.append((name, _value(f"[{rest[:-1]}]")))
        except ValueError:
            continue
    chance, spell = random.Random(0), repr if python else json.dumps
    calls: dict[str, None] = {}
    for name, arguments in (seeds * count * 2)[: count * 2]:
        assert isinstance(arguments, list)
        varied = (_varied(it, chance) if chance.random() < 0.7 else it for it in arguments)
        calls[f"{name}({', '.join(map(spell, varied))})"] = None
    return [*map(Example, calls)][:count]


def _varied(value: object, chance: random.Random) -> object:
    if isinstance(value, bool):
        return chance.random() < 0.5
    if isinstance(value, int | float):
        return value + chance.randint(-min(int(abs(value)) // 2 + 1, 9), 9) * (value != 0)
    if not isinstance(value, str | list | tuple) or not value:
        return value
    items = chance.sample([*value], len(value)) if chance.random() < 0.5 else [*value]
    at = chance.randrange(len(items))
    items[at : at + 1] = chance.choices(items, k=chance.randint(0, 2))
    if isinstance(value, str):
        return "".join(items)
    return type(value)(_varied(it, chance) if chance.random() < 0.3 else it for it in items)


def _closing(text: str, at: int) -> int:
    """Where the bracket or string that opens at `at` ends, or 0."""
    depth = 0
    for token in _TOKEN.finditer(text, at, at + _LONGEST):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0:
            return token.end()
    return 0


def _stated(rest: str, calls: re.Pattern[str]) -> str:
    line = rest.partition("\n")[0]
    wrapped = re.sub(r"(?<=\w)\(", " ", line)  # as in `.toBe(2)`
    start = _VALUE.search(wrapped)
    if not start or start.start() > _GAP or calls.search(line, 0, start.end()):
        return ""
    if re.search(r"!=|<|(?<![-=])>|\s(?:[-+*/%]|and|or|&&)\s", line[: start.start()]):
        return ""
    end = _closing(rest, start.start()) if start[0] in "[({\"'" else start.end()
    try:
        _value(stated := rest[start.start() : end])
    except ValueError:
        return ""
    return stated


def _parsed(text: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(text) from None


def _is_self_contained(call: str) -> bool:
    """Whether it uses no variable of the place where it was written."""
    try:
        nodes = list(ast.walk(_Plain().visit(_parsed(call))))
    except ValueError:
        return False
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return all(node in called for node in nodes if isinstance(node, ast.Name))


class _Plain(ast.NodeTransformer):
    """JavaScript's literals are Python's, but for a few words and bare keys."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_WORDS[node.id]) if node.id in _WORDS else node

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        node.keys = [ast.Constant(it.id) if isinstance(it, ast.Name) else it for it in node.keys]
        return self.generic_visit(node)


def _value(text: str) -> object:
    try:
        return ast.literal_eval(_Plain().visit(_parsed(text)))
    except TypeError:
        raise ValueError(text) from None


def _same(a: object, b: object) -> bool:
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-6)
    return a == b
