"""The special methods that a request means by Python's syntax: `len(x)`, `a in b`, `a < b`."""

import re

from suture.guided.request import Mention, Request

_BUILTINS = "len str repr hash abs iter bool int float bytes reversed round next".split()
_OPERATORS = {
    **{"==": "eq", "!=": "ne", "<=": "le", ">=": "ge", "<": "lt", ">": "gt"},
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"&": "and", "|": "or", "^": "xor", "@": "matmul"},
    **{"+=": "iadd", "-=": "isub", "*=": "imul", "|=": "ior", "&=": "iand"},
}
_OPERATOR = "|".join(map(re.escape, sorted(_OPERATORS, key=len, reverse=True)))
_MANAGER = r"(?:be|as|make \S+|into) a context manager|(?:used|usable|work) in a (?:with|\") \w+"
_WORDS = {
    "hash": r"(?:un)?hashable|hashing|(?:dict|dictionary) keys?|in a set",
    "repr": r"reprs?|debugger|repl|(?:prints?|printed) as|is printed",
    "contains": r"membership|in operator",
    "iter": r"(?:not|be|it|them|make \S+) iterable|iterate over|loop over|iterating|looping over",
    "bool": r"truthy|falsy|falsey|truthiness",
    "getitem": r"subscriptable|indexable|indexing|slicing|square (?:- )?brackets?",
    "str": r"printing|print an?|(?:prints?|printed) as",
    "eq": r"(?:be|compare|compares|count as) equal(?! to)|equality",
    "call": r"(?:not|be|make \S+) callable",
    "enter": _MANAGER,
    "exit": _MANAGER,
    "lt": r"sortable|orderable",
}
_ARITHMETIC = {
    "mul": r"multiplying|multiplication",
    "truediv": r"dividing an?|dividing by",
    "sub": r"subtracting|subtraction",
    "add": r"adding two",
    "neg": r"negating|negation",
}
_SYNTAX = {
    "iter": r"\bfor \w+(?:, ?\w+)* in \w+(?:`|:|\s+(?:should|to|work))",
    "contains": r"`(?!for )[^`]* in [\w.]+`|[`'\"]in[`'\"]|\b\w+['\"]? in \w+ (?:should|to) work",
    "repr": r"<[\w.]+ object at |<[A-Z]\w+ [^<>]*>",
    "str": r"\bprint\(\w",
    "delitem": r"\bdel \w+\[",
    "setitem": r"\w\[[^\]]+\] = \S+ (?:should|to) work",
    "neg": r"`-\w+`",
}


def implied(request: Request, *, in_words: bool = True) -> list[str]:
    """The likeliest first. Arithmetic `in_words` may as well be about numbers in some method."""
    text = request.text
    found = [name for name in _BUILTINS if re.search(rf"(?<![\w.]){name}\(", text)]
    found += [name for name, cue in _SYNTAX.items() if re.search(cue, text)]
    found += [name for name, cue in _WORDS.items() if request.says(cue)]
    found += [name for name, cue in _ARITHMETIC.items() if in_words and request.says(cue)]
    written = rf"`\w+ ({_OPERATOR}) [^`]+`|\) ({_OPERATOR}) \w+[(.]|`({_OPERATOR})`"
    written += r"|\b\w+ (==|!=) (?:None|[a-z]\w*) (?:is|gives|returns|raises|should|fails|blows)"
    spoken = rf"(?:support|supports|with|the|and|using) ({_OPERATOR})(?=[ ,.]|$)"
    for groups in re.findall(f"{written}|{spoken}", text):
        found.append(_OPERATORS["".join(groups)])
    return [f"__{name}__" for name in dict.fromkeys(found)]


def applied_to(request: Request, mention: Mention) -> str:
    """The method behind the operator that follows a call, as in `Size(1) < Size(2)`."""
    found = re.match(rf" ({_OPERATOR}) ", request.text[mention.end :])
    return f"__{_OPERATORS[found[1]]}__" if found and mention.arguments is not None else ""
