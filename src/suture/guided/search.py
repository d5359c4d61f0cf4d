"""Find the symbol that a request describes without naming it."""

import re
from collections import Counter
from collections.abc import Sequence

from suture.errors import Refused
from suture.guided import describe, grammar, protocols, ranking
from suture.guided.asking import Asker
from suture.guided.request import Request
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.model import Symbol

_CANDIDATES = 4
_CLUE = 0.33
"""What one clue is worth, where accounting for every word of the request is worth about 1."""
_CLEAR_LEAD = 1.5
_PLAUSIBLE = 0.35
_ENOUGH = 0.5
_TEST_FILE = re.compile(
    r"(^|/)(tests?|testing|docs?|examples?)/|(^|/)test_|_test\.|\.test\.|\.pyi$"
)
_NUMBER = r"(?<![\w.])\d[\d.]*\d\b"
_OF_A_VALUE = (
    r"constant|defaults?|limit|setting|^set|bump|increase|lower|(?:list|table|map|tuple) of"
    r"|^add .* to the \w+s$"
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
    plain = (m for m in request.mentions if m.follows("the") and m.precedes("calls?|variable"))
    return list(dict.fromkeys([*request.quoted, *messages, *code, *(m.text for m in plain)]))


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


def _has_the_default(request: Request, symbol: Symbol) -> bool:
    """Whether the request is about the default of a parameter that this function gives one."""
    optional = re.findall(r"[(,] ?(\w+)(?:: [^=(),]+)? ?=", symbol.signature)
    return symbol.kind != "constant" and any(
        request.says(f"default(?: value)?(?: for| of)? {name}|{name} (?:should )?defaults?")
        for name in map(str.lower, optional)
    )


def _nested(one: Found, other: Found) -> bool:
    names = sorted([one.symbol.name, other.symbol.name])
    return one.path == other.path and names[1].startswith(f"{names[0]}.")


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
        """Code decides where its evidence is clear. Otherwise the model must agree with it."""
        scores = self.scored(request, within, likely)
        if not scores:
            raise Refused("Nothing in the code matches the request. Name the function to change.")
        (best, top), *others = scores.most_common()
        rest = [(each, score) for each, score in others if not _nested(each, best)]
        if top >= _ENOUGH and top >= _CLEAR_LEAD * (rest[0][1] if rest else 0):
            return best
        candidates = [best, *(each for each, _ in rest[: _CANDIDATES - 1])]
        # A small model's choice is weak evidence: it can confirm the ranking, but not overrule it.
        if top >= _PLAUSIBLE and self._pick(request, candidates) == best.symbol.label:
            return best
        nearest = ", ".join(dict.fromkeys(each.symbol.label for each in candidates))
        raise Refused(
            f"It isn't clear what to change. Nearest: {nearest}. Name the function in the request."
        )

    def scored(
        self, request: Request, within: Found | None = None, likely: Sequence[Found] = ()
    ) -> "Counter[Found]":
        """Evidence, summed: shared words, copied text, and names or syntax that point to it."""
        special = [f for name in protocols.implied(request) for f in self._index.named(name)]
        hits = self._allowed(self._index.search(request.terms, 400 if within else 80), within)[:40]
        copied: Counter[Found] = Counter()
        for literal in literals(request):
            copied.update(self._holders(literal, within))
        pool = dict.fromkeys([*hits, *copied, *self._allowed([*likely, *special[:40]], within)])
        sources = {each: self.source(each) for each in pool}
        scores, phrases = ranking.coverage(request, sources), ranking.phrases(request, sources)
        numbers = set(re.findall(_NUMBER, request.text))
        for each in scores:
            text = max(copied[each], phrases[each])
            scores[each] += _CLUE * (
                text + (each in likely) + (each in special) * (2 if within else 1)
            )
            scores[each] += 0.2 / (hits.index(each) + 2) if each in hits else 0
            scores[each] += 2 * _CLUE * _has_the_default(request, each.symbol)
            if each.symbol.kind == "constant":
                value = each.symbol.signature.partition("=")[2]
                scores[each] *= 1 if request.says(_OF_A_VALUE) else 0.6
                scores[each] += _CLUE * bool(numbers & set(re.findall(_NUMBER, value)))
                scores[each] += _CLUE * (value.strip() in numbers)
            elif each.symbol.role == "getter":
                scores[each] *= 0.8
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
            and each.symbol.short_name not in ("__all__", "__slots__")
            and each.symbol.role not in ("overload", "prototype")
        ]
        return [f for f in useful if not is_test(self._draft.root.show(f.path))] or useful

    def _pick(self, request: Request, candidates: list[Found]) -> str:
        lines = [describe.candidate(self.source(each), each.symbol, request) for each in candidates]
        question = "\n".join(
            ["Code:", *lines, "", f"Request: {request.text}", "", "Which one has to be edited?"]
        )
        self._asker.progress.stage("Finding the place")
        labels = [*dict.fromkeys(each.symbol.label for each in candidates), "none"]
        return self._asker.choose("pick", question, labels, "The code to edit is `")
