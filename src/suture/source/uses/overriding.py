"""Python members that code outside the project calls by name."""

import ast
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from suture.source.model import Gate, Problem
from suture.source.uses import mentions, targets
from suture.source.uses.resolver import FOREIGN, Ref, Resolver, is_standard
from suture.source.uses.targets import Target


def is_special(word: str) -> bool:
    return word.startswith("__") and word.endswith("__")


def problems(resolver: Resolver, target: Target) -> Iterator[Problem]:
    word = target.word
    for ref in sorted(target.classes, key=str) if not word.startswith("__") else ():
        if message := _tie(resolver, ref, target):
            yield Problem(Gate.USES, message, word)


def _tie(resolver: Resolver, ref: Ref, target: Target) -> str:
    word = target.word
    file = resolver.file(ref.path)
    bodies = (file.scopes.opened[node] for node in resolver.classes(ref)) if file else ()
    declared = [node for scope in bodies for node in scope.bound.get(word, ())]
    # Annotated fields, attributes set through `self` and tests are the class's own affair.
    own = not declared or target.is_field or word.startswith("test")
    # A mixin overrides whatever stands beside it in the bases of a subclass.
    for each in (ref, *targets.descendants(resolver, ref)):
        if base := resolver.library_base_with(each, word) or _dispatching(resolver, each, word):
            return f"{ref.name}.{word} overrides {base}.{word}, which goes by that name. Keep it."
        if not own and (base := resolver.unread_base(each)):
            return (
                f"{each.name} is built on {base}, which suture can't read and which may use "
                f"{word} by that name. Check that it doesn't."
            )
    return ""


def _dispatching(resolver: Resolver, ref: Ref, word: str) -> str:
    """A standard base whose source finds the name at run time, or has it as a private one."""
    private = rf"def {re.escape(word)}\(" if word.startswith("_") else ""
    if not (pattern := "|".join(filter(None, [private, mentions.assembled(word)]))):
        return ""
    for each in (ref, *resolver.ancestors(ref)):
        for base, meant in resolver.bases(each):
            file = resolver.file(each.path)
            origin = resolver.origin(file, base) if file and meant is FOREIGN else ""
            if is_standard(origin) and re.search(pattern, _source(origin.rpartition(".")[0])):
                return ast.unparse(base)
    return ""


def _source(module: str) -> str:
    stem = Path(sysconfig.get_path("stdlib"), *module.split("."))
    paths = (path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file())
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)
