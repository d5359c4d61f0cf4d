"""What a model needs to know of the code around a place, and no more."""

import re
import sys
import textwrap
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice

from suture.guided import find, meanings
from suture.guided.asking import fenced
from suture.guided.excerpt import Excerpt
from suture.guided.job import Job
from suture.guided.plan import Action, Place, Step
from suture.source import private, supply
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.layout import indent_of
from suture.source.model import Symbol
from suture.source.python import facts, imports
from suture.source.search import bases, files, matches, ranking, stretches

_TESTED_LINES = 25
_EXAMPLE = 12
"""The most lines of a definition that is shown as an example."""
_ASSIGNED = re.compile(r"(?m)\b((?:self|this)\.#?\w+)(?:: [^=\n]+)? = (.{1,40}?);?$")


def gathered(job: Job, code: str = "", labels: Collection[str] = ()) -> list[str]:
    """All that a writer is told besides the `code` that it changes, which defines `labels`."""
    step = job.step
    if step.detail == "test":
        example, home = example_test(job), job.path.name if step.action is Action.ADD else "nearby"
        return [*_tested(job), *[f"From {home}:", fenced(job.language, example)] * bool(example)]
    if step.action is not Action.ADD:
        return [*_named(job, labels), *_inherited(job, code), *_closure(job), *_around(job, code)]
    kin = _whole_file(job) or _kin(job)
    seen = "\n".join(kin)
    labels = [
        p.symbol for p in job.plan.related if re.search(rf"\b{re.escape(p.short_name)}\b", seen)
    ]
    labels += [step.place.symbol] if step.place.symbol else []
    return [*kin, *_named(job, labels), *_inherited(job, seen), *_selected(job)]


def purpose(job: Job, symbol: Symbol, most: int) -> str:
    """The start of a symbol's documentation."""
    source, head = job.source(symbol.label), job.draft.head(job.path, symbol)
    comment = " ".join(re.sub(r"(?m)^\s*(?:/[/*]+|\*+/?|@.*|#\[.*)|\*/", " ", head).split())
    return facts.summary(source, most) or textwrap.shorten(comment, most, placeholder="...")


def _whole_file(job: Job) -> list[str]:
    """For new code only. Showing a change what it uses took longer, and got no more right."""
    if not stretches.is_small(job.draft, job.path):
        return []
    code = Excerpt(job.draft.text(job.path).rstrip(), job.language).text
    home = f"The new code goes in {job.step.place.symbol}." if job.step.place.symbol else ""
    return ["The file so far:", fenced(job.language, code), home] if code else []


def _named(job: Job, shown: Collection[str] = ()) -> Iterator[str]:
    """The symbols that the request names, which the model may have to use."""
    unseen = (p for p in job.plan.related if p.path != job.path or p.symbol not in shown)
    for place in islice(unseen, 3):
        symbol = job.draft.symbol(place.path, place.symbol)
        is_around = any(label.startswith(f"{place.symbol}.") for label in shown)
        is_new = any(s.action is Action.ADD and s.name == place.short_name for s in job.steps)
        is_inside = symbol.parent in shown and place.path == job.path
        if not (is_new or is_around or is_inside):
            about = facts.summary(job.draft.show(place.path, symbol.label), 80)
            inside = f" in {symbol.parent}" if symbol.parent else ""
            yield f"Already defined{inside}: {symbol.signature}" + (f"  # {about}" if about else "")


def _inherited(job: Job, shown: str) -> list[str]:
    """The members that the request names, and that a class has from a base in another file."""
    symbols = job.draft.symbols(job.path) if job.step.place.symbol else ()
    name = f"{job.step.place.symbol}."
    homes = [s for s in symbols if matches.is_type(s) and name.startswith(f"{s.name}.")]
    known = {place.short_name for place in job.plan.related} | set(re.findall(r"\w+", shown))
    # Every mapping has `items`, and a request may say "items". An override shows that it is a name.
    names = {it.parts[-1] for it in job.request.names if it.is_code}
    names |= job.request.identifiers & {s.short_name for s in symbols if s.kind == "method"}
    wanted = job.request.identifiers - known
    found = bases.members(job.draft, Found(job.path, homes[-1]), wanted, names) if homes else []
    calls = ", ".join(f"{'self' if job.module else 'this'}.{each}" for each in found[:4])
    return [f"You can use what it inherits: {calls}"] if found else []


def _selected(job: Job) -> list[str]:
    if not (place := job.plan.selected):
        return []
    start = Draft(job.draft.root)  # the lines are numbered as they were before any step
    if place.lines:
        lines = start.text(place.path).split("\n")[place.lines[0] - 1 : place.lines[1]]
    else:
        lines = start.show(place.path, place.symbol).rstrip().split("\n")
    code = textwrap.dedent("\n".join(lines[:_TESTED_LINES]))
    return ["The selected code:", fenced(job.language, code)]


def _closure(job: Job) -> list[str]:
    """The variables that a function inside another can use."""
    if not job.step.place.symbol or job.steps[1:]:
        return []
    own = job.symbol
    around = [s for s in job.draft.symbols(job.path) if s.start < own.start < s.end]
    if not around or (outer := around[-1]).kind not in ("function", "method"):
        return []
    indent = indent_of(job.source(own.label))
    declared = rf"(?m)^{indent}((?:(?:const|let|var) .*|\w+ :?= .*)[^{{(\[\n])$"
    found = re.findall(declared, job.source(outer.label))[:6]
    return [f"It is inside {outer.signature[:100]}", *(line[:100] for line in found)]


def _around(job: Job, shown: str) -> list[str]:
    """A model tends to replace or redefine a name whose definition it can't see."""
    if (
        not shown
        or not job.step.place.symbol
        or not (module := job.module)
        or job.symbol.kind == "constant"
    ):
        return []
    known = [s.name for s in module.symbols if s.kind == "constant" and not s.parent]
    entries = imports.entries(module).items()
    known += [
        name for (source, _), name in entries if source and source not in sys.stdlib_module_names
    ]
    read = set(re.findall(r"(?<![\w.])\w+", shown))
    names = ", ".join(dict.fromkeys(name for name in known if name in read))
    return [f"Defined elsewhere, to be used as they are: {names}"] if names else []


def _kin(job: Job) -> list[str]:
    """The code that a new definition is most likely to use, or to resemble."""
    home, wanted = job.step.place.symbol, ranking.stems(job.request.text)
    labels = {p.symbol for p in job.plan.related if p.path == job.path} - {job.step.beside}
    symbols = [s for s in job.draft.symbols(job.path) if s.end_line - s.start_line < 60]
    kinds = ("class",) if job.step.detail == "class" else ("function", "method")
    siblings = [s for s in symbols if s.parent == home and s.kind in kinds and s.role != "overload"]
    # A neighbour shows the fields, and the way that definitions are written.
    examples = [s for s in symbols if s.name == home and s.kind != "impl"]
    examples += [each for each in siblings if each.label in labels]
    examples += sorted(
        siblings[:200], key=lambda s: -len(wanted & ranking.stems(job.source(s.label)))
    )
    excerpts = (Excerpt(job.source(each.label), job.language) for each in dict.fromkeys(examples))
    texts = list(islice((each.text for each in excerpts if each.size <= _EXAMPLE), 1 + bool(home)))
    told = [f"From {home or 'the same file'}:", fenced(job.language, "\n".join(texts))] * any(texts)
    if home and matches.is_type(job.symbol):
        values = _ASSIGNED.findall(job.source(home))
        fields = {field: f"{field} = {value}" for field, value in reversed(values)}
        told += [f"It sets: {', '.join(list(fields.values())[-10:])}"] if fields else []
    return told


def tests(job: Job) -> list[Symbol]:
    """The file's plainest test and those beside it, in their order."""
    symbols = [s for s in job.draft.symbols(job.path) if s.kind in ("function", "method")]
    every = [s for s in symbols if "test" in f"{s.short_name}{job.source(s.label)[:20]}".lower()]
    example = _plainest(job, every)
    return [each for each in every if example and each.parent == example.parent]


def _plainest(job: Job, every: list[Symbol]) -> Symbol | None:
    """The shortest of the tests that use the most of what the request names."""
    names = {name.parts[-1] for name in job.request.names if name.is_code}

    def rank(test: Symbol) -> tuple[int, int]:
        used = names.intersection([test.parent, *re.findall(r"\w+", job.source(test.label))])
        return -len(used), test.end - test.start

    return min(every, key=rank, default=None)


def example_test(job: Job) -> str:
    """A file's imports, and one whole test with what that is set up by and uses. A new file's
    example is from one beside it, whose framework it should use."""
    if job.step.action is Action.CREATE:
        beside = sorted(job.path.parent.glob(f"*{job.path.suffix}"))
        paths = [p for p in beside if files.is_test_file(p.name) and p.stem != "conftest"]
        for path, _ in job.draft.holding(private.public(job.draft.root.path, paths), "test"):
            return example_test(replace(job, steps=(Step(Action.ADD, Place(path)),)))
        return ""
    whole, shown = job.draft.text(job.path), ""
    if called := not job.module and stretches.called_test(whole):
        shown = called[0]
    elif example := _plainest(job, every := tests(job)):
        used = set(re.findall(r"\w+", job.source(example.label)))
        needed = [
            each
            for each in job.draft.symbols(job.path)
            if each.parent in ("", example.parent) and each.end_line - each.start_line < _EXAMPLE
            if each.short_name in used or re.fullmatch(r"(?i)set_?up\w*", each.short_name)
            if each not in every and not stretches.IMPORT.match(job.source(each.label))
        ]
        parts = (Excerpt(job.source(it.label), job.language).text for it in [*needed[:4], example])
        shown = "\n".join(parts)
    imported = "\n".join(stretches.IMPORT.findall(whole)[:8])
    return f"{imported}\n{shown}".strip()


def _anywhere(job: Job) -> list[Place]:
    """The code that the request names, from anywhere in the project."""
    with closing(Index(job.draft.root, [], job.asker.progress.stage)) as index:
        meant = [(it, f) for it in job.request.names[:60] for f in meanings.lookup(index, it)[:2]]
    found = [f for name, f in meant if name.is_code or f.symbol.kind != "constant"]
    found = [f for f in found if not matches.is_aside(job.draft, f)]
    found = files.public(job.draft, sorted(found, key=lambda f: -len(f.symbol.short_name)))
    places = [p for p in job.plan.related if not files.is_test(job.draft, p.path)]
    places += [p for p in map(find.place_of, found) if find.is_there(job.draft, p)]
    return list(dict.fromkeys(places))[:2]


def described(job: Job) -> list[str]:
    """For a document. Shown the code itself, a model pastes it in."""
    told, written_as_code = [], {it.parts[-1] for it in job.request.names if it.is_code}
    for place in _anywhere(job):
        symbol = job.draft.symbol(place.path, place.symbol)
        if not symbol.parent or symbol.short_name in written_as_code:
            about = facts.summary(job.draft.show(place.path, symbol.label), 80)
            told.append(f"In the code: {symbol.signature}{about and '  # '}{about}")
    return told


def _tested(job: Job) -> list[str]:
    told = []
    for place in _anywhere(job):
        symbol = job.draft.symbol(place.path, place.symbol)
        home = next((s for s in job.draft.symbols(place.path) if s.name == symbol.parent), None)
        is_small = home and home.end_line - home.start_line < _TESTED_LINES
        source = job.draft.show(place.path, home.label if home and is_small else symbol.label)
        shown = Excerpt("\n".join(source.split("\n")[:120]).rstrip(), job.language).text
        is_python = job.language == "Python"
        name = supply.module_name(job.draft, place.path, job.path) if is_python else ""
        where = f"{symbol.name}, from {name or job.draft.root.show(place.path)}:"
        told += [where, fenced(job.language, "\n".join(shown.split("\n")[:_TESTED_LINES]))]
    return list(dict.fromkeys(told))
