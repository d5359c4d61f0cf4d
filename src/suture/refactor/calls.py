"""The calls of a Python function, across the project."""

import ast
from dataclasses import dataclass
from pathlib import Path

from suture.source.draft import Draft
from suture.source.model import Use
from suture.source.uses import references, targets
from suture.source.uses.resolver import Resolver


@dataclass(frozen=True)
class Call:
    use: Use
    node: ast.Call


def calls_of(draft: Draft, path: Path, name: str) -> tuple[list[Call], list[Use]]:
    """The calls that are surely of it, less doctests, and the uses that may be.

    A constructor is called by its class's name.
    """
    resolver = Resolver(draft, path)
    target = targets.find(resolver, path, name.removesuffix(".__init__"))
    found = references.find(resolver, path, target)
    calls = [
        Call(each.file.use(offset), parent)
        for each in found.files
        for offset, node in sorted(each.sure.items())
        if node and isinstance(parent := each.file.scopes.parent.get(node), ast.Call)
        if parent.func is node and not each.file.is_hidden(node)
    ]
    return calls, found.unsure
