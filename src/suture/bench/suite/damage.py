"""Did an edit harm anything that the request gave it no reason to touch?"""

import ast
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from suture.bench.suite.spans import IMPORT, Span, python_tree, spans

_BLANK_LINES_A_SYMBOL = 4
_SHARE_OF_DOCS_KEPT = 0.7


@dataclass(frozen=True)
class Freedom:
    """What may change in a file, beside its imports."""

    names: Collection[str]
    adding: bool = False
    """New lines may come anywhere."""
    rewording: Collection[str] = ()
    """With `adding`, a line that holds one of these may change too."""


def damage(path: str, before: bytes, after: bytes, freedom: Freedom) -> str | None:
    """What was harmed in a file that still parses."""
    old, new, names = spans(path, before), spans(path, after), freedom.names
    found = (
        (
            _lost_line(_fixed(before, old, names, True), after, freedom.rewording)
            if freedom.adding
            else _other_lines(before, after, old, new, names)
        )
        or _second_definition(old, new)
        or _lost_docs(_docs(before, old, names), _docs(after, new, names))
    )
    if found is None and path.endswith(".py"):
        found = _lost_names(python_tree(before), python_tree(after), new, names)
    elif found is None and not path.endswith(".pyi"):
        found = _lost_import_lines(before, after, old)
    return found and f"{path}: {found}"


def _lost_line(kept: list[bytes], after: bytes, rewording: Collection[str]) -> str | None:
    later = iter(after.split(b"\n"))  # used up as it is searched, so the order counts too
    for line in kept:
        text = line.decode(errors="replace").strip()
        if text and not any(words in text for words in rewording) and line not in later:
            return f"the line {text[:60]!r} was lost or changed"
    return None


def _other_lines(
    before: bytes, after: bytes, old: list[Span], new: list[Span], names: Collection[str]
) -> str | None:
    # The comment above a symbol may stay behind or go with it, so either reading will do.
    for comments in (False, True):
        kept, now = _fixed(before, old, names, comments), _fixed(after, new, names, comments)
        code, code_now = ([line for line in side if line.strip()] for side in (kept, now))
        if code == code_now:
            moved = abs(len(kept) - len(now)) > _BLANK_LINES_A_SYMBOL * max(1, len(names))
            return "blank lines changed outside the request" if moved else None
    pairs = zip([*code, b""], [*code_now, b""], strict=False)
    was, is_now = next(pair for pair in pairs if pair[0] != pair[1])
    line = is_now if is_now and is_now not in code else was or is_now
    return f"code outside the request changed, at {line.strip().decode(errors='replace')[:60]!r}"


def _fixed(data: bytes, found: list[Span], names: Collection[str], comments: bool) -> list[bytes]:
    """Every line outside the named symbols, the module's imports and `__all__`."""
    free: set[int] = set()
    for span in found:
        if span.name in names:
            free.update(range(span.comment if comments else span.first, span.end))
        elif span.name in (IMPORT, "__all__"):
            free.update(range(span.first, span.end))
    lines = data.splitlines(keepends=True)
    # Adding to a file that had no final line break must give its last line one.
    return [line.removesuffix(b"\n") for number, line in enumerate(lines) if number not in free]


def _second_definition(old: list[Span], new: list[Span]) -> str | None:
    was, now = (Counter(span.name for span in side if not span.repeatable) for side in (old, new))
    twice = (name for name, count in now.items() if count > max(1, was[name]))
    return next((f"{name} is defined twice" for name in twice), None)


def _docs(data: bytes, found: list[Span], names: Collection[str]) -> dict[str, int]:
    lines = data.splitlines()
    sizes: Counter[str] = Counter()
    for span in found:
        sizes[f"the docstring of {span.name}"] += len(span.docstring)
        if span.name in names:
            above = lines[span.comment : span.first]
            sizes[f"the comment above {span.name}"] += sum(len(line.strip()) for line in above)
    return sizes


def _lost_docs(old: dict[str, int], new: dict[str, int]) -> str | None:
    """Documentation may be brought up to date, but not thrown away."""
    cut = (
        what for what, size in old.items() if what in new and new[what] < size * _SHARE_OF_DOCS_KEPT
    )
    return next((f"{what} was lost or cut short" for what in cut), None)


def _lost_names(
    old: ast.Module, new: ast.Module, defined: list[Span], names: Collection[str]
) -> str | None:
    used_before, used = _used(old), _used(new)
    for name in sorted(_imported(old) - _imported(new) - {span.name for span in defined}):
        # An import that the module never used is there for other modules.
        if name in used or (name not in used_before and name not in names):
            return f"the import of {name} was lost"
    dropped = sorted(_exported(old) - _exported(new) - set(names))
    return f"{dropped[0]} was dropped from __all__" if dropped else None


def _imported(tree: ast.Module) -> set[str]:
    aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def _used(tree: ast.Module) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _exported(tree: ast.Module) -> set[str]:
    return {
        node.value
        for statement in tree.body
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign)
        and any(getattr(part, "id", "") == "__all__" for part in ast.iter_child_nodes(statement))
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }


def _lost_import_lines(before: bytes, after: bytes, old: list[Span]) -> str | None:
    """Without knowing what a header or module provides, no word of an import may vanish."""
    lines, words = before.splitlines(), set(re.findall(rb"[\w./-]+", after))
    for span in old:
        text = b" ".join(lines[span.first : span.end])
        if span.name == IMPORT and not words.issuperset(re.findall(rb"[\w./-]+", text)):
            return f"the import {text.strip().decode(errors='replace')[:60]!r} was lost"
    return None
