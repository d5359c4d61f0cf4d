"""Renames that need the language's own checker, for real. OLD is renamed, and `old` must stay."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from suture.errors import Refused
from suture.refactor.rename import rename

RUSTUP = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
GO = {"go.mod": "module d\n\ngo 1.21\n"}
TS = {
    "tsconfig.json": '{"compilerOptions": {"lib": ["es5"], "types": [], "paths": {"@/*": ["./*"]}}}'
}
TOOLS = {".go": "go", ".ts": "tsc", ".js": "tsc", ".rs": "rustc", ".java": "javac", ".c": "cc"}

ACCEPTED = {
    "a Go method beside a namesake": (
        "T.old",
        {
            "m.go": "package d\ntype T int\nfunc (T) OLD() T { return 1 }\ntype U struct{ old T }\n"
            "func f(t T, u U) { t.OLD().OLD(); u.old.OLD() }\n",
            **GO,
        },
    ),
    "a Go interface with what meets it": (
        "T.old",
        {
            "m.go": "package d\ntype T int\nfunc (T) OLD() {}\ntype I interface{ OLD() }\n"
            "type U int\nfunc (U) old(int) {}\nfunc f(x any) { x.(I).OLD() }\n",
            **GO,
        },
    ),
    "a Go type with its methods": (
        "old",
        {"m.go": "package d\ntype OLD int\nfunc (OLD) g() {}\nfunc f(x OLD) { x.g() }\n", **GO},
    ),
    "a Go field": (
        "T.old",
        {
            "m.go": "package d\ntype T struct{ OLD int }\n"
            "func f(old int) int { return T{OLD: old}.OLD }\n",
            **GO,
        },
    ),
    "a Java method with its overrides, and not its overload": (
        "A.old#1",
        {
            "A.java": "class A {\n  void OLD() {}\n  void old(int n) { OLD(); }\n}\n",
            "B.java": "class B extends A {\n  void OLD() { old(1); }\n"
            "  A a = new A() { void OLD() {} };\n  { a.OLD(); }\n}\n",
        },
    ),
    "a Java field, and not a parameter": (
        "A.old",
        {
            "A.java": "class A {\n  int OLD;\n  A(int old, A a) { this.OLD = old + a.OLD; }\n"
            "  int f() { return OLD; }\n}\n"
        },
    ),
    "a Java method that the library's base class lacks": (
        "A.old",
        {"A.java": "class A extends Exception {\n  void OLD() {}\n}\n"},
    ),
    "a Java overload beside a library's interface": (
        "A.old#1",
        {"A.java": "class A extends Error {\n  void OLD() {}\n  void old(int n) {}\n}\n"},
    ),
    "a Rust type in a folder of tests": (
        "old",
        {
            "src/lib.rs": "pub struct OLD;\n",
            "tests/all/main.rs": "use d::*;\nfn f(_: OLD) {}\n",
            "Cargo.toml": '[package]\nname = "d"\nedition = "2021"\n',
        },
    ),
    "a Rust trait's method": (
        "T.old",
        {
            "m.rs": "trait T { fn OLD(&self); }\nstruct S;\nimpl T for S { fn OLD(&self) {} }\n"
            "struct U;\nimpl U { fn old(&self) {} }\nfn f() { S.OLD(); U.old(); }\n"
        },
    ),
    "a Rust method in its example": (
        "S.old",
        {
            "m.rs": "struct S;\nimpl S {\n    /// ```\n    /// S::OLD(Vec::old());\n"
            "    /// ```\n    fn OLD() {}\n}\n"
        },
    ),
    "a Rust type beside a variant of its name": (
        "old",
        {
            "m.rs": "pub struct OLD;\npub enum T { old(OLD) }\n"
            "pub fn f() -> T { use T::*; old(self::OLD) }\npub fn g() -> T { T::old(OLD) }\n"
        },
    ),
    "a C field": (
        "s.old",
        {
            "m.c": "struct s { int OLD; };\nstruct t { int old; };\n"
            "int f(struct s *a, struct t b) { return a->OLD + b.old; }\n"
        },
    ),
    "a TypeScript member through an alias": (
        "O.old",
        {
            "m.ts": "export interface O { OLD: number }\nexport interface P { old: string }\n",
            "u.ts": "import { O, P } from '@/m';\nconst o: O = { OLD: 1 };\n"
            "const f = (p: P) => p.old + o.OLD;\n",
            **TS,
        },
    ),
    "a Python method that nothing else has": (
        "A.old_one",
        {"m.py": "class A:\n    def OLD_one(s): 1\ndef f(thing): thing.OLD_one()\n"},
    ),
    "a fixture with its takers": (
        "old",
        {
            "conftest.py": "import pytest\n@pytest.fixture\ndef OLD(): 1\n",
            "test_a.py": "def test_a(OLD): OLD\ndef helper(old): old\n",
            "test_b.py": "import pytest\n@pytest.fixture\ndef other(OLD): OLD\n",
        },
    ),
    "a test's parameter": (
        "test_a.old",
        {
            "t.py": "import pytest\n@pytest.mark.parametrize('n, OLD', [(1, 'old')])\n"
            "def test_a(n, OLD): OLD\n"
        },
    ),
}

REFUSED = {
    "a value of any type": (
        "A.size",
        "m.ts:2",
        {"m.ts": "export class A { size() {} }\nconst f = (x: any) => x.size();\n", **TS},
    ),
    "an optional member that is met silently": (
        "A.size",
        "m.ts:2",
        {
            "m.ts": "export class A { n = 1; size() {} }\n"
            "interface I { n: number; size?(): void }\nconst i: I = new A();\n",
            **TS,
        },
    ),
    "a Go interface that is asserted in place": (
        "T.Size",
        "m.go:4",
        {
            "m.go": "package d\ntype T int\nfunc (T) Size() {}\n"
            "func f(x any) { _ = x.(interface{ Size() }) }\n",
            **GO,
        },
    ),
    "a Go method that hides an embedded library's": (
        "T.Lock",
        "Mutex",
        {
            "m.go": 'package d\nimport "sync"\ntype T struct{ sync.Mutex }\n'
            "func (t *T) Lock() { t.Mutex.Lock() }\n",
            **GO,
        },
    ),
    "a Go field that is marshalled": (
        "T.Size",
        "by its name",
        {"m.go": 'package d\nimport _ "encoding/json"\ntype T struct{ Size int }\n', **GO},
    ),
    "a call that would reach a Rust trait's method instead": (
        "S.clone",
        "m.rs:4",
        {
            "m.rs": "#[derive(Clone)]\npub struct S;\nimpl S { fn clone(&self) -> S { S } }\n"
            "fn f(s: S) { s.clone(); }\n"
        },
    ),
    "Rust that isn't compiled here": (
        "S.size",
        "m.rs:4",
        {
            "m.rs": "struct S;\nimpl S { fn size(&self) {} }\n#[cfg(never)]\n"
            "fn f(s: S) { s.size(); }\n"
        },
    ),
    "a Java override with no annotation": (
        "A.getMessage",
        "Exception",
        {
            "A.java": "class A extends Exception {\n"
            "  public String getMessage() { return null; }\n}\n"
        },
    ),
    "a Java base class that javac can't see": (
        "A.hook",
        "Base",
        {"A.java": "import gone.Base;\nclass A extends Base {\n  void hook() {}\n}\n"},
    ),
    "a method that the standard library has too": (
        "A.isoformat",
        "m.py:3",
        {"m.py": "class A:\n    def isoformat(s): 1\ndef f(x): x.isoformat()\n"},
    ),
    "a method that a missing library may have": (
        "A.to_sheet",
        "m.py:3",
        {
            "m.py": "class A:\n    def to_sheet(s): 1\ndef f(x): x.to_sheet()\n",
            "u.py": "import m, gone\nm.f(gone.read())\n",
        },
    ),
    "a new name that tests already ask for": (
        "old",
        "already means",
        {
            "conftest.py": "import pytest\n@pytest.fixture\ndef old(): 1\n",
            "test_a.py": "def test_a(fresh): 1\n",
        },
    ),
}


@pytest.fixture(autouse=True)
def _checkers(home, monkeypatch):
    monkeypatch.delenv("SUTURE_CHECKERS")
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP)


def first(files):
    name = next(iter(files))
    if (tool := TOOLS.get(Path(name).suffix)) and not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    return name


@pytest.mark.parametrize("case", ACCEPTED)
def test_what_can_be_proved_is_renamed_and_nothing_else(tree, case):
    name, files = ACCEPTED[case]
    tree.write({file: text.replace("OLD", "old") for file, text in files.items()})
    new = name.rpartition(".")[2].partition("#")[0].replace("old", "fresh")
    tree.do(rename, first(files), name, new)
    assert {file: tree[file] for file in files} == {
        file: text.replace("OLD", "fresh") for file, text in files.items()
    }


@pytest.mark.parametrize("case", REFUSED)
def test_what_the_compiler_cannot_see_is_refused(tree, case):
    name, said, files = REFUSED[case]
    with pytest.raises(Refused, match=said):
        rename(tree.write(files).project.draft(), first(files), name, "fresh")


def test_a_librarys_class_of_the_same_name_keeps_its_method(tree):
    code = (
        "package p;\nclass Objects {\n  static int NAME(int n) {\n    return Objects.NAME(n)\n"
        "      + p.Objects.NAME(n)\n      + java.util.Objects.hash(n);\n  }\n}\n"
    )
    tree.write(files := {"p/Objects.java": code.replace("NAME", "hash")})
    tree.do(rename, first(files), "Objects.hash", "digest")
    assert tree["p/Objects.java"] == code.replace("NAME", "digest")


def test_each_doubt_is_put_to_the_user(tree):
    code = "class A:\n    def size(s): 1\ndef f(a, b): a.size(), b.size()\n"
    tree.write({"m.py": code, "t.html": "{{ a.size }}\n"})
    answers = [True, False, True]
    tree.do(rename, "m.py", "A.size", "bulk", ask=lambda use, can_rename: answers.pop(0))
    assert tree["m.py"].endswith("a.bulk(), b.size()\n")
    assert tree["t.html"] == "{{ a.bulk }}\n"


NAMED_FILES = {
    "java": {
        "p/OLD.java": "package p;\nimport gone.X;\npublic class OLD { public OLD() {} }\n",
        "U.java": "import p.OLD;\nclass U { OLD it = new OLD(); }\n",
    },
    "rust": {
        "main.rs": "mod OLD;\nmod u;\nfn main() { OLD::f() }\n",
        "OLD.rs": "pub fn f() {}\n",
        "u.rs": "pub fn g() { crate::OLD::f() }\n",
    },
}


@pytest.mark.parametrize("language", NAMED_FILES)
def test_a_file_is_renamed_with_its_symbol_and_one_undo_takes_both_back(tree, language):
    def named(word):
        files = NAMED_FILES[language].items()
        return {name.replace("OLD", word): text.replace("OLD", word) for name, text in files}

    before = tree.write(named("old")).snapshot()
    next(tree.root.rglob("old.*")).chmod(0o640)
    change = tree.do(rename, first(named("old")), "old", "fresh", may_move=True)
    assert next(tree.root.rglob("fresh.*")).stat().st_mode & 0o777 == 0o640
    assert tree.snapshot() == {tree.root / n: text.encode() for n, text in named("fresh").items()}
    tree.project.undo()
    assert tree.snapshot() == before
    assert next(tree.root.rglob("old.*")).stat().st_mode & 0o777 == 0o640
    subprocess.run(["git", "apply"], input=change.diff, text=True, cwd=tree.root, check=True)
    assert tree.snapshot() == {tree.root / n: text.encode() for n, text in named("fresh").items()}


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ({"fresh.rs": ""}, "is taken"),
        ({"old/inner.rs": ""}, "not all in its file"),
        ({"lib.rs": "mod old;\n"}, "lib.rs:1"),
        ({"Makefile": "main: main.rs old.rs\n"}, "Makefile:1"),
    ],
)
def test_a_file_that_is_needed_under_its_name_keeps_it(tree, more, said):
    tree.write({"main.rs": "mod old;\nfn main() {}\n", "old.rs": "", **more})
    with pytest.raises(Refused, match=said):
        tree.do(rename, "main.rs", "old", "fresh", may_move=True)
