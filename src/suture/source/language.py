"""What the engine needs from a language. All text has LF line ends."""

from collections.abc import Collection, Sequence
from typing import Protocol

from suture.source.document import Document
from suture.source.model import Gate, Op, Problem, Symbol


class Language(Protocol):
    @property
    def name(self) -> str: ...

    def symbols(self, document: Document) -> Sequence[Symbol]:
        """Every symbol, in the order of the file, a parent before its members."""

    def edit(
        self, document: Document, op: Op, target: Symbol | None, code: str, allow: Collection[Gate]
    ) -> str:
        """The whole text after one edit. Raises `GateRefused` if `code` doesn't suit `op`."""

    def problems(self, old: Document, new: Document) -> tuple[list[Problem], list[str]]:
        """What is wrong with `new` that wasn't with `old`, and warnings that block nothing."""

    def tidied(self, old: Document, new: Document) -> str:
        """The text of `new`, less what the edit left unused where the language forbids that."""
