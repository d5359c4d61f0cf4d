"""Facts about a candidate: the old code, the new code and the step. The request is never read.

The engine's gates keep a file sound. These catch sound code that can't be what was meant.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from suture.guided import replies
from suture.guided.asking import Doubtful, Rejected, Unchanged
from suture.guided.job import Job, python_module
from suture.guided.plan import ONLY_COMMENTS, Action, Step
from suture.source import languages
from suture.source.draft import Draft
from suture.source.layout import STRING
from suture.source.python import facts
from suture.source.python.facts import defaults, parameters, variables
from suture.source.python.module import Function
from suture.source.search import matches

_comments = re.compile("#.*").findall
_NO_FIELDS = re.compile(rf"JoinedStr\(values=\[(Constant\(value=(?:{STRING})\))\]\)")
_UNKNOWN_BASE = r"\bextends (?!(?:Map|Set)\b)|inherits"
_UNLESS = "unless the request says otherwise."
_OF_A_MAP = "add clear delete entries forEach get has keys set size values".split()

IsToGo = Callable[..., bool]
"""As `Job.is_to_go`."""


def judge(before: Draft, job: Job, is_wary: bool) -> None:
    """Raises for the first fault.

    `is_wary` also objects to what is seldom meant but may be, such as a renamed parameter.
    """
    after, path, is_to_go = job.draft, job.path, job.is_to_go
    is_wary &= bool(job.step.place.symbol) and not job.is_free
    if job.step.detail == ONLY_COMMENTS and _alters_code(before, after, path):
        raise Doubtful("Only comments may change. Every line of code must stay as it is.")
    _lost_definitions(before, after, path, is_to_go)
    _misplaced(before, after, path, {s.subject for s in job.steps if s.action is Action.ADD})
    old_module, module = python_module(before, path), python_module(after, path)
    if not old_module or not module:
        return
    earlier = {each.symbol.label: each.node for each in old_module.definitions}
    for each in module.definitions:
        old, new = earlier.get(each.symbol.label), each.node
        if not old and each.symbol.kind == "method" and _lacks_its_receiver(new):
            raise Doubtful(f"{each.symbol.name} is a method, so its first parameter must be self.")
        if isinstance(old, Function) and isinstance(new, Function):
            if old_module.source(old) != module.source(new):
                faults = [*_idle(old, new), *_untyped(old, new, is_to_go)]
                is_fewer = len(parameters(new)) < len(parameters(old)) and not job.is_free
                faults += _lost_parameters(old, new, is_to_go) if is_wary or is_fewer else ()
                faults += _unusual(old, new) if is_wary else ()
                if faults:
                    raise Doubtful(faults[0])


def _alters_code(before: Draft, after: Draft, path: Path) -> bool:
    """Other than by putting whole lines into comments, or taking them out."""
    old, new, language = before.text(path), after.text(path), after.language(path).name
    fewer, more = sorted((replies.code_lines(it, language) for it in (old, new)), key=len)
    rest, moved = iter(more), map(str.strip, Counter(more) - Counter(fewer))
    is_in_order = all(line in rest for line in fewer)
    return not is_in_order or any(old.count(line) != new.count(line) for line in moved)


def _lacks_its_receiver(node: ast.stmt) -> bool:
    if not isinstance(node, Function) or node.decorator_list:
        return False
    return parameters(node)[:1] not in (["self"], ["cls"], ["mcs"])


def refuse_same_code(before: Draft, after: Draft, path: Path) -> None:
    """Raises `Unchanged` if at most the layout differs, or a string gains an idle `f`."""
    old, new = python_module(before, path), python_module(after, path)
    if old and new and len(new.text) < 20_000 and _comments(old.text) == _comments(new.text):
        was, now = ast.dump(old.tree), ast.dump(new.tree)
        if len(now) >= len(was) and _NO_FIELDS.sub(r"\1", was) == _NO_FIELDS.sub(r"\1", now):
            raise Unchanged
    if not new and _marks(before, path) == _marks(after, path):
        raise Unchanged


def _marks(draft: Draft, path: Path) -> list[str]:
    """In JavaScript, a template with no field is the same as a plain string."""
    found = re.findall(rf"{STRING}|`[^`]*`|\S", draft.text(path))
    if languages.family(path) != "javascript":
        return found
    return [f'"{it[1:-1]}' if it[0] in "`'\"" and "${" not in it else it for it in found]


def _lost_definitions(before: Draft, after: Draft, path: Path, is_to_go: IsToGo) -> None:
    """Deleting is a step of its own, which takes more certainty than a rewrite has."""
    old, new = before.symbols(path), after.symbols(path)
    functions = {symbol.name for symbol in old if symbol.kind in ("function", "method")}
    names, kept = {symbol.short_name for symbol in old}, {symbol.short_name for symbol in new}
    lost = [
        each.name
        for each in old
        if each.short_name not in {*kept, "__init__"}
        if each.kind != "constant" and each.parent not in functions
    ]
    if lost and not (len(lost) == 1 and kept - names and is_to_go(lost[0], *kept - names)):
        raise Doubtful(f"The edit removes {', '.join(lost)}, which should stay.")


def _misplaced(before: Draft, after: Draft, path: Path, planned: set[str]) -> None:
    """A planned definition inside another function, or a type inside or outside its namesake."""
    known, now = {s.name for s in before.symbols(path)}, after.symbols(path)
    functions = {symbol.name for symbol in now if symbol.kind in ("function", "method")}
    was = {s.signature for s in before.symbols(path) if not s.parent}
    for each in (s for s in now if not s.parent and s.signature not in was):
        if re.match(r"(?:async )?def \w+\(self\b", each.signature):
            raise Doubtful(f"{each.name} takes self, but is in no class.")
    added = {name.rpartition(".")[2] for name in planned} | (functions & known)
    spaced = {s.short_name: s for s in now if s.parent and s.name in known and matches.is_type(s)}
    for each in (symbol for symbol in now if symbol.name not in {*known, *planned}):
        is_local = each.short_name in added and each.parent in functions and each.kind == "function"
        is_copy = each.kind == "class" and each.short_name in each.parent.split(".")
        if is_local or is_copy:
            raise Rejected(f"Write {each.short_name} beside {each.parent}, not inside it.")
        if matches.is_type(each) and each.name in spaced:
            raise Doubtful(f"{spaced[each.name].name} is defined again, outside its scope.")


def doubt_unset_members(draft: Draft, path: Path) -> None:
    """In JavaScript no checker objects to a member that nothing sets."""
    old, new = draft.original(path).text, draft.text(path)
    if languages.family(path) != "javascript":
        return
    had, has = (list(dict.fromkeys(re.findall(r"\bthis\.(#?[\w$]+)", it))) for it in (old, new))
    for name in (each for each in has if each not in had):
        word = rf"(?<![\w$#]){re.escape(name)}\b"
        # A base class may have it, or other code may hand it in. Neither is so of a private one.
        is_private = f"#{name.lstrip('_')}" in had and name not in _members(draft, path)
        is_given = re.search(rf"(?<!this\.){word}(?!: this\.{word})|{_UNKNOWN_BASE}", new)
        is_set = re.search(rf"{word} *\W{{0,2}}=(?!=)", new)
        is_inherited = name in _OF_A_MAP and re.search(r"\bextends\b|inherits", new)
        if had and not (is_set or is_inherited) and (is_private or not is_given):
            known = ", ".join(f"this.{each}" for each in had[:12])
            raise Doubtful(f"Nothing sets this.{name}. The code has {known}.")


def _members(draft: Draft, path: Path) -> set[str]:
    return {symbol.short_name for symbol in draft.symbols(path) if symbol.parent}


def unreachable(draft: Draft, steps: Sequence[Step]) -> Iterator[str]:
    """What is added to a closure can be reached only from inside it."""
    for step in (each for each in steps if each.action is Action.ADD and each.place.symbol):
        path, word = step.place.path, rf"\b{re.escape(step.name)}\b"
        for home in (s for s in draft.symbols(path) if s.label == step.place.symbol):
            is_closure = home.kind == "function" and not matches.is_type(home)
            if is_closure and len(re.findall(word, draft.show(path, home.label))) == 1:
                yield f"Nothing in {home.name} uses {step.name}, or hands it out."


def _idle(old: Function, new: Function) -> Iterator[str]:
    for name in parameters(new):
        if name not in {*parameters(old), *variables(new)}:
            yield f"The new parameter {name} is never used. Use it in the body."
    for name in sorted(_assigned(new) - variables(old) - variables(new, ast.Load)):
        yield f"The new variable {name} is never used."
    for left in () if facts.early_exits(old) else facts.early_exits(new):
        yield f"The code after `{ast.unparse(left)[:60]}` can never run."


def _assigned(function: Function) -> set[str]:
    """By plain statements of its own, and for its own use."""
    shared = (it for it in ast.walk(function) if isinstance(it, ast.Global | ast.Nonlocal))
    targets = (t for it in function.body if isinstance(it, ast.Assign) for t in it.targets)
    names = {it.id for it in targets if isinstance(it, ast.Name) and it.id[0] != "_"}
    return names - {name for it in shared for name in it.names}


def _untyped(old: Function, new: Function, is_to_go: IsToGo) -> Iterator[str]:
    was, now = (facts.hints(each) | {"its result": each.returns} for each in (old, new))
    lost = [name for name in now if was.get(name) and not now[name]]
    if lost and not is_to_go(f"the type hints of {old.name}"):
        yield f"The type hints of {', '.join(lost)} must stay as they are."


def _lost_parameters(old: Function, new: Function, is_to_go: IsToGo) -> Iterator[str]:
    before, after = parameters(old), parameters(new)
    added = [name for name in after if name not in before]
    for name in before:
        if name not in after and not is_to_go(f"the parameter {name} of {old.name}", name, *added):
            yield f"The parameter {name} must stay, {_UNLESS}"


def _unusual(old: Function, new: Function) -> Iterator[str]:
    before, after = parameters(old), parameters(new)
    added = [name for name in after if name not in before]
    starred = [arg.arg for arg in (new.args.vararg, new.args.kwarg) if arg]
    for name in after if len(after) > len(before) else ():
        if name not in (*defaults(new), *starred) and (name in added or name in defaults(old)):
            yield f"{name} needs a default value, so that existing calls still work, {_UNLESS}"
    if facts.gives(old) and not facts.gives(new):
        yield f"{new.name} must still return its result, {_UNLESS}"
