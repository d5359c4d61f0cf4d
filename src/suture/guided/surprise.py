"""How unsure a model was of the code that it wrote, by the probabilities that came with it."""

import re
from collections.abc import Sequence

from suture.models.base import Token
from suture.source.layout import STRING

LIMIT = 5.0
"""Above this, most edits were wrong. docs/results.md has the count."""
PROSE_LIMIT = 9.0
"""All of a document's words count, but for its dates. Past this, a model was mostly rambling."""
DOCSTRING_LIMIT = 15.0
"""The same for a docstring, where the model puts the code into words of its own."""

_REMARKS = r'(?s:""".*?(?:"""|\Z)|/\*.*?\*/)|(?:#|//|\bimport ).*'
WORDING = re.compile(rf"{_REMARKS}|{STRING}")
"""Strings and comments don't count, as a message can be worded in many right ways."""
TEST_WORDING = re.compile(rf"{_REMARKS}|.*['\"`], *(?:async|function|\(?\w*\)? =>).*")
"""In a test, strings other than its title are the values that it expects."""


def of(text: str, tokens: Sequence[Token], free: re.Pattern[str] = WORDING) -> float:
    """Minus the logarithm of a reply's probability: 0 if the model could have written no other.

    What is `free` doesn't count. Some back ends leave tokens out, or give none, and the figure is
    then lower.
    """
    worded = {at for found in free.finditer(text) for at in range(*found.span())}
    total, end = 0.0, 0
    for token in tokens:
        if (start := text.find(token.text, end)) >= 0:
            end = start + len(token.text)
            if worded.isdisjoint(range(start, end)):
                total -= token.logprob
    return total
