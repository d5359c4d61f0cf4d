"""Rank symbols by how much of a request's wording they account for."""

import glob
import math
import re
from collections import Counter
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import lru_cache

from suture.guided import describe
from suture.guided.request import STOP_WORDS, Request
from suture.guided.view import STRING
from suture.source.index import Found, split_words

# What a word is worth in each part of a symbol.
_NAME, _SUMMARY, _CODE, _PROSE, _OWNER = 1.0, 0.7, 0.5, 0.45, 0.4
_WHOLE_NAME = 0.3
_IRREGULAR = {"written": "write", "wrote": "write", "built": "build", "sent": "send"}


@lru_cache(maxsize=20_000)
def _root(word: str) -> str:
    word = re.sub(r"(?<=\w\w\w)our", "or", _IRREGULAR.get(word, word)).replace("ise", "ize")
    short = re.sub(r"(?:ations?|ings?|ed|ies|es|s|ly|ions?|ers?|e|y)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", short) if len(short) > 2 else word


def _roots(text: str) -> set[str]:
    return set(map(_root, split_words(text)))


def _share(term: str, roots: set[str], shortest: int) -> float:
    """Code abbreviates: `sep` is most of the way to "separator"."""
    if term in roots:
        return 1
    return 0.7 * any(term[:size] in roots for size in range(shortest, len(term)))


def coverage(request: Request, sources: Mapping[Found, str]) -> dict[Found, float]:
    """From 0 to about 1. A word counts for more in a name, and if few of the symbols have it."""
    terms = list(dict.fromkeys(_root(t) for t in request.terms if len(t) > 1))
    held = {found: _held(terms, found, source) for found, source in sources.items()}
    counts = Counter(term for each in held.values() for term in each)
    rarity = {term: math.log(1 + (len(held) + 5) / count) for term, count in counts.items()}
    # One word in common is no account of a request, even if it is the only one that is known.
    total = max(sum(rarity.values()), min(len(terms), 3) * math.log(len(held) + 6), 1)
    scores = {}
    for found, worths in held.items():
        own = _roots(found.symbol.short_name)
        spelled = sum(any(term.startswith(root) for term in terms) for root in own if len(root) > 2)
        fit = spelled / max(len(own), 1) * min(spelled, 3) / 3
        scores[found] = (
            sum(rarity[t] * worth for t, worth in worths.items()) / total + _WHOLE_NAME * fit
        )
    return scores


def phrases(request: Request, sources: Mapping[Found, str]) -> dict[Found, float]:
    """Up to 2: for code that holds runs of the request's words or could print a text that it
    quotes, and for a name that it spells out."""
    words = split_words(request.text)
    runs = {run for run in _runs(words) if not STOP_WORDS.issuperset(run)}
    shared = {
        found: runs & _runs(split_words(describe.without_docs(source).partition("\n")[2]))
        for found, source in sources.items()
    }
    counts = Counter(run for each in shared.values() for run in each)
    printers = [found for found, source in sources.items() if _could_print(source, request)]
    text, scores = f" {' '.join(words)} ", {}
    for found, each in shared.items():
        name = split_words(found.symbol.short_name)
        is_spelled = len(name) > 1 and f" {' '.join(name)} " in text
        is_spelled &= found.symbol.short_name not in request.text
        scores[found] = max(
            min(sum(0.7 / counts[run] for run in each), 2),
            1.5 * is_spelled,
            1 / len(printers) if found in printers else 0,
        )
    return scores


def _could_print(source: str, request: Request) -> bool:
    """Whether a string with gaps, such as "%d left", fits a text that the request quotes."""
    for string in re.findall(STRING, describe.without_docs(source)) if request.quoted else ():
        fixed = re.split(r"%[\d.]*[a-z]|\{[^{}]*\}", string[1:-1])
        if len(fixed) > 1 and re.search(r"[^\W\d]{2}", "".join(fixed)):
            pattern = "?*".join(map(glob.escape, fixed))
            if any(fnmatchcase(text, pattern) for text in request.quoted):
                return True
    return False


def _runs(words: list[str]) -> set[tuple[str, str, str]]:
    return set(zip(words, words[1:], words[2:], strict=False))


def _held(terms: list[str], found: Found, source: str) -> dict[str, float]:
    code = describe.without_docs(source)
    # A long text holds many words by chance.
    parts = [
        (_roots(found.symbol.short_name), _NAME, 3),
        (_roots(found.symbol.parent), _OWNER, 3),
        (_roots(describe.summary(source)), _SUMMARY, 4),
        *(
            (roots, worth * (20 / max(len(roots), 20)) ** 0.15, 4)
            for roots, worth in ((_roots(source), _PROSE), (_roots(code), _CODE))
        ),
    ]
    worths = {
        term: max(worth * _share(term, roots, shortest) for roots, worth, shortest in parts)
        for term in terms
    }
    return {term: worth for term, worth in worths.items() if worth}
