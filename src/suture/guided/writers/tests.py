"""Write a test. Given its first words, a model writes that and nothing else; code adds the imports.

Left free, a small model writes the tested code again, or a whole suite in some other framework.
"""

import re
import textwrap

from suture.guided import context, exports, replies
from suture.guided.asking import Rejected
from suture.guided.job import Job
from suture.guided.plan import Action
from suture.source import layout, supply
from suture.source.index import split_words
from suture.source.model import Op
from suture.source.python import imports
from suture.source.search import stretches


def can_start(job: Job) -> bool:
    """Whether a new file needs nothing around its tests, to go by the file beside it."""
    example = context.example_test(job)
    return "(self" not in example if job.language == "Python" else bool(_call(example))


def _call(example: str) -> str:
    """How a test opens where it is a call, as in `it("works", ...)`."""
    return next(iter(stretches.TEST.findall(example)), "").strip()


def _function(job: Job, example: str) -> str:
    """Given the name of a test that is there, a model retypes that test."""
    whole, tested = job.draft.text(job.path), next(iter(job.step.tested), "")
    for name in (it.text for it in job.request.names if re.fullmatch(r"test_\w+", it.text)):
        if name != job.path.stem and name not in whole:
            return f"def {name}"
    start = f"def test_{'_'.join(split_words(tested))}"
    if not tested or f"{start}(" in whole:
        return f"{start.removesuffix('_')}_"
    return start if re.search(r"def test\w*\(\w", example) else f"{start}():\n"


def add(job: Job) -> None:
    """A test for each name, after the last that is beside the one which the model is shown."""
    whole, names = job.draft.text(job.path), job.step.tested
    example = context.example_test(job)
    start = _function(job, example) if job.module else _call(example)
    second = replies.AFTER_A_FUNCTION if job.module else (f"\n{start}",) * bool(start)
    stop = (*(() if names[1:] else second), *("\nif __name__", "\ntest_") * bool(job.module))
    each = f" for each of {', '.join(names)}" if names[1:] else ""
    task = f"Write one more test{each}, as short as the request allows."
    reply = job.code("add", *context.gathered(job), task, start=start, stop=stop, most=400)
    code = stretches.IMPORT.sub("", reply).strip("\n")
    if job.module:
        written = re.findall(r"(?m)^def (test\w*)", code)
        code = "\n\n\n".join(replies.cut(code, name, job.language) for name in written)
    elif start:
        code = "\n\n".join(re.findall(rf"(?ms)^{re.escape(start)}.*?^\}}\)[^\n]*", code)) or code
    if job.module:  # a test takes `self` only in a class
        code = re.sub(r"(?m)^(def test_?)_*(\w*\()(?:self\b,? ?)?", r"\1\2", code)
        if any(test.parent for test in context.tests(job)):
            code = re.sub(r"(?m)^(def \w+\()", r"\1self, ", code).replace("(self, )", "(self)")
    check(job, code)
    if called := not job.module and stretches.called_test(whole):
        indent = layout.indent_of(whole.split("\n")[called[1] - 1])
        own, unit = (next(iter(layout.units(it)), "") for it in (code, whole))
        if own and unit and "`" not in code:
            code = re.sub(rf"(?m)^(?:{own})+", lambda it: it[0].replace(own, unit), code)
        code = textwrap.indent(textwrap.dedent(code), indent)
        job.draft.write(job.path, layout.insert(whole, called[1], code, above=1))
    elif tests := context.tests(job):
        job.draft.edit(job.path, Op.INSERT_AFTER, tests[-1].label, code)
    else:
        gap = "\n" * (3 if job.module else 2)
        job.draft.write(job.path, f"{whole.rstrip()}{gap}{code}\n".lstrip())


def with_imports(job: Job, reply: str) -> str:
    """The imports that a test may need. Where code knows a name's file, the reply's guess goes."""
    if job.step.action is Action.CREATE and can_start(job):
        reply += f"\n{context.example_test(job)}"
    if known := exports.imports_of(job.draft, job.path, job.plan.related):
        offered = stretches.IMPORT.findall(reply)
        others = (it for it in offered if known.keys().isdisjoint(re.findall(r"[\w$]+", it)))
        return "\n".join([*known.values(), *others])
    return reply


def drop_idle_imports(job: Job) -> None:
    """A new file opens with all those of its example. A fixture is used as a parameter."""
    for name in supply.unused(job.module) if job.module else ():
        if (module := job.module) and not re.search(rf"def .*[( ]{name}[,):]", module.text):
            job.draft.write(job.path, imports.without_import(module, name).lstrip("\n"))


def check(job: Job, code: str) -> None:
    """It must use the real code. Only a special method is reached without its name."""
    named = {place.symbol for place in job.plan.related if place.path != job.path}
    for copy in replies.definitions(code, job.path):
        if copy.name in named and copy.kind != "constant":
            raise Rejected(f"Import {copy.name}. Don't write it again.")
    used = {"constructor", *re.findall(r"[\w$]+", code)}
    unused = (name for name in job.step.tested if name not in used and name[:2] != "__")
    job.doubts.extend(f"The new test doesn't use {name}." for name in unused)
