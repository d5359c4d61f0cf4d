"""Python, through the running interpreter's own parser."""

import contextlib
import re
import tokenize
from collections.abc import Collection, Sequence

from suture.errors import Refused
from suture.source.document import Document
from suture.source.languages import python_fallback as fallback
from suture.source.model import Gate, Op, Problem, Symbol
from suture.source.python import edits, gates
from suture.source.python.module import Unparsable, parse_document

_DEFINITION = re.compile(r"^[ \t]*(?:(?:async[ \t]+)?def|class)[ \t]", re.MULTILINE)


class Python:
    name = "Python"

    def encoding(self, name: str, data: bytes) -> str:
        try:
            return tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)[0]
        except SyntaxError as error:
            raise Refused(f"{name} can't be read: {error.msg}. Save it as UTF-8.") from None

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

    def head_of(self, text: str) -> int:
        found = _DEFINITION.search(text) if text.lstrip().startswith(("@", "#")) else None
        return found.start() if found else 0


language = Python()
