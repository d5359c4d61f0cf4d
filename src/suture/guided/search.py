"""Find the symbol that a request describes without naming it."""

import re
from collections import Counter
from collections.abc import Sequence

from suture.errors import Refused
from suture.guided import describe, grammar
from suture.guided.asking import Asker
from suture.guided.request import Request, stem
from suture.source.draft import Draft
from suture.source.index import Found, Index, split_words
from suture.source.model import Symbol

NONE = "none of these"
_CANDIDATES = 4
_CLEAR_LEAD = 1.0
_TEST_FILE = re.compile(
    r"(^|/)(tests?|testing|docs?|examples?)/|(^|/)test_|_test\.|\.test\.|\.pyi$"
)
_ERROR = r"\w+(?:Error|Exception|Warning): "


def is_test(path: str) -> bool:
    """Whether a file only exercises or describes the code, and so is seldom what is meant."""
    return bool(_TEST_FILE.search(path))


def is_type(symbol: Symbol) -> bool:
    """Whether it has members. In JavaScript, a function with a capital is a constructor."""
    constructs = symbol.short_name[:1].isupper() and symbol.signature.startswith("function ")
    return constructs or symbol.kind in ("class", "struct", "enum", "interface", "trait", "impl")


def literals(request: Request) -> list[str]:
    """Text that the request copies from the code, or from what the code prints."""
    messages = re.findall(rf"{_ERROR}([^\n\"]{{8,}})", request.text)
    code = [m.text for m in request.mentions if m.is_code and not grammar.is_vocabulary(m)]
    return list(dict.fromkeys([*request.quoted, *messages, *code]))


def pieces(literal: str) -> list[tuple[str, float]]:
    """The text, then ever shorter runs of its words: a message is often built from parts."""
    words = re.sub(f"^{_ERROR}", "", literal).split()[:12]
    runs = [
        (" ".join(words[i : i + size]), size / len(words))
        for size in range(len(words), 1, -1)
        for i in range(len(words) - size + 1)
    ]
    whole = [(literal, 1.0)] if len(literal) > 2 else []
    return [*whole, *(run for run in runs if len(run[0]) > 7)][:30]


class Search:
    def __init__(self, draft: Draft, index: Index, asker: Asker) -> None:
        self._draft, self._index, self._asker = draft, index, asker

    def source(self, found: Found) -> str:
        return self._draft.document(found.path).text[found.symbol.start : found.symbol.end]

    def code(self, found: Found) -> str:
        return describe.without_docs(self.source(found))

    def find(
        self, request: Request, within: Found | None = None, likely: Sequence[Found] = ()
    ) -> Found:
        """Code decides where its evidence is clear. Otherwise the model picks among the best."""
        scores = self.scored(request, within, likely)
        if not scores:
            raise Refused("Nothing in the code matches the request. Name the function to change.")
        (best, top), *rest = scores.most_common(_CANDIDATES)
        if top - (rest[0][1] if rest else 0.5) >= _CLEAR_LEAD:
            return best
        return self._pick(request, [best, *(each for each, score in rest if score > top / 4)])

    def scored(
        self, request: Request, within: Found | None = None, likely: Sequence[Found] = ()
    ) -> "Counter[Found]":
        """Evidence, summed: rank by words (up to 1), a name that fits (1) and copied text (2)."""
        scores: dict[Found, float] = {}
        found = self._index.search(request.terms, 400 if within else 40)
        for rank, each in enumerate(self._allowed(found, within)[:20]):
            scores[each] = 2 / (rank + 2)
        for each in self._allowed(likely, within):
            scores[each] = scores.get(each, 0) + 0.3
        for literal in literals(request):
            for each, worth in self._holders(literal, within).items():
                scores[each] = scores.get(each, 0) + worth
        stems = {stem(term) for term in request.terms}
        numbers = re.findall(r"(?<![\w.])\d[\d.]*\d\b", request.text)
        for each in scores:
            words = {stem(word) for word in split_words(each.symbol.short_name)}
            fit = len(words & stems) / max(len(words), 1)
            scores[each] += fit * min(len(words & stems), 3) / 3
            if each.symbol.kind == "constant":
                value = each.symbol.signature.partition("=")[2].strip()
                scores[each] += 0.7 * (value in numbers)
        return Counter(scores)

    def _holders(self, literal: str, within: Found | None) -> dict[Found, float]:
        """The symbols that hold the longest piece of a text. Rare text in code counts most."""
        for text, share in pieces(literal):
            if holders := self._allowed(self._index.containing(text), within):
                in_code = [each for each in holders if text in self.code(each)]
                return {
                    each: (1 + share) / len(in_code) if each in in_code else share / len(holders)
                    for each in holders
                }
        return {}

    def _allowed(self, found: Sequence[Found], within: Found | None) -> list[Found]:
        if within:
            inside = f"{within.symbol.name}."
            found = [f for f in found if f.path == within.path and f.symbol.name.startswith(inside)]
        useful = [
            each
            for each in found
            if each.symbol.kind not in ("class", "impl", "module")
            and each.symbol.short_name != "__all__"
            and each.symbol.role not in ("overload", "prototype")
        ]
        return [f for f in useful if not is_test(self._draft.root.show(f.path))] or useful

    def _pick(self, request: Request, candidates: list[Found]) -> Found:
        by_name = {each.symbol.label: each for each in reversed(candidates)}
        lines = [describe.candidate(self.source(each), each.symbol, request) for each in candidates]
        self._asker.progress.stage("Finding the place")

        def ask(listing: list[str]) -> str:
            question = "\n".join([f"Request: {request.text}", "", *listing])
            return self._asker.choose("pick", question, [*by_name, NONE])

        answer = ask(lines)
        # A small model's choice is weak evidence. Against the ranking, it must hold in any order.
        if answer in by_name and by_name[answer] != candidates[0] and ask(lines[::-1]) != answer:
            answer = NONE
        if answer not in by_name:
            raise Refused(
                f"It isn't clear what to change. Nearest: {', '.join(reversed(by_name))}. "
                "Name the function in the request."
            )
        return by_name[answer]
