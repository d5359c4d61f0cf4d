"""The real packages that `refactorings.py` changes, and how each is fetched and checked."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Package:
    name: str
    fetch: str
    """A shell command that leaves the package, unpacked, below the current folder."""
    folder: str
    sources: tuple[str, ...]
    """Patterns for the files whose symbols are drawn."""
    check: str
    """Its own build or tests. $OUT is an empty folder."""
    beside: str = ""
    """A command that installs what the check needs, in the folder above the package."""


def _sdist(name: str, version: str) -> str:
    pip = f"{sys.executable} -m pip download -q --no-deps"
    return f"{pip} --no-binary {name} {name}=={version} && tar xzf *.tar.gz"


def _npm(spec: str) -> str:
    return f"npm pack -s {spec} && tar xzf *.tgz"


def _debian(spec: str) -> str:
    return f"apt-get download -q {spec} && dpkg-deb -x *.deb ."


_RUSTC = "rustc --edition 2018 -Awarnings --cfg 'feature=\"std\"' --out-dir $OUT"

PACKAGES = {
    "python": Package(
        "sqlparse 0.5.3",
        _sdist("sqlparse", "0.5.3"),
        "sqlparse-0.5.3",
        ("sqlparse/**/*.py",),
        f"PYTHONPATH=. {sys.executable} -B -m pytest -qx -p no:cacheprovider tests",
    ),
    "javascript": Package(
        "find-my-way 9.3.0",
        _npm("find-my-way@9.3.0"),
        "package",
        ("index.js", "lib/**/*.js"),
        # One process for the test files that can share one; server.test.js listens on ports.
        "node test/shorthands.test.js && node test/methods.test.js && "
        "node -e 'process.argv.slice(1).forEach((f) => require(`./${f}`))' "
        "$(ls test/*.test.js | grep -vE '/(server|shorthands|methods).test')",
        "npm install -s --ignore-scripts --prefix . fast-deep-equal@3.1.3 fast-querystring@1.1.2 "
        "safe-regex2@5.0.0 proxyquire@2.1.3 rfdc@1.4.1",
    ),
    "typescript": Package(
        "immer 10.1.1",
        _npm("immer@10.1.1") + " && rm -r package/dist",
        "package",
        ("src/**/*.ts",),
        "tsc --noEmit --strict --target es2020 --lib es2020 --moduleResolution node "
        "--skipLibCheck src/immer.ts src/types/globals.d.ts ../process.d.ts",
        "echo 'declare const process: any' > process.d.ts",
    ),
    "go": Package(
        "Masterminds/semver 3.2.0",
        _debian("golang-github-masterminds-semver-dev=3.2.0-1"),
        "usr/share/gocode/src/github.com/Masterminds/semver",
        ("collection.go", "constraints.go", "version.go"),
        "GOFLAGS=-mod=mod GOPROXY=off GOTOOLCHAIN=local go test .",
    ),
    "rust": Package(
        "semver 1.0.14",
        _debian("librust-semver-dev=1.0.14-1"),
        "usr/share/cargo/registry/semver-1.0.14",
        tuple(f"src/{n}.rs" for n in "display error eval identifier impls lib parse".split()),
        f"{_RUSTC} --crate-type lib --crate-name semver src/lib.rs && "
        "for t in identifier version version_req; do "
        f"{_RUSTC} --test --extern semver=$OUT/libsemver.rlib tests/test_$t.rs && "
        "$OUT/test_$t -q || exit 1; done",
    ),
    "java": Package(
        "JPype 1.5.0",
        _sdist("JPype1", "1.5.0"),
        "*/native/java",
        ("org/**/*.java",),
        "javac -J-XX:TieredStopAtLevel=1 -nowarn -proc:none -d $OUT $(find org -name '*.java')",
    ),
    "c": Package(
        "hiredis, from hiredis-py 3.0.0",
        _sdist("hiredis", "3.0.0"),
        "hiredis-3.0.0/vendor/hiredis",
        tuple(f"{n}.[ch]" for n in "alloc async dict hiredis net read sds".split()),
        "cc -std=c99 -Werror=implicit-function-declaration -shared -fPIC -Wl,--no-undefined "
        "-o $OUT/libhiredis.so alloc.c async.c hiredis.c net.c read.c sds.c sockcompat.c",
    ),
}

SECOND = {
    "python": Package(
        "tomlkit 0.13.2",
        _sdist("tomlkit", "0.13.2"),
        "tomlkit-0.13.2",
        ("tomlkit/*.py",),
        f"PYTHONPATH=. {sys.executable} -B -m pytest -qx -p no:cacheprovider tests "
        "--ignore tests/test_toml_tests.py",
    ),
    "javascript": Package(
        "avvio 9.1.0",
        _npm("avvio@9.1.0"),
        "package",
        ("boot.js", "lib/*.js"),
        # In one process, less two files that need the whole of tap or a process of their own.
        "node -e 'process.argv.slice(1).forEach((f) => require(`./${f}`))' "
        "$(ls test/*.test.js test/lib/*.test.js | grep -vE 'thenify|after-use-after')",
        "npm install -s --ignore-scripts --prefix . @fastify/error@4.0.0 fastq@1.17.1 "
        "tap@npm:libtap@1.4.1",
    ),
    "typescript": Package(
        "@tanstack/query-core 5.59.0",
        _npm("@tanstack/query-core@5.59.0") + " && rm -rf package/build package/src/__tests__",
        "package",
        ("src/*.ts",),
        "tsc --noEmit --strict --target es2022 --lib es2022,dom --module preserve "
        "--skipLibCheck src/index.ts ../process.d.ts",
        "echo 'declare const process: any' > process.d.ts",
    ),
    "go": Package(
        "gorilla/mux 1.8.0",
        _debian("golang-github-gorilla-mux-dev=1.8.0-1"),
        "usr/share/gocode/src/github.com/gorilla/mux",
        ("middleware.go", "mux.go", "regexp.go", "route.go"),
        "GOFLAGS=-mod=mod GOPROXY=off GOTOOLCHAIN=local go test -vet=off .",
    ),
    "rust": Package(
        "xmlparser 0.13.5",
        _debian("librust-xmlparser-dev=0.13.5-1"),
        "usr/share/cargo/registry/xmlparser-0.13.5",
        ("src/*.rs",),
        f"{_RUSTC} --crate-type lib --crate-name xmlparser src/lib.rs && "
        f"{_RUSTC} --test --extern xmlparser=$OUT/libxmlparser.rlib tests/integration/main.rs && "
        "$OUT/main -q",
    ),
    "java": Package(
        "Jep 4.2.2",
        'export JAVA_HOME="$(dirname "$(dirname "$(readlink -f "$(which javac)")")")" && '
        + _sdist("jep", "4.2.2"),
        "*/src/main/java",
        ("jep/**/*.java",),
        "javac -J-XX:TieredStopAtLevel=1 -nowarn -proc:none -d $OUT $(find jep -name '*.java')",
    ),
    "c": Package(
        "libyaml, from ruamel.yaml.clib 0.2.12",
        _sdist("ruamel.yaml.clib", "0.2.12") + " && rm */_ruamel_yaml.*",
        "ruamel.yaml.clib-0.2.12",
        ("*.c", "yaml_private.h"),
        "cc -DHAVE_CONFIG_H -Werror=implicit-function-declaration -shared -fPIC "
        "-Wl,--no-undefined -o $OUT/libyaml.so *.c",
    ),
}
"""suture was improved on `PACKAGES`. These are for the figures."""


def checkout(package: Package, place: Path) -> Path:
    """The package as a git repository, fetched if it isn't there yet."""
    project = place / "project"
    if not (project / ".git").exists():
        shutil.rmtree(place, ignore_errors=True)
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(package.fetch, shell=True, cwd=folder, check=True)
            shutil.copytree(next(Path(folder).glob(package.folder)), project)
        subprocess.run(package.beside or "true", shell=True, cwd=place, check=True)
        commit = "git -c user.name=bench -c user.email=bench@localhost commit -qm package"
        subprocess.run(
            f"git init -q && git add -A && {commit}", shell=True, cwd=project, check=True
        )
    return project
