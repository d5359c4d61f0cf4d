"""Write a new definition, a test or a file. Its first line is given wherever code can tell it."""

import ast
import re
from contextlib import closing, suppress
from itertools import islice

from suture.guided import context, find, replies
from suture.guided.asking import Rejected, fenced
from suture.guided.excerpt import Excerpt
from suture.guided.job import Job
from suture.guided.plan import Step
from suture.guided.writers import text
from suture.source import supply
from suture.source.index import Index, split_words
from suture.source.layout import STRING, indent_of
from suture.source.model import Op, Symbol
from suture.source.python import facts
from suture.source.search import files, matches, stretches

_RECEIVERS = {"classmethod": "cls", "staticmethod": ""}
_NEXT = ("\ndef ", "\n\n#", "\nprint(")
_TESTED_LINES = 25
_AWAITS = r"(?m)^[^#\n]*\b(?:await |async (?:for|with) )"


def write(job: Job) -> None:
    step = job.step
    if not files.is_source(job.path):
        return text.add(job)
    if step.detail == "test":
        return _test(job)
    start = _start(job) if job.module else ""
    told = context.kin(job)
    told += [line for line in context.named(job, [step.beside, step.place.symbol]) if not told]
    reply = job.code("add", *told, start=start, stop=_NEXT if start else (), most=500)
    written = replies.definitions(reply, job.path)
    wrapped = (it for s, it in written.items() if f".{step.subject}".endswith(f".{s.name}"))
    code = replies.cut(reply, step.name, job.language) or next(wrapped, "")
    if not code:
        raise Rejected(f"Write the definition of {step.name}.")
    bare = re.sub(STRING, "", facts.without_docs(code))
    if job.module and "async def" not in bare and re.search(_AWAITS, bare):
        code = re.sub(r"(?m)^def ", "async def ", code, count=1)  # it was given the line's start
    put(job, step.place.symbol, step.detail, code, step)
    if all(symbol.name != step.subject for symbol in job.draft.symbols(job.path)):
        raise Rejected(f"Write only the {step.detail} {step.subject}, with nothing around it.")
    return None


def _start(job: Job) -> str:
    step = job.step
    if step.detail in ("constant", "class"):
        return f"class {step.name}" if step.detail == "class" else step.name
    is_marked = step.place.symbol and step.detail in ("property", *_RECEIVERS)
    keyword = "async def" if step.is_async else "def"
    opening = f"{f'@{step.detail}{chr(10)}' if is_marked else ''}{keyword} {step.name}"
    receiver = _RECEIVERS.get(step.detail, "self") if step.place.symbol else ""
    given = "" if step.detail == "property" else job.request.arguments(step.name)
    with suppress(SyntaxError):  # else the brackets hold an example's arguments
        if given or (given is not None and receiver):  # people write f() for any function
            ast.parse(f"def f({given}): pass")
            listed = [given] if re.match(rf"{receiver}\b", given) else [receiver, given]
            return f"{opening}({', '.join(filter(None, listed))})"
    return f"{opening}({receiver}" if receiver else opening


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
    related, words = {place.symbol for place in job.related}, set(split_words(name))
    return max(
        reversed(defined),
        key=lambda s: (s.label in related, len(words & set(split_words(s.name))), s.name != "main"),
        default=None,
    )


def create(job: Job) -> None:
    if not files.is_source(job.path):
        return text.create(job)
    told = _tested(job) if job.step.detail == "test" else list(context.named(job))
    heads = (
        re.search(r"(?m)^package .*", job.draft.text(p))
        for p in job.path.parent.glob(f"*{job.path.suffix}")
    )
    package = next((found[0] + "\n" for found in islice(heads, 3) if found), "")
    where = f"Write the new file {job.draft.root.show(job.path)}."
    reply = job.code("add", *told, where, start=package, most=900)
    if not reply.strip():
        raise Rejected("Write the code of the file.")
    return job.draft.write(job.path, reply.rstrip() + "\n")


def _test(job: Job) -> None:
    """One more test in a file of tests, shown its imports and its shortest test."""
    whole = job.draft.text(job.path)
    symbols = [s for s in job.draft.symbols(job.path) if s.kind in ("function", "method")]
    tests = [s for s in symbols if "test" in f"{s.short_name}{job.source(s.label)[:20]}".lower()]
    example = min(tests, key=lambda s: s.end - s.start, default=None)
    calls = [
        run for run in stretches.top_level(whole, job.draft.symbols(job.path)) if not job.module
    ]
    if example:
        shown = Excerpt(job.source(example.label), job.language).text
    else:
        first, last = calls[-1] if calls else (1, 0)
        shown = "\n".join(whole.split("\n")[first - 1 : last][:15])
    imported = "\n".join(stretches.IMPORT.findall(whole)[:8])
    own = [f"From {job.path.name}:", fenced(job.language, f"{imported}\n{shown}".strip())]
    start = "def test_" if job.module else ""
    stop = (*_NEXT, "\nif __name__", "\ntest_") if start else ()
    reply = job.code(
        "add", *_tested(job), *own, "Write one more test.", start=start, stop=stop, most=400
    )
    code = stretches.IMPORT.sub("", reply).strip("\n")
    if name := re.match(r"def (\w+)", code):
        code = replies.cut(code, name[1], job.language)
    if example:
        last_test = [each for each in tests if each.parent == example.parent][-1]
        job.draft.edit(job.path, Op.INSERT_AFTER, last_test.label, code)
    else:
        job.draft.write(job.path, f"{whole.rstrip()}\n\n{chr(10) * bool(start)}{code}\n".lstrip())


def _tested(job: Job) -> list[str]:
    """The code that the request names, from anywhere in the project."""
    with closing(Index(job.draft.root, [], job.asker.progress.stage)) as index:
        found = [f for name in job.request.names[:60] for f in find.lookup(index, name)[:2]]
    found = [f for f in found if not matches.is_aside(job.draft, f)]
    found = files.public(job.draft, sorted(found, key=lambda f: -len(f.symbol.short_name)))
    places = [
        *(p for p in job.related if not files.is_test(job.draft, p.path)),
        *map(find.place_of, found),
    ]
    told = []
    for place in list(dict.fromkeys(places))[:2]:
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
