"""Export a definition from a module, in the way that the module exports its others."""

import posixpath
import re
from pathlib import Path

from suture.errors import Refused
from suture.guided.job import python_module
from suture.source import layout, supply
from suture.source.draft import Draft
from suture.source.model import Op
from suture.source.python import imports

SUFFIXES = (".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
"""In other languages, a definition itself says whether it is public."""

_ASSIGNED = re.compile(r"(?m)^((?:module\.)?exports)\.[\w$]+ = [\w$]+(;?)$")
_LISTED = re.compile(r"(?m)^(?:module\.exports = |export )\{(\s*)(?=[^{}]*\}(?!\s*from))")
_PASSED_ON = re.compile(r"""(?m)^export (\*|\{[^}]*\}) from (['"])(\..*?)(\.[cm]?js)?\2(;?)$""")


def export(draft: Draft, path: Path, home: Path, name: str) -> None:
    """`home` defines the name, and `path` is to offer it. They may be one file."""
    if path.suffix == ".py":
        _from_python(draft, path, home, name)
        return
    _from_its_home(draft, home, name)
    if path != home:
        _pass_on(draft, path, home, name)


def _from_python(draft: Draft, path: Path, home: Path, name: str) -> None:
    from suture.refactor.importing import with_export  # slow to import, and seldom needed

    if path != home:
        line = f"from {supply.module_name(draft, home, path)} import {name}"
        draft.edit(path, Op.ADD_IMPORT, code=line)
    module = python_module(draft, path)
    if module and all(each.value != name for each in imports.exports(module)):
        draft.write(path, with_export(module.text, name))


def _from_its_home(draft: Draft, home: Path, name: str) -> None:
    text, word = draft.text(home), re.escape(name)
    spelled = rf"exports\.{word}\b|^(?:module\.exports = |export )\{{[^}}]*\b{word}\b"
    symbol = draft.symbol(home, name)
    start = symbol.start + len(draft.head(home, symbol))
    if text.startswith("export ", start) or re.search(spelled, text, re.MULTILINE):
        return
    if assigned := list(_ASSIGNED.finditer(text)):
        last = assigned[-1]
        # A function is there from the start; anything else only once its line has run.
        is_hoisted = text.startswith(("function", "async function"), start)
        at = last.end() if is_hoisted else max(last.end(), len(text.rstrip()))
        line = f"{last[1]}.{name} = {name}{last[2]}"
        draft.write(home, layout.insert(text, text.count("\n", 0, at) + 1, line))
    elif (listed := _LISTED.search(text)) and listed.start() > start:
        draft.write(home, f"{text[: listed.end()]}{name},{listed[1] or ' '}{text[listed.end() :]}")
    elif re.search(r"(?m)^(?:export|import) ", text):
        draft.write(home, f"{text[:start]}export {text[start:]}")
    else:
        raise _unclear(draft, home, name)


def _pass_on(draft: Draft, path: Path, home: Path, name: str) -> None:
    text = draft.text(path)
    if not (lines := list(_PASSED_ON.finditer(text))):
        raise _unclear(draft, path, name)
    source = posixpath.relpath(home.with_suffix("").as_posix(), path.parent.as_posix())
    source = source if source.startswith("../") else f"./{source}"
    if any(it[3] == source and re.search(rf"\*|\b{re.escape(name)}\b", it[1]) for it in lines):
        return
    _, quote, _, suffix, end = lines[-1].groups("")
    line = f"export {{ {name} }} from {quote}{source}{suffix}{quote}{end}"
    draft.write(path, layout.insert(text, text.count("\n", 0, lines[-1].end()) + 1, line))


def _unclear(draft: Draft, path: Path, name: str) -> Refused:
    return Refused(
        f"It isn't clear how {draft.root.show(path)} exports a name, so nothing was changed. "
        f"Ask for {name} alone, then select the lines that are to export it (--at)."
    )
