"""Whether a Python string that holds a name may be a use of it.

A string becomes a name only through reflection, the project's own or a library's.
"""

import ast
import re
from collections.abc import Iterator

from suture.source.model import Use
from suture.source.refactor import mentions
from suture.source.refactor.files import File, called_name
from suture.source.refactor.resolver import FOREIGN, REFLECTION, UNKNOWN, Ref, Resolver, is_standard
from suture.source.refactor.targets import Target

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
    if _is_class(resolver, target) and _is_expected(file, node):
        return not target.spelled_out(resolver)
    holders = "|".join(re.escape(_holder(ref)) for ref in target.refs)
    script = rf"\b(?:{holders}) import [\w, ]*\b{word}\b|\bimport [\s\S]*\b(?:{holders})\.{word}\b"
    return bool(re.search(script, text))


def may_be_path(resolver: Resolver, dotted: str, refs: set[Ref], target: Target) -> bool:
    """For a string such as `pkg.module.name` that wasn't followed to the target."""
    if target.is_local or not refs & {FOREIGN, UNKNOWN, *target.refs}:
        return False
    first, *_ = parts = re.split("[.:]", dotted)
    if refs & target.refs or parts[-2] in map(_holder, target.refs):
        return True
    if target.classes:
        return UNKNOWN in refs or (not is_standard(first) and _reflects(resolver, target))
    # As in `app.Model`, where a framework knows the class by the name of its package.
    return _is_class(resolver, target) and any(first in ref.path.parts for ref in target.refs)


def assembling(resolver: Resolver, target: Target) -> Iterator[Use]:
    """Where a name may be put together from parts: `getattr(self, "do_" + verb)`."""
    home = next(iter(target.refs)).path
    if pattern := mentions.assembled(target.word):
        for path, text in resolver.corpus.matching(pattern, home):
            if REFLECTION.search(text):
                yield from (
                    mentions.use_at(path, text, m.start()) for m in re.finditer(pattern, text)
                )
    if _is_class(resolver, target):  # and the other way about: `visit_Leaf` for a class Leaf
        pattern = rf"def (\w+_)(?i:{re.escape(target.word)})\("
        for path, text in resolver.corpus.matching(pattern, home):
            for found in re.finditer(pattern, text):
                built = resolver.corpus.matching(mentions.assembled(f"{found[1]}x") or "$^", home)
                if any(_BY_CLASS_NAME.search(each) for _, each in built):
                    yield mentions.use_at(path, text, found.start())


def _holder(ref: Ref) -> str:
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


def _reflects(resolver: Resolver, target: Target) -> bool:
    """Whether code that can get hold of the target's owner looks up computed names."""
    for ref in target.refs:
        within = "" if target.classes else _holder(ref)
        if any(path == ref.path or within in text for path, text in resolver.reflecting()):
            return True
    return False


def _whole(resolver: Resolver, file: File, node: ast.Constant, target: Target) -> bool:
    parent = file.scopes.parent[node]
    if _is_key(node, parent):
        return _has_keys(resolver, file, target)
    if _is_class(resolver, target) or _reflects(resolver, target):
        return True
    owners = {ref.parent for ref in target.refs}
    for each in file.scopes.around(node):
        if isinstance(each, ast.Call):
            if target.classes and not is_standard(resolver.origin(file, each.func) or "builtins"):
                return True
            arguments = [*each.args, *(keyword.value for keyword in each.keywords)]
            if any(resolver.value(file, a, infer=False) & owners for a in arguments):
                return True
            if any(
                isinstance(a, ast.Constant) and str(a.value) in map(_holder, target.refs)
                for a in arguments
            ):
                return True
        elif isinstance(each, ast.ClassDef) and target.classes:
            # A framework reads settings such as `fields = ["name"]` from the classes built on it.
            own = Ref(file.path, file.scopes.opened[each].name)
            if isinstance(file.scopes.of[node].node, ast.ClassDef) and resolver.unread_base(own):
                return True
    return any(map(resolver.unread_base, target.classes))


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
