"""Python, through the running interpreter's own parser."""

import tokenize
from collections.abc import Collection, Sequence
from pathlib import Path

from suture.errors import Refused
from suture.source.document import Document
from suture.source.languages.base import Search
from suture.source.model import Gate, Op, Problem, Symbol, Use
from suture.source.python import edits, gates, uses
from suture.source.python.module import parse_document


class Python:
    name = "Python"

    def encoding(self, name: str, data: bytes) -> str:
        try:
            return tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)[0]
        except SyntaxError as error:
            raise Refused(f"{name} can't be read: {error.msg}. Save it as UTF-8.") from None

    def symbols(self, document: Document) -> Sequence[Symbol]:
        return parse_document(document).symbols

    def edit(
        self, document: Document, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]
    ) -> str:
        return edits.edit(parse_document(document), op, target, code, allow)

    def problems(self, old: Document, new: Document) -> tuple[list[Problem], list[str]]:
        return gates.check(old, new)

    def broken_uses(
        self, path: Path, old: Document, new: Document, search: Search
    ) -> dict[str, list[Use]]:
        return uses.broken(path, parse_document(old), parse_document(new), search)


language = Python()
