"""The engine's tools: `outline`, `show` and `apply`."""

import re
from typing import Literal

from suture.agent.tools.base import fitting
from suture.agent.workspace import Workspace
from suture.errors import Refused
from suture.source.model import Op

PAGE = 40
Ops = Literal["replace", "insert_after", "insert_before", "delete"]

_LONG_DOCSTRING = re.compile(r'^([ \t]+)(r?"""\s*+[^\n"]*\n)(?:(?!""").){200,}"""', re.M | re.S)


def outline(space: Workspace, path: str, filter: str = "", page: int = 1) -> str:
    """List a file's functions and classes."""
    every = space.project.outline(space.existing(path))
    symbols = [it for it in every if filter.strip().lower() in it.label.lower()]
    if not symbols:
        return f"{path} has {len(every)} symbols" + (f", none with {filter}." if filter else ".")
    page, pages = int(page), -(-len(symbols) // PAGE)
    if not 1 <= page <= pages:
        raise Refused(f"The pages are 1 to {pages}.")
    rows = [
        f"{it.label} {it.start_line}" + ("" if space.brief else f": {it.signature[:160]}")
        for it in symbols[(page - 1) * PAGE :][:PAGE]
    ]
    more = f"\n[Page {page} of {pages}. Give a filter, or page={page + 1}.]" * (page < pages)
    return "\n".join(rows) + more


def show(space: Workspace, path: str, name: str) -> str:
    """Print one function or class, such as Box.size."""
    real, draft = space.existing(path), space.project.draft()
    symbol, code = space.symbol(real, name), draft.show(real, name).rstrip("\n")
    if space.brief and len(short := _LONG_DOCSTRING.sub(r'\1\2\1[...]"""', code)) <= space.page:
        return short
    lines = code.split("\n")
    shown = fitting(lines, space.page)
    rest = symbol.start_line + len(shown)
    more = f"\n[It goes on to line {symbol.end_line}: read with offset={rest}.]"
    return "\n".join(shown) + more * (len(shown) < len(lines))


def apply(space: Workspace, path: str, op: Ops, name: str, code: str = "") -> str:
    """Put your own code at a function or class."""
    if re.search(r'^\s*\[\.\.\.\]"""', code, re.MULTILINE):
        raise Refused("The code holds a shortened docstring. Read it whole, or use edit.")
    real, draft = space.existing(path), space.project.draft()
    space.symbol(real, name)
    draft.edit(real, Op(op), name, code)
    return space.commit(draft.check(), f"{op} {name}")
