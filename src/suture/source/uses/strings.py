"""Whether a Python string that holds a name may be a use of it.

A string becomes a name only through reflection, the project's own or a library's.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from suture.source.model import Use
from suture.source.uses import mentions
from suture.source.uses.files import File, called_name
from suture.source.uses.resolver import FOREIGN, UNKNOWN, Ref, Resolver, is_standard
from suture.source.uses.targets import Target

REFLECTION = re.compile(
    r"""attr(?:\((?![\w.()]+,\s*["']\w+["']\s*[,)])|getter)|methodcaller|getmembers\("""
    r"|__getattribute__|__dict__|\b(?:vars|globals|locals|eval|exec)\(|asdict\("
)
_AS_A_MAPPING = re.compile(r"__dict__|\b(?:vars|globals|locals)\(|asdict\(")
_RUNS_TEXT = ("eval", "exec", "compile", "timeit", "repeat", "Timer", "run", "runctx")
_BY_CLASS_NAME = re.compile(r"(?:\)|__class__|cls)\.__name__")


def may_name(resolver: Resolver, file: File, node: ast.Constant, target: Target) -> bool:
    text, word = str(node.value), re.escape(target.word)
    if not mentions.word(target.word).search(text):
        return False
    parent = file.scopes.parent[node]
    if re.search(rf"%\({word}\)|\{{{word}[}}!:.\[]", text) or target.is_local:
        return _is_looked_up(file, node, target)
    if text == target.word and not isinstance(parent, ast.JoinedStr):
        return _whole(resolver, file, node, target)
    if target.classes and re.search(rf"\{{[^{{}}]*\.{word}\b[^{{}}]*\}}", text):
        return True  # a field of a format or a template
    if isinstance(parent, ast.Call) and called_name(parent.func) in _RUNS_TEXT:
        if resolver.origin(file, parent.func).startswith(("builtins", "timeit", "cProfile", "pdb")):
            return True
    printed = re.search(rf"[<'.]{word}\b|\b{word}(?:[(:]| object| at )", text)
    if printed and _is_class(resolver, target) and _is_expected(file, node):
        return not target.spelled_out(resolver)
    holders = "|".join(re.escape(holder(ref)) for ref in target.refs)
    script = rf"\b(?:{holders}) import [\w, ]*\b{word}\b|\bimport [\s\S]*\b(?:{holders})\.{word}\b"
    return bool(re.search(script, text))


def may_be_path(resolver: Resolver, dotted: str, refs: set[Ref], target: Target) -> bool:
    """For a string such as `pkg.module.name` that wasn't followed to the target."""
    if target.is_local or not refs & {FOREIGN, UNKNOWN, *target.refs}:
        return False
    first, *_ = parts = re.split("[.:]", dotted)
    if refs & target.refs or parts[-2] in map(holder, target.refs):
        return True
    if target.classes:
        return UNKNOWN in refs or (
            not is_standard(first) and reflects(resolver, target, next(iter(target.refs)).path, "")
        )
    # As in `app.Model`, where a framework knows the class by the name of its package.
    return _is_class(resolver, target) and any(first in ref.path.parts for ref in target.refs)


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


def holder(ref: Ref) -> str:
    """The name of the class or module that holds a definition."""
    module = ref.path.parent.name if ref.path.stem == "__init__" else ref.path.stem
    return ref.parent.name.rpartition(".")[2] or module


def _is_class(resolver: Resolver, target: Target) -> bool:
    return any(map(resolver.classes, target.refs))


def _is_looked_up(file: File, node: ast.Constant, target: Target) -> bool:
    """As in `"{width}".format(**locals())`."""
    scope = file.scopes.of[node]
    own = Ref(file.path, scope.qualified(target.word)) in target.refs
    if target.is_local:
        return own and bool(re.search(r"\b(?:locals|vars|eval|exec)\(", ast.unparse(scope.node)))
    return bool(_AS_A_MAPPING.search(file.text))


def _is_expected(file: File, node: ast.AST) -> bool:
    """Whether code compares something with it, which may be a repr that holds a class's name."""
    for each in file.scopes.around(node):
        checks = isinstance(each, ast.Call) and called_name(each.func).startswith("assert")
        if checks or isinstance(each, ast.Compare):
            return True
    return False


def reflects(resolver: Resolver, target: Target, path: Path, text: str) -> bool:
    """Whether a string of this file may reach code that looks up computed names on the owner."""
    corpus = resolver.corpus
    if target.classes:  # an instance can get anywhere
        return bool(corpus.matching(REFLECTION.pattern, next(iter(target.refs)).path))
    for ref in target.refs:
        module, at_home = holder(ref), corpus.readable(ref.path) or ""
        if (path == ref.path or module in text) and REFLECTION.search(text):
            return True
        if "globals()" in at_home and (module in text or path.stem in at_home):
            return True
        name = re.escape(module)
        computed = re.compile(rf"attr\([\w.]*{name}\s*,\s*[\w\[(]|{name}\.__dict__")
        for _, user in corpus.holding(module, ref.path):
            if mentions.word(path.stem).search(user) and computed.search(user):
                return True
    return False


def _whole(resolver: Resolver, file: File, node: ast.Constant, target: Target) -> bool:
    parent = file.scopes.parent[node]
    data = target.classes and not any(map(resolver.definitions, target.refs))
    if data and any(_is_enum(resolver, ref) for ref in target.classes):
        return True
    if _is_key(node, parent):
        calls = (n for n in file.scopes.around(node) if isinstance(n, ast.Call))
        makes_a_class = any(called_name(call.func) == "type" for call in calls)
        return makes_a_class or _has_keys(resolver, file, target)
    if _is_class(resolver, target) or reflects(resolver, target, file.path, file.text):
        return True
    if any(unread_decorator(resolver, ref) for ref in target.refs):
        return True  # it may be registered under its name, as a route or a task is
    around = file.scopes.around(node)
    return any(_hands_over(resolver, file, node, each, target) for each in around) or any(
        map(resolver.unread_base, target.classes)
    )


def _hands_over(
    resolver: Resolver, file: File, string: ast.AST, around: ast.AST, target: Target
) -> bool:
    """Whether the string goes to a library, or together with the target's owner."""
    if isinstance(around, ast.ClassDef):
        # A framework reads settings such as `fields = ["name"]` from the classes built on it.
        own = Ref(file.path, file.scopes.opened[around].name)
        in_body = file.scopes.of[string].node is around
        return bool(target.classes and in_body and resolver.unread_base(own))
    if not isinstance(around, ast.Call | ast.Tuple | ast.Dict):
        return False
    if isinstance(around, ast.Call) and target.classes:
        if not is_standard(resolver.origin(file, around.func) or "builtins"):
            return True
    parts = (n.value if isinstance(n, ast.keyword) else n for n in ast.iter_child_nodes(around))
    beside = [
        n for n in parts if isinstance(n, ast.expr) and n is not getattr(around, "func", None)
    ]
    texts = {str(n.value).rpartition(".")[2] for n in beside if isinstance(n, ast.Constant)}
    values = {ref for n in beside for ref in resolver.value(file, n, infer=False)}
    return any(holder(ref) in texts or ref.parent in values for ref in target.refs)


def _is_enum(resolver: Resolver, ref: Ref) -> bool:
    bases = (base for each in (ref, *resolver.ancestors(ref)) for base, _ in resolver.bases(each))
    return any(called_name(base).endswith(("Enum", "Flag")) for base in bases)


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


def _is_key(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Call):
        return called_name(parent.func) in ("get", "pop", "setdefault") and parent.args[:1] == [
            node
        ]
    if isinstance(parent, ast.Subscript):
        return not called_name(parent.value)[:1].isupper() or str(vars(node)["value"]).islower()
    return isinstance(parent, ast.Dict) and node in parent.keys


def _has_keys(resolver: Resolver, file: File, target: Target) -> bool:
    """Whether the target may be an entry of a mapping too."""
    homes = (resolver.file(ref.path) for ref in target.refs)
    if target.is_field and any(FOREIGN in resolver.ancestors(ref) for ref in target.classes):
        return True
    if target.classes and not any(map(resolver.definitions, target.refs)):
        return any(each and REFLECTION.search(each.text) for each in (file, *homes))
    return bool(_AS_A_MAPPING.search(file.text) or "__getattr__" in file.text)
