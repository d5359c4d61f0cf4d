"""Move a definition within its file, or to another Python module."""

import ast
import re
import sys
from pathlib import Path

from suture.errors import Refused
from suture.refactor import effects, importing, loading, ordering
from suture.refactor.relocation import Relocation
from suture.source import layout, policy
from suture.source.draft import Draft
from suture.source.model import Gate, Op, Problem, Symbol
from suture.source.python import edits, facts, imports
from suture.source.python.module import bound_names, last_line, parse, parse_document
from suture.source.uses import mentions
from suture.source.uses.corpus import Corpus
from suture.source.uses.files import PYTHON, File, spliced
from suture.source.uses.resolver import Resolver


def move(
    draft: Draft,
    path: Path | str,
    name: str,
    *,
    to: Path | str | None = None,
    after: str | None = None,
    before: str | None = None,
) -> None:
    """`after` or `before` names a symbol where it goes. A refusal leaves the draft as it was."""
    corpus = Corpus(draft)
    path = corpus.require(path)
    to = corpus.require(to) if to else path
    if after and before:
        raise Refused("Give a symbol to go after, or one to go before, not both.")
    work = draft.fork([Gate.SHAPE])  # what moves is already part of a file
    beside, is_after = after or before or "", bool(after)
    if to == path:
        changed, problems = [path], _reorder(work, path, name, beside, is_after)
    else:
        changed, problems = _relocate(work, path, name, to, beside, is_after)
    draft.report(problems)
    for each in changed:
        draft.write(each, work.document(each).text)
    if to != path:
        draft.vouch(name)


def _all_named(draft: Draft, path: Path, name: str) -> list[Symbol]:
    """Overloads, and a property's getter and setter, go together."""
    return [s for s in draft.symbols(path) if s.name == name.strip()] or [draft.symbol(path, name)]


def _lines(draft: Draft, path: Path, symbol: Symbol) -> tuple[int, int]:
    """A symbol's first and last line, with the comments and the docstring that belong to it."""
    document = draft.document(path)
    text, first, last = document.text, symbol.start_line, symbol.end_line
    if text[: symbol.start][-1:].strip("\n") or text[symbol.end :][:1].strip("\n"):
        raise policy.shares_line(symbol.name, first)
    if path.suffix.lower() not in PYTHON:
        return first, last
    module = parse_document(document)
    place = module.definition(symbol.label)
    conditional = place.block is not (place.owner or module.tree).body
    if conditional or len(bound_names(place.node)) > 1:
        raise Refused(
            f"{symbol.name} is defined under a condition or along with other names (line {first}). "
            "Give it a plain statement of its own first."
        )
    return edits.lines_of(module, place.block, place.node)


def _cut(draft: Draft, path: Path, name: str) -> str:
    text = draft.document(path).text
    spans = [_lines(draft, path, symbol) for symbol in _all_named(draft, path, name)]
    lines = text.split("\n")
    for first, last in reversed(spans):
        is_inner = bool(layout.indent_of(lines[first - 1]))
        opens = is_inner and not layout.blanks_before(lines, first)
        closes = is_inner and not layout.blanks_after(lines, last)
        text = layout.remove(text, first, last, opens, closes)
    draft.write(path, text)
    gap = "\n" * (1 + (layout.blanks_after(lines, spans[0][1]) if len(spans) > 1 else 0))
    return gap.join("\n".join(lines[first - 1 : last]) for first, last in spans)


def _paste(draft: Draft, path: Path, code: str, beside: str, is_after: bool) -> None:
    anchor = _all_named(draft, path, beside)[-1 if is_after else 0]
    draft.edit(path, Op.INSERT_AFTER if is_after else Op.INSERT_BEFORE, anchor.label, code)


def _reorder(draft: Draft, path: Path, name: str, beside: str, is_after: bool) -> list[Problem]:
    if not beside:
        raise Refused(f"Say where {name} goes: to another file, or after or before a symbol.")
    moved = _all_named(draft, path, name)
    symbol, anchor = moved[0], _all_named(draft, path, beside)[-1 if is_after else 0]
    if symbol.name == anchor.name:
        raise Refused(f"{name} can't move next to itself. Name another symbol.")
    steps = _steps(draft, path, symbol, anchor)
    own = [step for step in steps if any(s.start_line <= step.line <= s.end_line for s in moved)]
    why = ordering.crossing(steps, own, anchor.end_line + 1 if is_after else anchor.start_line)
    _paste(draft, path, _cut(draft, path, name), beside, is_after)
    message = f"Moving {symbol.name} there would change what the code does: {why}."
    return [Problem(Gate.USES, message, symbol.name)] if why else []


def _steps(draft: Draft, path: Path, symbol: Symbol, anchor: Symbol) -> list[ordering.Step]:
    """The statements of the block in which both symbols stand."""
    document = draft.document(path)
    apart = Refused(
        f"{symbol.name} and {anchor.name} are not in the same block. "
        "A move keeps a symbol in its own."
    )
    if path.suffix.lower() not in PYTHON:
        from suture.refactor import steps_by_syntax
        from suture.source.languages import read

        parsed = read(path, document.text)
        item, other = (parsed.table[each.label][1] for each in (symbol, anchor))
        if item.container != other.container:
            raise apart
        return steps_by_syntax.around(Corpus(draft), path, parsed, item)
    _lines(draft, path, symbol)
    resolver = Resolver(draft, path)
    file = resolver.known(path)
    place, other_place = (file.module.definition(each.label) for each in (symbol, anchor))
    if place.block is not other_place.block:
        raise apart
    return effects.steps(resolver, file, place.owner)


def _relocate(
    draft: Draft, path: Path, name: str, to: Path, beside: str, is_after: bool
) -> tuple[list[Path], list[Problem]]:
    symbols = _all_named(draft, path, name)
    name = symbols[0].name
    _check_ends(draft, path, symbols, to, beside)
    earlier = Resolver(draft.fork(), path)
    source = earlier.known(path)
    lines = [_lines(draft, path, symbol) for symbol in symbols]
    spans = [
        (source.module.offset(a), source.module.offset(b) + len(source.module.lines[b - 1]))
        for a, b in lines
    ]
    _check_free(earlier, source, to, name)
    plan = Relocation(earlier, source, to, name, spans)
    for each, splices in plan.splices.items():
        draft.write(each, spliced(earlier.draft.text(each), splices))
    code = _cut(draft, path, name)
    for each, names in plan.spare.items():
        for spare in names:
            draft.write(each, imports.without_import(parse(draft.text(each)), spare))
    if beside:
        _paste(draft, to, code, beside, is_after)
    else:
        _arrive(draft, to, name, code)
    if plan.for_types:
        _import_for_types(draft, to, plan.for_types)
    for each, statements in plan.imports.items():
        if statements:
            draft.edit(each, Op.ADD_IMPORT, code="\n".join(dict.fromkeys(statements)))
    if name in [entry.value for entry in imports.exports(source.module)]:
        draft.write(to, importing.with_export(draft.document(to).text, name))
        if path.stem != "__init__":
            draft.write(path, imports.without_export(parse(draft.document(path).text), name))
    changed = list(dict.fromkeys([path, to, *plan.splices, *plan.imports]))
    now = Resolver(draft, path)
    loading.refuse_cycles(earlier, now, changed, name)
    problems = loading.problems(earlier, now, source, to, name, changed)
    return changed, [*mentions.in_doubt(earlier.draft, name, plan.unsure), *problems]


def _check_ends(draft: Draft, path: Path, symbols: list[Symbol], to: Path, beside: str) -> None:
    if path.suffix.lower() != ".py" or to.suffix.lower() != ".py":
        raise Refused(
            "A move between files works from one .py file to another. In other languages, "
            "a symbol can move within its file."
        )
    if symbols[0].parent:
        raise Refused(f"{symbols[0].name} is part of {symbols[0].parent}. Move that instead.")
    if symbols != _all_named(draft, path, symbols[0].name):
        raise Refused(f"Every definition of {symbols[0].name} must move. Leave out the number.")
    if not to.exists() and not Resolver(draft, path).file(to):
        _check_hides_no_module(draft, path, to)
        draft.write(to, "")
    parse_document(draft.document(to))
    if beside and _all_named(draft, to, beside)[0].parent:
        raise Refused(f"{beside} is not at the top level of its module. Name a symbol that is.")


def _check_hides_no_module(draft: Draft, path: Path, to: Path) -> None:
    in_package = (to.parent / "__init__.py").exists()
    pattern = rf"(?m)^[ \t]*(?:import|from)[ \t]+(?:[\w.]+,[ \t]*)*{re.escape(to.stem)}\b"
    taken = to.stem in sys.stdlib_module_names or Corpus(draft).matching(pattern, path)
    if (taken and not in_package) or to.with_suffix("").is_dir():
        raise Refused(f"A module named {to.stem} exists already. Choose another name for the file.")


def _check_free(resolver: Resolver, source: File, to: Path, name: str) -> None:
    there = resolver.known(to)
    meant = resolver.name(source, source.scopes.top.bound[name][0], name)
    for node in there.scopes.of:
        mentioned = node in there.scopes.top.bound.get(name, ()) or (
            isinstance(node, ast.Name) and node.id == name and not there.scopes.owner(node, name)
        )
        if mentioned and not there.is_hidden(node) and resolver.name(there, node, name) != meant:
            raise mentions.taken(resolver.draft, name, there.use_of(node), "Rename one first.")


def _arrive(draft: Draft, to: Path, name: str, code: str) -> None:
    """Above the first statement that uses the name, or else at the end."""
    module = parse(draft.text(to))
    if user := next((s for s in module.tree.body if name in facts.variables(s)), None):
        line = edits.lines_of(module, module.tree.body, user)[0] - 1
        draft.write(to, layout.insert(module.text, line, code, 2, 2))
    else:
        draft.edit(to, Op.ADD_MEMBER, code=code)


def _import_for_types(draft: Draft, to: Path, statements: list[str]) -> None:
    draft.edit(to, Op.ADD_IMPORT, code="from typing import TYPE_CHECKING")
    module = parse(draft.text(to))
    anchor = next(s for s in module.tree.body if "TYPE_CHECKING" in module.source(s))
    for node in module.tree.body[module.tree.body.index(anchor) :]:
        if not isinstance(node, imports.Import):
            break
        anchor = node
    block = f"\n{module.unit}".join(["if TYPE_CHECKING:", *statements])
    draft.write(to, layout.insert(module.text, last_line(anchor), block, 1, 1))
