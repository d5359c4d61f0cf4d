"""Go: `go list -export` compiles every package and its tests, and links and runs nothing."""

from collections.abc import Iterator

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
    "GOFLAGS": "-buildvcs=false",
}


def _jobs(tree: Tree) -> Iterator[Job]:
    command = [tree.program("go"), "list", "-e", "-export", "-test", "-gcflags=-e", "-f", _FORMAT]
    # cgo hands flags from the sources to the C compiler and to pkg-config.
    uses_c = any(b'import "C"' in data for data in tree.files.values())
    env = _OFFLINE | ({"CGO_ENABLED": "0"} if uses_c and not tree.trusted() else {})
    modules = {tree.nearest(path, "go.mod") for path in tree.changed}
    if any(tree.nearest(path, "go.work") for path in tree.changed):
        modules |= {path for path in tree.files if path.name == "go.mod"}
    for module in sorted(filter(None, modules)):
        yield Job([*command, "./..."], module.parent, env=env)
    for folder in sorted({p.parent for p in tree.changed if not tree.nearest(p, "go.mod")}):
        # Named one by one, since a folder's name needn't be a valid import path.
        files = sorted(path for path in tree.with_suffix(".go") if path.parent == folder)
        yield Job(
            [*command, *(f"./{path.name}" for path in files)],
            folder,
            env=env | {"GO111MODULE": "off"},
            blind=True,
        )


checker = Checker(
    "go",
    (".go",),
    _jobs,
    error=r"^(?P<file>[^\s#][^:\n]*\.go):(?P<line>\d+)(?::\d+)?: (?P<message>.+)",
    copied=r"go\.(?:mod|sum|work|work\.sum)",
    embeds=b"//go:embed",
    listed=r"^read (.+)",
    missing=r"no required module provides|missing go.sum entry|GOPROXY=off|cannot find package",
    unused=r"imported (?:as \w+ )?and not used",
)
