"""Rust: `rustc`, and in a trusted project `cargo check`, which runs build scripts and macros."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from suture.source.checkers.base import Checker, Job, Tree

_PROGRAMS = (
    *("src/main.rs", "src/bin/*.rs", "src/bin/*/main.rs", "build.rs"),
    *("tests/*.rs", "examples/*.rs", "benches/*.rs"),
    *("tests/*/main.rs", "examples/*/main.rs", "benches/*/main.rs"),
)
_HAS_TESTS = re.compile(rb"#\[(?:cfg\([^\]]*)?test\b")


def _jobs(tree: Tree) -> Iterator[Job]:
    for manifest in sorted({m for path in tree.changed if (m := tree.nearest(path, "Cargo.toml"))}):
        if tree.trusted():
            yield _cargo(tree, manifest)
        # Offline, cargo can't start while a dependency has yet to be downloaded.
        env = _variables(manifest)
        yield from (
            replace(job, env=env, fallback=tree.trusted()) for job in _package(tree, manifest)
        )
    loose = [path for path in tree.with_suffix(".rs") if not tree.nearest(path, "Cargo.toml")]
    for root in sorted({_crate_root(tree, path, loose) for path in tree.changed if path in loose}):
        runs = any(b"fn main(" in data for data in tree.changed.get(root, [tree.files[root]]))
        kind = "bin" if runs else "lib"
        yield from _rustc(tree, root, ["--edition=2021", f"--crate-type={kind}"], blind=False)


def _crate_root(tree: Tree, path: Path, loose: list[Path]) -> Path:
    name = path.parent.name if path.stem == "mod" else path.stem
    declares = re.compile(rb"\bmod\s+%s\s*;" % re.escape(name.encode(errors="replace")))
    others = [each for each in loose if each != path]
    above = (each for each in others if each.parent in path.parents)
    parent = next((each for each in above if declares.search(tree.files[each])), None)
    return _crate_root(tree, parent, others) if parent else path


def _cargo(tree: Tree, manifest: Path) -> Job:
    workspace = [f for f in tree.folders_above(manifest) if "workspace" in _table(tree, f)]
    options = "check --offline --workspace --all-targets --keep-going --message-format=short"
    env = {"CARGO_TARGET_DIR": str(tree.kept), "CARGO_TERM_COLOR": "never"}
    folder = [*workspace, manifest.parent][0]
    own = [path for path in (*tree.changed, *tree.dependents) if path.is_relative_to(folder)]
    return Job([tree.program("cargo"), *options.split()], folder, own, env)


def _table(tree: Tree, folder: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(tree.files.get(folder / "Cargo.toml", b"").decode("utf-8-sig"))
    except ValueError:
        return {}


def _setting(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _variables(manifest: Path) -> dict[str, str]:
    """What cargo tells every crate, for `env!`. Only that they are set matters to a check."""
    names = "NAME VERSION VERSION_MAJOR VERSION_MINOR VERSION_PATCH VERSION_PRE "
    names += "AUTHORS DESCRIPTION HOMEPAGE REPOSITORY LICENSE RUST_VERSION"
    package = [f"CARGO_PKG_{name}" for name in names.split()]
    unset = dict.fromkeys([*package, "CARGO_CRATE_NAME", "CARGO_BIN_NAME"], "0")
    return unset | {"CARGO_MANIFEST_DIR": str(manifest.parent)}


def _package(tree: Tree, manifest: Path) -> Iterator[Job]:
    """Each crate of a package, with its default features and none of its dependencies."""
    folder, table = manifest.parent, _table(tree, manifest.parent)
    edition = _setting(table, "package", "edition") or "2015"
    for above in tree.folders_above(manifest) if isinstance(edition, dict) else ():
        edition = _setting(_table(tree, above), "workspace", "package", "edition") or edition
    features = ["default"]
    for feature in features:
        implied = _setting(table, "features", feature)
        known = implied if isinstance(implied, list) else []
        features += [f for f in map(str, known) if re.fullmatch(r"[\w-]+", f) and f not in features]
    options = [f"--edition={edition}", *(f'--cfg=feature="{each}"' for each in features)]
    name = _setting(table, "lib", "name") or _setting(table, "package", "name")
    name = re.sub(r"\W", "_", str(name))
    blind = bool(re.search(rb"dependencies[^\n]*\]\s*\w|proc-macro", tree.files[manifest]))
    blind |= folder / "build.rs" in tree.files
    library = folder / str(_setting(table, "lib", "path") or "src/lib.rs")
    if library in tree.files:
        yield from _rustc(tree, library, [*options, "--crate-type=lib"], blind, name)
        built = tree.scratch / f"lib{name}.rmeta"
        options += [f"--extern={name}={built}"] if built.exists() else []
    for path in sorted(path for pattern in _PROGRAMS for path in folder.glob(pattern)):
        is_test = path.relative_to(folder).parts[0] in ("tests", "benches")
        kind = "--test" if is_test else "--crate-type=bin"
        if path in tree.files:
            yield from _rustc(tree, path, [*options, kind], blind)


def _rustc(
    tree: Tree, root: Path, options: list[str], blind: bool, name: str = "checked"
) -> Iterator[Job]:
    command = [tree.program("rustc"), *options, f"--crate-name={name}", "--emit=dep-info,metadata"]
    command += ["-Awarnings", "--error-format=short", str(root)]
    # Outside the copy, no `rust-toolchain.toml` chooses the compiler.
    yield Job(command, tree.scratch, _read(tree.scratch / f"{name}.d", root), blind=blind)
    near = (tree.files[p] for p in tree.with_suffix(".rs") if p.is_relative_to(root.parent))
    if "--test" not in options and any(map(_HAS_TESTS.search, near)):
        command += ["--test", "-Cextra-filename=-test"]
        yield Job(command, tree.scratch, _read(tree.scratch / f"{name}-test.d", root), blind=blind)


def _read(listing: Path, root: Path) -> Iterator[Path]:
    """The files that rustc read, once it has run. One that no `mod` names is not among them."""
    yield root
    lines = listing.read_text(errors="replace").split("\n") if listing.exists() else []
    yield from (Path(line[:-1].replace("\\ ", " ")) for line in lines if line.endswith(".rs:"))


checker = Checker(
    "rustc",
    (".rs",),
    _jobs,
    error=r"^(?P<file>\S[^\n]*?\.rs):(?P<line>\d+):(?P<column>\d+): error(?:\[\w+\])?: "
    r"(?P<message>.+?)(?:: help:.*|, help:.*)?$",
    copied=r"Cargo\.(?:toml|lock)",
    missing=r"unresolved import `(?!(?:crate|self|super|std|core|alloc)::)|can't find crate"
    r"|unlinked crate|undeclared crate|missing crate|not defined at compile time",
    follows=r"cannot find|unresolved import|failed to resolve|cannot determine resolution",
    unused=r"^unused import|never (?:used|constructed|read)",
)
