"""What a model needs to know of the code around a place, and no more."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterator
from itertools import islice

from suture.guided.asking import fenced
from suture.guided.excerpt import Excerpt
from suture.guided.job import Job
from suture.source import languages
from suture.source.model import Symbol
from suture.source.python import facts
from suture.source.python.facts import parameters
from suture.source.python.module import Function, Module
from suture.source.search import matches, ranking

_SHORT, _EXAMPLE = 5, 12
"""Lines of a method that is shown unasked, and of one that the request names."""


def purpose(job: Job, symbol: Symbol, most: int) -> str:
    """The start of a symbol's documentation."""
    source = job.source(symbol.label)
    head = source[: languages.head_of(job.path, source)] if job.language != "Python" else ""
    comment = " ".join(re.sub(r"(?m)^\s*(?:/[/*]+|\*+/?|@.*|#\[.*)|\*/", " ", head).split())
    return facts.summary(source, most) or textwrap.shorten(comment, most, placeholder="...")


def named(job: Job, shown: Collection[str] = ()) -> Iterator[str]:
    """The symbols that the request names, which the model may have to use."""
    for place in islice((p for p in job.related if p.path != job.path or p.symbol not in shown), 3):
        symbol = next((s for s in job.draft.symbols(place.path) if s.label == place.symbol), None)
        is_around = any(label.startswith(f"{place.symbol}.") for label in shown)
        if symbol and not is_around and not (symbol.parent in shown and place.path == job.path):
            about = facts.summary(job.draft.show(place.path, symbol.label), 80)
            inside = f" in {symbol.parent}" if symbol.parent else ""
            yield f"Already defined{inside}: {symbol.signature}" + (f"  # {about}" if about else "")


def around(job: Job, shown: str) -> list[str]:
    """The constants, callees and attributes of a Python function that the request may concern."""
    module, place = job.module, job.definition
    if not module or not place or not isinstance(place.node, Function):
        return []
    wanted = ranking.stems(job.request.text) - ranking.stems(place.symbol.name)
    read = facts.variables(place.node) - set(parameters(place.node))
    top = (s.name for s in module.symbols if s.kind == "constant" and not s.parent)
    constants = ", ".join(dict.fromkeys(name for name in top if name in read and name in shown))
    lines = [f"Defined elsewhere, to be used as they are: {constants}"] if constants else []
    for spelled, callee in {ast.unparse(c.func): f for c, f in facts.calls(module, place)}.items():
        unseen = [name for name in parameters(callee) if name not in shown.replace("self.", "")]
        if f"{spelled}(" in shown and wanted & ranking.stems(" ".join(unseen)):
            takes = [name for name in parameters(callee) if name not in ("self", "cls")]
            lines.append(f"It calls {spelled}({', '.join(takes)})")
    if isinstance(place.owner, ast.ClassDef):
        held = (f"self.{name}" for name in facts.attributes(module, place.owner))
        fitting = [each for each in held if wanted & ranking.stems(each) and each not in shown]
        lines += [f"Attributes: {', '.join(fitting[:6])}"] if fitting else []
    return lines[:4]


def kin(job: Job) -> list[str]:
    """The code that a new definition is most likely to use, or to resemble."""
    module, place = job.module, job.definition
    if module and place and isinstance(place.node, ast.ClassDef):
        return _class(job, module, place.node)
    home, wanted = job.step.place.symbol, ranking.stems(job.request.text)
    labels = {p.symbol for p in job.related if p.path == job.path} - {job.step.beside}
    symbols = [s for s in job.draft.symbols(job.path) if s.end_line - s.start_line < 60]
    siblings = [s for s in symbols if s.parent == home and s.kind in ("function", "method")]
    examples = [each for each in siblings if each.label in labels]
    if not module:  # a neighbour shows the fields, and the way that definitions are written
        alike = sorted(
            siblings[:200], key=lambda s: -len(wanted & ranking.stems(job.source(s.label)))
        )
        examples = [*(s for s in symbols if s.name == home and s.kind != "impl"), *examples, *alike]
    excerpts = (Excerpt(job.source(each.label), job.language) for each in dict.fromkeys(examples))
    texts = list(islice((each.text for each in excerpts if each.size <= _EXAMPLE), 1 + bool(home)))
    told = [f"From {home or 'the same file'}:", fenced(job.language, "\n".join(texts))]
    if home and matches.is_type(job.symbol):
        values = re.findall(r"(?m)\b(this\.\w+) = (.{1,40}?);?$", job.source(home))
        fields = {field: f"{field} = {value}" for field, value in reversed(values)}
        told += [f"It sets: {', '.join(list(fields.values())[-10:])}"] if fields else []
    return told if texts else []


def _class(job: Job, module: Module, node: ast.ClassDef) -> list[str]:
    line = facts.lineage(module, node)
    methods = [member for each in line for member in each.body if isinstance(member, Function)]
    related = {place.short_name for place in job.related}
    wanted = ranking.stems(job.request.text) - ranking.stems(node.name)

    def likeness(method: Function) -> int:
        about = ranking.stems(facts.summary(module.source(method)))
        shared = 3 * len(wanted & ranking.stems(method.name)) + len(wanted & about)
        return 9 * (method.name in related) + (method.name in facts.SPELLED) + shared

    ranked = sorted((m for m in methods if m.name != "__init__"), key=lambda m: -likeness(m))
    ranked = [m for m in ranked if m.name in related or not re.match("_[a-z]", m.name)]
    texts = (
        text
        for method in ranked
        if method.name in related or method.name not in facts.SPELLED
        if (text := facts.bare(module, method)).count("\n")
        < (_EXAMPLE if method.name in related else _SHORT)
    )
    fields = (module.source(each) for each in node.body if isinstance(each, ast.AnnAssign))
    shown = [each for each in fields if len(each) < 80 and "ClassVar" not in each][:10]
    shown += [facts.constructor(m) for m in methods if m.name == "__init__"][:1]
    body = textwrap.indent("\n".join([*shown, *islice(texts, 2 + job.number)]), "    ")
    special = [method for method in methods if method.name in facts.SPELLED]
    usable = ", ".join(dict.fromkeys(filter(None, map(_use_of, [*special, *ranked[:6]]))))
    code = fenced("python", f"{job.symbol.signature}:\n{body or '    ...'}")
    return [code, f"You can use: {usable}" if usable else ""]


def _use_of(method: Function) -> str:
    if method.name.startswith("__"):
        return facts.SPELLED.get(method.name, "")
    if any(re.search("property|setter", ast.unparse(each)) for each in method.decorator_list):
        return f"self.{method.name}"
    required = [name for name in parameters(method)[1:] if name not in facts.defaults(method)]
    return f"self.{method.name}({', '.join(required)})"
