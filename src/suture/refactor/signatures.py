"""What a change to a Python function's parameters means for the calls of it."""

import ast
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from suture.errors import Refused
from suture.source.draft import Draft
from suture.source.model import Use
from suture.source.python import arguments, facts
from suture.source.python.module import Function, parse_document


@dataclass(frozen=True)
class Call:
    use: Use
    node: ast.Call


@dataclass(frozen=True)
class SignatureChange:
    """One function, in two drafts."""

    path: Path
    name: str
    functions: tuple[Function, Function]
    """The old one and the new one."""
    before: Draft
    after: Draft
    mended: frozenset[tuple[Path, int]] = frozenset()
    """The lines that have been seen to. A call that fits both orders can't show that itself."""

    def with_calls_refitted(self) -> "SignatureChange":
        """With each broken call mended, where code can do it: it is alone on one line."""
        draft, done = self.after.fork(), set()
        sharing = Counter(call.use for call in self.calls[0])
        for call in self.calls[0]:
            path = call.use.path
            if sharing[call.use] > 1 or not self.breaks(call):
                continue
            module = parse_document(self.after.document(path))
            if text := arguments.refitted(module, call.node, *self.functions):
                start, end = (at - module.offset(call.node.lineno) for at in module.span(call.node))
                lines = draft.text(path).split("\n")
                line = lines[call.node.lineno - 1]
                lines[call.node.lineno - 1] = line[:start] + text + line[end:]
                draft.write(path, "\n".join(lines))
                done.add((path, call.use.line))
        return replace(self, after=draft, mended=frozenset(done)) if done else self

    @cached_property
    def calls(self) -> tuple[list[Call], list[Use]]:
        """Those that are surely of it, less doctests, and the uses that may be."""
        from suture.source.uses import references, targets  # seldom needed, and slow to import
        from suture.source.uses.resolver import Resolver

        resolver = Resolver(self.after, self.path)
        try:  # a constructor is called by its class's name
            target = targets.find(resolver, self.path, self.name.removesuffix(".__init__"))
            found = references.find(resolver, self.path, target)
        except RecursionError:
            raise Refused(f"A use of {self.name} is nested too deeply to follow.") from None
        calls = [
            Call(each.file.use(offset), parent)
            for each in found.files
            for offset, node in sorted(each.sure.items())
            if node and isinstance(parent := each.file.scopes.parent.get(node), ast.Call)
            if parent.func is node and not each.file.is_hidden(node)
        ]
        return calls, found.unsure

    @property
    def is_narrower(self) -> bool:
        """Whether some call that worked before would not now."""
        old, new = self.functions
        had, has = facts.parameters(old), facts.parameters(new)
        starred = {arg.arg for arg in (new.args.vararg, new.args.kwarg) if arg}
        required = set(has) - set(facts.defaults(new)) - starred
        was_required = set(had) - set(facts.defaults(old))
        lost_places = len(new.args.args) < len(old.args.args)
        return bool(set(had) - set(has) or required - was_required or lost_places or self._moved)

    @property
    def _moved(self) -> list[int]:
        """The positions at which an argument would now reach another of the old parameters."""
        had, has = map(arguments.takes, self.functions)
        pairs = enumerate(zip(had, has, strict=False))
        return [at for at, (was, now) in pairs if was != now and (now in had or was in has)]

    def breaks(self, call: Call) -> bool:
        old, new = self.functions
        is_shifted = any(at < len(call.node.args) for at in self._moved)
        is_shifted = is_shifted and self._is_as_before(call)
        return arguments.fits(call.node, old) and (is_shifted or not arguments.fits(call.node, new))

    def _is_as_before(self, call: Call) -> bool:
        """The model may have seen to it already, as it would to a recursive call."""
        if (call.use.path, call.use.line) in self.mended:
            return False
        return ast.dump(call.node) in self._earlier_calls[call.use.path]

    @cached_property
    def _earlier_calls(self) -> dict[Path, set[str]]:
        paths = {call.use.path for call in self.calls[0]}
        trees = {path: parse_document(self.before.document(path)).tree for path in paths}
        return {
            path: {ast.dump(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}
            for path, tree in trees.items()
        }
