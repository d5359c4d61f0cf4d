"""Swap one quoted text for another. No model is needed to type that."""

import re

from suture.guided import describe
from suture.guided.view import STRING
from suture.guided.writers.base import Attempt
from suture.source.model import Op

_STRING = re.compile(rf"""(?<![\w"'])[fFuU]?({STRING})""")
_SWAPS = r"change|reword|rephrase|replace|instead|rather|should (?:be|say|read)|[-=] >|typo|say"
_CONDITIONS = "if|only|unless|also|too|add|accept|allow|both|except|default|return|returns|raise"


def swapped(attempt: Attempt) -> bool:
    """Whether the request is just such a swap, and it was made."""
    request, symbol = attempt.step.request, attempt.symbol
    texts = [text for text in request.quoted if text != symbol.short_name]
    if len(texts) != 2 or not request.says(_SWAPS) or request.says(_CONDITIONS):
        return False
    source = attempt.draft.show(attempt.step.path, symbol.label)
    code = describe.without_docs(source)
    strings = [found[1] for found in _STRING.finditer(code)]
    present = [text for text in texts if any(_holds(each, text) for each in strings)]
    if len(present) != 1:
        return False
    (old,), (new,) = present, set(texts) - set(present)
    holders = [each for each in strings if _holds(each, old)]
    quote = holders[0][0]
    # Quotes, braces and percent signs mean something inside a string, so the model takes those.
    if len(holders) != 1 or re.search(rf"[{quote}{{}}%\\]", new) or code.count(holders[0]) != 1:
        return False
    line = next(line for line in code.split("\n") if holders[0] in line)
    if source.count(line) != 1:
        return False
    changed = line.replace(holders[0], quote + holders[0][1:-1].replace(old, new) + quote)
    attempt.draft.edit(attempt.step.path, Op.REPLACE, symbol.label, source.replace(line, changed))
    return True


def _holds(string: str, text: str) -> bool:
    inner = string[1:-1]
    return inner == text or (
        len(text) > 3 and bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", inner))
    )
