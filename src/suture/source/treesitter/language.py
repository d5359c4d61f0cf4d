"""A `Language` made from a `Grammar`."""

import codecs
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from suture.source import languages, policy
from suture.source.document import Document
from suture.source.draft import Draft
from suture.source.languages.base import Files
from suture.source.model import Gate, Op, Problem, Symbol
from suture.source.treesitter import edits, gates, uses
from suture.source.treesitter.grammar import Grammar, is_comment
from suture.source.treesitter.parsed import Parsed, TooDeep, parse


@dataclass(frozen=True)
class TreeSitter:
    grammar: Grammar

    @property
    def name(self) -> str:
        return self.grammar.name

    def encoding(self, name: str, data: bytes) -> str:
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"

    def parsed(self, document: Document) -> Parsed:
        try:
            parsed = parse(self.grammar, document.text)
            _ = parsed.items
        except TooDeep:
            raise TooDeep(document.name) from None
        return parsed

    def symbols(self, document: Document) -> Sequence[Symbol]:
        return [symbol for symbol, _ in self.parsed(document).table.values()]

    def edit(
        self, document: Document, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]
    ) -> str:
        return edits.edit(self.parsed(document), op, target, code, allow)

    def problems(self, old: Document, new: Document) -> tuple[list[Problem], list[str]]:
        return gates.check(self.parsed(old), self.parsed(new), new.name)

    def broken_uses(self, draft: Draft, path: Path, old: Document, new: Document) -> list[Problem]:
        problems = list(self._made_static(draft, path, self.parsed(old), self.parsed(new)))
        if not (lost := list(uses.lost(self.parsed(old), self.parsed(new)))):
            return problems
        from suture.refactor import removal_by_syntax  # most edits remove nothing

        return [*problems, *removal_by_syntax.problems(draft, path, self.parsed(old), lost)]

    def _made_static(self, draft: Draft, path: Path, old: Parsed, new: Parsed) -> Iterator[Problem]:
        """In other languages the checker sees this. In C only the linker would."""
        if self.name != "C":
            return
        for name in _defined(old, "project") & _defined(new, "file") - _defined(new, "project"):
            for other, document in draft.search(path, name):
                parsed = self.parsed(document)
                own = _defined(parsed, "file") | _defined(parsed, "project")
                if other != path and name not in own and any(uses.tokens(parsed, name)):
                    message = f"{name} can't become static: {document.name} uses it."
                    yield Problem(Gate.USES, message, name)

    def import_problems(
        self, path: Path, old: Document, new: Document, files: Files
    ) -> Iterable[Problem]:
        return (
            policy.hides(*each) for each in self.grammar.hidden(path, old.text, new.text, files)
        )

    def tidied(self, old: Document, new: Document) -> str:
        return self.grammar.tidy(old.text, new.text)

    def head_of(self, text: str) -> int:
        # Some grammars know a member only inside its class.
        for opener, closer in (("class _ {\n", "\n}"), ("", "")):
            parsed = parse(self.grammar, opener + text + closer)
            first = len(opener) + len(text) - len(text.lstrip())
            if item := next((each for each in parsed.items if each.start == first), None):
                head = item.head
                break
        else:
            code = (n for n in parsed.root.children if not is_comment(n))
            starts = (parsed.span(n)[0] for n in code if n.type not in self.grammar.attributes)
            head = next(starts, 0)
        if parsed.starts_line(head):
            head = parsed.line_start(parsed.line(head))
        return head - len(opener)


def _defined(parsed: Parsed, reach: str) -> set[str]:
    own = (item.declaration for item in parsed.items if not item.parent)
    return {
        n for each in own if each.reach == reach and each.role != "prototype" for n in each.names
    }


def read(path: Path, text: str) -> Parsed:
    """Parse a file with its own grammar, which for TypeScript's users may be JavaScript's."""
    language = languages.for_path(path)
    assert isinstance(language, TreeSitter)
    return parse(language.grammar, text)
