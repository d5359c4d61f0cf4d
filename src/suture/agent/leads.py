"""From a failing test to the definitions that it exercises. Finding them needs no model."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from suture.agent.failures import Failure, is_test_file
from suture.errors import SutureError
from suture.source import languages, names
from suture.source.draft import Draft
from suture.source.model import Symbol
from suture.source.project import Project

MOST = 3
_NAMES_TRIED = 8
_FILES_A_NAME = 20
_CALLED = re.compile(r"(\.?)\b([A-Za-z_]\w*)\(")


@dataclass(frozen=True)
class Lead:
    path: str
    name: str


def find(project: Project, failure: Failure) -> list[Lead]:
    """The traceback's own frames, else what the test calls; then what the best of those calls."""
    draft = project.draft()
    found: list[tuple[Path, Symbol]] = []
    tests: list[str] = []
    words: set[str] = set()
    for path, symbol, line in _frames(project, draft, failure):
        if is_test_file(project.paths.show(path)):
            text = draft.document(path).text
            tests += reversed(text.split("\n")[symbol.start_line : line])
            words.update(re.findall(r"\w+", text))
        else:
            found.insert(0, (path, symbol))
    if not found and tests:
        found = _called(project, draft, tests, words)
    if found:
        found[1:1] = helpers(draft, *found[0])[:1]
    leads = (Lead(project.paths.show(path), symbol.label) for path, symbol in found)
    return list(dict.fromkeys(leads))[:MOST]


def helpers(draft: Draft, path: Path, symbol: Symbol) -> list[tuple[Path, Symbol]]:
    """The functions of the same file that a symbol calls."""
    code = re.sub(r'(?s)""".*?"""', "", draft.show(path, symbol.label))
    called = [
        f"{symbol.parent}.{name}" if owner else name
        for owner, name in re.findall(r"(?<![\w.@])(self\.|this\.)?(\w+)\(", code)
    ]
    known = {it.name: it for it in draft.symbols(path) if it.kind in ("function", "method")}
    return [(path, known[name]) for name in called if name in known and name != symbol.name]


def _frames(project: Project, draft: Draft, failure: Failure) -> Iterator[tuple[Path, Symbol, int]]:
    for file, line in failure.frames[-40:]:
        try:
            path = project.confine(file)
            symbol = names.innermost(draft.symbols(path), line)
        except (SutureError, OSError):
            continue
        if symbol and not {"site-packages", "node_modules"} & {
            *project.paths.show(path).split("/")
        }:
            yield path, symbol, line


def _called(
    project: Project, draft: Draft, lines: list[str], words: set[str]
) -> list[tuple[Path, Symbol]]:
    calls = [found for line in lines for found in _CALLED.findall(line)]
    wanted = list(dict.fromkeys(n for dot, n in calls if dot or not hasattr(builtins, n)))
    wanted = wanted[:_NAMES_TRIED]
    if not wanted:
        return []
    pattern = re.compile(rf"\b(?:def|class|function|fn|func)\s+(?:{'|'.join(wanted)})\b".encode())
    defined: list[tuple[Path, Symbol]] = []
    for path in project.paths.files(suffixes=languages.SUFFIXES):
        if _never_runs(path) or is_test_file(project.paths.show(path)):
            continue
        try:
            if len(defined) < _FILES_A_NAME * len(wanted) and pattern.search(path.read_bytes()):
                defined += [(path, it) for it in draft.symbols(path) if it.short_name in wanted]
        except (SutureError, OSError):
            continue

    def doubt(entry: tuple[Path, Symbol]) -> tuple[bool, bool, bool, int]:
        """Of several definitions of one name, the likeliest is the one that the test imports."""
        path, symbol = entry
        owned = symbol.parent in words and (".", symbol.short_name) in calls
        module = path.parent.name if path.stem == "__init__" else path.stem
        return not owned, bool(symbol.parent), module not in words, len(path.parts)

    best = [
        min(same, key=doubt)
        for name in wanted
        if (same := [entry for entry in defined if entry[1].short_name == name])
    ]
    likely = [(p, it) for p, it in best if not it.parent or it.parent in words] or best
    return [entry for entry in likely if entry[1].kind != "class"] or likely


def _never_runs(path: Path) -> bool:
    """A stub, or a module that a package of the same name hides."""
    return path.suffix == ".pyi" or (path.with_suffix("") / "__init__.py").exists()
