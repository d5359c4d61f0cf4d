"""When a name in another file is surely the renamed symbol, where only the syntax is known."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from suture.source.treesitter import uses
from suture.source.treesitter.grammar import text_of
from suture.source.treesitter.parsed import Item, Parsed
from suture.source.uses import indirect
from suture.source.uses.corpus import Corpus

_EXPORTS_ALL = r"""export\s*\*\s*from\s*["'](\.[^"']*)["']"""
_RUST_PATH = re.compile(r"(?:\w+\s*::\s*)+\Z")


@dataclass
class Ties:
    corpus: Corpus
    home: Path
    at_home: Parsed
    item: Item
    word: str

    def shares(self, path: Path, parsed: Parsed) -> bool:
        """Whether the bare name means the symbol in another file."""
        if self.home.suffix == ".rs":
            taken = (self.qualifies(path, parsed, *each) for each in self._imported(parsed))
            return all(found := list(taken)) and bool(found)
        shares = self.at_home.grammar.shares
        return any(shares(each, path, parsed.text, self.word) for each in self.exporters)

    def qualifies(self, path: Path, parsed: Parsed, offset: int, node: Node) -> bool:
        """Whether the path or package that stands before a name is the symbol's."""
        if self.home.suffix == ".go":
            return uses.qualifier(parsed, offset) in self._go_handles(path, parsed)
        if self.home.suffix != ".rs" or self._namesakes or self.item.parent:
            return False
        statement = node
        while statement.parent and statement.type != "use_declaration":
            statement = statement.parent
        if statement.parent:
            route = text_of(statement.child_by_field_name("argument"))
            if node.parent and node.parent.child_by_field_name("alias") == node:
                return False
        else:
            found = _RUST_PATH.search(parsed.text, max(offset - 200, 0), offset)
            route = found[0] if found else ""
        first = re.split(r"\W", route)[0]
        module = self.home.parent.name if self.home.stem == "mod" else self.home.stem
        own = rf"\bmod {module};|\buse (?:crate|super|self)::[^;]*\b{module}\b"
        by_module = first == module and bool(re.search(own, parsed.text))
        return by_module or first in ("crate", "self", "super", self._crate)

    def is_member(self, path: Path, parsed: Parsed, before: str) -> bool:
        """Whether `before.word` is the member, whatever the type of `before`."""
        if self.home.suffix == ".go":  # no other package can have an unexported name
            return self.item.declaration.reach == "folder" and not self._namesakes
        owner = self.item.scope
        if self.home.suffix != ".java" or before != owner or self._namesakes:
            return False
        package = re.search(r"^package\s+([\w.]+)", self.at_home.text, re.MULTILINE)
        imported = re.search(rf"^import\s+([\w.]+)\.{owner};", parsed.text, re.MULTILINE)
        if imported:
            return bool(package and imported[1] == package[1])
        return path.parent == self.home.parent

    @cached_property
    def _namesakes(self) -> bool:
        """Whether anything else in reach declares the word, as a symbol, field or variant."""
        declaring = ("field_declaration", "method_elem", "enum_variant", "enum_constant")
        for path, parsed in indirect.sources(self.corpus, self.home, self.item, self.word):
            declared = uses.declared_at(parsed, self.word)
            if len(declared) > (path == self.home):
                return True
            for offset, node in uses.tokens(parsed, self.word):
                holder = node.parent
                if holder and holder.type in declaring and offset not in declared:
                    if node in holder.children_by_field_name("name") or self.home.suffix == ".go":
                        return True
        return False

    @cached_property
    def exporters(self) -> list[Path]:
        """Its JavaScript module, and those that pass on all of that one's exports."""
        found = [self.home]
        for module in found:
            for path, text in self.corpus.matching(_EXPORTS_ALL, self.home):
                for source in re.findall(_EXPORTS_ALL, text):
                    place = Path(
                        os.path.normpath(path.parent / re.sub(r"\.[cm]?[jt]sx?$", "", source))
                    )
                    passes = module.with_suffix("") in (place, place / "index")
                    if passes and path not in found and not self._namesakes:
                        found.append(path)
        return found

    def _imported(self, parsed: Parsed) -> list[tuple[int, Node]]:
        statements = [parsed.span(n) for n in parsed.root.children if n.type == "use_declaration"]
        found = uses.tokens(parsed, self.word)
        inside = ((at, n) for at, n in found if any(a <= at < b for a, b in statements))
        return [(at, n) for at, n in inside if not (n.parent and n.parent.type == "use_as_clause")]

    def _manifest(self, name: str) -> tuple[Path, str]:
        inside = (f for f in self.home.parents if f.is_relative_to(self.corpus.draft.root.path))
        texts = ((folder, self.corpus.readable(folder / name)) for folder in inside)
        return next(((folder, text) for folder, text in texts if text), (self.home.parent, ""))

    @cached_property
    def _crate(self) -> str:
        found = re.search(r'^name\s*=\s*"(.+)"', self._manifest("Cargo.toml")[1], re.MULTILINE)
        return found[1].replace("-", "_") if found else "crate"

    def _go_handles(self, path: Path, parsed: Parsed) -> set[str]:
        """The names under which a file imports the symbol's package, unless a variable has one."""
        folder, manifest = self._manifest("go.mod")
        module = re.search(r"^module\s+(\S+)", manifest, re.MULTILINE)
        package = re.search(r"^package (\w+)", self.at_home.text, re.MULTILINE)
        if not module or not package:
            return set()
        route = re.escape("/".join([module[1], *self.home.parent.relative_to(folder).parts]))
        aliases = re.findall(rf'^(?:import)?[ \t(]*(\w*)[ \t]*"{route}"', parsed.text, re.MULTILINE)
        names = {alias or package[1] for alias in aliases}
        return {
            name
            for name in names
            if all(
                parsed.text.startswith(".", at + len(name)) or node.type == "package_identifier"
                for at, node in uses.tokens(parsed, name)
            )
        }
