"""`--run`: call what a change touches, in the old code and the new, and compare."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from suture.errors import SutureError
from suture.fix import calls, examples
from suture.fix.calls import Outcome, Results
from suture.fix.examples import Example
from suture.guided.asking import Asker, Rejected, fenced
from suture.source.draft import Draft, decode
from suture.source.model import Change, Symbol
from suture.source.project import Project
from suture.source.search.files import is_test_file

_MOST_SYMBOLS = 3
_MOST_CALLS = 12
_SHOWN = 6
_CODE_CHARACTERS = 1500
# No input causes these: the code is wrong whatever it is given.
_ALWAYS_A_FAULT = ("NameError", "UnboundLocalError", "ReferenceError", "ImportError", "Module")


@dataclass(frozen=True)
class _Touched:
    path: Path
    symbol: Symbol
    code: str


def check(
    project: Project,
    asker: Asker,
    request: str,
    change: Change,
    proposed: dict[str, list[str]] | None = None,
    stop: Callable[[], None] | None = None,
) -> list[str]:
    """Lines for the review. Raises `Rejected` at a new crash or hang. Nothing is written.

    The caller has the user's consent to run the code. `proposed` keeps the model's calls from one
    candidate to the next.
    """
    draft = project.draft()
    for file in change.files:
        draft.write(file.path, decode(file.path, project.paths.show(file.path), file.after).text)
    new = {file.path: draft.document(file.path).text for file in change.files}
    lines: list[str] = []
    for path in new:
        name = project.paths.show(path)
        if not calls.can_call(path) or is_test_file(name):
            continue
        asker.progress.stage(f"Running {name}")
        touched = list(_touched(draft, path))[:_MOST_SYMBOLS]
        names = [it.symbol.name for it in touched]
        asked = examples.find(request, names)
        documented = examples.find("\n".join(examples.docs(it.code) for it in touched), names)
        own = _proposals(asker, draft, touched, {} if proposed is None else proposed)
        made = list(dict.fromkeys([*(it.call for it in (*asked, *documented)), *own]))[:_MOST_CALLS]
        (before,) = calls.make(project.root, path, [draft.original(path).text], made, check=stop)
        (after,) = calls.make(project.root, path, [new[path]], made, others=new, check=stop)
        _judge(name, before, after, made, asked)
        lines += _report(name, before, after, made, documented)
    return lines or ["Nothing was run: --run calls Python and JavaScript code, other than tests."]


def _touched(draft: Draft, path: Path) -> Iterator[_Touched]:
    """The top-level functions and classes that are new or changed."""
    old, new = draft.original(path).text, draft.document(path).text
    try:
        symbols = draft.symbols(path)
    except SutureError:
        return
    for symbol in symbols:
        code = new[symbol.start : symbol.end]
        if (
            not symbol.parent
            and symbol.kind in ("function", "class")
            and f"{code}\n" not in f"{old}\n"
        ):
            yield _Touched(path, symbol, code)


def _proposals(
    asker: Asker, draft: Draft, touched: Sequence[_Touched], kept: dict[str, list[str]]
) -> Iterator[str]:
    for each in touched:
        name, language = each.symbol.name, draft.language(each.path).name
        key = f"{each.path} {each.symbol.signature}"
        if key not in kept:
            start = "new " * (each.symbol.kind == "class" and language != "Python") + name
            code = each.code if len(each.code) <= _CODE_CHARACTERS else _outline(draft, each)
            try:
                reply = start + asker.write(
                    "trial/calls",
                    fenced(language, code),
                    start=start,
                    stop=["\n\n", "```"],
                    max_tokens=160,
                )
            except Rejected:
                reply = ""
            found = (re.sub(r"\s+(?:#|//).*|;$", "", it).strip() for it in reply.split("\n"))
            kept[key] = [it for it in found if it.startswith(f"{start}(")][:4]
        yield from kept[key]


def _outline(draft: Draft, touched: _Touched) -> str:
    """Of a long class, its constructor's signature and the methods that changed."""
    old, new = draft.original(touched.path).text, draft.document(touched.path).text
    members = [it for it in draft.symbols(touched.path) if it.parent == touched.symbol.name]
    if not members:
        return touched.code[:_CODE_CHARACTERS]
    texts = ((it, new[it.start : it.end]) for it in members)
    shown = [t for it, t in texts if t not in old or it.short_name in ("__init__", "constructor")]
    return "\n".join([touched.symbol.signature, *(it[: _CODE_CHARACTERS // 2] for it in shown[:3])])


def _judge(
    name: str, before: Results, after: Results, made: Sequence[str], asked: Sequence[Example]
) -> None:
    if after.loading.broke and before.loading.kind == "value":
        raise Rejected(f"Loading {name} {_symptom(after.loading)}")
    for call in made:
        old, new = before.of(call), after.of(call)
        certain = new.text.startswith(_ALWAYS_A_FAULT) and new.text != old.text
        if new.broke and (old.kind == "value" or (certain and before.loading.kind == "value")):
            raise Rejected(f"{call} {_symptom(new)}")
    for example in asked:
        old, new = before.of(example.call), after.of(example.call)
        # A value that the old code gives may be quoted as what is wrong with it.
        if example.stated and new.kind != "unfit" and not example.holds(old.text):
            if not example.holds(new.text):
                raise Rejected(f"{example.call} should give {example.stated}, but {_symptom(new)}")


def _symptom(outcome: Outcome) -> str:
    if outcome.kind == "hang":
        return "never ends."
    if outcome.kind == "value":
        return f"gives {outcome.text[:200]}."
    return f"raises {outcome.text}, at `{outcome.line}`."


def _report(
    name: str, before: Results, after: Results, made: Sequence[str], documented: Sequence[Example]
) -> list[str]:
    if after.loading.kind != "value":
        return [f"{name} could not be loaded on its own, so nothing was run: {after.loading.text}"]
    ran = [call for call in made if after.of(call).kind != "unfit"]
    differ = [call for call in ran if before.of(call).brief != after.of(call).brief]
    lines = []
    for call in differ[:_SHOWN]:
        old = "(new)" if before.of(call).kind == "unfit" else before.of(call).brief[:80]
        lines.append(f"{call}: {old} -> {after.of(call).brief[:80]}")
    for example in documented:
        if example.holds(before.of(example.call).text) and example.call in differ:
            lines.append(f"The docs still say that {example.call} gives {example.stated}.")
    if not ran:
        return [f"{name} loads. No call of the changed code could be made."]
    same = len(ran) - len(differ)
    return lines + [f"{same} of {len(ran)} calls in {name} end as they did before."] * bool(same)
