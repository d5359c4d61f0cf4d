"""The imports that change when a definition goes from one Python module to another."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from suture.errors import Refused
from suture.refactor import importing, loading
from suture.source import layout
from suture.source.model import Use
from suture.source.python import imports
from suture.source.uses import fixtures, references
from suture.source.uses.files import File, Splice
from suture.source.uses.occurrences import Occurrences
from suture.source.uses.resolver import FOREIGN, UNKNOWN, Ref, Resolver, star_offers
from suture.source.uses.targets import Target

_TIED_TO_ITS_MODULE = "__file__ __name__ __package__ __spec__ __doc__ __path__ globals eval exec"
_ORIGIN = re.compile(r"from[\s\S]*?(?=\bimport\b)")


class Relocation:
    """A plan, worked out from the files as they are before the move."""

    def __init__(
        self, resolver: Resolver, source: File, to: Path, name: str, spans: list[tuple[int, int]]
    ) -> None:
        self._resolver = resolver
        self._source = source
        self._to = to
        self._name = name
        self._spans = spans
        self.imports: dict[Path, list[str]] = defaultdict(list)
        """The statements that each file gains."""
        self.for_types: list[str] = []
        """Those that the destination gains under `if TYPE_CHECKING`."""
        self.splices: dict[Path, list[Splice]] = defaultdict(list)
        self.spare: dict[Path, list[str]] = defaultdict(list)
        """The imported names that each file no longer needs."""
        self.unsure: list[Use] = []
        self._travelling = {name}
        self._bring_what_it_needs()
        self._keep_its_own_imports()
        self._redirect_its_users()

    def _moves(self, file: File, node: ast.AST) -> bool:
        at = file.span(node)[0]
        return file is self._source and any(start <= at < end for start, end in self._spans)

    def _spell(self, module: Path, importer: Path, relative: bool | None = None) -> str:
        resolver, file = self._resolver, self._resolver.known(importer)
        if relative is None:
            relative = importing.is_relative(file if file.scopes.top.bound else self._source)
        is_like = module == self._to and not relative
        known = is_like and importing.spell_like(resolver, module, self._source.path, file)
        return known or importing.spell(resolver, module, importer, relative)

    def _bring_what_it_needs(self) -> None:
        source, top = self._source, self._source.scopes.top
        needed: dict[str, ast.Name] = {}
        staying = {str(entry.value) for entry in imports.exports(source.module)}
        for node in filter(source.scopes.is_global, source.scopes.every(ast.Name)):
            if self._moves(source, node):
                needed.setdefault(node.id, node)
            else:
                staying.add(node.id)
        rebound = {name for each in source.scopes.every(ast.Global) for name in each.names}
        if shared := sorted(rebound & {self._name, *needed}):
            raise Refused(
                f"{shared[0]} is reassigned through `global`, and two modules can't share such a "
                f"variable. Leave {self._name} where it is."
            )
        if not all(self._moves(source, node) for node in top.bound.get(self._name, ())):
            raise Refused(f"{self._name} is bound again in its module. Leave it where it is.")
        self._travelling |= needed.keys()
        self.unsure += loading.replacements(self._resolver, source, self._travelling)
        for statement in source.module.tree.body:
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                self.imports[self._to].append(ast.unparse(statement))
        needed.pop(self._name, None)
        for name, node in needed.items():
            self._bring(name, node)
            imported = all(isinstance(each, ast.alias) for each in top.bound.get(name, [node]))
            if imported and name not in staying and not self._is_passed_on(name):
                self.spare[source.path].append(name)

    def _keep_its_own_imports(self) -> None:
        """An import inside the moved code must name the same module from the new place."""
        source = self._source
        for node in source.scopes.of:
            if not isinstance(node, imports.Import) or not self._moves(source, node):
                continue
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self._respelled(alias)
            elif (origin := self._origin(node, source)) != imports.origin(node):
                start = source.span(node)[0]
                found = _ORIGIN.match(source.text, start)
                assert found
                self.splices[source.path].append(Splice(start, found.end(), f"from {origin} "))

    def _origin(self, node: ast.ImportFrom, file: File) -> str:
        """What the destination must write after `from` to get the same module."""
        origin = imports.origin(node)
        module = self._resolver.module(origin, file.path)
        if module != FOREIGN and module != self._resolver.module(origin, self._to):
            origin = self._spell(module.path, self._to, relative=bool(node.level))
        self._require_same(origin, module, file)
        return origin

    def _require_same(self, dotted: str, module: Ref, file: File) -> None:
        is_beside = file.path.parent == self._to.parent
        adrift = dotted.startswith(".") and module == FOREIGN and not is_beside
        if adrift or module != self._resolver.module(dotted, self._to):
            raise Refused(
                f"{self._name} needs the module {dotted}, which can't be imported by that name "
                f"from {self._resolver.draft.root.show(self._to)}. Choose another module."
            )

    def _bring(self, name: str, node: ast.Name) -> None:
        source, resolver = self._source, self._resolver
        meant = resolver.name(source, node, name)
        bindings = source.scopes.top.bound.get(name, [])
        aliases = [each for each in bindings if isinstance(each, ast.alias)]
        statements = [self._respelled(alias) for alias in aliases]
        if self._already_there(name, meant, statements):
            return
        only_imported = aliases and aliases == bindings
        is_plain = all(source.scopes.statement(b) not in source.scopes.parent for b in bindings)
        if name in _TIED_TO_ITS_MODULE.split() and not bindings:
            self.unsure.append(source.use_of(node))
        elif only_imported and importing.for_types_only(source, aliases[0]):
            self.for_types += statements
        elif only_imported and is_plain:
            self.imports[self._to] += statements
        elif bindings or meant != {FOREIGN}:
            origin = self._spell(source.path, self._to)
            self.imports[self._to].append(f"from {origin} import {name}")
        elif not hasattr(builtins, name):
            stars = (s for s in source.scopes.top.bound.get("*", ()) if isinstance(s, ast.alias))
            self.imports[self._to] += map(self._respelled, stars)

    def _already_there(self, name: str, meant: set[Ref], statements: list[str]) -> bool:
        """Refuses if the destination means something else by the name."""
        there = self._resolver.known(self._to)
        if not (bindings := there.scopes.top.bound.get(name)):
            starred = self._resolver.members({Ref(self._to)}, name) - {UNKNOWN, *meant}
            if starred and "*" in there.scopes.top.bound:
                self.unsure.append(there.use_of(there.scopes.top.bound["*"][0]))
            return False
        plain = [f"import {name}", f"import {name}."]
        own = [self._respelled(each, there) for each in bindings if isinstance(each, ast.alias)]
        if own and statements and all(s == plain[0] or plain[1] in s for s in own + statements):
            return False  # `import os` and `import os.path` go together
        same = meant == self._resolver.name(there, bindings[0], name)
        if not same or (FOREIGN in meant and not set(own) & set(statements)):
            raise Refused(
                f"{self._name} needs {name}, which means something else in "
                f"{self._resolver.draft.root.show(self._to)}. Rename one of the two first."
            )
        if importing.for_types_only(there, bindings[0]):
            here = self._source.scopes.top.bound.get(name, [])
            if not all(importing.for_types_only(self._source, each) for each in here):
                self.unsure.append(there.use_of(bindings[0]))
        return True

    def _respelled(self, alias: ast.alias, file: File | None = None) -> str:
        """The import of one name, as the destination must write it."""
        file = file or self._source
        statement = file.scopes.parent[alias]
        if not isinstance(statement, ast.ImportFrom):
            self._require_same(alias.name, self._resolver.module(alias.name, file.path), file)
            return f"import {ast.unparse(alias)}"
        return f"from {self._origin(statement, file)} import {ast.unparse(alias)}"

    def _is_passed_on(self, name: str) -> bool:
        """Whether other files may get an imported name through the source."""
        home = self._source.path
        for path, _ in self._resolver.corpus.holding(name, home):
            file = self._resolver.file(path)
            if path != home and (not file or any(self._through_source(file, name))):
                return True
        return home.stem == "__init__"

    def _through_source(self, file: File, name: str) -> Iterator[ast.AST]:
        """The imports and attributes that take `name` straight from the source module."""
        home = Ref(self._source.path)
        for node in file.scopes.of:
            if isinstance(node, ast.Attribute) and node.attr == name:
                if self._resolver.value(file, node.value, infer=False) == {home}:
                    yield node
            elif isinstance(node, ast.ImportFrom):
                spellings = (name, "*") if star_offers(self._source, name) else (name,)
                aliases = [alias for alias in node.names if alias.name in spellings]
                if aliases and self._resolver.module(imports.origin(node), file.path) == home:
                    yield from aliases

    def _redirect_its_users(self) -> None:
        resolver, name, source = self._resolver, self._name, self._source
        target = Target(name, {Ref(source.path, name)}, moves=True)
        known = references.find(resolver, source.path, target)
        self.unsure += known.unsure
        if fixtures.is_fixture(resolver, target):  # pytest finds one by the file that it is in
            self.unsure.append(source.use(self._spans[0][0]))
        each_file = {found.file.path: found for found in known.files}
        for file in resolver.holding("import *"):
            each_file.setdefault(file.path, Occurrences(resolver, file, target))
            self._check_starred(file)
        for found in each_file.values():
            file = found.file
            staying = {at: n for at, n in found.sure.items() if not (n and self._moves(file, n))}
            if file is source:
                named = any(isinstance(node, ast.Name) for node in staying.values())
                if named or source.path.stem == "__init__":
                    self._import_into(file)
            # A string may name the place where a test patches it, or an entry point.
            self.unsure += [file.use(at) for at, n in staying.items() if self._is_string(file, n)]
            for node in self._through_source(file, name):
                self._redirect(file, node, used=bool(staying))

    def _check_starred(self, file: File) -> None:
        """A file that imports everything from the destination gains its new names."""
        scopes, resolver, source = file.scopes, self._resolver, self._source
        if Ref(self._to) not in resolver.stars(file, scopes.top):
            return
        gained = {n for n in self._travelling & source.scopes.top.bound.keys() if n[0] != "_"}
        for node in (each for each in scopes.every(ast.Name) if each.id in gained):
            meant = resolver.members({Ref(source.path)}, node.id)
            if scopes.is_global(node) and resolver.name(file, node, node.id) != meant:
                self.unsure.append(file.use_of(node))

    def _is_string(self, file: File, node: ast.AST | None) -> bool:
        return not node or (
            isinstance(node, ast.Constant) and node not in imports.exports(file.module)
        )

    def _import_into(self, file: File) -> None:
        if file.path != self._to:
            origin = self._spell(self._to, file.path)
            self.imports[file.path].append(f"from {origin} import {self._name}")

    def _redirect(self, file: File, node: ast.AST, used: bool) -> None:
        hidden = file.is_hidden(node)
        if self._moves(file, node) and not (hidden and isinstance(node, ast.alias)):
            self.unsure.append(file.use_of(node))
        elif isinstance(node, ast.Attribute) and not hidden:
            self._redirect_attribute(file, node)
        elif isinstance(node, ast.alias) and node.name != "*":
            self._redirect_import(file, node)
        elif hidden:
            self.unsure += [file.use_of(node)] if used else []
        elif used or (file.path.stem == "__init__" and not self._name.startswith("_")):
            self._import_into(file)

    def _redirect_import(self, file: File, alias: ast.alias) -> None:
        statement = file.scopes.parent[alias]
        assert isinstance(statement, ast.ImportFrom)
        start, end = file.span(statement)
        line = f"from {self._spell(self._to, file.path, bool(statement.level))} import "
        line += ast.unparse(alias)
        margin = file.text[file.text.rfind("\n", 0, start) + 1 : start]
        if file.path == self._to and not file.is_hidden(alias):
            if alias.asname or statement in file.scopes.parent:
                self.unsure.append(file.use(start))
            self.spare[file.path].append(self._name)
        elif len(statement.names) == 1:
            self.splices[file.path].append(Splice(start, end, line))
        else:
            joint = f"\n{margin}" if margin.strip() in ("", ">>>", "...") else "; "
            commented = joint != "; " and file.text[end:].lstrip(" ").startswith("#")
            first = line < ast.unparse(statement) or commented  # the comment is the old statement's
            added = Splice(start, start, line + joint) if first else Splice(end, end, joint + line)
            spans = [*map(file.span, statement.names)]
            gone = layout.item_span(file.text, spans, statement.names.index(alias))
            self.splices[file.path] += [Splice(*gone, ""), added]

    def _redirect_attribute(self, file: File, node: ast.Attribute) -> None:
        start, end = file.span(node)
        if file.path == self._to:
            hides = file.scopes.of[node].owner(self._name) not in (None, file.scopes.top)
            self.unsure += [file.use(start)] if hides else []
            self.splices[file.path].append(Splice(start, end, self._name))
            return
        dotted = self._spell(self._to, file.path)
        package, dot, stem = dotted.rpartition(".")
        package = package if package.strip(".") else package + dot
        owner = file.scopes.of[node].owner(stem)
        taken = owner and self._resolver.name(file, node, stem) != {Ref(self._to)}
        if taken or not stem or hasattr(builtins, stem):
            self.unsure.append(file.use(start))
            return
        if not owner:
            line = f"from {package} import {stem}" if dot else f"import {stem}"
            self.imports[file.path].append(line)
        self.splices[file.path].append(Splice(start, end, f"{stem}.{self._name}"))
