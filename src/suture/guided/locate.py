"""Find what a request is about: by its names, then by its quoted text, then by ranked search."""

import builtins
import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from suture.errors import Refused
from suture.guided import describe
from suture.guided.asking import Asker
from suture.guided.request import STOP_WORDS, Mention, Request, stem
from suture.source.draft import Draft
from suture.source.index import Found, Index, split_words
from suture.source.root import Root

KINDS = "function|func|fn|method|property|class|constant|helper|decorator|generator|struct|macro"
ARTICLES = "(?: (?:the|a|an|our|its|that|this|old|existing|unused|private|both))*"
_SUBJECT_OF = (
    "should|shouldn't|must|needs?|ought|has to|is|isn't|does|doesn't|returns|raises|crashes|fails"
    "|gives|takes|can|can't|currently|always|never|throws|accepts|breaks|ignores|has|:|'s"
)
_OBJECT_OF = (
    "in|inside|of|to|for|from|on|make|fix|let|have|give|change|update|remove|delete|drop|rename"
    "|move|document|annotate|is|after|before|above|below|modify|rewrite|edit|need|find|teach"
)
# What follows one of these is something to use or compare with, not the place to edit.
_REFERS = (
    "use|uses|using|call|calls|calling|like|as|with|via|than|instead of|after|before|above|below"
    "|next to|by|through|return|returns|raise|raises|raising|throw|reuse|reusing|delegate to|into"
    "|similar to|based on|match|matches|wraps|wrapping|not|except|unlike|@|="
)
_CANDIDATES = 4
_TEST_FILE = re.compile(
    r"(^|/)(tests?|testing|docs?|examples?)/|(^|/)test_|_test\.|\.test\.|\.pyi$"
)


@dataclass(frozen=True)
class Named:
    """A mention, and the symbols that have its name."""

    mention: Mention
    found: tuple[Found, ...]

    @property
    def is_reference(self) -> bool:
        opens = self.mention.follows(r"^(?:when|if|on)? ?(?:i |you |we )?(?:call|calling|using)")
        return not opens and self.mention.follows(f"(?:{_REFERS}){ARTICLES}(?: (?:{KINDS}))?")


def is_subject(mention: Mention) -> bool:
    """Whether a word stands where only the name of the thing to edit would."""
    opening = r"(?:^|[.;!?] )(?:please |pls |can you |could you )?"
    if mention.precedes(KINDS) and mention.follows("the|^"):
        return True
    if mention.follows(f"(?:(?:{_OBJECT_OF})(?: the)?|the|^) ?(?:{KINDS})"):
        return True
    if re.search(rf"{opening}$", f"{mention.before} ".lstrip()):
        return mention.precedes(_SUBJECT_OF)
    if re.search(rf"{opening}(?:make|let|have|in|give|teach)$", mention.before):
        return not mention.precedes("sure")
    return False


class Locator:
    def __init__(self, draft: Draft, index: Index, asker: Asker) -> None:
        self.draft, self.index, self.asker = draft, index, asker

    def named(self, request: Request) -> list[Named]:
        """The mentions that do name a symbol. A plain word counts only where a name would fit."""
        named: list[Named] = []
        for each in self.known(request.mentions):
            mention = each.mention
            listed = bool(named) and _joined(request, named[-1].mention, mention)
            if listed or _stands_as_name(each):
                named.append(each)
        return named

    def known(self, mentions: Sequence[Mention]) -> list[Named]:
        return [Named(mention, found) for mention in mentions if (found := self.lookup(mention))]

    def lookup(self, mention: Mention) -> tuple[Found, ...]:
        *qualifiers, short = [part for part in mention.parts if part not in ("self", "cls")] or [""]
        same = [each for each in self.index.named(short) if _qualifies(each, qualifiers)]
        if "#" in mention.text:
            number = "#" + mention.text.partition("#")[2]
            same = [each for each in same if each.symbol.label.endswith(number)]
        exact = [each for each in same if each.symbol.short_name == short]
        loose = mention.is_code or is_subject(mention) or not mention.before
        return tuple(exact or (same if loose else ()))

    def targets(self, request: Request) -> list[Found]:
        """What the request is to be applied to: one symbol, or several that it lists."""
        named = self.named(request)
        self.refuse_missing(request, named)
        chosen = _main_mentions(request, named)
        if not chosen:
            return [self.search(request)]
        owners = [each.found for each in named if each not in chosen]
        return list(dict.fromkeys(self.one_of(each, request, owners) for each in chosen))

    def refuse_missing(self, request: Request, named: Sequence[Named]) -> None:
        """A name that stands as the thing to edit, and that nothing has, ends the request."""
        known = {each.mention for each in named}
        direct = [each for each in named if not each.is_reference]
        for mention in request.mentions:
            listed = any(
                _joined(request, each.mention, mention) or _joined(request, mention, each.mention)
                for each in direct
                if mention.is_code and each.mention.is_code and not each.mention.follows("to")
            )
            only_classes = all(each.found[0].symbol.kind == "class" for each in direct)
            if mention in known or _is_vocabulary(mention) or not (only_classes or listed):
                continue
            if self._is_missing(mention, listed):
                raise self.missing(mention.text)

    def missing(self, name: str) -> Refused:
        files = self.index.files
        where = self.draft.root.show(files[0]) if len(files) == 1 else "The project"
        nearest = self.index.nearest(name)
        advice = f" Nearest: {', '.join(nearest)}." if nearest else ""
        return Refused(f"{where} defines nothing named {name}.{advice}")

    def _is_missing(self, mention: Mention, listed: bool) -> bool:
        if self.lookup(mention) or Named(mention, ()).is_reference:
            return False
        is_variable = mention.precedes("argument|parameter|param|arg|option|flag|attribute|key")
        if not mention.is_code:
            word = mention.text.lower()
            plain = word in STOP_WORDS or word.endswith(("ing", "s")) or mention.quote
            return is_subject(mention) and not plain and not self._is_variable(mention.text)
        placed = is_subject(mention) or listed or mention.follows(f"^|(?:{_OBJECT_OF}){ARTICLES}")
        if not placed or is_variable or (mention.quote not in ("", "`") and mention.follows("to")):
            return False
        return mention.arguments is not None or not self._is_variable(mention.short_name)

    def _is_variable(self, name: str) -> bool:
        """Whether the code assigns or takes something of this name, so it is no missing symbol."""
        use = re.compile(rf"\b{re.escape(name)}\s*=|[(,]\s*\**{re.escape(name)}\s*[,):]")
        return any(use.search(self.source(each)) for each in self.index.containing(name, 20))

    def source(self, found: Found) -> str:
        return self.draft.document(found.path).text[found.symbol.start : found.symbol.end]

    def one_of(
        self, named: Named, request: Request, owners: Sequence[Sequence[Found]] = ()
    ) -> Found:
        """The one symbol that a mention means, by what else the request says."""
        parents = {(each.path, each.symbol.name) for found in owners for each in found}
        role = next((word for word in ("setter", "deleter") if request.says(word)), "getter")
        stems = {stem(term) for term in request.terms}
        left = list(named.found)
        for preferred in (
            lambda f: (f.path, f.symbol.parent) in parents,
            lambda f: f.symbol.role != "overload",
            lambda f: f.symbol.role == role,
            lambda f: not _TEST_FILE.search(self.draft.root.show(f.path)),
            lambda f: (
                request.says(f"{f.symbol.kind} {f.symbol.short_name.lower()}")
                or named.mention.precedes(f.symbol.kind)
            ),
            lambda f: any(text in self.source(f) for text in _literals(request, [named])),
            lambda f: not f.symbol.parent,
            lambda f: request.holds(f.path.stem),
            lambda f: stems >= {stem(word) for word in split_words(f.symbol.parent)},
        ):
            left = list(filter(preferred, left)) or left
        if len(left) == 1:
            return left[0]
        choices = ", ".join(
            f"{f.symbol.label} ({self.draft.root.show(f.path)}:{f.symbol.start_line})"
            for f in left[:8]
        )
        raise Refused(f"{named.mention.text} can mean {choices}. Name one, or give its file.")

    def search(self, request: Request, within: Found | None = None) -> Found:
        """The symbol that a request describes without naming it."""
        candidates = self._by_literals(request, within)
        if len(candidates) != 1:
            ranked = self.ranked(request, within)
            both = [each for each in ranked if each in candidates]
            candidates = list(dict.fromkeys([*both, *candidates])) or ranked
        if not candidates:
            raise Refused("Nothing in the code matches the request. Name the function to change.")
        return self._pick(request, candidates[:_CANDIDATES])

    def _allowed(self, found: Sequence[Found], within: Found | None) -> list[Found]:
        if within:
            inside = f"{within.symbol.name}."
            found = [f for f in found if f.path == within.path and f.symbol.name.startswith(inside)]
        useful = [
            each
            for each in found
            if each.symbol.kind != "class"
            and each.symbol.short_name != "__all__"
            and each.symbol.role != "overload"
        ]
        product = [f for f in useful if not _TEST_FILE.search(self.draft.root.show(f.path))]
        return product or useful

    def _by_literals(self, request: Request, within: Found | None) -> list[Found]:
        """The symbols that hold the most of the request's quoted text and code, in their code."""
        scores: dict[Found, float] = {}
        for literal in _literals(request, ()):
            for text, weight in _pieces(literal):
                if holders := self._allowed(self.index.containing(text), within):
                    for each in holders:
                        in_code = text in describe.without_docs(self.source(each))
                        gain = weight * (1 if in_code else 0.9) / len(holders)
                        scores[each] = scores.get(each, 0) + gain
                    break
        best = max(scores.values(), default=0)
        return [each for each, score in scores.items() if score == best and score > 0.1]

    def ranked(self, request: Request, within: Found | None = None) -> list[Found]:
        return self._allowed(self.index.search(request.terms, 400 if within else 30), within)

    def _pick(self, request: Request, candidates: list[Found]) -> Found:
        if len(candidates) == 1 and _literals(request, ()):
            return candidates[0]
        by_name = {each.symbol.label: each for each in reversed(candidates)}
        listing = "\n".join(describe.candidate(self.draft, each, request) for each in candidates)
        self.asker.progress.stage("Finding the place")
        question = f"Request: {request.text}\n\n{listing}"
        answer = self.asker.choose("pick", question, [*by_name, "none of these"])
        if answer not in by_name:
            raise Refused(
                f"It isn't clear what to change. Nearest: {', '.join(reversed(by_name))}. "
                "Name the function in the request."
            )
        return by_name[answer]


def _qualifies(found: Found, qualifiers: list[str]) -> bool:
    """Whether `Box.size` or `shapes.Box.size` fits a symbol whose last part matches."""
    owners = found.symbol.name.split(".")[:-1]
    known = [part.lower() for part in (*found.path.parent.parts, found.path.stem, *owners)]
    return all(qualifier.lower() in known for qualifier in qualifiers)


def _is_vocabulary(mention: Mention) -> bool:
    """Words of the language itself, and of talk about code."""
    text = mention.text
    if keyword.iskeyword(text) or re.fullmatch(rf"{KINDS}|\w+(?:Error|Exception|Warning)", text):
        return True
    return hasattr(builtins, text) and not text.startswith("__")


def _stands_as_name(named: Named) -> bool:
    mention = named.mention
    if mention.is_code:
        return True
    if mention.quote:
        return mention.follows(f"^|(?:in|inside|of|fix|remove|delete|rename|{KINDS})")
    if is_subject(mention) or (mention.precedes(KINDS) and not mention.follows("a|an")):
        return True
    if mention.text.lower() in STOP_WORDS:
        return mention.follows("call|calls") and not mention.precedes("the|a|an")
    capital = bool(mention.before) and not mention.text.islower()
    if capital or (
        mention.precedes(f"(?:and \\S+ )?(?:{_SUBJECT_OF})") and not mention.follows("the|a|an")
    ):
        return True
    if not mention.before:
        return not mention.precedes('the|a|an|all|"')
    return mention.follows(f"{_OBJECT_OF}|{_REFERS}|when|calling")


def _joined(request: Request, first: Mention, second: Mention) -> bool:
    between = request.text[first.end : second.start]
    joiner = r"\s*(?:,|,?\s*(?:and|&|/|\+|or)\s*(?:in |to |also )?)\s*"
    return first.end <= second.start and bool(re.fullmatch(joiner, between))


def _main_mentions(request: Request, named: Sequence[Named]) -> list[Named]:
    """The first list of names that are neither referred to nor merely the home of another."""
    groups: list[list[Named]] = []
    for each in named:
        if groups and _joined(request, groups[-1][-1].mention, each.mention):
            groups[-1].append(each)
        else:
            groups.append([each])
    direct = [group for group in groups if not group[0].is_reference]
    parents = {(f.path, f.symbol.parent) for group in direct for n in group for f in n.found}

    def rank(group: list[Named]) -> tuple[bool, bool, bool]:
        first = group[0]
        is_home = any((f.path, f.symbol.name) in parents for f in first.found)
        sure = first.mention.is_code or is_subject(first.mention) or len(group) > 1
        is_error = first.mention.text.endswith(("Error", "Exception")) and len(direct) > 1
        return is_error, is_home, not sure

    return min(direct, key=rank, default=[])


def _literals(request: Request, named: Sequence[Named]) -> list[str]:
    """Text that the request copies from the code, or from what the code prints."""
    names = {each.mention.text for each in named}
    messages = re.findall(r"\w+(?:Error|Exception|Warning): ([^\n\"]{8,})", request.text)
    code = [m.text for m in request.mentions if m.is_code and not _is_vocabulary(m)]
    return [t for t in dict.fromkeys([*request.quoted, *messages, *code]) if t not in names]


def _pieces(literal: str) -> list[tuple[str, float]]:
    """The text, then ever shorter runs of its words: a message is often built from parts."""
    words = re.sub(r"^\w+(?:Error|Exception|Warning): ", "", literal).split()[:12]
    runs = [
        (" ".join(words[i : i + size]), size / len(words))
        for size in range(len(words), 1, -1)
        for i in range(len(words) - size + 1)
    ]
    whole = [(literal, 1.0)] if len(literal) > 2 else []
    return [*whole, *(run for run in runs if len(run[0]) > 9)][:30]


def file_named(root: Root, files: Sequence[Path], word: str) -> Path | None:
    """The one file in scope that a path, or the end of one, means."""
    matches = [path for path in files if f"/{path.as_posix()}".endswith(f"/{word}")]
    exact = [path for path in matches if root.show(path) == word]
    return (exact or matches)[0] if len(exact or matches) == 1 else None
