"""Export a definition from a module, or import it, in the way that the module does its others."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from suture.errors import Refused
from suture.guided.job import python_module
from suture.guided.plan import Place
from suture.source import layout, supply
from suture.source.draft import Draft
from suture.source.model import Op
from suture.source.python import imports
from suture.source.search import files

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
SUFFIXES = (".py", *_SCRIPTS)
"""In other languages, a definition itself says whether it is public."""

_ASSIGNED = re.compile(r"(?m)^((?:module\.)?exports)\.[\w$]+ = [\w$]+(;?)$")
_LISTED = re.compile(r"(?m)^(?:module\.exports = \{|export \{(?=[^{}]*\}(?!\s*from)))(\s*)")
_PASSED_ON = re.compile(r"""(?m)^export (\*|\{[^}]*\}) from (['"])(\..*?)(\.[cm]?js)?\2(;?)$""")


def export(draft: Draft, path: Path, home: Path, name: str) -> None:
    """`home` defines the name, and `path` is to offer it. They may be one file."""
    if path.suffix == ".py":
        _from_python(draft, path, home, name)
        return
    _from_its_home(draft, home, name)
    if path != home:
        _pass_on(draft, path, home, name)


def package_file(draft: Draft, home: Path) -> Path | None:
    """The file beside a module through which its package offers names."""
    path = home.with_stem("__init__" if home.suffix == ".py" else "index")
    return path if files.exists(draft, path) else None


def offering(draft: Draft, home: Path) -> Path:
    """A Python module with no `__all__` has no list to join. Its package may have one for it."""
    if home.suffix != ".py" or not files.exists(draft, home) or "__all__" in draft.text(home):
        return home
    package = package_file(draft, home)
    taken = rf"(?m)^from [\w.]*\.{re.escape(home.stem)} import "
    return package if package and re.search(taken, draft.text(package)) else home


def _from_python(draft: Draft, path: Path, home: Path, name: str) -> None:
    from suture.refactor.importing import with_export  # slow to import, and seldom needed

    if path != home:
        line = f"from {supply.module_name(draft, home, path)} import {name}"
        draft.edit(path, Op.ADD_IMPORT, code=line)
    module = python_module(draft, path)
    if module and all(each.value != name for each in imports.exports(module)):
        draft.write(path, with_export(module.text, name))


def _from_its_home(draft: Draft, home: Path, name: str) -> None:
    text, symbol = draft.text(home), draft.symbol(home, name)
    start = symbol.start + len(draft.head(home, symbol))
    if text.startswith("export ", start) or _is_exported(text, name):
        return
    # A function is there from the start; anything else only once its line has run.
    is_hoisted = text.startswith(("function", "async function"), start)
    if assigned := list(_ASSIGNED.finditer(text)):
        last = assigned[-1]
        at = last.end() if is_hoisted else max(last.end(), len(text.rstrip()))
        line = f"{last[1]}.{name} = {name}{last[2]}"
        draft.write(home, layout.insert(text, text.count("\n", 0, at) + 1, line))
    elif (listed := _LISTED.search(text)) and (is_hoisted or listed.start() > start):
        before, rest = text[: listed.end()], text[listed.end() :]
        entry = f"{name}: {name}" if re.match(r"[\w$]+:", rest) else name
        draft.write(home, f"{before}{entry},{listed[1] or ' '}{rest}")
    elif re.search(r"(?m)^(?:export|import) ", text):
        draft.write(home, f"{text[:start]}export {text[start:]}")
    else:
        raise _unclear(draft, home, name)


def _pass_on(draft: Draft, path: Path, home: Path, name: str) -> None:
    text = draft.text(path)
    if not (lines := list(_PASSED_ON.finditer(text))):
        raise _unclear(draft, path, name)
    source = _source(home, path)
    if any(it[3] == source and re.search(rf"\*|\b{re.escape(name)}\b", it[1]) for it in lines):
        return
    _, quote, _, suffix, end = lines[-1].groups("")
    line = f"export {{ {name} }} from {quote}{source}{suffix}{quote}{end}"
    draft.write(path, layout.insert(text, text.count("\n", 0, lines[-1].end()) + 1, line))


def _is_exported(text: str, name: str) -> bool:
    before = r"exports\.|^(?:module\.exports = |export )\{[^}]*|^export (?!default)(?:\w+\*? ){1,2}"
    return bool(re.search(rf"(?m)(?:{before})(?<![\w$]){re.escape(name)}\b(?! as )", text))


def _source(home: Path, path: Path) -> str:
    source = posixpath.relpath(home.with_suffix("").as_posix(), path.parent.as_posix())
    return source if source.startswith("../") else f"./{source}"


def imports_of(draft: Draft, path: Path, places: Iterable[Place]) -> dict[str, str]:
    """In JavaScript and TypeScript, how a file imports each of these that its own file exports."""
    found = {}
    for place in places if path.suffix in _SCRIPTS else ():
        home, name = place.path, place.symbol.partition(".")[0]
        if home != path and home.suffix in _SCRIPTS and _is_exported(draft.text(home), name):
            both = f"{draft.text(path)}\n{draft.text(home)}"
            like = re.search(r"""(?:from |require\()(['"])\..*?(\.[cm]?[jt]s)?\1""", both)
            quote, suffix = like.groups("") if like else ('"', home.suffix * ("j" in home.suffix))
            source = f"{quote}{_source(home, path)}{suffix}{quote}"
            is_module = re.search(r"(?m)^(?:import|export) ", both)
            form = "import {{ {} }} from {};" if is_module else "const {{ {} }} = require({});"
            found[name] = form.format(name, source)
    return found


def _unclear(draft: Draft, path: Path, name: str) -> Refused:
    return Refused(
        f"It isn't clear how {draft.root.show(path)} exports a name, so nothing was changed. "
        f"Ask for {name} alone, then select the lines that are to export it (--at)."
    )
