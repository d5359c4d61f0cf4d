"""What a change to a function means for the code that calls it."""

import ast
import difflib
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from suture.errors import Refused
from suture.guided import arguments, describe, slips
from suture.guided.request import Request
from suture.guided.steps import MAX_STEPS, Action, Step
from suture.source import names
from suture.source.draft import Draft
from suture.source.model import Use
from suture.source.python.module import Function, Unparsable, parse_document

if TYPE_CHECKING:
    from suture.source.refactor.calls import Call

_CLAUSE = re.compile(
    r"(?:[.;,]|\band\b)(?:\s+(?:and|then|also|please)){0,3}\s+(?:update|fix|change|adjust|adapt)"
    r"(?: (?:up|all|any|of|the|its|their|every|each|existing|other)){0,4}"
    r" (?:(callers?|call[- ]?sites?)(?: of \S+?)?|calls|uses|usages?|references)(?: (?:of|to) it)?"
    # "The calls to x" says which are meant, where "the callers to x" says what they are to do.
    r"(?: (?:too|as well|accordingly|everywhere|to match)){0,2}(?(1)(?: ((?:to|so) .*?))?)[.!]?$",
    re.IGNORECASE,
)
_LISTED = 5
REWRITES = (Action.CHANGE, Action.GUARD)


def split(text: str) -> tuple[str, str | None]:
    """A request less a closing "and update the callers", and what that says of how, if anything."""
    if found := _CLAUSE.search(text):
        return text[: found.start()].rstrip(" ,"), found[2] or ""
    return text, None


def refuse_unless_known(steps: list[Step], draft: Draft) -> None:
    """Callers are updated after a rename, a move, or a change to a Python function."""
    for step in steps:
        is_python = draft.language(step.path).name == "Python"
        is_function = step.target and step.target.kind in ("function", "method")
        if step.action is Action.ADD or (step.action in REWRITES and is_function and not is_python):
            raise Refused(
                f"suture can't tell which callers to update ({step.describe()}). "
                "Name each function, and say what it should do."
            )


@dataclass(frozen=True)
class Rewrite:
    """A step that changed a function, between two drafts."""

    step: Step
    before: Draft
    after: Draft
    mended: frozenset[tuple[Path, int]] = frozenset()
    """The lines that have been seen to. A call that fits both orders can't show that itself."""

    def with_calls_refitted(self) -> "Rewrite":
        """With each broken call mended, where code can do it: it is alone on one line."""
        draft, done = self.after.fork(), set()
        calls = self._calls[0] if self._functions else []
        sharing = Counter(call.use for call in calls)
        for call in calls:
            path = call.use.path
            if sharing[call.use] > 1 or not self._breaks(call):
                continue
            module = parse_document(self.after.document(path))
            if text := arguments.refitted(module, call.node, *self._functions):
                start, end = (at - module.offset(call.node.lineno) for at in module.span(call.node))
                lines = draft.document(path).text.split("\n")
                line = lines[call.node.lineno - 1]
                lines[call.node.lineno - 1] = line[:start] + text + line[end:]
                draft.write(path, "\n".join(lines))
                done.add(call.use)
        mended = frozenset((use.path, use.line) for use in done)
        return replace(self, after=draft, mended=mended) if done else self

    def updates(self, how: str) -> list[tuple[Step, bool]]:
        """A step for each caller that may need one, and whether it surely does."""
        needed: dict[tuple[Path, str], tuple[Step, bool]] = {}
        for call in self._calls[0] if self._functions else ():
            is_sure = bool(how) or self._breaks(call)
            if not is_sure and (call.use.path, call.use.line) in self.mended:
                continue
            caller = names.innermost(self.after.symbols(call.use.path), call.use.line)
            if not is_sure and not (self._gives_another_result and caller):
                continue
            if not caller or caller.kind == "class":
                raise Refused(
                    f"The call at {self._where([call.use])} is in no function, so suture can't "
                    "update it. Ask for the change alone, and update the callers yourself."
                )
            if (call.use.path, caller.name) != (self.step.path, self._name):
                called = ast.unparse(call.node.func).rpartition(".")[2]
                asked = Request(f"Update each call of {called}() {how or 'to fit its new code'}")
                only = called if self._breaks(call) or how.startswith("to pass") else ""
                step = Step(Action.CHANGE, asked, call.use.path, caller, only_calls=only)
                if is_sure or (step.path, caller.label) not in needed:
                    needed[step.path, caller.label] = step, is_sure
        if len(needed) > MAX_STEPS:
            raise Refused(f"{self._name} has {len(needed)} callers; the limit is {MAX_STEPS}.")
        return list(needed.values())

    def with_caller_done(self, step: Step, draft: Draft) -> "Rewrite":
        assert step.target
        caller = draft.symbol(step.path, step.target.label)
        lines = {(step.path, line) for line in range(caller.start_line, caller.end_line + 1)}
        return replace(self, after=draft, mended=self.mended | lines)

    def account(self) -> str:
        """The change, for a model that is to update a caller."""
        old, new = (ast.unparse(describe.undocumented(f)).split("\n") for f in self._functions)
        added = [line[2:] for line in difflib.ndiff(old, new) if line.startswith("+ ")]
        header = next(line for line in new if not line.startswith("@"))
        lines = dict.fromkeys([header, *added[:8]])
        return "\n".join([f"{self._name} was changed ({self.step.request.text}). Now:", *lines])

    def notes(self, were_updated: bool) -> list[str]:
        """Calls that the new signature turns away, and uses that an update may have missed."""
        if not self._functions or not (were_updated or self._is_narrower):
            return []
        calls, unsure = self._calls
        notes = []
        if broken := [call.use for call in calls if self._breaks(call)]:
            notes.append(f"Calls that no longer fit {self._name}: {self._where(broken)}.")
        if unsure:
            notes.append(f"These may call {self._name}, and are unchanged: {self._where(unsure)}.")
        return notes

    @property
    def _name(self) -> str:
        assert self.step.target
        return self.step.target.name

    @cached_property
    def _functions(self) -> tuple[Function, ...]:
        """The old one and the new one, or nothing if it is no Python function."""
        path, target = self.step.path, self.step.target
        if not target or self.after.language(path).name != "Python":
            return ()
        if all(symbol.label != target.label for symbol in self.after.symbols(path)):
            return ()  # a later step took it away
        try:
            modules = [parse_document(draft.document(path)) for draft in (self.before, self.after)]
        except Unparsable:
            return ()
        old, new = (module.definition(target.label).node for module in modules)
        return (old, new) if isinstance(old, Function) and isinstance(new, Function) else ()

    @cached_property
    def _calls(self) -> tuple[list["Call"], list[Use]]:
        from suture.source.refactor.calls import calls_of  # seldom needed, and slow to import

        try:
            return calls_of(self.after, self.step.path, self._name)
        except RecursionError:
            raise Refused(f"A use of {self._name} is nested too deeply to follow.") from None

    @property
    def _is_narrower(self) -> bool:
        """Whether some call that worked before would not now."""
        old, new = self._functions
        had, has = describe.parameters(old), describe.parameters(new)
        starred = {arg.arg for arg in (new.args.vararg, new.args.kwarg) if arg}
        required = set(has) - set(describe.defaults(new)) - starred
        was_required = set(had) - set(describe.defaults(old))
        lost_places = len(new.args.args) < len(old.args.args)
        return bool(set(had) - set(has) or required - was_required or lost_places or self._moved)

    @property
    def _moved(self) -> list[int]:
        """The positions at which an argument would now reach another of the old parameters."""
        had, has = map(slips.takes, self._functions)
        pairs = enumerate(zip(had, has, strict=False))
        return [at for at, (was, now) in pairs if was != now and (now in had or was in has)]

    @property
    def _gives_another_result(self) -> bool:
        old, new = self._functions
        is_optional = describe.defaults(new).keys() - describe.defaults(old).keys()
        return not is_optional and describe.results(old) != describe.results(new)

    def _breaks(self, call: "Call") -> bool:
        old, new = self._functions
        is_shifted = any(at < len(call.node.args) for at in self._moved)
        is_shifted = is_shifted and self._is_as_before(call)
        return slips.fits(call.node, old) and (is_shifted or not slips.fits(call.node, new))

    def _is_as_before(self, call: "Call") -> bool:
        """The model may have seen to it already, as it would to a recursive call."""
        if (call.use.path, call.use.line) in self.mended:
            return False
        return ast.dump(call.node) in self._earlier_calls[call.use.path]

    @cached_property
    def _earlier_calls(self) -> dict[Path, set[str]]:
        paths = {call.use.path for call in self._calls[0]}
        trees = {path: parse_document(self.before.document(path)).tree for path in paths}
        return {
            path: {ast.dump(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}
            for path, tree in trees.items()
        }

    def _where(self, uses: list[Use]) -> str:
        places = list(dict.fromkeys(f"{self.after.root.show(u.path)}:{u.line}" for u in uses))
        more = f" and {len(places) - _LISTED} more" * (len(places) > _LISTED)
        return ", ".join(places[:_LISTED]) + more
