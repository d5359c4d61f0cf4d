"""A `Language` made from a `Grammar`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from suture.source.document import Document
from suture.source.model import Gate, Op, Problem, Symbol
from suture.source.treesitter import edits, gates
from suture.source.treesitter.grammar import Grammar
from suture.source.treesitter.parsed import Parsed, TooDeep, parse


@dataclass(frozen=True)
class TreeSitter:
    grammar: Grammar

    @property
    def name(self) -> str:
        return self.grammar.name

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

    def tidied(self, old: Document, new: Document) -> str:
        return self.grammar.tidy(old.text, new.text)
