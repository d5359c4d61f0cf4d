"""Find what a request is about: by its names, and failing that by searching."""

import builtins
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from suture.errors import Refused
from suture.guided import denials, grammar, protocols
from suture.guided.asking import Asker
from suture.guided.request import STOP_WORDS, Mention, Request, stem
from suture.guided.search import Search, is_test, is_type, literals
from suture.source import names
from suture.source.draft import Draft
from suture.source.index import Found, Index, split_words
from suture.source.root import Root

_LINE = re.compile(
    r"(?:(?:^|\b(?:on|at|in|around|fix) )line |\.[a-z]{1,4}:)(\d{1,7})\b(?! of (?!\S+\.[a-z]))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Named:
    """A mention, and the symbols that have its name."""

    mention: Mention
    found: tuple[Found, ...]
    is_reference: bool = False

    @property
    def is_class(self) -> bool:
        return is_type(self.found[0].symbol)


class Locator:
    def __init__(self, draft: Draft, index: Index, asker: Asker) -> None:
        self.draft, self.index, self.asker = draft, index, asker
        self.search = Search(draft, index, asker)

    def named(self, request: Request) -> list[Named]:
        """The mentions that do name a symbol. A plain word counts only where a name would fit."""
        named: list[Named] = []
        variables = {m.text for m in request.mentions if grammar.is_parameter(m)}
        known = self.known([m for m in request.mentions if m.text not in variables])
        for each, following in zip(known, [*known[1:], None], strict=False):
            mention = each.mention
            if named and grammar.joined(request, named[-1].mention, mention):
                named.append(Named(mention, each.found, named[-1].is_reference))
                continue
            opens_list = following and grammar.joined(request, mention, following.mention)
            is_name = grammar.stands_as_name(mention) or (
                denials.is_spared(mention) and grammar.ends_its_phrase(mention)
            )
            if is_name or (opens_list and not mention.follows("the|an?")):
                named.append(Named(mention, each.found, grammar.is_reference(mention)))
        return _with_spared_set_aside(request, named)

    def direct(self, request: Request) -> list[Named]:
        return [each for each in self.named(request) if not each.is_reference]

    def known(self, mentions: Sequence[Mention]) -> list[Named]:
        return [Named(mention, found) for mention in mentions if (found := self.lookup(mention))]

    def lookup(self, mention: Mention) -> tuple[Found, ...]:
        *qualifiers, short = [part for part in mention.parts if part not in ("self", "cls")] or [""]
        same = self.index.named(short)
        may_be_new = mention.follows("^|class|called|named|to|an?|new|add|create")
        if not same and re.fullmatch(r"[A-Z]\w+s", mention.text) and not may_be_new:
            return tuple(f for f in self.index.named(short[:-1]) if is_type(f.symbol))  # a plural
        qualified = [each for each in same if _qualifies(each, qualifiers)]
        is_variable = len(qualifiers) == 1 and qualifiers[0].islower()
        if qualified or not is_variable or mention.arguments is None:
            same = qualified
        elif grammar.is_reference(mention) or qualifiers[0] in sys.stdlib_module_names:
            same = []
        else:
            methods = [each for each in same if each.symbol.kind == "method"]
            same = methods or (same if len(qualifiers[0]) <= 3 else [])  # a module's nickname
        if "#" in mention.text:
            number = "#" + mention.text.partition("#")[2]
            same = [each for each in same if each.symbol.label.endswith(number)]
        is_prose = not mention.is_code and mention.text.islower()
        if is_prose and not grammar.is_subject(mention) and not mention.precedes("attribute"):
            same = [each for each in same if each.symbol.kind != "constant"]
        exact = [each for each in same if each.symbol.short_name == short]
        loose = mention.is_code or grammar.is_subject(mention)
        return tuple(exact or (same if loose else ()))

    def targets(self, request: Request) -> list[Found]:
        """What the request is to be applied to: one symbol, or several that it lists."""
        named = self.named(request)
        if frames := [each for each in named if grammar.is_frame(each.mention)]:
            if not any(grammar.is_subject(each.mention) for each in named if each not in frames):
                return [self.one_of(frames[-1], request, named)]
        self.refuse_missing(request, named)
        chosen = _main_mentions(request, named)
        if len(chosen) == 1 and (
            not grammar.is_certain(chosen[0].mention) or _is_only_read(request, chosen[0])
        ):
            chosen = []
        if not chosen:
            likely = [
                found
                for each in self.known(request.mentions)
                if each.mention.is_code or any(each.mention == n.mention for n in named)
                if not grammar.is_used(each.mention)
                for found in each.found
            ]
            return [self.search.find(request, likely=likely)]
        if len(chosen) == 1 and (each_own := _in_each_class(request, chosen[0], named)):
            return each_own
        return list(dict.fromkeys(self._meant(each, request, named) for each in chosen))

    def at_line(self, request: Request) -> tuple[Found, str] | None:
        """The symbol at a line that the request gives by number, and that line's text."""
        given = _LINE.search(request.text)
        if not given or len(self.index.files) != 1 or given[0] in " ".join(request.quoted):
            return None
        path, number = self.index.files[0], int(given[1])
        symbol = names.innermost(self.draft.symbols(path), number)
        others = [
            n for n in self.direct(request) if not n.is_class and grammar.is_certain(n.mention)
        ]
        # The file may have changed since the number was read, so a name counts for more.
        if not symbol or any(Found(path, symbol) not in each.found for each in others):
            return None
        return Found(path, symbol), self.draft.document(path).text.split("\n")[number - 1].strip()

    def _meant(self, named: Named, request: Request, others: Sequence[Named]) -> Found:
        """In `Size(1) < Size(2)`, it is the class's `__lt__` that is in question."""
        found = self.one_of(named, request, others)
        if operator := protocols.applied_to(request, named.mention):
            gives = re.search(r"-> ['\"]?(\w+)", found.symbol.signature)
            owner = found.symbol.name if named.is_class else gives and gives[1]
            methods = [f for f in self.index.named(operator) if f.symbol.parent == owner]
            is_only_cue = protocols.implied(request) in ([], [operator])
            if len(methods) == 1 and is_only_cue and (named.is_class or operator != "__eq__"):
                return methods[0]
        return found

    def refuse_missing(self, request: Request, named: Sequence[Named]) -> None:
        """A name that stands as the thing to edit, and that nothing has, ends the request."""
        direct = [each for each in named if not each.is_reference]
        only_classes = all(each.is_class for each in direct)
        for mention in request.mentions:
            listed = mention.is_code and any(
                grammar.joined(request, *pair)
                for each in direct
                if each.mention.is_code and not each.mention.follows("to")
                for pair in ((each.mention, mention), (mention, each.mention))
            )
            is_first = mention.is_code and not mention.before and grammar.is_subject(mention)
            if (only_classes or listed or is_first) and self._is_missing(mention, listed):
                raise self.missing(mention.text)

    def only_file(self, part: str) -> Path:
        if len(self.index.files) != 1:
            raise Refused(f"It isn't clear which file's {part} to change. Give the file's path.")
        return self.index.files[0]

    def missing(self, name: str) -> Refused:
        files = self.index.files
        where = self.draft.root.show(files[0]) if len(files) == 1 else "The project"
        nearest = self.index.nearest(name)
        advice = f" Nearest: {', '.join(nearest)}." if nearest else ""
        return Refused(f"{where} defines nothing named {name}.{advice}")

    def _is_missing(self, mention: Mention, listed: bool) -> bool:
        if self.lookup(mention) or grammar.is_vocabulary(mention) or grammar.is_reference(mention):
            return False
        is_attribute = mention.text.startswith("self.") and mention.arguments is None
        if mention.reported or is_attribute or mention.precedes("is missing from"):
            return False
        if not mention.is_code:
            word = mention.text.lower()
            if mention.follows("the") and mention.text[0].isupper() and not mention.quote:
                return not self.index.search([word], 1)  # "the Redis cache", where there is none
            if mention.precedes(f"(?:{grammar.KINDS}) (?:that|which|for)"):
                return False  # an adjective
            if word in STOP_WORDS or word.endswith(("ing", "s")) or mention.quote:
                return False
            return grammar.is_subject(mention) and not self._is_in_use(mention.text)
        placed = grammar.is_subject(mention) or listed or grammar.is_object(mention)
        is_value = mention.quote not in ("", "`") and mention.follows("to")
        if not placed or is_value or mention.precedes(f"{grammar.PARAMETER}|attribute|key"):
            return False
        return mention.arguments is not None or not self.is_variable(mention.short_name)

    def _is_in_use(self, word: str) -> bool:
        """Whether a plain word is a variable, or the everyday name of a class or a module."""
        classes = (f.symbol for f in self.index.search([word], 20) if f.symbol.kind == "class")
        if any(split_words(each.name)[-1:] == [word.lower()] for each in classes):
            return True
        return self.is_variable(word)

    def is_fresh(self, mention: Mention) -> bool:
        """Whether a name is written as code, and nothing in the code has it yet."""
        used = mention.follows("(?<!could )use|using|via|call|calls|calling|raise|return")
        is_new_error = mention.text[0].isupper() and not hasattr(builtins, mention.text)
        if not mention.is_code or used or (grammar.is_vocabulary(mention) and not is_new_error):
            return False
        if self.lookup(mention) or mention.reported:
            return False
        name = re.escape(mention.short_name)
        taken = (
            rf"\b{name}\b" if mention.arguments is None else rf"\b{name}[(\[.]|import.*\b{name}\b"
        )
        is_member = bool(mention.parts[:-1] and mention.text[0].isupper())
        return is_member or not self.in_code(taken, mention.short_name)

    def is_variable(self, name: str) -> bool:
        """Whether the code assigns or takes something of this name, so it is no missing symbol."""
        word = re.escape(name)
        return self.in_code(rf"\b{word}\s*=|[(,]\s*\**{word}\s*[,):]", name)

    def in_code(self, pattern: str, word: str) -> bool:
        """Whether a pattern that holds `word` matches anywhere outside docstrings and comments."""
        codes = (self.search.code(each) for each in self.index.containing(word, 20))
        return any(
            re.search(pattern, re.sub(r"(?m)(?:^|\s)(?:#|//) .*", "", code)) for code in codes
        )

    def one_of(self, named: Named, request: Request, others: Sequence[Named] = ()) -> Found:
        """The one symbol that a mention means, by what else the request says."""
        around = [found for each in others if each != named for found in each.found]
        homes = {(each.path, each.symbol.name) for each in around}
        sure = [each.found[0] for each in others if each != named and len(each.found) == 1]
        siblings = {(each.path, each.symbol.parent) for each in sure}
        role = next((word for word in ("setter", "deleter") if request.says(word)), "")
        stems = {stem(term) for term in request.terms}
        texts = [text for text in literals(request) if text != named.mention.text]
        preferences: list[Callable[[Found], object]] = [
            lambda f: (f.path, f.symbol.parent) in homes,
            lambda f: f.symbol.role not in ("overload", "prototype"),
            lambda f: f.symbol.role == role if role else f.symbol.role not in ("setter", "deleter"),
            lambda f: not is_test(self.draft.root.show(f.path)),
            lambda f: named.mention.follows(f.symbol.kind) or named.mention.precedes(f.symbol.kind),
            lambda f: f.symbol.kind == "method" and named.mention.follows(r"\."),
            lambda f: (f.path, f.symbol.parent) in siblings and f.symbol.parent,
            lambda f: any(" " in text and text in self.search.code(f) for text in texts),
            lambda f: not re.fullmatch(r"(\w+) = [\w.]+\.\1", f.symbol.signature),  # an alias
            lambda f: not f.symbol.parent,
            lambda f: f.symbol.kind != "constant",
            lambda f: request.holds(f.path.stem),
            lambda f: stems >= {stem(word) for word in split_words(f.symbol.parent)},
            lambda f: any(text in self.search.code(f) for text in texts),
            lambda f: not f.symbol.parent.startswith("_"),
        ]
        left = list(named.found)
        for preferred in preferences:
            left = (list(filter(preferred, left)) or left) if len(left) > 1 else left
        if len(left) == 1:
            return left[0]
        choices = ", ".join(
            f"{f.symbol.label} ({self.draft.root.show(f.path)}:{f.symbol.start_line})"
            for f in left[:8]
        )
        raise Refused(f"{named.mention.text} can mean {choices}. Name one, or give its file.")


def _with_spared_set_aside(request: Request, named: list[Named]) -> list[Named]:
    """In "don't delete a, delete b", a is no place to edit. With no b, it still is."""
    spared: list[Named] = []
    for each in named:
        is_listed = spared and grammar.joined(request, spared[-1].mention, each.mention)
        if is_listed or denials.is_spared(each.mention):
            spared.append(each)
    if all(each.is_reference or each in spared for each in named):
        return named
    return [replace(each, is_reference=True) if each in spared else each for each in named]


def _is_only_read(request: Request, named: Named) -> bool:
    """In "don't print BANNER when quiet", the constant is no place for a condition."""
    mention = named.mention
    is_placed = grammar.is_subject(mention) or grammar.is_object(mention)
    is_constant = named.found[0].symbol.kind == "constant"
    return is_constant and not is_placed and request.says("when|if|unless")


def _in_each_class(request: Request, member: Named, named: Sequence[Named]) -> list[Found]:
    """One method of several classes, as in "close in Reader and Writer"."""
    classes = [each for each in named if each.is_class]
    listed = [
        pair for pair in pairwise(classes) if grammar.joined(request, *(n.mention for n in pair))
    ]
    homes = {(f.path, f.symbol.name) for pair in listed for each in pair for f in each.found}
    found = [f for f in member.found if (f.path, f.symbol.parent) in homes and not f.symbol.role]
    return found if len(found) == len(homes) else []


def _qualifies(found: Found, qualifiers: list[str]) -> bool:
    """Whether `Box.size` or `shapes.Box.size` fits a symbol whose last part matches."""
    owners = found.symbol.name.split(".")[:-1]
    known = [part.lower() for part in (*found.path.parent.parts, found.path.stem, *owners)]
    return all(qualifier.lower() in known for qualifier in qualifiers)


def _main_mentions(request: Request, named: Sequence[Named]) -> list[Named]:
    """The first list of names that are neither referred to nor merely the home of another."""
    groups: list[list[Named]] = []
    for each in named:
        if groups and grammar.joined(request, groups[-1][-1].mention, each.mention):
            groups[-1].append(each)
        else:
            groups.append([each])
    direct = [group for group in groups if not group[0].is_reference]
    parents = {(f.path, f.symbol.parent) for group in direct for n in group for f in n.found}

    # In "remove a from b", where b is a function, a is only a use.
    places = [
        each
        for group in direct
        for each in group
        if each.mention.follows("from|in|inside|to|(?:from|in|to) the \\S+ of")
        and not each.is_class
        if not any((f.path, f.symbol.name) in parents for f in each.found)
    ]

    def rank(group: list[Named]) -> tuple[bool, ...]:
        first, mention = group[0], group[0].mention
        goes = "from|in|to" if mention.follows("add") else "from|in"
        is_a_use = group[-1].mention.precedes(goes) or (
            mention.follows(f"(?:{grammar.DELETES}){grammar.ARTICLES}")
            and not grammar.ends_its_phrase(group[-1].mention)
        )
        if is_a_use and any(p.mention.start > mention.start for p in places):
            return True, True, True, True
        is_home = first.is_class and any((f.path, f.symbol.name) in parents for f in first.found)
        sure = mention.is_code or grammar.is_subject(mention) or len(group) > 1
        is_error = mention.text.endswith(("Error", "Exception")) and len(direct) > 1
        is_wished = not first.is_class and any(grammar.bears_the_wish(n.mention) for n in group)
        return is_error, is_home, not (sure or not mention.before), not is_wished

    return min(direct, key=rank, default=[])


def file_named(root: Root, files: Sequence[Path], word: str) -> Path | None:
    """The one file that a path, or the end of one, means."""
    matches = [path for path in files if f"/{path.as_posix()}".endswith(f"/{word}")]
    exact = [path for path in matches if root.show(path) == word]
    return (exact or matches)[0] if len(exact or matches) == 1 else None
