"""Who may need a Python member although no line of the project names it there.

That is Python itself, a library's base class, or whoever takes an instance for another type.
"""

import ast
import io
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from suture.source.model import Problem, Use
from suture.source.uses import mentions, targets
from suture.source.uses.files import File, called_name
from suture.source.uses.resolver import FOREIGN, Ref, Resolver, is_standard
from suture.source.uses.targets import Target

_DUCK_TYPED = {*dir(io.BufferedIOBase), "keys", "items", "send", "throw", "aclose", "timetuple"}
"""What the standard library calls on a file, a mapping or the like, whatever its class."""
_CALLS_NOTHING = ("isinstance", "getattr", "hasattr", "type", "repr", "len")


def is_special(word: str) -> bool:
    return word.startswith("__") and word.endswith("__")


def by_libraries(resolver: Resolver, target: Target) -> Iterator[Problem]:
    word = target.word
    for ref in sorted(target.classes, key=str) if not word.startswith("__") else ():
        bodies = (resolver.known(ref.path).scopes.opened[node] for node in resolver.classes(ref))
        # Annotated fields, attributes set through `self` and tests are the class's own affair.
        own = all(word not in it.bound for it in bodies) or target.is_field or word[:4] == "test"
        # A mixin overrides whatever stands beside it in the bases of a subclass.
        for each in (ref, *targets.descendants(resolver, ref)):
            if base := standard_base_with(resolver, each, word):
                why = f"overrides {base}.{word}, which goes by that name"
                yield mentions.keep_it(f"{ref.name}.{word}", why)
                break
            if not own and (base := resolver.unread_base(each)):
                yield mentions.built_on(each.name, base, word)
                break


def standard_base_with(resolver: Resolver, ref: Ref, word: str) -> str:
    """A base class of the standard library's that has the member, or puts its name together."""
    # The stubs leave private methods out.
    private = rf"def {re.escape(word)}\(" if word.startswith("_") else ""
    pattern = "|".join(filter(None, [private, mentions.assembled(word)]))
    for base, origin in resolver.outer_bases(ref):
        if is_standard(origin):
            from suture.source.uses.inference import standard_members  # jedi is slow to import

            if word in standard_members(origin) or (
                pattern and re.search(pattern, _source(origin))
            ):
                return base
    return ""


def _source(origin: str) -> str:
    stem = Path(sysconfig.get_path("stdlib"), *origin.split(".")[:-1])
    paths = (path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file())
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)


def stand_ins(resolver: Resolver, home: Path, target: Target) -> Iterator[Use]:
    """Where an instance is passed off as another type, which ties their methods' names."""
    if not any(map(resolver.definitions, target.refs)) or target.word.startswith("__"):
        return
    rivals = set(targets.definers(resolver, home, target.word)) - target.classes
    for ref in (*target.classes, *rivals) if rivals or target.word in _DUCK_TYPED else ():
        others = rivals if ref in target.classes else target.classes
        is_duck = ref in target.classes and target.word in _DUCK_TYPED
        for file, value, taker in _handed_on(resolver, ref):
            takers = resolver.value(file, taker, infer=False)
            wanted = {each for callee in takers for each in _wanted(resolver, callee)}
            is_posing = wanted & others and not wanted & targets.lineage(resolver, ref)
            to_a_library = FOREIGN in takers and called_name(taker) not in _CALLS_NOTHING
            if is_posing or (is_duck and to_a_library):
                yield file.use_of(value)


def _handed_on(resolver: Resolver, ref: Ref) -> Iterator[tuple[File, ast.AST, ast.expr]]:
    """Each instance that is plainly passed or stored, with the function or object that gets it."""
    for file in resolver.holding(f"{ref.short_name}("):
        calls = (n for n in file.scopes.every(ast.Call) if called_name(n.func) == ref.short_name)
        made = {n for n in calls if ref in resolver.value(file, n.func, infer=False)}
        holders = (file.scopes.parent[node] for node in made)
        kept = {ast.unparse(t) for n in holders if isinstance(n, ast.Assign) for t in n.targets}
        for node in (n for n in file.scopes.of if n in made or getattr(n, "id", "") in kept):
            match next(n for n in file.scopes.around(node) if not isinstance(n, ast.keyword)):
                case ast.Call(taker) | ast.Assign([ast.Attribute(taker)]) if taker is not node:
                    yield file, node, taker


def _wanted(resolver: Resolver, callee: Ref) -> Iterator[Ref]:
    """The classes that a function's parameters ask for."""
    callee = callee.child("__init__") if resolver.classes(callee) else callee
    for function in resolver.functions(callee):
        for node in ast.walk(function.args):
            if isinstance(node, ast.Name | ast.Attribute):
                yield from resolver.expression(resolver.known(callee.path), node, infer=False)
