"""Calls that a docstring, a test or a request spells out, and calls near to those."""

import ast
import json
import math
import random
import re
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_LONGEST = 400
_GAP = 32  # how far after a call its value may begin, as in `f(1) should give 2`
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_TOKEN = re.compile(_STRING + r"|[][(){}]")
_NAME = re.compile(_STRING + r"|(?<![\w.])([A-Za-z_$][\w$]*)(\s*[:=(])?")
_IN_DOC = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|/\*.*?\*/|(?:^[ \t]*//[^\n]*\n)+', re.S | re.M)
_WORDS = {"true": "True", "false": "False", "null": "None", "undefined": "None"}
_UNREADABLE = object()
_VALUE = re.compile(
    r"""(?<![\w)\]])(?:[\[({"']|-?\d[\d.]*(?:e-?\d+)?(?<!\.)"""
    r"|(?:[Tt]rue|[Ff]alse|None|null|undefined)\b)"
)


@dataclass(frozen=True)
class Example:
    call: str
    stated: str = ""  # the value written after it. Only its place says that it is the call's result

    def holds(self, result: str) -> bool:
        return (due := _value(self.stated)) is not _UNREADABLE and _same(due, _value(result))


def docs(code: str, most: int | None = None) -> str:
    """The first `most` docstrings and comments of some code, as prose."""
    text = "\n".join(it.strip("\"'") for it in _IN_DOC.findall(code)[:most])
    return re.sub(r"(?m)^[ \t]*(?:/\*+|\*/?|//+!?)|\*/$", "", text)


def find(text: str, names: Collection[str]) -> list[Example]:
    """Every call of one of these functions whose arguments are written out."""
    starts = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, names)) or '(?!)'})\(")
    found: dict[str, Example] = {}
    for start in starts.finditer(text):
        end = _closing(text, start.end() - 1)
        call, rest = re.sub(r"\s*\n\s*", " ", text[start.start() : end]), text[end : end + 800]
        variables = {name for name, after in _NAME.findall(call) if name and not after}
        if end and call not in found and variables <= {*_WORDS, *_WORDS.values()}:
            if text[max(start.start() - 8, 0) : start.start()].rstrip().endswith(">>>"):
                rest = rest.lstrip()
            found[call] = Example(call, "" if starts.match(rest) else _stated(rest, starts))
    return list(found.values())


def nearby(examples: Sequence[Example], python: bool, count: int) -> list[Example]:
    """Calls like these with other arguments. Versions that differ on one aren't the same fix."""
    chance, spell, calls = random.Random(0), repr if python else json.dumps, []
    for name, _, rest in [it.call.partition("(") for it in [*examples] * count][:count]:
        if isinstance(arguments := _value(f"[{rest[:-1]}]"), list):
            varied = (_varied(it, chance) if chance.random() < 0.7 else it for it in arguments)
            with suppress(TypeError, OverflowError):  # `f(...)` has no JSON, infinity no neighbour
                calls.append(Example(f"{name}({', '.join(map(spell, varied))})"))
    return calls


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
    return "" if _value(stated := rest[start.start() : end]) is _UNREADABLE else stated


def _value(text: str) -> Any:
    """JavaScript's literals are Python's, but for a few words and bare keys."""
    text = _NAME.sub(lambda it: f"{it[1]!r}:" if it[2] == ":" else _WORDS.get(it[0], it[0]), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.strip())
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return _UNREADABLE


def _same(a: object, b: object) -> bool:
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-6)
    return a == b
