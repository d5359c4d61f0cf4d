"""A `Language` made from a `Grammar`."""

import codecs
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from suture.source.document import Document
from suture.source.model import Gate, Op, Problem, Symbol
from suture.source.treesitter import edits, gates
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
