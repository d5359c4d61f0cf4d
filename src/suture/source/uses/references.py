"""The one finder of a Python name's references, for rename, move, delete and callers."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from suture.source.model import Use
from suture.source.uses import fixtures, mentions, targets, unnamed
from suture.source.uses.files import PYTHON
from suture.source.uses.occurrences import Occurrences
from suture.source.uses.resolver import Ref, Resolver
from suture.source.uses.targets import Target

_KEYWORDS = {*keyword.kwlist, *keyword.softkwlist, "type", "print", "exec"}
_BOUNDARY = re.compile(r"""["'#{}\n]|\\.""")
_SIDE_BY_SIDE = re.compile(r"\b(?=([^\W\d]\w*)[ \t]+([^\W\d]\w*))")
_LITERAL = re.compile(
    r"""#.*|"{3}(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3}|'{3}(?:[^'\\]++|\\[\s\S]|'(?!''))*+'{3}"""
    r"""|"(?:[^"\\\n]++|\\[\s\S])*+"|'(?:[^'\\\n]++|\\[\s\S])*+'"""
)
_FORMATTED = re.compile(r"""\b(?i:r?[ft]r?)["'][^{]*+\{""")
_HEADER = re.compile(r"(?:\)(?: -> .*)?|class \w+):\n +r?\Z")
_MOST_RESCANNED = 200_000
_BY_CLASS = re.compile(r"(?:\)|__class__|cls)\.__name__")
_CHANGELOG = re.compile(r"changes|changelog|history|news|release", re.IGNORECASE)


@dataclass(frozen=True)
class References:
    files: list[Occurrences]
    unsure: list[Use]


def find(resolver: Resolver, home: Path, target: Target) -> References:
    files: list[Occurrences] = []
    unsure: list[Use] = []
    subjects = {targets.subject(resolver, target, ref) for ref in target.refs}
    if fixtures.is_fixture(resolver, target):
        takers, unknown = fixtures.takers(resolver, home, target)
        target = replace(target, refs=target.refs | takers)
        unsure += [file.use_of(node) for file, node in unknown]
    if target.classes:  # with namesakes about, a guess that a value is of one class is not enough
        resolver.guesses = target.classes >= set(targets.definers(resolver, home, target.word))
    for path, text in sorted(dict(_worth_parsing(resolver, home, target)).items()):
        if file := resolver.file(path):
            files.append(Occurrences(resolver, file, target).gather())
            unsure += map(file.use, files[-1].unsure)
        elif path.suffix.lower() in PYTHON:
            unsure += mentions.in_code(path, text, target.word)
    if not target.is_local:
        settled = {(each.file.path, at) for each in files for at in each.sure}
        found = (use for each in subjects for use in mentions.elsewhere(resolver.corpus, each))
        unsure += [use for use in found if (use.path, use.offset) not in settled]
        unsure += _respelled(resolver, home, target)
    if target.classes:
        unsure += unnamed.stand_ins(resolver, home, target)
    return References(files, unsure)


def _respelled(resolver: Resolver, home: Path, target: Target) -> Iterator[Use]:
    """Names that are made from this one: `_Box__size` by Python, `visit_Leaf` by a visitor."""
    corpus, word = resolver.corpus, target.word
    for ref in target.classes if word.startswith("__") else ():
        owner = ref.short_name.lstrip("_")
        yield from mentions.matches(corpus, rf"_{owner}{word}\b", home)
    if any(map(resolver.classes, target.refs)):
        yield from mentions.matches(corpus, rf"_{word.lstrip('_')}__[^\W_]", home)
        for use in mentions.matches(corpus, rf"def \w+_(?i:{word})\(", home):
            built = mentions.assembled(re.sub(r".*?def (\w+_).*", r"\1x", use.text))
            if built and any(_BY_CLASS.search(text) for _, text in corpus.matching(built, home)):
                yield use


def through(resolver: Resolver, ref: Ref) -> Iterator[Occurrences]:
    """A module's name in the other files that name that module, as few that hold `os` do."""
    module = mentions.word(mentions.module_of(ref.path))
    for path, text in resolver.corpus.holding(ref.name, ref.path):
        inside = ref.path.stem == "__init__" and ref.path.parent in path.parents
        if path != ref.path and (inside or module.search(text)) and (file := resolver.file(path)):
            yield Occurrences(resolver, file, Target(ref.name, {ref})).gather()


def _worth_parsing(resolver: Resolver, home: Path, target: Target) -> Iterator[tuple[Path, str]]:
    """Most files that hold a word have it only in sentences."""
    corpus, word = resolver.corpus, target.word
    homes = {ref.path for ref in target.refs}
    yield from ((path, corpus.readable(path) or "") for path in homes)
    if target.is_local and not target.functions:
        return
    for path, text in corpus.holding(word):
        is_python = path.suffix.lower() in PYTHON
        if _is_outside_sentences(text, word) if is_python else _holds_python(path, text):
            yield path, text
    for callee in target.callees:  # for calls that pass `**options`
        yield from ((p, text) for p, text in corpus.holding(callee, home) if "**" in text)


def _holds_python(path: Path, text: str) -> bool:
    """Entry points, and doctests but for those that tell how things once were."""
    documented = path.suffix in (".md", ".rst", ".txt") and not _CHANGELOG.match(path.name)
    return path.suffix in (".toml", ".cfg") or (documented and ">>> " in text)


def _is_outside_sentences(text: str, word: str) -> bool:
    literals = (each.span() for each in _LITERAL.finditer(text))
    start = end = 0
    for found in mentions.word(word).finditer(text):
        if not _is_beside_a_word(text, found):
            while end <= found.start():
                start, end = next(literals, (len(text), len(text)))
            if found.start() < start or not _is_prose(text, found, start, end):
                return True
    return bool(re.search(mentions.word(word).pattern + r"""[\w\s]*["']+\.split\(""", text))


def _is_beside_a_word(text: str, found: re.Match[str]) -> bool:
    """In code, two words stand side by side only if one of them is a keyword."""
    line = text[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
    rest = text[found.start() : found.end() + 200].partition("\n")[0]
    stretch = _BOUNDARY.split(line)[-1] + _BOUNDARY.split(rest)[0]
    whole = len(line) < 200 and len(rest) < 200  # else a keyword may have been cut short
    return whole and any(map(_KEYWORDS.isdisjoint, _SIDE_BY_SIDE.findall(stretch)))


def _is_prose(text: str, found: re.Match[str], start: int, end: int) -> bool:
    """For a word in a comment or a string. Examples and an f-string's fields are code."""
    before = text[min(text.rfind("\n", 0, found.start()) + 1, max(start - 2, 0)) : found.start()]
    if end - start > _MOST_RESCANNED or ">>>" in text[start:end] or _FORMATTED.search(before):
        return False
    is_docstring = not start or _HEADER.search(text, max(start - 300, 0), start)
    return text[start] == "#" or bool(is_docstring) or not mentions.is_code(text, *found.span())
