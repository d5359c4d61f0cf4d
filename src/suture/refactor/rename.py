"""Rename a symbol or a parameter, with its uses across the project."""

import ast
import keyword
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from suture.errors import Refused
from suture.refactor.plan import Ask, Plan
from suture.source.draft import Draft
from suture.source.model import Gate, Problem
from suture.source.names import unnumbered
from suture.source.python import imports
from suture.source.python.module import parse_document
from suture.source.uses import fixtures, mentions, references, targets, unnamed
from suture.source.uses.files import PYTHON, called_name
from suture.source.uses.occurrences import Occurrences
from suture.source.uses.resolver import Ref, Resolver, is_standard, star_offers
from suture.source.uses.scopes import binds
from suture.source.uses.targets import Target


def rename(
    draft: Draft,
    path: Path | str,
    name: str,
    new_name: str,
    ask: Ask | None = None,
    may_move: bool = False,
) -> None:
    """`name` is dotted, as in `Box.size` or `area.width`. A refusal leaves the draft as it was.

    With nobody to `ask`, a mention that may or may not be a use refuses the rename.
    With `may_move`, the caller can take a change in which a file gets another name.
    """
    path = draft.root.confine(path)
    draft.language(path)
    resolver = Resolver(draft, path)
    path, name = resolver.corpus.require(path), name.strip()
    parent, _, old = unnumbered(name).rpartition(".")
    new = new_name.strip().removeprefix(f"{parent}.") if parent else new_name.strip()
    if new == old:
        raise Refused(f"{name} already has that name.")
    plan = Plan(draft, path, old, new)
    if path.suffix.lower() not in PYTHON:
        from suture.refactor import by_syntax

        by_syntax.fill(plan, name)
        if plan.moved and not may_move:
            raise Refused(f"{old} is its file's name too. `suture rename` changes both.")
    else:
        try:
            _fill(plan, resolver, name)
        except RecursionError:
            raise Refused(f"A use of {name} is nested too deeply to follow. Simplify it.") from None
    plan.carry_out(name, ask)


def _fill(plan: Plan, resolver: Resolver, name: str) -> None:
    draft, path, new = plan.draft, plan.home, plan.new
    plain = new.isidentifier() and new == unicodedata.normalize("NFKC", new)
    if not plain or keyword.iskeyword(new):
        raise Refused(f"`{new}` can't be a name in Python. Choose an identifier.")
    parse_document(draft.document(path))
    target = targets.find(resolver, path, name)
    _check_members(resolver, path, target, new)
    if fixtures.is_fixture(resolver, target):
        for file, node in fixtures.requests(resolver, new):
            raise mentions.taken(draft, new, file.use_of(node))
    found = references.find(resolver, path, target)
    _check_underscores(resolver, found.files, target, new)
    _check_starred(resolver, path, target, new)
    for each in found.files:
        _check_scopes(draft, each, new)
        plan.sure |= {(each.file.path, at): new for at in (*each.sure, *_printed(resolver, each))}
        plan.open |= {(each.file.path, at): new for at in each.untyped}
    plan.doubts += [use for use in found.unsure if (use.path, use.offset) not in plan.open]
    plan.problems += _called_from_outside(resolver, target)
    if filled := fixtures.parametrized(resolver, target):
        plan.sure |= dict.fromkeys(filled, new)
    else:
        plan.problems += _filled_by_name(resolver, target)
    is_method = target.classes and all(map(resolver.definitions, target.refs))
    functions = any(target.word in each.file.scopes.top.bound for each in found.files)
    plan.is_unique = bool(is_method) and resolver.guesses and not functions


def _printed(resolver: Resolver, found: Occurrences) -> Iterator[int]:
    """A class's name in what doctests expect, unless the class spells it out in a string."""
    word, target = mentions.word(found.target.word), found.target
    if found.sure and any(map(resolver.classes, target.refs)) and not target.spelled_out(resolver):
        for start, end in found.file.outputs:
            yield from (each.start() for each in word.finditer(found.file.text, start, end))


def _called_from_outside(resolver: Resolver, target: Target) -> Iterator[Problem]:
    word = target.word
    if unnamed.is_special(word):
        yield mentions.keep_it(word, "is looked up by that name, by Python itself")
    yield from unnamed.by_libraries(resolver, target)
    for ref in target.classes:
        if any(map(targets.is_protocol, resolver.classes(ref))):
            message = f"{ref.name} is a protocol: classes that match it need renaming one by one."
            yield Problem(Gate.USES, message, word)


def _filled_by_name(resolver: Resolver, target: Target) -> Iterator[Problem]:
    word = target.word
    for ref in target.functions:
        if ref.short_name.startswith("test_") and word != "self":
            yield Problem(Gate.USES, f"pytest fills {ref.name}'s {word} by name. Keep it.", word)
        for decorator in (d for node in resolver.functions(ref) for d in node.decorator_list):
            called = decorator.func if isinstance(decorator, ast.Call) else decorator
            meant = resolver.expression(resolver.known(ref.path), called, infer=False)
            known = all(resolver.definitions(it) or is_standard(it.origin) for it in meant)
            if not known and called_name(called) not in ("setter", "getter", "deleter", "register"):
                message = f"@{ast.unparse(called)} may pass {ref.name}'s {word} by name."
                yield Problem(Gate.USES, f"{message} Check that it doesn't.", word)


def _check_members(resolver: Resolver, home: Path, target: Target, new: str) -> None:
    if not target.classes:
        return
    classes = targets.with_descendants(resolver, target.classes)
    above = {each for ref in classes for each in targets.lineage(resolver, ref)}
    for other in targets.definers(resolver, home, new):
        if other in above or target.classes & targets.lineage(resolver, other):
            where = resolver.draft.root.show(other.path)
            raise Refused(f"{other.name}.{new} already exists in {where}. Choose another name.")
    for ref in classes:
        if base := unnamed.standard_base_with(resolver, ref, new):
            raise Refused(f"{ref.name} inherits {new} from {base}. Choose another name.")


def _check_underscores(
    resolver: Resolver, found: list[Occurrences], target: Target, new: str
) -> None:
    """Inside a class, Python rewrites a name that starts with two underscores."""
    for each in found if new.startswith("__") and not unnamed.is_special(new) else ():
        for offset, node in each.sure.items():
            around = each.file.scopes.around(node) if node else ()
            inside = next((n for n in around if isinstance(n, ast.ClassDef)), None)
            own = [n for ref in target.classes for n in resolver.classes(ref)]
            is_text = isinstance(node, ast.Constant | ast.keyword)
            if (own != [inside] or is_text) and (target.classes or inside):
                use = each.file.use(offset)
                where = f"{resolver.draft.root.show(use.path)}:{use.line}"
                raise Refused(f"Python would mangle {new}, and {where} would miss it. Use one _.")


def _check_starred(resolver: Resolver, home: Path, target: Target, new: str) -> None:
    """`import *` must neither lose the name, nor bring the new one where it means another."""
    if target.classes or target.is_local:
        return
    at_home, old = resolver.known(home), target.word
    offered = star_offers(at_home, old if imports.exports(at_home.module) else new)
    for path, text in resolver.corpus.holding("import *", home):
        may_miss = path.stem == "__init__" or old in text
        wanted = mentions.word(new).search(text) if offered else may_miss
        if not wanted or not (file := resolver.file(path)):
            continue
        scopes = file.scopes
        passes = resolver.members({Ref(path)}, old) & target.refs and old not in scopes.top.bound
        if passes and not offered:
            shown = resolver.draft.root.show(path)
            raise Refused(
                f"The `import *` in {shown} would not bring {new}. Import it by name first."
            )
        if offered and (passes or Ref(home) in resolver.stars(file, scopes.top)):
            for node in scopes.every(ast.Name):
                if node.id == new and scopes.is_global(node):
                    raise mentions.taken(resolver.draft, new, file.use_of(node))


def _check_scopes(draft: Draft, found: Occurrences, new: str) -> None:
    """The new name must neither be hidden by another, nor hide one that is in use."""
    file, old = found.file, found.target.word
    nodes = [n for n in found.sure.values() if n and (isinstance(n, ast.Name) or binds(n) == old)]
    owners = set()
    for node in nodes:
        owner = file.scopes.owner(node, old) or file.scopes.top
        owners.add(owner)
        for scope in file.scopes.of[node].visible():
            if new in scope.bound:
                raise mentions.taken(draft, new, file.use_of(scope.bound[new][0]))
            if scope is owner:
                break
    for node, inner in file.scopes.of.items() if owners else ():
        if isinstance(node, ast.Name) and node.id == new:
            nearest = next((s for s in inner.visible() if s in owners or new in s.bound), None)
            if nearest in owners:
                raise mentions.taken(draft, new, file.use_of(node))
