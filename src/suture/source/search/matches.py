"""Rank the symbols that a request may describe without naming them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from suture.source.draft import Draft
from suture.source.index import Found, Index, split_words
from suture.source.model import Symbol
from suture.source.python import facts
from suture.source.search import ranking
from suture.source.search.files import is_test_file
from suture.source.search.request import Request

_CLUE = 0.33
"""What one clue is worth, where accounting for every word of the request is worth about 1."""
_OPERATORS = {
    **{"==": "eq", "!=": "ne", "<=": "le", ">=": "ge", "<": "lt", ">": "gt"},
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"&": "and", "|": "or", "^": "xor", "@": "matmul"},
}
_ASIDE = re.compile(r"(^|/)(docs?|examples?|dist)/|\.(pyi|d\.ts|min\.js)$")
_BUILT_IN = re.compile(r"(?<![\w.])(len|iter|reversed|hash|bool|abs|repr|str)\(([a-z]+)\)")


def is_type(symbol: Symbol) -> bool:
    """Whether it has members. In JavaScript, a function with a capital is a constructor."""
    constructs = symbol.short_name[:1].isupper() and symbol.signature.startswith("function ")
    return constructs or symbol.kind in ("class", "struct", "enum", "interface", "trait", "impl")


def enclosing(draft: Draft, path: Path, name: str) -> str:
    """The closure or namespace that is, or holds, a dotted name, if new code near it joins that.

    Python's new functions go to the top level, as is its custom.
    """
    scopes = (s for s in draft.symbols(path) if s.kind in ("function", "module") and not is_type(s))
    around = [s.label for s in scopes if f"{name}.".startswith(f"{s.name}.")]
    return around[-1] if around and path.suffix not in (".py", ".pyi") else ""


def source_of(draft: Draft, found: Found) -> str:
    return draft.text(found.path)[found.symbol.start : found.symbol.end]


def code_of(draft: Draft, found: Found) -> str:
    return re.sub(r"(?m)^\s*(?:# |//).*|  # .*", "", facts.without_docs(source_of(draft, found)))


def is_documented(draft: Draft, found: Found) -> bool:
    head = draft.head(found.path, found.symbol)
    return bool(facts.summary(source_of(draft, found)) or re.search(r"/[/*]", head))


def ranked(
    draft: Draft, index: Index, request: Request, likely: Sequence[Found], homes: Sequence[Found]
) -> list[tuple[Found, float]]:
    """Evidence, summed: shared words, copied text, and names or syntax that point to a symbol.

    `likely` symbols share their name with a word of the request. `homes` are classes that it names.
    """
    special = special_methods(index, request)
    hits = _useful(draft, index.search([request.text], 80))[:40]
    members = [
        Found(home.path, symbol)
        for home in homes
        for symbol in draft.symbols(home.path)
        if symbol.parent == home.symbol.name
    ][:150]
    copied: Counter[Found] = Counter()
    named = {each.symbol.short_name for each in homes}
    for literal in [each for each in request.literals if each not in named][:12]:
        copied.update(_holders(draft, index, literal))
    pool = dict.fromkeys([*hits, *copied, *_useful(draft, [*likely, *special, *members])])
    sources = {each: source_of(draft, each) for each in pool}
    scores = ranking.coverage(request, sources)
    numbers = {number for number in request.numbers if len(number) > 1}
    callers = set()  # of something that the request names, and that nothing else here calls
    for word in (name.text for name in request.names if len(name.text) > 3):
        holders = [f for f, text in sources.items() if f".{word}(" in text]
        callers |= set(holders if len(holders) == 1 else ())
    for each in scores:
        clues = copied[each] + (each in special) + (each in members)
        clues += each in likely and not each.symbol.parent
        clues += each in callers
        scores[each] += _CLUE * clues + (0.2 / (hits.index(each) + 2) if each in hits else 0)
        if each.symbol.kind == "constant":
            value = each.symbol.signature.partition("=")[2]
            scores[each] += 2 * _CLUE * (value.strip(" ;") in numbers)
    return sorted(scores.items(), key=lambda pair: -pair[1])


def special_methods(index: Index, request: Request) -> list[Found]:
    """The methods that Python calls for the syntax in a request: `len(x)`, `a < b`."""
    called = (f"__{name}__" for name in re.findall(r"(?<![\w.])([a-z]+)\(", request.text))
    names = dict.fromkeys([*called, *operator_methods(request)])
    return [each for name in names for each in index.named(name)[:20]]


def operands(index: Index, request: Request) -> dict[str, Found]:
    """For `len(box)`: `__len__`, with the only Python class whose name ends in the word `box`."""
    found: dict[str, Found] = {}
    for call, word in _BUILT_IN.findall(request.text)[:3]:
        if index.containing(f"{call}({word})", 1):
            continue  # the request quotes the code
        classes = (f for f in index.search([word], 80) if f.symbol.kind == "class")
        own = [f for f in classes if split_words(f.symbol.name)[-1] == word]
        own = [f for f in own if f.symbol.name.lower() == word] or own
        found |= {f"__{call}__": f for f in own if len(own) == 1 and f.path.suffix == ".py"}
    return found


def operator_methods(request: Request) -> list[str]:
    """The names of the methods behind the operators that a request writes as code."""
    marks = re.findall(r"(?<=[)\]]) (\S\S?) (?=\w)|`(?:\w+ )?(\W\W?)(?: \w+)?`", request.text)
    names = [_OPERATORS.get("".join(mark).strip()) for mark in marks]
    loops = re.findall(r"`(for )?[^`\s]+ in [\w.]+:?`", request.text)
    names += ["iter" if loop else "contains" for loop in loops]
    return [f"__{name}__" for name in dict.fromkeys(names) if name]


def _holders(draft: Draft, index: Index, literal: str) -> dict[Found, float]:
    """The symbols that hold the longest piece of a text. Rare text in code counts most."""
    for text, share in _pieces(literal):
        if holders := _useful(draft, index.containing(text)):
            in_code = [f for f in holders if text in code_of(draft, f)]
            return {
                each: (1 + share) / len(in_code) if each in in_code else share / len(holders)
                for each in holders
            }
    return {}


def _pieces(literal: str) -> list[tuple[str, float]]:
    """The text, then ever shorter runs of its words: a message is often built from parts."""
    words = literal.split()[:12]
    runs = [
        (" ".join(words[i : i + size]), size / len(words))
        for size in range(len(words), 1, -1)
        for i in range(len(words) - size + 1)
    ]
    whole = [(literal, 1.0)] if len(literal) > 2 else []
    return [*whole, *(run for run in runs if len(run[0]) > 7)][:30]


def _useful(draft: Draft, found: Sequence[Found]) -> list[Found]:
    """Code that does something, and tests only if there is nothing else."""
    useful = [
        each
        for each in found
        if each.symbol.kind not in ("class", "impl", "module")
        and each.symbol.short_name not in ("__all__", "__slots__")
        and each.symbol.role not in ("overload", "prototype")
    ]
    return [each for each in useful if not is_aside(draft, each)] or useful


def is_aside(draft: Draft, found: Found) -> bool:
    """Whether a symbol only exercises, describes or imports the code, or was compiled from it, and
    so is seldom what is meant."""
    path = draft.root.show(found.path)
    if path.endswith("js") and "\n//# sourceMappingURL=" in draft.text(found.path):
        return True
    if found.symbol.kind == "constant" and re.search(r"= require\(", source_of(draft, found)):
        return True
    return is_test_file(path) or bool(_ASIDE.search(path))


def parameters(symbol: Symbol) -> str:
    """Roughly, in any language: without defaults, types after a colon, or the receiver."""
    taken = re.search(rf"{re.escape(symbol.short_name)}[^(]*\((.*)\)", symbol.signature)
    listed = re.sub(r"\s*[:=][^,]*", "", re.sub(r"\[[^()]*\]", "", taken[1])) if taken else ""
    each = map(str.strip, listed.split(","))
    return ", ".join(it for it in each if it.lstrip("&") not in ("", "self", "cls"))
