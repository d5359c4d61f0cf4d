"""A test that a request names only to have it run, or to show a bug, is no place to edit.

It is evidence instead: the code that it uses is likely to be the place.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace

from suture.errors import Refused
from suture.guided import exact
from suture.guided.asking import Asker, choice_for
from suture.source.draft import Draft
from suture.source.index import Index
from suture.source.search import files, matches
from suture.source.search.request import Request

_MOST = 3
_LIKELY, _POSSIBLY = 0.4, 0.15
"""The chance of `run` that will do alone, and beside a second reading. SmolLM3 leans to `edit`."""
_FEW_WORDS = 4


def of(draft: Draft, request: Request) -> dict[str, str]:
    """The words that name a test or a file of tests, each with its code."""
    words = [it for it in request.paths if files.is_test_file(it)][:_MOST]
    if not words or request.frames or request.cited or exact.step_line(request.text):
        return {}
    try:
        named = files.named(draft, Request(" ".join(words)), ())
    except Refused:
        return {}  # several files have the name, which the paths beside the request may settle
    there = {it: p for it, p in named.items() if files.is_source(p) and files.exists(draft, p)}
    found = {word: draft.text(path) for word, path in there.items()}
    if names := [word for word in words if word.isidentifier()]:
        with closing(Index(draft.root, list(there.values()))) as index:
            tests = (it for name in names for it in index.named(name))
            found |= {it.symbol.short_name: matches.source_of(draft, it) for it in tests}
    return found


def is_to_run(asker: Asker, request: Request, word: str) -> bool:
    """Shown more than the clause with the word, a small model answers for the other clauses."""
    clause = next((it for it in _clauses(request.text) if word in it), word)
    prompt = choice_for("run", clause.strip(" .,;?!")[-200:], ["edit", "run"])
    reply = asker.once(replace(prompt, logprobs=True))
    if 0 < (chance := reply.chance_of("run")) < _POSSIBLY:
        return False
    asked = kind(asker, request.text)
    return asked == "repair" or (asked == "change" and (reply.text == "run" or chance > _LIKELY))


def kind(asker: Asker, request: str) -> str:
    """The model's view of a request. A `repair` asks for failing tests to be made to pass."""
    return asker.choose("trial/kind", request[:900], ("repair", "question", "change"))


def without(request: Request, words: Sequence[str]) -> Request:
    """Shown a test's name, a small model edits the test. A clause of a few words goes with it."""
    if not words:
        return request
    names = re.compile(rf"(?<![\w/])(?:(?:{'|'.join(map(re.escape, words))})(?:::)?)+(?!\w)")
    every = _clauses(request.text)
    kept = [it for it in every if not names.search(it) or len(it.split()) > _FEW_WORDS]
    return Request(names.sub("the tests", "".join(kept or every)).strip(" ,;"))


def uses(codes: Iterable[str]) -> set[str]:
    return {name for code in codes for name in re.findall(r"[\w$]+", code)}


def _clauses(text: str) -> list[str]:
    return re.split(r"(?<=[,.;?!])(?=\s)", text)
