"""pytest ties a parameter to a fixture, or to `parametrize`, by its name alone."""

import ast
from collections.abc import Iterator
from pathlib import Path

from suture.source.python.module import Function, decorator_name
from suture.source.uses import mentions
from suture.source.uses.files import File
from suture.source.uses.resolver import Ref, Resolver
from suture.source.uses.targets import Target

_SHARED = "conftest.py"


def _marks(node: ast.AST, kind: str) -> list[ast.expr]:
    return [d for d in getattr(node, "decorator_list", ()) if decorator_name(d).endswith(kind)]


def is_fixture(resolver: Resolver, target: Target) -> bool:
    return any(_marks(node, "fixture") for ref in target.refs for node in resolver.definitions(ref))


def requests(resolver: Resolver, word: str) -> Iterator[tuple[File, ast.AST]]:
    """The parameters of this name in tests and fixtures, and the fixtures of this name."""
    for file in resolver.holding(word):
        for node in (each for each in file.scopes.opened if isinstance(each, Function)):
            if node.name.startswith("test") or _marks(node, "fixture"):
                listed = (*node.args.args, *node.args.kwonlyargs)
                yield from ((file, each) for each in listed if each.arg == word)
                yield from [(file, node)] * (node.name == word)


def takers(
    resolver: Resolver, home: Path, target: Target
) -> tuple[set[Ref], list[tuple[File, ast.AST]]]:
    """The parameters that surely get a fixture, and the requests that may get another."""
    found = list(requests(resolver, target.word))
    own = [n for ref in target.refs for n in resolver.definitions(ref)]
    plain = not target.classes and not any(
        "name=" in ast.unparse(d) for n in own for d in _marks(n, "fixture")
    )
    rivals = {file.path for file, node in found if isinstance(node, Function) and node not in own}
    has_shared_rival = any(path.name == _SHARED for path in rivals)
    sure, unsure = set[Ref](), list[tuple[File, ast.AST]]()
    for file, node in ((f, n) for f, n in found if isinstance(n, ast.arg)):
        sees = file.path == home or (home.name == _SHARED and home.parent in file.path.parents)
        overridden = file.path in rivals or (file.path != home and has_shared_rival)
        if plain and sees and not overridden:
            sure.add(Ref(file.path, file.scopes.of[node].qualified(target.word)))
        elif sees or file.path not in rivals:
            unsure.append((file, node))
    return sure, unsure


def parametrized(resolver: Resolver, target: Target) -> list[tuple[Path, int]]:
    """Where `parametrize` names a test's parameter, unless a fixture has that name too."""
    found = []
    for ref in target.functions:
        file = resolver.known(ref.path)
        marks = (d for node in resolver.definitions(ref) for d in _marks(node, "parametrize"))
        for mark in (each for each in marks if isinstance(each, ast.Call) and each.args):
            names = mentions.word(target.word).finditer(file.text, *file.span(mark.args[0]))
            strings = not any(isinstance(n, ast.Name) for n in ast.walk(mark.args[0]))
            found += [(ref.path, each.start()) for each in names if strings]
    named = requests(resolver, target.word) if found else ()
    return [] if any(isinstance(node, Function) for _, node in named) else found
