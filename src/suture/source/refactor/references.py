"""The one finder of a Python name's references, for rename, move, delete and callers."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from suture.source.model import Use
from suture.source.refactor import mentions, strings, targets
from suture.source.refactor.files import PYTHON
from suture.source.refactor.occurrences import Occurrences
from suture.source.refactor.resolver import Ref, Resolver
from suture.source.refactor.targets import Target

_IMPORTED = re.compile(r"\bimport\b[ \t]*(?:\((?:#.*+|[^)#])*+|(?:\\\n|.)*+)")
_KEYWORDS = {*keyword.kwlist, *keyword.softkwlist, "type", "print", "exec"}
_WORD_BEFORE = re.compile(r"(?<![\w\\])([^\W\d]\w*)[ \t]+\Z")
_WORD_AFTER = re.compile(r"[ \t]+([^\W\d]\w*)")
_CHANGELOG = re.compile(r"changes|changelog|history|news|release", re.IGNORECASE)


@dataclass(frozen=True)
class References:
    files: list[Occurrences]
    unsure: list[Use]


def find(resolver: Resolver, home: Path, target: Target, moving: bool = False) -> References:
    """For a definition that is `moving`, only what also names its module can be a use."""
    files: list[Occurrences] = []
    unsure: list[Use] = []
    if target.classes:  # with namesakes about, a guess that a value is of one class is not enough
        resolver.guesses = target.classes >= set(targets.definers(resolver, home, target.word))
    for path, text in sorted(dict(_worth_parsing(resolver, home, target)).items()):
        if file := resolver.file(path):
            files.append(Occurrences(resolver, file, target).gather())
            unsure += map(file.use, files[-1].unsure)
        elif path.suffix.lower() in PYTHON:
            unsure += mentions.in_code(path, text, target.word)
    if not target.is_local:
        settled = {(each.file.path, each.file.use(at).line) for each in files for at in each.sure}
        for subject in {_subject(ref.path, ref.name, moving) for ref in target.refs}:
            unsure += mentions.elsewhere(resolver.corpus, subject, settled)
        unsure += strings.assembling(resolver, target)
    return References(files, unsure)


def through(resolver: Resolver, ref: Ref) -> Iterator[Occurrences]:
    """A module's name in the other files that name that module, as few that hold `os` do."""
    module = mentions.word(ref.path.parent.name if ref.path.stem == "__init__" else ref.path.stem)
    for path, text in resolver.corpus.holding(ref.name, ref.path):
        inside = ref.path.stem == "__init__" and ref.path.parent in path.parents
        if path != ref.path and (inside or module.search(text)) and (file := resolver.file(path)):
            yield Occurrences(resolver, file, Target(ref.name, {ref})).gather()


def _subject(path: Path, name: str, private: bool) -> mentions.Subject:
    owner, _, word = name.rpartition(".")
    return mentions.Subject(path, word, owner.rpartition(".")[2], private)


def _worth_parsing(resolver: Resolver, home: Path, target: Target) -> Iterator[tuple[Path, str]]:
    """Most files that hold a word have it in a sentence, or have no way to reach the target."""
    corpus, word = resolver.corpus, target.word
    homes = {ref.path for ref in target.refs}
    yield from ((path, corpus.readable(path) or "") for path in homes)
    if target.is_local and not target.functions:
        return
    for path, text in corpus.holding(word):
        if path.suffix.lower() in PYTHON or _holds_python(path, text):
            places = list(_outside_sentences(text, word))
            if places and (target.classes or target.functions or _reaches(text, word, places)):
                yield path, text
    for callee in target.callees:  # for calls that pass `**options`
        yield from ((p, text) for p, text in corpus.holding(callee, home) if "**" in text)


def _holds_python(path: Path, text: str) -> bool:
    """Entry points, and doctests but for those that tell how things once were."""
    documented = path.suffix in (".md", ".rst", ".txt") and not _CHANGELOG.match(path.name)
    return path.suffix in (".toml", ".cfg") or (documented and ">>> " in text)


def _outside_sentences(text: str, word: str) -> Iterator[int]:
    """In code, only a keyword can stand next to a name with nothing but spaces between."""
    for found in mentions.word(word).finditer(text):
        line = text[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
        beside = (_WORD_BEFORE.search(line), _WORD_AFTER.match(text, found.end()))
        comment = "#" in line and not re.search(r"""["'{]""", line) and len(line) < 200
        if word in _KEYWORDS or not (comment or any(m and m[1] not in _KEYWORDS for m in beside)):
            yield found.start()


def _reaches(text: str, word: str, places: list[int]) -> bool:
    """Another module's name comes by an import, as an attribute, or in a string."""
    if any(text[max(at - 80, 0) : at].rstrip(" \t\\\n").endswith(".") for at in places):
        if re.search(rf"""\.(?:{re.escape(word)}\b|[ \t\\\n]+{re.escape(word)}\s*[(.])""", text):
            return True
    if any(text[at - 1 : at] in "\"':<" for at in places):
        return True
    named = mentions.word(word)
    return any(named.search(each) or "*" in each for each in _IMPORTED.findall(text))
