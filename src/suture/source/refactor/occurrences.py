"""Sort every occurrence of a word in one file: it is the target, something else, or in doubt."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from suture.source.model import Use
from suture.source.python import imports
from suture.source.python.module import Block, Function
from suture.source.refactor import doubts
from suture.source.refactor.files import File, called_name
from suture.source.refactor.resolver import UNKNOWN, Ref, Resolver
from suture.source.refactor.scopes import binds
from suture.source.refactor.targets import Target, is_protocol

_TAKES_A_MEMBER = ("getattr", "setattr", "hasattr", "delattr", "object", "spy")
_DOTTED = r"(?<![\w.:/-])(?:[^\W\d]\w*[.:]){1,20}"


@dataclass
class Occurrences:
    resolver: Resolver
    file: File
    target: Target
    sure: dict[int, ast.AST | None] = field(default_factory=dict)
    """By offset in the file. None stands for a mention in text that isn't code."""
    unsure: list[int] = field(default_factory=list)

    def gather(self) -> "Occurrences":
        word = self.target.word
        for node in self.file.scopes.of:
            match node:
                case ast.alias() if word in (node.name, node.asname):
                    self._alias(node)
                case ast.Attribute(value, attr) if attr == word:
                    self._judge(node, self._member(value), last=True)
                case ast.Call():
                    self._call(node)
                case ast.Constant(str(text)) if word in text:
                    self._string(node, text)
                case ast.MatchClass() if word in node.kwd_attrs:
                    self._judge(node, self._member(node.cls), followed_by=r"(?=\s*=)")
                case ast.Name(name) if name == word:
                    self._name(node)
                case _ if binds(node) == word or self._declares(node):
                    self._name(node)
        if self.file.path.suffix in (".toml", ".cfg"):
            self._dotted(0, len(self.file.text))
        return self

    def _declares(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Global | ast.Nonlocal) and self.target.word in node.names

    def _judge(
        self, node: ast.AST, refs: set[Ref], last: bool = False, followed_by: str = ""
    ) -> None:
        start, end = self.file.span(node)
        if not refs & {*self.target.refs, UNKNOWN}:
            return
        pattern = re.compile(doubts.word(self.target.word).pattern + followed_by)
        places = [found.start() for found in pattern.finditer(self.file.text, start, end)]
        # Before Python 3.12, a place inside an f-string can be wrong.
        misplaced = not places or (isinstance(node, ast.Name) and places[0] in self.sure)
        if refs <= self.target.refs and not misplaced:
            self.sure[places[-1 if last else 0]] = node
        else:
            self.unsure.append(places[-1 if last else 0] if places else start)

    def _name(self, node: ast.AST) -> None:
        if isinstance(node, ast.alias):
            return  # `import word.part`
        refs = self.resolver.name(self.file, node, self.target.word) - {UNKNOWN}
        self._judge(node, refs, last=isinstance(node, ast.pattern), followed_by=_after(node))
        if isinstance(node, Function) and refs & self.target.refs:
            # pytest hands a fixture to every parameter of its name.
            decorators = (d for d in node.decorator_list if "fixture" in ast.unparse(d))
            self.unsure += [self.file.span(each)[0] for each in decorators]
        elif isinstance(node, Function) and self.target.classes:
            owner = self.file.scopes.of[node].node
            if isinstance(owner, ast.ClassDef) and is_protocol(owner):
                self.unsure.append(self.file.span(node)[0])

    def _alias(self, node: ast.alias) -> None:
        refs = self.resolver.imported(self.file, node) - {UNKNOWN}
        if node.name == self.target.word:
            self._judge(node, refs)
        if node.asname == self.target.word:
            self._judge(node, refs, last=True)

    def _member(self, value: ast.expr) -> set[Ref]:
        if self.target.classes or self._modules_escape:
            return self.resolver.attribute(self.file, value, self.target.word)
        # Nothing but a module has a module's names, and here each module goes by its own name.
        return self.resolver.attribute(self.file, value, self.target.word, infer=False) - {UNKNOWN}

    @cached_property
    def _modules_escape(self) -> bool:
        """Whether the target's module is handled as a value here, or imported by a string."""
        homes = {ref.parent for ref in self.target.refs if not ref.parent.name}
        imported = {binds(n) for n in self.file.scopes.of if isinstance(n, ast.alias)}
        for node in self.file.scopes.of if homes else ():
            if called_name(node) in ("import_module", "__import__", "importorskip"):
                return True
            whole = not isinstance(self.file.scopes.parent.get(node), ast.Attribute)
            candidate = isinstance(node, ast.Name) and whole and node.id in imported
            if candidate and homes & self.resolver.name(self.file, node, called_name(node)):
                return True
        return False

    def _call(self, call: ast.Call) -> None:
        word = self.target.word
        named = next((each for each in call.keywords if each.arg == word), None)
        spread = next((each for each in call.keywords if each.arg is None), None)
        if self.target.functions and (named or spread):
            self._keywords(call, named, spread)
        elif self.target.classes and named:
            self._field(call, named)

    def _field(self, call: ast.Call, keyword: ast.keyword) -> None:
        """A dataclass takes its fields as keywords."""
        if called_name(call.func) in ("replace", "_replace", "evolve"):
            self.unsure.append(self.file.span(keyword)[0])
        for ref in self.resolver.value(self.file, call.func, infer=False):
            lineage = [ref, *self.resolver.ancestors(ref)]
            if not any("__init__" in self.resolver.defined(each) for each in lineage):
                self._judge(keyword, self.resolver.members({ref}, self.target.word) - {UNKNOWN})

    def _keywords(
        self, call: ast.Call, named: ast.keyword | None, spread: ast.keyword | None
    ) -> None:
        partial = called_name(call.func) in ("partial", "partialmethod") and call.args
        callees = self._callees(call.args[0] if partial else call.func)
        if named:
            word = self.target.word
            self._judge(named, {r if r is UNKNOWN else r.child(word) for r in callees})
        elif spread and callees & self.target.functions:
            self.unsure.append(self.file.span(spread)[0])
        passed = (self.resolver.expression(self.file, arg, infer=False) for arg in call.args)
        if named and not partial and any(refs & self.target.functions for refs in passed):
            self.unsure.append(self.file.span(named)[0])

    def _callees(self, node: ast.expr) -> set[Ref]:
        """Unknown only where the callee is spelled like one of the target's functions."""
        own = {part for each in self.target.functions for part in each.name.split(".")[-2:]}
        alike = called_name(node) in own
        found = set()
        for ref in self.resolver.value(self.file, node, infer=alike or isinstance(node, ast.Name)):
            if self.resolver.classes(ref):
                special = next((m for m in ("__new__", "__call__") if m in own), "__init__")
                found |= self.resolver.members({ref}, special)
            else:
                found.add(ref)
        return found if alike else found - {UNKNOWN}

    def _string(self, node: ast.Constant, text: str) -> None:
        scopes, word = self.file.scopes, self.target.word
        parent = scopes.parent[node]
        if isinstance(parent, ast.Expr):
            self._docstring(node)
        elif re.fullmatch(_DOTTED + r"[\w.]+", text):
            self._dotted(*self.file.span(node))
        elif text != word:
            return
        elif node in self._exports:
            self._judge(node, self.resolver.name(self.file, node, word) - {UNKNOWN})
        elif isinstance(parent, ast.Call) and called_name(parent.func) in _TAKES_A_MEMBER:
            if parent.args[1:2] == [node]:
                self._judge(node, self._member(parent.args[0]))
        elif isinstance(parent, ast.Call) and self.target.classes:
            if called_name(parent.func) in ("attrgetter", "methodcaller"):
                self._judge(node, {UNKNOWN})
        elif re.match("__(slots|match_args)__", self.file.use(self._statement(node)).text):
            self._judge(node, {Ref(self.file.path, scopes.of[node].qualified(word))})

    def _statement(self, node: ast.AST) -> int:
        return self.file.span(self.file.scopes.statement(node))[0]

    @cached_property
    def _exports(self) -> set[ast.Constant]:
        return set(imports.exports(self.file.module))

    def _dotted(self, start: int, end: int) -> None:
        """`mock.patch("pkg.module.name")`, or the entry point `pkg.module:name`."""
        pattern = re.compile(rf"{_DOTTED}({re.escape(self.target.word)})(?!\w)")
        for found in pattern.finditer(self.file.text, start, end):
            if self.resolver.dotted(found[0], self.file.path) <= self.target.refs:
                self.sure[found.start(1)] = None

    def _docstring(self, node: ast.Constant) -> None:
        """A parameter's entry, in the styles of Sphinx, Google and NumPy."""
        if Ref(self.file.path, self.file.scopes.of[node].name) in self.target.functions:
            word = re.escape(self.target.word)
            entry = rf"^[ \t]*(?::(?:param|type) (?:\S+ )?)?({word})(?: \(.*\))? ?:"
            found = re.compile(entry, re.MULTILINE).finditer(self.file.text, *self.file.span(node))
            self.sure.update(dict.fromkeys(each.start(1) for each in found))


def across_project(
    resolver: Resolver, home: Path, target: Target
) -> tuple[list[Occurrences], list[Use]]:
    """The occurrences in each file that holds the word, and all those that are in doubt."""
    draft = resolver.draft
    paths = set(doubts.holding(draft, home, target.word))
    for function in target.functions:  # for calls that pass `**options`
        owner, _, called = function.name.rpartition(".")
        called = owner.rpartition(".")[2] if owner and called == "__init__" else called
        paths.update(path for path, _ in draft.search(home, called))
    found: list[Occurrences] = []
    unsure: list[Use] = []
    for path in sorted(paths):
        if file := resolver.file(path):
            found.append(Occurrences(resolver, file, target).gather())
            unsure += map(file.use, found[-1].unsure)
        else:
            unsure += doubts.mentions(path, draft.document(path).text, target.word)
    return found, unsure


def _after(node: ast.AST) -> str:
    """What follows the name that a node binds, where the node may hold that word twice."""
    if isinstance(node, ast.ExceptHandler):
        return r"(?=\s*:)"
    return r"(?=\s*[(:\[])" if isinstance(node, Block) else ""
