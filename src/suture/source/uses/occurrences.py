"""Sort every occurrence of a word in one file: it is the target, something else, or in doubt."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property

from suture.source.python import imports
from suture.source.python.module import Block, Function
from suture.source.uses import mentions, targets
from suture.source.uses.files import PYTHON, File, called_name
from suture.source.uses.resolver import FOREIGN, UNKNOWN, Ref, Resolver, is_standard
from suture.source.uses.scopes import binds
from suture.source.uses.targets import Target, is_protocol

_TAKES_A_MEMBER = ("getattr", "setattr", "hasattr", "delattr", "object", "spy")
_IMPORTS_BY_STRING = re.compile(r"import_module|__import__|importorskip|sys\.modules")
_PASSES_ON = ("replace", "dict", "partial", "multiple")
_LISTS_MEMBERS = re.compile("__(?:slots|match_args)__")
_READS_LOCALS = re.compile(r"\b(?:locals|vars|eval|exec)\(")
_NAMELESS = {ast.Expr, ast.Assign, ast.Tuple, ast.List, ast.BinOp, ast.Compare, ast.Subscript}
"""The commonest nodes that hold a word only through their children."""
_DOTTED = r"(?<![\w.:/-])(?:[^\W\d]\w*[.:]){1,20}"


@dataclass
class Occurrences:
    resolver: Resolver
    file: File
    target: Target
    sure: dict[int, ast.AST | None] = field(default_factory=dict)
    """By offset in the file. None stands for a mention in text that isn't code."""
    unsure: list[int] = field(default_factory=list)
    untyped: list[int] = field(default_factory=list)
    """Those of `unsure` that are members of a value whose type isn't known."""

    def gather(self) -> "Occurrences":
        word = self.target.word
        nodes = [
            node
            for node in self.file.scopes.of
            if word == getattr(node, "id", word) == getattr(node, "attr", word)
            if type(node) not in _NAMELESS and node not in self.file.ghosts
        ]
        for node in nodes:
            match node:
                case ast.Constant():
                    if isinstance(node.value, str) and word in node.value:
                        self._string(node, node.value)
                case ast.alias() if word in (node.name, node.asname):
                    self._alias(node)
                case ast.Attribute(value):
                    self._judge(node, self._member(value), last=True)
                case ast.Call(keywords=[_, *_]):
                    self._call(node)
                case ast.MatchClass() if word in node.kwd_attrs:
                    self._judge(node, self._member(node.cls), followed_by=r"(?=\s*=)")
                case ast.Name():
                    self._name(node)
                case ast.stmt() | ast.arg() | ast.pattern() | ast.ExceptHandler():
                    if word in (binds(node), *getattr(node, "names", ())):  # as `global` has
                        self._name(node)
        if self.file.path.suffix in (".toml", ".cfg"):
            self._dotted(0, len(self.file.text))
        return self

    def _judge(
        self, node: ast.AST, refs: set[Ref], last: bool = False, followed_by: str = ""
    ) -> None:
        start, end = self.file.span(node)
        if not refs & {*self.target.refs, UNKNOWN}:
            return
        pattern = re.compile(mentions.word(self.target.word).pattern + followed_by)
        places = [found.start() for found in pattern.finditer(self.file.text, start, end)]
        # Before Python 3.12, a place inside an f-string can be wrong.
        misplaced = not places or (isinstance(node, ast.Name) and places[0] in self.sure)
        if refs <= self.target.refs and not misplaced:
            self.sure[places[-1 if last else 0]] = node
        else:
            self.unsure.append(places[-1 if last else 0] if places else start)
            if isinstance(node, ast.Attribute) and refs == {UNKNOWN} and places:
                self.untyped.append(places[-1])

    def _name(self, node: ast.AST) -> None:
        refs = self.resolver.name(self.file, node, self.target.word) - {UNKNOWN}
        self._judge(node, refs, last=isinstance(node, ast.pattern), followed_by=_after(node))
        if isinstance(node, Function) and self.target.classes and not refs & self.target.refs:
            owner = self.file.scopes.of[node].node
            if isinstance(owner, ast.ClassDef) and is_protocol(owner):
                self._doubt(node)

    def _alias(self, node: ast.alias) -> None:
        refs = self.resolver.imported(self.file, node) - {UNKNOWN}
        if node.name == self.target.word:
            self._judge(node, refs)
        if node.asname == self.target.word:
            self._judge(node, refs, last=True)

    def _member(self, value: ast.expr) -> set[Ref]:
        if self.target.classes:
            refs = self.resolver.attribute(self.file, value, self.target.word)
            if FOREIGN in refs and self.resolver.value(self.file, value) & self._relatives:
                return {UNKNOWN}  # a base class may use what only its subclasses define
            return refs
        returned = isinstance(value, ast.Call) and not self.target.is_local
        refs = self.resolver.attribute(self.file, value, self.target.word, returned)
        if UNKNOWN in refs and self._modules_escape:
            return self.resolver.attribute(self.file, value, self.target.word)
        return refs - {UNKNOWN}  # only a module has a module's names, and each goes by its own

    @cached_property
    def _relatives(self) -> set[Ref]:
        classes = targets.with_descendants(self.resolver, self.target.classes)
        return {each for ref in classes for each in targets.lineage(self.resolver, ref)}

    @cached_property
    def _modules_escape(self) -> bool:
        """Whether the target's module is handled as a value here, or imported by a string."""
        homes = {ref.parent for ref in self.target.refs if not ref.parent.name}
        if homes and _IMPORTS_BY_STRING.search(self.file.text):
            return True
        file, scopes = self.file, self.file.scopes
        aliases = scopes.every(ast.alias)
        imported = {binds(n) for n in aliases if homes & self.resolver.imported(file, n)}
        names = (n for n in scopes.every(ast.Name) if n.id in imported) if imported else ()
        whole = (n for n in names if not isinstance(scopes.parent.get(n), ast.Attribute))
        return any(homes & self.resolver.name(file, n, n.id) for n in whole)

    def _call(self, call: ast.Call) -> None:
        """A keyword is a parameter's name or, as a dataclass takes it, a field's."""
        word, target = self.target.word, self.target
        named = next((each for each in call.keywords if each.arg == word), None)
        spread = next((each for each in call.keywords if each.arg is None), None)
        if target.functions and (named or spread):
            self._keywords(call, named, spread)
        elif target.classes and named:
            self._field(call, named)
        elif spread and target.callees:
            made = self.resolver.value(self.file, call.func, infer=False)
            if self.resolver.members(made, word) & target.refs:
                self._doubt(spread)

    def _doubt(self, node: ast.AST) -> None:
        self.unsure.append(self.file.span(node)[0])

    def _field(self, call: ast.Call, keyword: ast.keyword) -> None:
        resolver, target = self.resolver, self.target
        copied = {r for arg in call.args[:1] for r in resolver.value(self.file, arg, infer=False)}
        is_data = not any(map(resolver.definitions, target.refs))
        is_filled = target.callees or (is_data and any(map(resolver.unread_base, target.classes)))
        for ref in resolver.value(self.file, self._class_called(call), infer=False):
            is_class = resolver.classes(ref)
            taker = min(resolver.members({ref}, "__init__"), key=str) if is_class else ref
            if is_class and not resolver.functions(taker):
                self._judge(keyword, resolver.members({ref}, target.word) - {UNKNOWN, FOREIGN})
            elif not targets.takes(resolver, taker, target.word):
                keeps_it = is_standard(ref.origin) and called_name(call.func) not in _PASSES_ON
                ours = target.classes & (copied | targets.lineage(resolver, ref))
                if not keeps_it and (is_filled or ours):
                    self._doubt(keyword)

    def _class_called(self, call: ast.Call) -> ast.expr:
        """For `type(self)(...)` and `self.__class__(...)`, the instance stands for its class."""
        match call.func:
            case ast.Call(ast.Name("type"), [value]) | ast.Attribute(value, "__class__"):
                return value
        return call.func

    def _keywords(
        self, call: ast.Call, named: ast.keyword | None, spread: ast.keyword | None
    ) -> None:
        partial = called_name(call.func) in ("partial", "partialmethod") and call.args
        callees = self._callees(call.args[0] if partial else self._class_called(call))
        if named:
            word = self.target.word
            self._judge(named, {r if r == UNKNOWN else r.child(word) for r in callees})
        elif spread and callees & self.target.functions:
            self._doubt(spread)
        passed = (self.resolver.expression(self.file, arg, infer=False) for arg in call.args)
        if named and not partial and any(refs & self.target.functions for refs in passed):
            self._doubt(named)

    def _callees(self, node: ast.expr) -> set[Ref]:
        """A method that can't be followed counts only if it is spelled like the target's."""
        own = {part for each in self.target.functions for part in each.name.split(".")[-2:]}
        alike = called_name(node) in own | self.target.callees
        found = set()
        for ref in self.resolver.value(self.file, node, infer=alike or isinstance(node, ast.Name)):
            if self.resolver.classes(ref):
                special = next((m for m in ("__new__", "__call__") if m in own), "__init__")
                found |= self.resolver.members({ref}, special)
            else:
                found.add(ref)
        # A variable may hold any function.
        held = not isinstance(node, ast.Attribute) or called_name(node) in self._stored
        if held and not all(r == FOREIGN or self.resolver.definitions(r) for r in found):
            return found | {UNKNOWN}
        return found if alike else found - {UNKNOWN}

    @cached_property
    def _stored(self) -> set[str]:
        """The attributes that this file sets, and that may so hold any function."""
        nodes = self.file.scopes.every(ast.Attribute)
        return {node.attr for node in nodes if isinstance(node.ctx, ast.Store)}

    def _string(self, node: ast.Constant, text: str) -> None:
        scopes, word = self.file.scopes, self.target.word
        parent = scopes.parent[node]
        if isinstance(parent, ast.Expr):
            self._docstring(node)
        elif self.file.is_origin(self.file.span(node)[0] + 1):
            return  # a quoted type, whose code is judged where it was appended
        elif re.fullmatch(_DOTTED + r"[\w.]+", text):
            self._dotted(*self.file.span(node))
        elif text == word and node in self._exports:
            self._judge(node, self.resolver.name(self.file, node, word) - {UNKNOWN})
        elif text == word and (holder := _holder_of(node, parent)):
            self._judge(node, self._member(holder))
        elif text == word and _LISTS_MEMBERS.match(self.file.use_of(scopes.statement(node)).text):
            self._judge(node, {Ref(self.file.path, scopes.of[node].qualified(word))})
        elif self._may_name(node, text):
            start, end = self.file.span(node)
            self.unsure.append(max(self.file.text.find(word, start, end), start))

    def _may_name(self, node: ast.Constant, text: str) -> bool:
        file, target, scope = self.file, self.target, self.file.scopes.of[node]
        if target.is_local:  # as in `"{width}".format(**locals())`
            own = Ref(file.path, scope.qualified(target.word)) in target.refs
            found = own and mentions.word(target.word).search(text)
            return bool(found and _READS_LOCALS.search(ast.unparse(scope.node)))
        subjects = (targets.subject(self.resolver, target, ref) for ref in target.refs)
        span = file.span(node)
        return any(mentions.in_string(it, file.path, file.text, span, text) for it in subjects)

    @cached_property
    def _exports(self) -> set[ast.Constant]:
        return set(imports.exports(self.file.module))

    def _dotted(self, start: int, end: int) -> None:
        """`mock.patch("pkg.module.name")`, or the entry point `pkg.module:name`."""
        pattern = re.compile(rf"{_DOTTED}({re.escape(self.target.word)})(?!\w)")
        for found in pattern.finditer(self.file.text, start, end):
            refs = self.resolver.dotted(found[0], self.file.path)
            if refs <= self.target.refs:
                self.sure[found.start(1)] = None
            elif self.file.path.suffix in PYTHON and self._may_be_path(found[0], refs):
                self.unsure.append(found.start(1))

    def _may_be_path(self, dotted: str, refs: set[Ref]) -> bool:
        """For a string such as `pkg.module.name` that wasn't followed to the target alone."""
        target, first = self.target, dotted.partition(".")[0]
        if target.is_local or is_standard(first) or not refs & {FOREIGN, UNKNOWN, *target.refs}:
            return False
        holders = (mentions.module_of(ref.path) for ref in target.refs)
        # A framework may know a class by the name of its package, as in `app.Model`.
        known = target.classes or any(map(self.resolver.classes, target.refs))
        return bool(known or refs & target.refs or re.split("[.:]", dotted)[-2] in holders)

    def _docstring(self, node: ast.Constant) -> None:
        """A parameter's entry, in the styles of Sphinx, Google and NumPy."""
        if Ref(self.file.path, self.file.scopes.of[node].name) in self.target.functions:
            word = re.escape(self.target.word)
            entry = rf"^[ \t]*(?::(?:param|type) (?:\S+ )?)?({word})(?: \(.*\))? ?:"
            found = re.compile(entry, re.MULTILINE).finditer(self.file.text, *self.file.span(node))
            self.sure.update(dict.fromkeys(each.start(1) for each in found))


def _holder_of(name: ast.Constant, call: ast.AST) -> ast.expr | None:
    """The `box` of `getattr(box, "size")`."""
    if isinstance(call, ast.Call) and called_name(call.func) in _TAKES_A_MEMBER:
        return call.args[0] if call.args[1:2] == [name] else None
    return None


def _after(node: ast.AST) -> str:
    """What follows the name that a node binds, where the node may hold that word twice."""
    if isinstance(node, ast.ExceptHandler):
        return r"(?=\s*:)"
    return r"(?=\s*[(:\[])" if isinstance(node, Block) else ""
