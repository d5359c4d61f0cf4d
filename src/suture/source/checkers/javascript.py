"""TypeScript: `tsc`. JavaScript: `node --check`, and `tsc` for names and imports alone."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from suture.source.checkers.base import Checker, Job, Tree, is_inside

_TYPED = (".ts", ".tsx", ".mts", ".cts")
_PLAIN = (".js", ".jsx", ".mjs", ".cjs")
_IS_MODULE = re.compile(rb"^(?:import\s*[\w{*\"']|export\s)", re.MULTILINE)
_NOT_FOR_NODE = re.compile(rb"</[\w.]*>|<[\w.]+[^<>]*/>|@flow|^\s*@\w", re.MULTILINE)
_LOOSE = {
    **dict.fromkeys(("allowJs", "skipLibCheck", "resolveJsonModule", "esModuleInterop"), True),
    **dict.fromkeys(("target", "module"), "esnext"),
    "allowImportingTsExtensions": True,
    "moduleResolution": "bundler",
    "moduleDetection": "force",
    "jsx": "preserve",
    "types": [],
}
# In place of settings that TypeScript 6 rejects as outdated, and 7 no longer has.
_MODERN = (
    "--moduleResolution bundler --module preserve --target esnext --baseUrl null --outFile null "
    "--downlevelIteration null --esModuleInterop --allowSyntheticDefaultImports --alwaysStrict"
)
# Without declared types, only these mean that JavaScript would fail: a name that isn't defined,
# is used too early or is a constant, and an import of what isn't there.
_GLOBALS = "__dirname|__filename|global|globalThis|Buffer|exports|(?:set|clear)Immediate|expect|vi"
_FAILS = (
    rf"^TS(?:2304|2552|2662|2663): Cannot find name '(?!(?:{_GLOBALS}|jest|(?:before|after)\w*)')"
    r"|^TS(?:1192|2305|2440|2448|2449|2459|2588|2613|2614|2724|18004)|^TS2307: [^']*'\.[^']*js'"
)


# With no tsconfig.json, nobody has said that every type must be declared.
_NOT_STYLE = r"^(?!TS(?:2564|2683|7005|7006|7008|7010|7019|7031|7034))"


def _jobs(tree: Tree) -> Iterator[Job]:
    plain = [path for path in tree.changed if path.suffix.lower() in _PLAIN]
    typed = [path for path in tree.changed if path not in plain]
    for path in plain:
        if not any(map(_NOT_FOR_NODE.search, tree.changed[path])):
            kind = "module" if _is_module(tree, path) else "commonjs"
            command = [tree.program("node"), f"--input-type={kind}", "--check"]
            yield Job(command, tree.scratch, [path], stdin=tree.files[path] + b"\n")
    users = [path for path in tree.dependents if path.suffix.lower() in _TYPED]
    configs = {tree.nearest(path, "tsconfig.json") for path in (*typed, *users)}
    for config in sorted(filter(None, configs)):
        # One with references may itself include no file.
        split = b'"references"' in tree.files[config]
        for each in sorted(config.parent.glob("tsconfig*.json")) if split else [config]:
            is_sibling = not any(path.is_relative_to(config.parent) for path in typed)
            yield replace(_tsc(tree, each, each), is_sibling=is_sibling)
            yield replace(_tsc(tree, each, each, _MODERN), is_sibling=is_sibling, fallback=True)
    if loose := [path for path in typed if not tree.nearest(path, "tsconfig.json")]:
        yield _loose(tree, loose, _NOT_STYLE, checkJs=False, strict=True)
    if risky := [path for path in plain if tree.probing or _may_break_names(*tree.changed[path])]:
        yield _loose(tree, risky, _FAILS, checkJs=True)


def _is_module(tree: Tree, path: Path) -> bool:
    if path.suffix.lower() in (".mjs", ".cjs"):
        return path.suffix.lower() == ".mjs"
    package = tree.nearest(path, "package.json")
    declared = package and re.search(rb'"type"\s*:\s*"module"', tree.files[package])
    # A file that was a script is still loaded as one, if its package says so or it requires.
    old, new = tree.changed[path]
    is_script = re.search(rb"\brequire\(|\bmodule\.exports\b", old) and not _IS_MODULE.search(old)
    stays = is_script and re.search(rb"\brequire\(|\bmodule\.exports\b", new)
    return bool(declared or (_IS_MODULE.search(tree.files[path]) and not stays))


def _may_break_names(old: bytes, new: bytes) -> bool:
    """Not if the change is inside blocks, declares the same, and uses no new word."""

    def outline(data: bytes) -> list[bytes]:
        return re.findall(rb"^\S.*|\b(?:const|let|var|function|class)\b[^=\n]*", data, re.MULTILINE)

    before, after = (set(re.findall(rb"(?<![.\w$])[a-zA-Z_$][\w$]*", data)) for data in (old, new))
    return bool(after - before) or outline(old) != outline(new)


def _loose(tree: Tree, changed: list[Path], only: str, **options: bool) -> Job:
    """With no tsconfig.json: the changed files, and those that may import or require them."""
    names = {path.parent.name if path.stem == "index" else path.stem for path in changed}
    sources = tree.with_suffix(*_TYPED, *(_PLAIN if options["checkJs"] else ()))
    declarations = [path for path in sources if path.name.endswith(".d.ts")]
    users = {*tree.mentioning(names, sources), *set(tree.dependents).intersection(sources)}
    files = sorted({*changed, *users, *declarations})
    settings = _LOOSE | options
    if options["checkJs"] and not any(_is_linked(tree.files[path]) for path in changed):
        # Scripts of a page share their globals.
        files = sorted({*files, *(p for p in sources if not _is_linked(tree.files[p]))})
        settings["moduleDetection"] = "auto"
    config = tree.scratch / "tsconfig.json"
    config.write_text(json.dumps({"compilerOptions": settings, "files": list(map(str, files))}))
    job = _tsc(tree, config, changed[0])
    return replace(job, counts=lambda error: tree.probing or re.search(only, error.message))


def _is_linked(data: bytes) -> bool:
    return bool(_IS_MODULE.search(data) or re.search(rb"\brequire\(|\bexports\b", data))


def _tsc(tree: Tree, config: Path, near: Path, more: str = "") -> Job:
    folders = [tree.project / each.relative_to(tree.root) for each in tree.folders_above(near)]
    tsc = tree.program("tsc", *(folder / "node_modules" / ".bin" for folder in folders))
    options = "--noEmit --emitDeclarationOnly false --pretty false --listFiles --incremental"
    command = [tsc, "-p", str(config), *options.split(), *more.split()]
    built = hashlib.sha256(os.fsencode(f"{config} {near.suffix} {more}")).hexdigest()[:16]
    command += ["--tsBuildInfoFile", str(tree.kept / f"{built}.tsbuildinfo")]
    # The project's own settings would send these to the user's folders, through a link.
    command += ["--generateTrace", "null"]
    if config.parent == tree.scratch:  # written by `_loose`, it lists its own types
        return Job(command, tree.scratch, blind=True)
    if not any((folder / "node_modules").is_dir() for folder in folders):
        # Type packages that can't be found would stop it before it looks at any code.
        command += ["--types", "null"]
        return Job(command, tree.scratch, blind=bool(tree.nearest(near, "package.json")))
    if not is_inside(tsc, tree.project) and not _lists_types(tree, config):
        # Up to version 5 all were loaded, and the project may be written for that.
        types = {p.name for folder in folders for p in folder.glob("node_modules/@types/[!.]*")}
        command += ["--types", ",".join(sorted(types))] if types else []
    return Job(command, tree.scratch)


def _lists_types(tree: Tree, config: Path) -> bool:
    above = (p for p in tree.files if p.match("tsconfig*.json") and p.parent in config.parents)
    return any(b'"types"' in tree.files[path] for path in above)


checker = Checker(
    "tsc",
    (*_TYPED, *_PLAIN),
    _jobs,
    error=r"^(?P<file>\S[^\n]*?)(?:\(|(?<=\[stdin\]):)(?P<line>\d+)"
    r"(?:,(?P<column>\d+)\): error |\n(?:.*\n){1,3}?(?=SyntaxError))(?P<message>.+)",
    copied=r"package\.json|[tj]sconfig.*\.json",
    listed=r"^((?:/|\w:).*\.[cm]?[jt]sx?)$",
    missing=r"^TS(?:2307|2792|7016|2882): [^']*'[^.]"
    r"|^TS(?:2580|2582|2591|2592|2593|2688|2875|7026)",
    follows=r"^TS(?:7006|7031|2503|2347|18046|4112|4113)"
    r"|^TS2304: [^']*'(?:[A-Z_]|(?:expect|jest|(?:before|after)(?:Each|All))')",
    stops=r"^TS(?:1\d{3}|5\d{3}|2688|6053)\b|^SyntaxError",
    unready=r"error TS510[12578]\b",
    unused=r"^TS(?:6133|6192|6196)",
)
