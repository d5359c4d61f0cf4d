"""`--run`: call what a change touches, in the old code and the new, and compare."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from suture.fix import calls, examples, written_tests
from suture.fix.calls import BROKE, LOADING, Results
from suture.fix.examples import Example
from suture.fix.suite import contents, open_copy
from suture.guided.asking import Asker, Rejected, fenced, prompt_for
from suture.source.draft import Draft
from suture.source.model import Change, Symbol
from suture.source.project import Project
from suture.source.search.files import is_test_file
from suture.source.view import decode

_MOST_SYMBOLS, _MOST_CALLS, _SHOWN, _CODE_CHARACTERS = 3, 12, 6, 1500
# No input causes these: the code is wrong whatever it is given.
_ALWAYS_A_FAULT = ("NameError", "UnboundLocalError", "ReferenceError", "ImportError", "Module")


def check(
    project: Project, asker: Asker, request: str, change: Change, proposed: dict[str, list[str]]
) -> list[str]:
    """Lines for the review. Raises `Rejected` at a new crash or hang. Nothing is written.

    The caller has the user's consent to run the code. `proposed` keeps the model's calls from one
    candidate to the next."""
    draft, files, lines = project.draft(), contents(change), []
    for path, data in files.items():
        if not calls.can_call(path):
            continue
        asker.progress.stage(f"Running {(name := project.paths.show(path))}")
        if is_test_file(name):
            lines.append(written_tests.check(project, files, path))
            continue
        draft.write(path, decode(path, name, data).text)
        touched = list(_touched(draft, path))[:_MOST_SYMBOLS]
        names = [symbol.name for symbol, _ in touched]
        asked = examples.find(request, names)
        documented = examples.find("\n".join(examples.docs(code) for _, code in touched), names)
        made = [it.call for it in (*asked, *documented)]
        for symbol, code in touched:
            if (key := f"{path} {symbol.signature}") not in proposed:
                proposed[key] = _proposals(asker, draft.language(path).name, symbol, code)
            made = list(dict.fromkeys([*made, *proposed[key]]))[:_MOST_CALLS]
        with contextlib.closing(open_copy(project)) as copy:
            (before,) = calls.make(copy, {}, path, [draft.original(path).text], made)
            (after,) = calls.make(copy, files, path, [draft.text(path)], made)
        _judge(name, before, after, asked)
        lines += _report(name, before, after, documented)
    return lines or ["Nothing was run: --run is for Python and JavaScript."]


def _touched(draft: Draft, path: Path) -> Iterator[tuple[Symbol, str]]:
    """The top-level functions and classes that changed. Of a long class, only the changed parts."""
    old, new, symbols = f"{draft.original(path).text}\n", draft.text(path), draft.symbols(path)
    for top in (it for it in symbols if not it.parent and it.kind in ("function", "class")):
        if f"{(code := new[top.start : top.end])}\n" in old:
            continue
        members = [new[it.start : it.end] for it in symbols if it.parent == top.name]
        if members and len(code) > _CODE_CHARACTERS:
            changed = (it for it in members[1:] if it not in old)
            code = "\n".join([top.signature, members[0], *changed])
        yield top, code[:_CODE_CHARACTERS]


def _proposals(asker: Asker, language: str, symbol: Symbol, code: str) -> list[str]:
    start = "new " * (symbol.kind == "class" and language != "Python") + symbol.name
    reply, ask, stop = "", fenced(language, code), ["\n\n", "```"]
    with contextlib.suppress(Rejected):
        reply = asker.write(prompt_for("trial/calls", ask, 160, start, stop)).text
    found = (re.sub(r"\s+(?:#|//).*|;$", "", it).strip() for it in (start + reply).split("\n"))
    return [it for it in found if it.startswith(f"{start}(")][:4]


def _judge(name: str, before: Results, after: Results, asked: Sequence[Example]) -> None:
    for call, new in after.items():
        old, loaded = before[call], before[LOADING].kind == "value"
        certain = loaded and new.text.startswith(_ALWAYS_A_FAULT) and new.text != old.text
        if new.kind in BROKE and (old.kind == "value" or certain):
            raise Rejected(f"{call or f'Loading {name}'} {new.symptom}.")
    for example in asked:
        old, new = before[example.call], after[example.call]
        # A value that the old code gives may be quoted as what is wrong with it.
        if example.stated and new.kind != "unfit" and not example.holds(old.text):
            if not example.holds(new.text):
                raise Rejected(f"{example.call} should give {example.stated}, but {new.symptom}.")


def _report(name: str, before: Results, after: Results, documented: Sequence[Example]) -> list[str]:
    if after[LOADING].kind != "value":
        return [f"{name} could not be loaded on its own, so nothing was run: {after[LOADING].text}"]
    ran = [call for call in after if call != LOADING and after[call].kind != "unfit"]
    differ = [call for call in ran if before[call].brief != after[call].brief]
    old = {it: "(new)" if before[it].kind == "unfit" else before[it].brief[:80] for it in differ}
    lines = [f"{call}: {old[call]} -> {after[call].brief[:80]}" for call in differ[:_SHOWN]]
    for example in documented:
        if example.holds(before[example.call].text) and example.call in differ:
            lines.append(f"The docs still say that {example.call} gives {example.stated}.")
    if not ran:
        return [f"{name} loads. No call of the changed code could be made."]
    same = len(ran) - len(differ)
    return lines + [f"{same} of {len(ran)} calls in {name} end as they did before."] * bool(same)
