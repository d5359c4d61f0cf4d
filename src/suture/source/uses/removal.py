"""What still depends on the Python definitions that an edit removes."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from suture.source.languages import python_fallback
from suture.source.model import Gate, Problem, Use
from suture.source.python import facts
from suture.source.python.module import Definition, Function, Module, decorator_name, has_docstring
from suture.source.uses import mentions, references, targets, unnamed
from suture.source.uses.resolver import FOREIGN, Ref, Resolver
from suture.source.uses.targets import Target
from suture.source.view import View

_ASSIGNED = re.compile(r"""\w+(?:["']|(?:,[\w., ]*|\s*(?:[-+*/%@&|^]|//|\*\*|<<|>>)?)=(?!=))""")
_DATACLASS = re.compile(r"(?:dataclasses\.)?dataclass(?:\((?!.*(?:init|kw_only)).*)?")
_OPTIONAL = ("__doc__", "__slots__")


def problems(draft: View, path: Path, new: Module, lost: list[Definition]) -> list[Problem]:
    """The references are those that a rename would find if the definitions were still there."""
    lost = [each for each in lost if not mentions.is_settled(draft, path, each.symbol.name)]
    if not (lost := [each for each in lost if not _is_generated(new, each)]):
        return []
    resolver = Resolver(draft, path)
    try:
        resolver.restore(path, new.text, lost)
    except SyntaxError:  # a very long file is parsed in full only now
        resolver.restore(path, python_fallback.masked(draft.document(path)).text, lost)
    found: list[Problem] = []
    try:
        for each in lost:
            found += _problems(resolver, Ref(path, each.symbol.name), each)
    except RecursionError:
        message = "A use of what is removed is nested too deeply to follow. Simplify it."
        found.append(Problem(Gate.USES, message))
    return found


def _is_generated(new: Module, lost: Definition) -> bool:
    """Whether `dataclass` now writes a constructor that takes, and sets, what this one did."""
    old, homes = lost.node, (d.node for d in new.definitions if d.symbol.name == lost.scope)
    home = next(homes, None)
    if not isinstance(home, ast.ClassDef) or not isinstance(old, Function):
        return False
    is_marked = any(_DATACLASS.fullmatch(ast.unparse(it)) for it in home.decorator_list)
    if old.name != "__init__" or home.bases or not is_marked:
        return False
    fields = {ast.unparse(it.target): it.value for it in home.body if isinstance(it, ast.AnnAssign)}
    taken, needed = facts.parameters(old)[1:], [name for name in fields if not fields[name]]
    attributes = (it for it in ast.walk(old) if isinstance(it, ast.Attribute))
    held = {it.attr for it in attributes if isinstance(it.ctx, ast.Store)}
    is_optional = {*needed} == {*taken} - {*facts.defaults(old)}
    return list(fields)[: len(taken)] == taken and is_optional and held <= fields.keys()


def _problems(resolver: Resolver, ref: Ref, lost: Definition) -> Iterator[Problem]:
    draft, target = resolver.draft, targets.only(resolver, ref)
    if lost.symbol.kind == "import":
        uses = list(_passed_on(resolver, ref))
    elif target.classes and _changes_nothing(resolver, ref, lost):
        return
    elif lost.symbol.role == "setter":
        uses = list(_assignments(resolver, ref, target))
    else:
        uses = list(_uses(resolver, ref, target))
        if not resolver.is_whole(ref.path):  # some statements were set aside as unparsable
            uses += mentions.in_code(ref.path, draft.text(ref.path), target.word)
        if target.classes and not mentions.vouched(draft, ref.path, ref.name):
            yield from _unseen_callers(resolver, ref, target)
    yield from mentions.still_used(draft, ref.path, ref.name, uses)


def _passed_on(resolver: Resolver, ref: Ref) -> Iterator[Use]:
    """Where other files take an imported name from this one."""
    is_package = ref.path.stem == "__init__"
    is_submodule = is_package and resolver.module(f".{ref.name}", ref.path) != FOREIGN
    for each in references.through(resolver, ref):
        if not (is_submodule and any(isinstance(n, ast.alias) for n in each.sure.values())):
            yield from map(each.file.use, each.sure)


def _uses(resolver: Resolver, ref: Ref, target: Target) -> Iterator[Use]:
    found = references.find(resolver, ref.path, target)
    yield from found.unsure
    for each in found.files:
        for offset, node in each.sure.items():
            if not isinstance(getattr(node, "ctx", node), ast.Store | Function):
                yield each.file.use(offset)


def _assignments(resolver: Resolver, ref: Ref, target: Target) -> Iterator[Use]:
    for each in references.find(resolver, ref.path, target).files:
        for offset in (*each.sure, *each.unsure):
            if _ASSIGNED.match(each.file.text, offset):
                yield each.file.use(offset)


def _changes_nothing(resolver: Resolver, ref: Ref, lost: Definition) -> bool:
    """Whether the member only repeats, or only calls, the one that it overrides."""
    word, node = lost.symbol.short_name, lost.node
    above = resolver.inherited(resolver.ancestors(ref.parent), word)
    if any(ast.dump(d) == ast.dump(node) for each in above for d in resolver.definitions(each)):
        return True
    if not isinstance(node, Function):
        return False
    passed = ast.unparse(node.args).partition(", ")[2]
    body = [ast.unparse(each).removeprefix("return ") for each in node.body[has_docstring(node) :]]
    return body == [f"super().{word}({passed})"]


def _unseen_callers(resolver: Resolver, ref: Ref, target: Target) -> Iterator[Problem]:
    """Python, a library or a base class may need a member that no line of the project names."""
    word, draft = target.word, resolver.draft
    yield from unnamed.by_libraries(resolver, target)
    for above in resolver.inherited(resolver.ancestors(ref.parent), word):
        marks = (d for node in resolver.functions(above) for d in node.decorator_list)
        if any("abstract" in decorator_name(each) for each in marks):
            yield mentions.keep_it(ref.name, f"implements the abstract {above.name}")
        elif resolver.functions(above) and not unnamed.is_special(word):
            heading = f"Without {ref.name}, these places may get {above.name} instead:"
            uses = _uses(resolver, above, targets.only(resolver, above))
            yield from mentions.listed(draft, heading, word, uses)
    positional = target.is_field and targets.takes_fields(resolver, ref.parent)
    unseen = word == "__repr__" and not resolver.corpus.matching(r"\brepr\(|>>> ", ref.path)
    if positional or (unnamed.is_special(word) and word not in _OPTIONAL and not unseen):
        owner = targets.only(resolver, ref.parent)
        found = references.find(resolver, ref.path, owner).files
        users = [
            each.file.use(offset)
            for each in found
            for offset, node in each.sure.items()
            if node and not isinstance(node, ast.ClassDef | ast.alias | ast.Constant)
            if not positional or _passes_arguments(each.file.scopes.parent.get(node))
        ]
        heading = f"Python uses {ref.name} without naming it, and the class is still in use:"
        yield from mentions.listed(draft, heading, word, users)


def _passes_arguments(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and bool(node.args)
