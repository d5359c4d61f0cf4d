"""Score code and text by how much of a request's wording they account for."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing

from suture.source.index import Found, split_words
from suture.source.python import facts
from suture.source.search.request import Request

# What a word is worth in each part of a symbol.
_NAME, _SUMMARY, _CODE, _PROSE, _OWNER = 1.0, 0.7, 0.5, 0.45, 0.4
_WHOLE_NAME = 0.3
_STEMS: dict[str, str] = {}


def stems(text: str) -> set[str]:
    """A text's words as the index stems them. Those of one or two letters say little."""
    words = {word for word in split_words(text) if len(word) > 2 or not word.isascii()}
    _learn(words)
    return {_STEMS[word] for word in words}


def share(text: str, request: Request) -> float:
    """How much of a text's wording a request has, from 0 to 1."""
    words = stems(text)
    return len(words & stems(request.text)) / max(len(words), 1)


def _learn(words: Iterable[str]) -> None:
    if not (new := [word for word in words if word not in _STEMS]):
        return
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("create virtual table words using fts5(word, tokenize = 'porter')")
        db.execute("create virtual table stems using fts5vocab(words, 'instance')")
        db.executemany("insert into words(rowid, word) values (?, ?)", enumerate(new))
        found = dict(db.execute("select doc, term from stems"))
    _STEMS.update({word: found.get(row, word) for row, word in enumerate(new)})


def passages(
    request: Request,
    texts: Sequence[str],
    rarity_from: Sequence[str] = (),
    names: Sequence[str] = (),
) -> list[float]:
    """A score for each line or paragraph. Rare words count more, and copied text most.

    `names` count as copied where they stand as whole words, in the same letter case.
    """
    _learn(set(split_words(" ".join(texts))))
    terms, exact = stems(request.text), [*request.literals, *request.numbers]
    exact += [word for word in request.paths if "-" in word]

    def clues(text: str) -> set[str]:
        copied = [each for each in exact if _holds(text, each)]
        copied += [it for it in names if re.search(rf"(?<!\w){re.escape(it)}\b", text)]
        return (terms & stems(text)) | {f'"{each}' for each in copied}

    every = rarity_from or texts
    counts = Counter(clue for text in every for clue in clues(text))
    worth = {c: math.log(1 + len(every) / n) * (3 if c[0] == '"' else 1) for c, n in counts.items()}
    return [sum(worth.get(clue, 0) for clue in clues(text)) for text in texts]


def _holds(text: str, literal: str) -> bool:
    if literal.isdigit():
        return len(literal) > 1 and bool(re.search(rf"(?<![\w.]){literal}(?![\w.])", text))
    return literal in text if len(literal) > 2 else f'"{literal}"' in text.replace("'", '"')


def coverage(request: Request, sources: Mapping[Found, str]) -> dict[Found, float]:
    """From 0 to about 1. A word counts for more in a name, and if few of the symbols have it."""
    _learn(set(split_words(" ".join(sources.values()))))
    terms = stems(request.text)
    held = {found: _held(terms, found, source) for found, source in sources.items()}
    counts = Counter(term for each in held.values() for term in each)
    rarity = {term: math.log(1 + (len(held) + 5) / count) for term, count in counts.items()}
    # One word in common is no account of a request, even if it is the only one that is known.
    total = max(sum(rarity.values()), min(len(terms), 3) * math.log(len(held) + 6), 1)
    scores = {}
    for found, worths in held.items():
        own = stems(found.symbol.short_name)
        spelled = sum(any(term.startswith(stem) for term in terms) for stem in own)
        fit = spelled / max(len(own), 1) * min(spelled, 3) / 3
        shared = sum(rarity[term] * worth for term, worth in worths.items())
        scores[found] = shared / total + _WHOLE_NAME * fit
    return scores


def _held(terms: set[str], found: Found, source: str) -> dict[str, float]:
    long_parts = ((stems(source), _PROSE), (stems(facts.without_docs(source)), _CODE))
    parts = [
        (stems(found.symbol.short_name), _NAME),
        (stems(found.symbol.parent), _OWNER),
        (stems(facts.summary(source)), _SUMMARY),
        # A long text holds many words by chance.
        *((each, worth * (20 / max(len(each), 20)) ** 0.15) for each, worth in long_parts),
    ]
    worths = {term: max(worth * (term in known) for known, worth in parts) for term in terms}
    return {term: worth for term, worth in worths.items() if worth}
