"""Go: `go list -export` compiles every package and its tests, and links and runs nothing."""

import re
from collections.abc import Iterator
from pathlib import Path

from suture.source.checkers.base import Checker, Job, Tree

_FORMAT = """
{{with .Error}}{{println .}}{{end}}{{range .DepsErrors}}{{println .}}{{end}}
{{- if .Export}}
{{range .GoFiles}}read {{$.Dir}}/{{println .}}{{end}}
{{range .CgoFiles}}read {{$.Dir}}/{{println .}}{{end}}
{{- else if and .Error .GoFiles}}{{if eq (print .Error.Err) "import cycle not allowed"}}
{{.Dir}}/{{index .GoFiles 0}}:1:1: {{.Error.Err}}{{end}}{{end}}
"""
"""The errors, and the files that were compiled. A cycle comes with no place, so it is given one."""
_OFFLINE = {
    "GOPROXY": "off",
    "GONOPROXY": "none",
    "GOSUMDB": "off",
    "GOVCS": "*:off",
    "GOTOOLCHAIN": "local",
}
_SYSTEMS = "linux darwin windows freebsd netbsd openbsd dragonfly solaris aix".split()
_PROCESSORS = "amd64 386 arm64 arm riscv64 ppc64le s390x".split()
_MAX_BUILDS = 4


def _jobs(tree: Tree) -> Iterator[Job]:
    command = [tree.program("go"), "list", "-e", "-export", "-test", "-gcflags=-e", "-f", _FORMAT]
    command += ["-buildvcs=false", "-toolexec="]  # the rest of the user's GOFLAGS holds
    # cgo hands flags from the sources to the C compiler and to pkg-config.
    uses_c = any(b'import "C"' in data for data in tree.files.values())
    env = _OFFLINE | ({"CGO_ENABLED": "0"} if uses_c and not tree.trusted() else {})
    wanted = [*tree.changed, *tree.dependents]
    modules = {tree.nearest(path, "go.mod") for path in wanted}
    if any(tree.nearest(path, "go.work") for path in tree.changed):
        modules |= {path for path in tree.files if path.name == "go.mod"}
    for module in sorted(filter(None, modules)):
        yield Job([*command, "./..."], module.parent, env=env)
    builds = {(path.parent, *_build(tree, path)) for path in wanted if tree.nearest(path, "go.mod")}
    for folder, system, processor, tags in sorted(b for b in builds if any(b[1:]))[:_MAX_BUILDS]:
        target = {name: value for name, value in (("GOOS", system), ("GOARCH", processor)) if value}
        yield Job([*command, f"-tags={tags}", "."], folder, env=env | target)
    for folder in sorted({p.parent for p in tree.changed if not tree.nearest(p, "go.mod")}):
        # Named one by one, since a folder's name needn't be a valid import path.
        files = sorted(path for path in tree.with_suffix(".go") if path.parent == folder)
        yield Job(
            [*command, *(f"./{path.name}" for path in files)],
            folder,
            env=env | {"GO111MODULE": "off"},
            blind=True,
        )


def _build(tree: Tree, path: Path) -> tuple[str, str, str]:
    """The system, processor and tags that a file asks for, by its name or its `//go:build` line."""
    line = b" ".join(re.findall(rb"(?m)^//go:build (.*)", tree.files[path])).decode("latin-1")
    asked = re.findall(r"(?<![!\w.])\w+(?![\w.])", re.sub(r"!\([^)]*\)", "", line))
    words = [*path.stem.removesuffix("_test").split("_")[1:][-2:], *asked]
    system, processor = (
        next((w for w in words if w in each), "") for each in (_SYSTEMS, _PROCESSORS)
    )
    tags = sorted(set(asked) - {*_SYSTEMS, *_PROCESSORS, "ignore", "unix", "cgo"})
    return system or "windows" * bool(re.search("!(?:linux|unix)", line)), processor, ",".join(tags)


checker = Checker(
    "go",
    (".go",),
    _jobs,
    error=r"^(?P<file>[^\s#][^:\n]*\.go):(?P<line>\d+)(?::(?P<column>\d+))?: (?P<message>.+)",
    copied=r"go\.(?:mod|sum|work|work\.sum)",
    embeds=b"//go:embed",
    listed=r"^read (.+)",
    missing=r"no required module provides|missing go.sum entry|GOPROXY=off|cannot find package",
    unused=r"imported (?:as \w+ )?and not used",
)
