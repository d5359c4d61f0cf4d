"""Write a new definition or a file."""

import re
from dataclasses import replace

from suture.guided import context, replies
from suture.guided.asking import Rejected
from suture.guided.job import Job
from suture.guided.plan import Step
from suture.guided.writers import document, tests
from suture.source.index import split_words
from suture.source.layout import indent_of
from suture.source.model import Op, Symbol
from suture.source.search import files, matches

_DECORATORS = ("property", "classmethod", "staticmethod")


def write(job: Job) -> None:
    step = job.step
    if not files.is_source(job.path):
        return document.add(job)
    if step.detail == "test":
        return tests.add(job)
    # Told its kind, or given `def`, a model leaves out decorators and base classes.
    is_marked = job.module and step.place.symbol and step.detail in _DECORATORS
    start = f"@{step.detail}\ndef {step.name}" if is_marked else ""
    told = *context.gathered(job), "" if start else f"Write only {step.name}."
    stop = replies.AFTER_A_FUNCTION if start else ("\nprint(",)
    reply = job.code("add", *told, start=start, stop=stop, most=500)
    written = replies.definitions(reply, job.path)
    wrapped = (it for s, it in written.items() if f".{step.subject}".endswith(f".{s.name}"))
    code = replies.cut(reply, step.name, job.language) or next(wrapped, "")
    if not code:
        raise Rejected(f"Write the definition of {step.name}.")
    code = replies.as_given(code, step.name, job.request, job.language)
    step = _as_written(job, code)
    put(job, step.place.symbol, step.detail, code, step)
    if not (roles := {s.role for s in job.draft.symbols(job.path) if s.name == step.subject}):
        raise Rejected(f"Write only the {step.detail} {step.subject}, with nothing around it.")
    job.doubts.extend(_unasked_parameters(job, step))
    if roles == {"prototype"} and all(it.symbol != step.subject for it in job.plan.related):
        job.doubts.append(f"{step.name} is declared, and has no body.")
    return None


def _unasked_parameters(job: Job, step: Step) -> list[str]:
    """Where the request spells out the parameters, a model may take a neighbour's instead."""
    given = job.request.arguments(step.name) or ""
    new = next(s for s in job.draft.symbols(job.path) if s.name == step.subject)
    taken = [re.findall(r"\w+", it) for it in matches.parameters(new).split(", ")]
    is_declared = any(re.findall(r"^\w+", given)[:1] == words[-1:] != [] for words in taken)
    if is_declared and any(it and job.request.identifiers.isdisjoint(it) for it in taken):
        return [f"Its parameters must be ({given})."]
    return []


def _as_written(job: Job, code: str) -> Step:
    """A planned function that takes `self` is a method of the class that the request names."""
    step, named = job.step, {it.symbol for it in job.plan.related if it.path == job.path}
    homes = [s for s in job.draft.symbols(job.path) if s.label in named and s.kind == "class"]
    if step.place.symbol or len(homes) != 1 or not re.search(rf"def {step.name}\(self\b", code):
        return step
    return replace(step, place=replace(step.place, symbol=homes[0].label), beside="")


def put(job: Job, home: str, kind: str, code: str, step: Step | None, used: str = "") -> None:
    """Put new code beside its kin. `used` is its name, if code in this file already needs it."""
    symbols = job.draft.symbols(job.path)
    siblings = [each for each in symbols if each.parent == home]
    depths = {
        each: len(indent_of(job.source(each.label))) for each in siblings[:1] + siblings[-99:]
    }
    siblings = [s for s in siblings if depths.get(s, 0) <= min(depths.values())]
    defined = [each for each in siblings if each.kind not in ("constant", "module")]
    anchor, before = None, False
    if step and step.beside:
        anchor, before = job.draft.symbol(job.path, step.beside), step.before
    elif kind == "constant":
        anchor, before = _for_constant(siblings, code)
    elif used and (not home or home == matches.enclosing(job.draft, job.path, home)):
        users = (s for s in siblings if re.search(rf"\b{re.escape(used)}\b", job.source(s.label)))
        anchor, before = next(users, None) or next(iter(defined), None), True
    elif not home:
        anchor = _closest(job, defined, step.name if step else "")
    elif job.draft.symbol(job.path, home).kind == "function":  # a prototype's methods stand outside
        anchor = (siblings or [job.draft.symbol(job.path, home)])[-1]
    if anchor:
        op = Op.INSERT_BEFORE if before else Op.INSERT_AFTER
        job.draft.edit(job.path, op, anchor.label, code)
    else:
        job.draft.edit(job.path, Op.ADD_MEMBER, home, code)


def _for_constant(siblings: list[Symbol], code: str) -> tuple[Symbol | None, bool]:
    """With the constants that open the scope, or else after whatever its value reads."""
    read = set(re.findall(r"\w+", code.partition("=")[2]))
    first = next((i for i, s in enumerate(siblings) if s.kind != "constant"), len(siblings))
    at = max([first - 1, *(i for i, s in enumerate(siblings) if s.short_name in read)])
    return (siblings[at], False) if at >= 0 else (next(iter(siblings), None), True)


def _closest(job: Job, defined: list[Symbol], name: str) -> Symbol | None:
    """The last definition that the request names, or that has the most words of the new name."""
    related, words = {place.symbol for place in job.plan.related}, set(split_words(name))
    return max(
        reversed(defined),
        key=lambda s: (s.label in related, len(words & set(split_words(s.name))), s.name != "main"),
        default=None,
    )


def create(job: Job) -> None:
    if not files.is_source(job.path):
        return document.create(job)
    if job.step.detail == "test" and tests.can_start(job):
        job.draft.write(job.path, "")
        return tests.add(job)
    where = f"Write the new file {job.draft.root.show(job.path)}."
    if any(step.detail == "test" and step.place.path != job.path for step in job.plan.steps):
        where += " Its tests go in another file."
    reply = job.code("add", *context.gathered(job), where, start=_package(job), most=900)
    if not re.search(r"(?i)test|assert|expect" if job.step.detail == "test" else r"\S", reply):
        raise Rejected(f"Write the {job.step.detail or 'code'} that the file is for.")
    if job.step.detail == "test":
        tests.check(job, reply)
    return job.draft.write(job.path, reply.rstrip() + "\n")


def _package(job: Job) -> str:
    """The line that opens the folder's files in Go and Java. Go's tests may have their own."""
    beside = job.path.parent.glob(f"*{job.path.suffix}") if job.language in ("Go", "Java") else ()
    paths = sorted(beside, key=lambda path: (files.is_test(job.draft, path), path))
    texts = (document.text for _, document in job.draft.holding(paths, "package "))
    return next((line for it in texts for line in re.findall(r"(?m)^package .*\n", it)), "")
