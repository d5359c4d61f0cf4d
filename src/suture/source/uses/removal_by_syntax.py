"""What still depends on the symbols that an edit removes, where only the syntax is known."""

import re
from collections.abc import Iterator
from pathlib import Path

from suture.source import policy
from suture.source.model import Gate, Problem, Use
from suture.source.treesitter import uses
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import indirect, mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.hierarchy import Hierarchy
from suture.source.view import View


def problems(draft: View, home: Path, old: Parsed, new: Parsed) -> Iterator[Problem]:
    corpus = Corpus(draft)
    hidden = new.grammar.hidden(old.text, new.text, lambda n: home.with_name(n) in corpus.paths)
    yield from (policy.hides(*each) for each in hidden)
    if new.grammar.name == "C":  # elsewhere the checker sees this, but in C only the linker would
        yield from _made_static(corpus, home, old, new)
    for name, item in dict(uses.lost(old, new)).items():
        if mentions.is_settled(draft, home, name):
            continue
        if not mentions.vouched(draft, home, name):
            word = name.rpartition(".")[2]
            if indirect.is_called_by_name(home, item, word) or item.declaration.role[:5] == "impl ":
                yield mentions.keep_it(name)
            bases = indirect.unread_bases(Hierarchy(corpus, home), home, item, word)
            yield from (mentions.built_on(*each, word) for each in bases.items())
        yield from mentions.still_used(draft, home, name, _uses(corpus, home, name, item))


def _uses(corpus: Corpus, home: Path, name: str, item: Item) -> Iterator[Use]:
    word = name.rpartition(".")[2]
    if uses.is_default_export(item) and not uses.has_default_export(corpus.readable(home) or ""):
        yield from indirect.default_importers(corpus, home)
    if name == "default":
        return
    if item.declaration.role == "constructor" and item.parent:
        made = rf"\b(?:new|extends)\s+(?:\w+\.)*{re.escape(item.parent.declaration.names[0])}\b"
        yield from mentions.matches(corpus, made, home)
        if uses.is_default_export(item.parent):
            yield from indirect.default_importers(corpus, home)
        return
    for path, parsed in indirect.sources(corpus, home, item, word):
        is_inner = item.is_local and not uses.is_member(item)
        around = [each for each in parsed.items if item.parent and each.names == item.parent.names]
        for at, _ in uses.candidates(item, word, parsed, path == home):
            if not is_inner or any(each.start <= at < each.end for each in around):
                yield mentions.use_at(path, parsed.text, at)
    yield from indirect.possible_uses(corpus, home, item, word)


def _made_static(corpus: Corpus, home: Path, old: Parsed, new: Parsed) -> Iterator[Problem]:
    for name in _defined(old, "project") & _defined(new, "file") - _defined(new, "project"):
        for path, parsed in corpus.parsing(name, home):
            own = _defined(parsed, "file") | _defined(parsed, "project")
            if name not in own and any(uses.tokens(parsed, name)):
                message = f"{name} can't become static: {corpus.draft.root.show(path)} uses it."
                yield Problem(Gate.USES, message, name)


def _defined(parsed: Parsed, reach: str) -> set[str]:
    own = (item.declaration for item in parsed.items if not item.parent)
    return {
        n for each in own if each.reach == reach and each.role != "prototype" for n in each.names
    }
