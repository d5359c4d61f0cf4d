"""Which types are built on which, and so which members must keep one name between them."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tree_sitter import Node

from suture.source import languages
from suture.source.names import reached
from suture.source.treesitter.grammar import field, text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses.corpus import Corpus

_SUPERTYPES = (
    *("class_heritage", "superclass", "super_interfaces", "extends_interfaces"),
    "extends_type_clause",
)
_PLAIN_BASES = ("Object", "Serializable", "Cloneable")
_TYPES = ("class", "interface", "type", "struct", "enum")


def owner(member: Item) -> str:
    return member.names[0].rpartition(".")[0].rpartition(".")[2]


def supertypes(item: Item) -> list[str]:
    """What a type extends or implements or, in Go, embeds."""
    body = item.declaration.body
    if not body or not body.parent:
        return []
    clauses = [n for n in body.parent.children if n.type in _SUPERTYPES]
    fields = (n for n in body.children if n.type in ("field_declaration", "type_elem"))
    clauses += [n for n in fields if not field(n, "name") and not field(n, "declarator")]
    text = " ".join(map(text_of, clauses))
    while (bare := re.sub(r"<[^<>]*>|`.*`", "", text)) != text:
        text = bare
    return [n for n in re.findall(r"[\w$]+(?![\w$.])", text) if n not in ("extends", "implements")]


class Hierarchy:
    """Types go by their plain names, so namesakes count as one."""

    def __init__(self, corpus: Corpus, home: Path) -> None:
        self._corpus, self._home = corpus, home
        self.declarations = cache(self._declarations)

    def _declarations(self, name: str) -> list[tuple[Path, Parsed, Item]]:
        pattern = rf"(?:class|interface|type|enum|record|\n)\s+{re.escape(name)}\b"
        return [
            (path, parsed, item)
            for path, _ in self._corpus.matching(pattern, self._home)
            if (parsed := self._corpus.parsed(path))
            for item in parsed.items
            if item.declaration.names == [name] and item.declaration.kind in _TYPES
        ]

    def lineage(self, name: str) -> list[str]:
        """A type and all that it is built on."""

        def above(derived: str) -> Iterator[str]:
            return (base for *_, item in self.declarations(derived) for base in supertypes(item))

        return reached(name, above)

    def descendants(self, name: str) -> list[str]:
        def below(base: str) -> Iterator[str]:
            items = (i for _, file in self._corpus.parsing(base, self._home) for i in file.items)
            return (item.declaration.names[0] for item in items if base in supertypes(item))

        return reached(name, below)[1:]

    def related(self, name: str) -> set[str]:
        """The types that have a subtype in common with this one, which can join their members."""
        return {n for each in (name, *self.descendants(name)) for n in self.lineage(each)}

    def unread(self, name: str) -> list[str]:
        """What it is built on from outside the project."""
        above = (n for n in self.lineage(name)[1:] if n not in _PLAIN_BASES)
        return [each for each in above if not self.declarations(each)]

    def family(self, member: Item, namesakes: list[Item]) -> list[Item]:
        """The members that override, implement or stand in for this one, or it for them."""
        return reached(member, lambda each: self._tied(each, namesakes))

    def _tied(self, member: Item, namesakes: list[Item]) -> Iterator[Item]:
        language = languages.family(self._home)
        related = self.related(owner(member)) if namesakes[1:] else set()
        for other in namesakes:
            is_related, fits = owner(other) in related, arity(member.node) == arity(other.node)
            if language == "rust":
                tied = trait(member) == trait(other) and (trait(other) or is_related)
            elif language == "go":  # a type meets an interface without saying so
                abstract = "method_elem" in (member.node.type, other.node.type)
                tied = (abstract or is_related) and fits
            elif language == "java":
                marked = any(text_of(n) == "@Override" for n in (*member.lead, *other.lead))
                alike = marked and owner(other) != owner(member) and fits
                same = member.declaration.role == other.declaration.role  # the parameters' types
                are_methods = other.declaration.kind == "method" == member.declaration.kind
                tied = is_related and are_methods and (same or alike)
            else:
                tied = is_related
            if tied:
                yield other


def trait(member: Item) -> str:
    """The Rust trait that declares a member, or that its block implements."""
    block = member.parent.declaration if member.parent else member.declaration
    found = re.fullmatch(r"impl (\w+) for .*", block.names[0])
    return found[1] if found else block.names[0] * (block.kind == "trait")


def arity(method: Node | None) -> int:
    parameters = method and field(method, "parameters")
    listed = (n for n in parameters.named_children if "parameter" in n.type) if parameters else ()
    return sum(len(each.children_by_field_name("name")) or 1 for each in listed)
