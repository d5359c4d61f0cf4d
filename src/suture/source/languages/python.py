"""Python, through the running interpreter's own parser."""

import contextlib
from collections.abc import Collection, Sequence

from suture.source.document import Document
from suture.source.languages import python_fallback as fallback
from suture.source.model import Gate, Op, Problem, Symbol
from suture.source.python import edits, gates
from suture.source.python.module import Unparsable, parse_document


class Python:
    name = "Python"

    def symbols(self, document: Document) -> Sequence[Symbol]:
        with contextlib.suppress(Unparsable):
            return parse_document(document).symbols
        return fallback.symbols(document)

    def edit(
        self, document: Document, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]
    ) -> str:
        with contextlib.suppress(Unparsable):
            return edits.edit(parse_document(document), op, target, code, allow)
        return fallback.edit(document, op, target, code, allow)

    def problems(self, old: Document, new: Document) -> tuple[list[Problem], list[str]]:
        for _ in range(2):  # in a very long file, either version may turn out broken on the way
            with contextlib.suppress(Unparsable):
                return gates.check(old, new)
        return fallback.problems(old, new)

    def tidied(self, old: Document, new: Document) -> str:
        return new.text


language = Python()
