"""From an expression to the definitions that it can mean, across a draft's files.

Names, imports and inheritance are followed in the draft itself. Only the type of any other
value is left to jedi.
"""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from suture.errors import Refused, SutureError
from suture.source.names import reached
from suture.source.python import imports
from suture.source.python.module import (
    TOO_DEEP,
    Definition,
    Function,
    decorator_name,
    parse_document,
)
from suture.source.uses.corpus import Corpus
from suture.source.uses.files import File, called_name
from suture.source.uses.scopes import Scope
from suture.source.view import View

if TYPE_CHECKING:
    from suture.source.uses.inference import Inference

_LITERAL = ast.Constant | ast.JoinedStr | ast.List | ast.Dict | ast.Set | ast.Tuple
_ADDS_NOTHING = ("object", "ABC", "Generic", "Protocol")


@dataclass(frozen=True)
class Ref:
    path: Path
    name: str = ""
    """Dotted; empty for the module itself."""
    origin: str = field(default="", compare=False)
    """The full name of what is `FOREIGN`, as in `os.path.join`, if that is known."""

    def child(self, name: str) -> "Ref":
        return Ref(self.path, f"{self.name}.{name}" if self.name else name)

    @property
    def parent(self) -> "Ref":
        return Ref(self.path, self.name.rpartition(".")[0])

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


FOREIGN = Ref(Path(), "<outside the project>")
UNKNOWN = Ref(Path(), "<unknown>")


class Resolver:
    def __init__(self, draft: View, home: Path) -> None:
        self.draft = draft
        self.corpus = Corpus(draft)
        self.guesses = True
        """Whether a parameter's type may be taken from some of its function's calls."""
        self.loads: dict[Path, list[Path]] = {}
        """What each module imports, once `importing` has worked it out."""
        self._home = home
        self._files: dict[Path, File | None] = {}
        self._inferences: dict[tuple[Path, bool], Inference] = {}
        self._members: dict[Ref, set[str]] = {}
        self._following: set[tuple[Ref, str]] = set()

    def file(self, path: Path) -> File | None:
        """None if it is missing or can't be parsed."""
        if path not in self._files:
            try:
                self._files[path] = File(path, self.draft.document(path).text)
            except (SutureError, OSError, SyntaxError, RecursionError):
                self._files[path] = None
        return self._files[path]

    def known(self, path: Path) -> File:
        """A file that must parse. A syntax error in a very long one shows only now."""
        if file := self.file(path):
            return file
        document = self.draft.document(path)
        parse_document(document)  # it says what is wrong
        raise Refused(f"{document.name} {TOO_DEEP}")

    def holding(self, word: str) -> Iterator[File]:
        """The Python files with the word in them, less those that can't be parsed."""
        return filter(None, (self.file(path) for path, _ in self.corpus.holding(word, self._home)))

    def restore(self, path: Path, text: str, removed: list[Definition]) -> None:
        """Go on resolving names to definitions that `text`, the file's new text, has lost."""
        self._files[path] = File(path, text, removed)

    def is_whole(self, path: Path) -> bool:
        return bool((file := self.file(path)) and file.text == self.draft.document(path).text)

    def sources(self, path: Path) -> list[Path]:
        """The folders from which `path` may import by an absolute name."""
        root = self.draft.root.path
        folders = [*path.parents, root / "src", *self._home.parents]
        plain = (f for f in folders if f.is_relative_to(root) and not (f / "__init__.py").exists())
        top = [root.parent] if (root / "__init__.py").exists() else []
        return list(dict.fromkeys([*plain, *top]))

    def module(self, dotted: str, importer: Path) -> Ref:
        level = len(dotted) - len(dotted.lstrip("."))
        parts = [part for part in dotted.split(".") if part]
        folders = list(importer.parents)[level - 1 : level] if level else self.sources(importer)
        found = [ref for folder in folders if (ref := self._module_at(folder.joinpath(*parts)))]
        # A folder with no `__init__.py` is a package only if nothing else has its name.
        standard = not level and parts[0] in sys.stdlib_module_names
        fallback = replace(FOREIGN, origin=dotted) if standard or not found else found[0]
        return next((ref for ref in found if self._exists(ref.path)), fallback)

    def _exists(self, path: Path) -> bool:
        return path.is_file() or self.file(path) is not None

    def _module_at(self, stem: Path) -> Ref | None:
        if not stem.is_relative_to(self.draft.root.path):
            return None
        for path in (stem / "__init__.py", Path(f"{stem}.py"), Path(f"{stem}.pyi")):
            if self._exists(path):
                return Ref(self.draft.root.resolve(path))
        return Ref(stem / "__init__.py") if stem.is_dir() else None

    def dotted(self, text: str, importer: Path) -> set[Ref]:
        """What a string such as `pkg.module.name` or `pkg.module:name` names."""
        first, *rest = re.split("[.:]", text)
        refs = {self.module(first, importer)}
        for part in rest:
            refs = self.members(refs, part)
        return refs

    def name(self, file: File, node: ast.AST, name: str) -> set[Ref]:
        owner = file.scopes.owner(node, name)
        if owner and name in owner.bound:
            return self._bound(file, owner, name)
        starred = (self._starred(file, s, name) for s in file.scopes.of[node].visible())
        origin = f"builtins.{name}" if hasattr(builtins, name) else name
        return next(filter(None, starred), {replace(FOREIGN, origin=origin)})

    def _bound(self, file: File, scope: Scope, name: str) -> set[Ref]:
        refs: set[Ref] = set()
        for node in scope.bound.get(name, ()):
            own = {Ref(file.path, scope.qualified(name))}
            refs |= self.imported(file, node) if isinstance(node, ast.alias) else own
        return refs

    def imported(self, file: File, alias: ast.alias) -> set[Ref]:
        statement = file.scopes.parent[alias]
        if isinstance(statement, ast.ImportFrom):
            return self.members({self.module(imports.origin(statement), file.path)}, alias.name)
        return {self.module(alias.name if alias.asname else imports.bound_name(alias), file.path)}

    def stars(self, file: File, scope: Scope) -> Iterator[Ref]:
        for alias in scope.bound.get("*", ()):
            statement = file.scopes.parent[alias]
            assert isinstance(statement, ast.ImportFrom)
            yield self.module(imports.origin(statement), file.path)

    def _starred(self, file: File, scope: Scope, name: str) -> set[Ref]:
        for module in reversed(list(self.stars(file, scope))):
            if module != FOREIGN and (source := self.file(module.path)):
                if star_offers(source, name) and (refs := self._member(module, name) - {UNKNOWN}):
                    return refs
        return set()

    def members(self, refs: set[Ref], name: str) -> set[Ref]:
        return {member for ref in refs for member in self._member(ref, name)} or {UNKNOWN}

    def _member(self, ref: Ref, name: str) -> set[Ref]:
        if ref in (FOREIGN, UNKNOWN):
            return {replace(ref, origin=ref.origin and f"{ref.origin}.{name}")}
        if ref.name:
            return self.inherited([ref, *self.ancestors(ref)], name)
        refs: set[Ref] = set()
        if (ref, name) not in self._following and (file := self.file(ref.path)):
            self._following.add((ref, name))
            top = file.scopes.top
            refs = self._bound(file, top, name) or self._starred(file, top, name)
            self._following.remove((ref, name))
        below = self._module_at(ref.path.parent / name) if ref.path.stem == "__init__" else None
        return refs or {below or UNKNOWN}

    def inherited(self, classes: list[Ref], name: str) -> set[Ref]:
        found = next((each.child(name) for each in classes if name in self.defined(each)), None)
        return {found or (FOREIGN if FOREIGN in classes else UNKNOWN)}

    def definitions(self, ref: Ref) -> list[ast.AST]:
        """The `def` and `class` statements of this name."""
        file = self.file(ref.path) if ref not in (FOREIGN, UNKNOWN) else None
        return file.scopes.named.get(ref.name, []) if file else []

    def classes(self, ref: Ref) -> list[ast.ClassDef]:
        return [node for node in self.definitions(ref) if isinstance(node, ast.ClassDef)]

    def functions(self, ref: Ref) -> list[Function]:
        return [node for node in self.definitions(ref) if isinstance(node, Function)]

    def defined(self, ref: Ref) -> set[str]:
        """What a class defines itself, in its body or through `self`."""
        if ref not in self._members:
            names = self._members[ref] = set()
            for node in self.classes(ref):
                file = self.known(ref.path)
                names.update(file.scopes.opened[node].bound)
                for each in ast.walk(node):
                    stored = isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
                    if stored and self._self_class(file, vars(each)["value"]) == ref:
                        names.add(called_name(each))
        return self._members[ref]

    def bases(self, ref: Ref) -> Iterator[tuple[ast.expr, Ref]]:
        for node in self.classes(ref):
            file = self.known(ref.path)
            for base in node.bases:
                base = base.value if isinstance(base, ast.Subscript) else base
                base = base.func if isinstance(base, ast.Call) else base  # as `namedtuple` is
                if called_name(base) not in _ADDS_NOTHING:
                    yield from ((base, each) for each in self.expression(file, base, infer=False))

    def ancestors(self, ref: Ref) -> list[Ref]:
        return reached(ref, lambda each: (base for _, base in self.bases(each)))[1:]

    def _self_class(self, file: File, node: ast.expr) -> Ref | None:
        """The class, if `node` is the first parameter of one of its methods."""
        scope = file.scopes.owner(node, node.id) if isinstance(node, ast.Name) else None
        if not scope or not scope.parent or not isinstance(method := scope.node, Function):
            return None
        first = [arg.arg for arg in (*method.args.posonlyargs, *method.args.args)][:1]
        static = "staticmethod" in map(decorator_name, method.decorator_list)
        if static or first != [called_name(node)]:
            return None
        inside = isinstance(scope.parent.node, ast.ClassDef)
        return Ref(file.path, scope.parent.name) if inside else None

    def expression(self, file: File, node: ast.expr, infer: bool = True) -> set[Ref]:
        if isinstance(node, ast.Name):
            return self.name(file, node, node.id)
        if isinstance(node, ast.Attribute):
            return self.attribute(file, node.value, node.attr, infer)
        return {FOREIGN if isinstance(node, _LITERAL) else UNKNOWN}

    def attribute(self, file: File, value: ast.expr, name: str, infer: bool = True) -> set[Ref]:
        if isinstance(value, ast.Call) and called_name(value.func) == "super":
            around = (n for n in file.scopes.around(value) if isinstance(n, ast.ClassDef))
            own = [Ref(file.path, file.scopes.opened[node].name) for node in around]
            return self.inherited(self.ancestors(own[0]) if own else [], name)
        return self.members(self.value(file, value, infer), name)

    def value(self, file: File, node: ast.expr, infer: bool = True) -> set[Ref]:
        """The modules, functions and classes that an expression is, or is an instance of."""
        if own := self._self_class(file, node):
            return {own}
        refs = self.expression(file, node, infer)
        plain = isinstance(node, ast.Attribute) and refs == {FOREIGN}
        if plain and self.value(file, vars(node)["value"], infer=False) != refs:
            refs = {UNKNOWN}  # a library's object can hold one of ours
        if all(r == FOREIGN or not r.name or self.definitions(r) for r in refs):
            marks = (d for r in refs for n in self.functions(r) for d in n.decorator_list)
            if not any("property" in decorator_name(each) for each in marks):
                return refs
        if isinstance(node, ast.Call):
            made = self.value(file, node.func, infer=False)
            if all(map(self.classes, made)):
                return made
        return self._inferred(file, node) if infer else {UNKNOWN}

    def _inferred(self, file: File, node: ast.expr) -> set[Ref]:
        from suture.source.uses.inference import Inference  # jedi is slow to import

        root = self.draft.root.path
        if (key := (file.path, self.guesses)) not in self._inferences:
            sources = self.sources(file.path)
            self._inferences[key] = Inference(file.module.text, file.path, root, sources, key[1])
        line = node.end_lineno or node.lineno
        column = file.module.span(node)[1] - file.module.offset(line)
        refs = set()
        for path, name in self._inferences[key].types(line, column):
            ours = path and path.is_relative_to(root) and "site-packages" not in path.parts
            refs.add(Ref(path, name) if path and ours else FOREIGN)
        # jedi guesses an unannotated parameter from the calls that it sees, which may not be all.
        scope = file.scopes.owner(node, node.id) if isinstance(node, ast.Name) else None
        bindings = scope.bound.get(called_name(node), []) if scope else []
        guessed = any(isinstance(each, ast.arg) and not each.annotation for each in bindings)
        return {UNKNOWN} if not refs or (guessed and refs == {FOREIGN}) else refs

    def origin(self, file: File, node: ast.AST) -> str:
        """The full name of something from outside the project, as in `os.path.join`; else ""."""
        refs = self.expression(file, node, infer=False) if isinstance(node, ast.expr) else ()
        return next(iter(refs)).origin if refs == {FOREIGN} else ""

    def outer_bases(self, ref: Ref) -> Iterator[tuple[str, str]]:
        """The bases, at any remove, that aren't the project's: as written, and by full name."""
        for each in (ref, *self.ancestors(ref)):
            outer = ((base, meant) for base, meant in self.bases(each) if not self.classes(meant))
            yield from ((ast.unparse(base), meant.origin) for base, meant in outer)

    def unread_base(self, ref: Ref) -> str:
        """A base class that is neither the project's nor the standard library's, or ""."""
        return next((base for base, origin in self.outer_bases(ref) if not is_standard(origin)), "")


def is_standard(origin: str) -> bool:
    return origin.partition(".")[0] in (*sys.stdlib_module_names, "typing_extensions")


def star_offers(file: File, name: str) -> bool:
    """Whether `from file import *` would bring in this name."""
    listed = [entry.value for entry in imports.exports(file.module)]
    return name in listed if listed else not name.startswith("_")
