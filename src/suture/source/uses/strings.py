"""Whether a Python string that holds a name may be a use of it.

It may, unless it is a sentence, a key of a plain mapping, or out of reach of a module's name.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from suture.source.model import Use
from suture.source.uses import mentions
from suture.source.uses.files import File, called_name
from suture.source.uses.resolver import FOREIGN, Ref, Resolver, is_standard
from suture.source.uses.targets import Target

REFLECTION = re.compile(
    r"""attr(?:\((?![\w.()]+,\s*["']\w+["']\s*[,)])|getter)|methodcaller|getmembers\("""
    r"|__getattribute__|__dict__|\b(?:vars|globals|locals|eval|exec)\(|asdict\("
)
_AS_A_MAPPING = re.compile(r"__dict__|\b(?:vars|globals|locals)\(|asdict\(")
_BY_CLASS_NAME = re.compile(r"(?:\)|__class__|cls)\.__name__")


def may_name(resolver: Resolver, file: File, node: ast.Constant, target: Target) -> bool:
    text, parent = str(node.value), file.scopes.parent[node]
    found = list(mentions.word(target.word).finditer(text))
    if target.is_local:  # as in `"{width}".format(**locals())`
        scope = file.scopes.of[node]
        own = found and Ref(file.path, scope.qualified(target.word)) in target.refs
        return bool(own and re.search(r"\b(?:locals|vars|eval|exec)\(", ast.unparse(scope.node)))
    is_list = isinstance(parent, ast.Attribute) and parent.attr == "split"
    if not found or not (is_list or any(mentions.is_code(text, *each.span()) for each in found)):
        return False
    if _is_key(node, parent):
        calls = (n for n in file.scopes.around(node) if isinstance(n, ast.Call))
        makes_a_class = any(called_name(call.func) == "type" for call in calls)
        return makes_a_class or _has_keys(resolver, file, target)
    if text != target.word and _is_message(file, node):
        return False
    compared = isinstance(parent, ast.Compare) and not _is_class(resolver, target)
    if compared or (isinstance(parent, ast.Call) and called_name(parent.func) == "print"):
        return bool(REFLECTION.search(file.text) or "__getattr__" in file.text)
    return is_in_reach(resolver, target, file.path, file.text)


def _is_message(file: File, node: ast.AST) -> bool:
    """Text that is only put together to be shown, as a repr or an error's is."""
    parent = file.scopes.parent[node]
    is_built = isinstance(parent, ast.JoinedStr | ast.BinOp) or called_name(parent) == "format"
    shown = isinstance(file.scopes.statement(node), ast.Return | ast.Raise)
    statement = ast.unparse(file.scopes.statement(node))
    has_field = re.search(r"\{\w*\.|%\(", str(vars(node)["value"]))
    return is_built and shown and not has_field and not REFLECTION.search(statement)


def is_in_reach(resolver: Resolver, target: Target, path: Path, text: str) -> bool:
    """A module's function or constant is looked up on that module, unless a decorator lists it."""
    if target.classes or _is_class(resolver, target):
        return True
    for ref in target.refs:
        module = mentions.word(holder(ref))
        if path == ref.path or module.search(text) or unread_decorator(resolver, ref):
            return True
        users = (each for _, each in resolver.corpus.holding(holder(ref), ref.path))
        at_home = resolver.corpus.readable(ref.path) or ""
        if any(
            mentions.word(path.stem).search(t) and REFLECTION.search(t) for t in (at_home, *users)
        ):
            return True
    return False


def _has_keys(resolver: Resolver, file: File, target: Target) -> bool:
    """Whether the target may be an entry of a mapping too, as a `TypedDict`'s or an enum's is."""
    if target.classes and not any(map(resolver.definitions, target.refs)):
        homes = (resolver.file(ref.path) for ref in target.refs)
        if any(FOREIGN in resolver.ancestors(ref) for ref in target.classes):
            return True
        return any(each and REFLECTION.search(each.text) for each in (file, *homes))
    return bool(_AS_A_MAPPING.search(file.text) or "__getattr__" in file.text)


def _is_class(resolver: Resolver, target: Target) -> bool:
    return any(map(resolver.classes, target.refs))


def _is_key(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Call):
        return called_name(parent.func) in ("get", "pop", "setdefault") and parent.args[:1] == [
            node
        ]
    if isinstance(parent, ast.Subscript):
        return not called_name(parent.value)[:1].isupper() or str(vars(node)["value"]).islower()
    return isinstance(parent, ast.Dict) and node in parent.keys


def holder(ref: Ref) -> str:
    """The name of the class or module that holds a definition."""
    module = ref.path.parent.name if ref.path.stem == "__init__" else ref.path.stem
    return ref.parent.name.rpartition(".")[2] or module


def unread_decorator(resolver: Resolver, ref: Ref) -> str:
    """A decorator that is neither a function of the project nor the standard library's, or ""."""
    file = resolver.file(ref.path)
    for node in resolver.definitions(ref):
        for decorator in vars(node).get("decorator_list", ()) if file else ():
            assert file
            called = decorator.func if isinstance(decorator, ast.Call) else decorator
            own = all(map(resolver.definitions, resolver.expression(file, called, infer=False)))
            accessor = called_name(called) in ("setter", "getter", "deleter", "register")
            if not (own or accessor or is_standard(resolver.origin(file, called))):
                return ast.unparse(called)
    return ""


def assembling(resolver: Resolver, target: Target) -> Iterator[Use]:
    """Where a name may be put together from parts: `getattr(self, "do_" + verb)`."""
    home = next(iter(target.refs)).path
    if pattern := mentions.assembled(target.word):
        for path, text in resolver.corpus.matching(pattern, home):
            for found in re.finditer(pattern, text):
                if REFLECTION.search(text, max(found.start() - 80, 0), found.end() + 600):
                    yield mentions.use_at(path, text, found.start())
    for ref in target.refs:  # `_Box__size` is how other code spells a class's `__size`
        owner, word = ref.parent.name.rpartition(".")[2], target.word
        mangled = rf"_{owner.lstrip('_')}{word}\b" if target.classes and word[:2] == "__" else ""
        mangled = rf"_{word.lstrip('_')}__[^\W_]" if resolver.classes(ref) else mangled
        for path, text in resolver.corpus.matching(mangled, home) if mangled else ():
            yield from (mentions.use_at(path, text, m.start()) for m in re.finditer(mangled, text))
    if _is_class(resolver, target):  # and the other way about: `visit_Leaf` for a class Leaf
        pattern = rf"def (\w+_)(?i:{re.escape(target.word)})\("
        for path, text in resolver.corpus.matching(pattern, home):
            for found in re.finditer(pattern, text):
                built = resolver.corpus.matching(mentions.assembled(f"{found[1]}x") or "$^", home)
                if any(_BY_CLASS_NAME.search(each) for _, each in built):
                    yield mentions.use_at(path, text, found.start())
