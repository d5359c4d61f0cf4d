"""The language's own checker, for real. `.ci/run` installs each one."""

import os
import shutil
from pathlib import Path

import pytest
from support.projects import make, suture

from suture.guided.pipeline import propose
from suture.guided.write import Declined
from suture.models.scripted import ScriptedModel
from suture.source.checkers import dependents, running
from suture.source.model import FileChange, Gate, GateRefused, Op
from suture.source.project import Project
from suture.source.root import Root

# Taken before each test gets an empty home: rustup keeps the compiler there.
RUSTUP = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
GO = {"go.mod": "module d\n\ngo 1.21\n"}
CARGO = {"Cargo.toml": '[package]\nname = "my-d"\nversion = "0.1.0"\nedition = "2021"\n'}
TS = {
    "tsconfig.json": '{"compilerOptions": {"strict": true, "lib": ["es5"], "skipLibCheck": true}}'
}
C = {"m.c": "int f(void) { return 1; }\n"}


@pytest.fixture(autouse=True)
def _checkers(home, monkeypatch):
    monkeypatch.delenv("SUTURE_CHECKERS")
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP)


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def case(tool, *values):
    return pytest.param(*values, marks=needs(tool), id=tool)


def replaced(project, file, name, code, allow=()):
    draft = project.draft(allow)
    draft.edit(file, Op.REPLACE, name, code)
    return draft.check()


@pytest.mark.parametrize(
    ("files", "name", "code", "where"),
    [
        case(
            "tsc",
            {"l.ts": "export function f() {}\n", "m.ts": "import { f } from './l';\nf();\n", **TS},
            "f",
            "function f(a: 1) {}",
            "m.ts:2",
        ),
        case(
            "tsc",
            {"m.js": "function f() {}\n"},
            "f",
            "function f() { process.a(nope); }",
            "^[^']*'nope'[^']*$",
        ),
        case(
            "node", {"m.mjs": "function f() {}\n"}, "f", "function f() { let a; let a; }", "already"
        ),
        case(
            "go",
            {
                "a/a.go": "package a\nfunc F() {}\n",
                "b.go": 'package d\nimport "d/a"\nvar _ func() = a.F\n',
                **GO,
            },
            "F",
            "func F(int) {}",
            "b.go:3",
        ),
        case(
            "rustc",
            {"src/lib.rs": "pub fn f() {}\n", "src/main.rs": "fn main() { my_d::f() }\n", **CARGO},
            "f",
            "fn f() {}",
            "main.rs:1",
        ),
        case(
            "javac",
            {
                "A.java": "class A {\n  void f() {}\n}\n",
                "B.java": "import gone.X;\nclass B {{ new A().f(); }}\n",
            },
            "A.f",
            "void f(int a) {}",
            "B.java:2",
        ),
        case(
            "cc",
            {
                "inc/a.h": "int f(void);\n",
                "src/m.c": '#include "a.h"\nint g(void) { return f(); }\n',
            },
            "f",
            "int f(int);",
            "m.c:2",
        ),
    ],
)
def test_an_error_that_a_change_brings_in_is_refused(tmp_path, files, name, code, where):
    project = make(tmp_path, files)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(GateRefused, match=where) as refusal:
        replaced(project, next(iter(files)), name, code)
    assert [problem.gate for problem in refusal.value.problems] == [Gate.CHECKER]
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("files", "name", "code"),
    [
        case(
            "tsc",
            {"m.ts": "import e from 'gone';\nexport const f = e;\n", **TS},
            "f",
            "const f = e((a) => a);",
        ),
        case(
            "tsc",
            {"m.ts": "export const f = 1;\ntest('a', () => expect(f));\n", **TS},
            "f",
            "const f = expect(1);",
        ),
        case(
            "go",
            {"m.go": 'package d\nimport "example.com/b"\nvar F = b.X\n', **GO},
            "F",
            "var F = b.Y",
        ),
        case("rustc", {"m.rs": "use gone::A;\npub fn f() {}\n"}, "f", "pub fn f() { gone::b() }"),
        case("cc", {"m.c": "int f;\nint g = nope;\n"}, "f", "int f =\n    2;"),
    ],
)
def test_old_errors_and_missing_dependencies_block_nothing(tmp_path, files, name, code):
    change = replaced(make(tmp_path, files), next(iter(files)), name, code)
    assert change.files and "only partly checked" in change.warnings[-1]


@needs("cc")
def test_the_old_version_is_checked_once_and_only_if_needed(tmp_path, monkeypatch):
    runs, run = [], running.execute
    monkeypatch.setattr(running, "execute", lambda *given: runs.append(1) or run(*given))
    assert not replaced(make(tmp_path, C), "m.c", "f", "int f(void) { return 2; }").warnings
    assert len(runs) == 1
    project = make(tmp_path, {"m.c": "int f;\nint g = nope;\n"})
    for value in "12":
        replaced(project, "m.c", "f", f"int f = {value};")
    assert len(runs) == 4


@needs("cc")
def test_an_error_that_is_only_respelled_is_not_new(tmp_path):
    draft = make(tmp_path, {"m.c": "int a(void);\nchar a(void);\n"}).draft([Gate.USES])
    draft.write("m.c", "int b(void);\nchar b(void);\n")
    assert not any("Allowed" in warning for warning in draft.check().warnings)


@needs("cc")
def test_a_person_can_override_the_checker_and_a_quick_check_skips_it(tmp_path):
    project, code = make(tmp_path, C), "int f(void) { return x; }"
    assert "Allowed" in replaced(project, "m.c", "f", code, [Gate.CHECKER]).warnings[0]
    draft = project.draft()
    draft.edit("m.c", Op.REPLACE, "f", code)
    assert draft.check(quick=True).files


@needs("cc")
def test_mending_one_error_excuses_no_other_unless_the_checker_had_stopped_at_it(tmp_path):
    user = "int g(void) { return f(); }\n"
    project = make(tmp_path, {"m.c": f"int f(void) {{ return x; }}\n{user}"})
    with pytest.raises(GateRefused, match="too few"):
        replaced(project, "m.c", "f", "int f(int a) { return a; }")
    draft = make(tmp_path, {"m.c": f"#include <gone.h>\n{user}"}).draft()
    draft.write("m.c", user)
    assert "may not be the change's doing" in draft.check().warnings[0]


@needs("cc")
def test_a_prototype_in_another_file_must_still_match(tmp_path):
    project = make(tmp_path, {**C, "u.c": "int f(void);\nint g(void) { return f(); }\n"})
    with pytest.raises(GateRefused, match=r"u\.c:1: conflicting"):
        replaced(project, "m.c", "f", "int f(int a) { return a; }")
    with pytest.raises(GateRefused, match=r"u\.c"):
        replaced(project, "m.c", "f", "static int f(void) { return 1; }")


@needs("go")
def test_a_go_package_that_was_not_compiled_does_not_count_as_checked(tmp_path):
    files = {"a b/m.go": "package d\nfunc F() {}\n"}
    with pytest.raises(GateRefused, match="undefined: x"):
        replaced(make(tmp_path, files), "a b/m.go", "F", "func F() { x() }")
    change = replaced(make(tmp_path, files | GO), "a b/m.go", "F", "func F() { x() }")
    assert "Only the syntax" in change.warnings[0]


@needs("go")
def test_a_go_import_may_be_added_before_its_use(tmp_path):
    draft = make(tmp_path, {"m.go": "package d\n", **GO}).draft()
    draft.edit("m.go", Op.ADD_IMPORT, code='import "unicode/utf8"')
    assert "until it is used" in draft.check().warnings[0]


@pytest.mark.parametrize(
    ("script", "why"), [(None, "not installed"), ("exit 3", "cc failed"), ("/bin/sleep 9", "took")]
)
def test_a_change_that_could_not_be_checked_says_so(tmp_path, home, monkeypatch, script, why):
    project = make(tmp_path, C)
    if script:
        (home / "cc").write_text(f"#!/bin/sh\n{script}\n")
        (home / "cc").chmod(0o755)
    monkeypatch.setenv("PATH", str(home))
    monkeypatch.setattr(running, "SECONDS", 0.2 if why == "took" else 30)
    [warning] = replaced(project, "m.c", "f", "int f(void) { return 2; }").warnings
    assert "Only the syntax of m.c" in warning and why in warning


def test_a_checker_in_the_project_runs_only_once_it_is_trusted(tmp_path, home, monkeypatch):
    make(tmp_path, {**C, "bin/cc": f"#!/bin/sh\n: > '{home}/ran'\n"})
    (tmp_path / "bin/cc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    edit = "apply", "m.c", "add_member", "--body", "-", "--dry-run"
    assert "suture trust" in suture(tmp_path, *edit, stdin="int a;").stderr
    assert not (home / "ran").exists()
    suture(tmp_path, "trust")
    suture(tmp_path, *edit, stdin="int a;")
    assert (home / "ran").exists()


@needs("cargo")
@pytest.mark.parametrize("trusted", [False, True])
def test_a_build_script_runs_only_in_a_trusted_project(tmp_path, home, trusted):
    script = f'fn main() {{ std::fs::write("{home}/ran", "").unwrap(); }}\n'
    project = make(tmp_path, {**CARGO, "build.rs": script, "src/lib.rs": "pub fn f() {}\n"})
    project.trusted = lambda _: trusted
    assert not replaced(project, "src/lib.rs", "f", "pub fn f(_: u8) {}").warnings
    assert (home / "ran").exists() == trusted
    assert not (tmp_path / "Cargo.lock").exists()


BOX = (
    "import os\nclass Box:\n    def __init__(self):\n        self.n = None\n    def f(self, a): 1\n"
)


@pytest.mark.parametrize(
    ("name", "code", "where"),
    [
        ("Box.f", "def f(self, a): return self.count", "no attribute `count`"),
        ("Box.f", "def f(self, a): return os.getcdw()", "no member `getcdw`"),
        ("Box.f", "def f(self, a): return os(a)", "'os'>` is not callable"),
        ("Box.f", "def f(self, a, b): 1", r"u\.py:2: .missing-argument"),
        ("Box.__init__", "def __init__(self): self.m = 1", r"u\.py:3: .*`n`"),
    ],
)
def test_python_that_would_fail_when_it_runs_is_refused(tmp_path, name, code, where):
    files = {"m.py": BOX, "u.py": "from m import Box\nBox().f(1)\nBox().n\n"}
    settings = {"pyproject.toml": '[tool.ty.src]\nexclude = ["*"]\n'}
    with pytest.raises(GateRefused, match=where):
        replaced(make(tmp_path, files | settings), "m.py", name, code)


LAST = "def last(xs):\n    end = None\n    for x in xs:\n        end = x\n    return end\n"


@pytest.mark.parametrize(
    ("old", "new", "is_refused"),
    [
        ("    end = None\n", "", True),
        ("    end = None\n", "    if xs:\n        end = 0\n", True),
        ("    end = None\n", "    if xs:\n        end = 0\n    else:\n        end = 1\n", False),
        ("return end", "return end or x", False),
    ],
)
def test_a_variable_that_python_goes_on_reading_keeps_its_value(tmp_path, old, new, is_refused):
    project, code = make(tmp_path, {"m.py": LAST}), LAST.replace(old, new)
    if is_refused:
        with pytest.raises(GateRefused, match="`end` used when possibly not defined"):
            replaced(project, "m.py", "last", code)
    else:
        assert not replaced(project, "m.py", "last", code).warnings


@pytest.mark.parametrize(
    ("user", "is_read"),
    [
        ("from m import (\n    which as w,\n)\nw()\n", True),
        ("from m import \\\r\n    which as w\r\nw()\r\n", True),
        ("import m\nw = m.which\nw()\n", True),
        ("from m import *\nw = which\nw()\n", True),
        ("import m  \n# a file in which nothing is used\n", False),
        ("from os import *\n# we import a file which (so far) is empty\n", False),
    ],
)
def test_python_that_has_the_name_only_in_a_sentence_is_not_read(
    tmp_path, monkeypatch, user, is_read
):
    jobs, run = [], running.execute
    monkeypatch.setattr(running, "execute", lambda *given: jobs.append(given[0]) or run(*given))
    project = make(tmp_path, {"m.py": "def which(): 1\n", "u.py": user.encode()})
    assert not replaced(project, "m.py", "which", "def which(a=1): 1").warnings
    assert any(word.endswith("u.py") for word in jobs[0].command) == is_read


@pytest.mark.parametrize(
    "body",
    [
        "return self.n.real",
        "import not_installed; return not_installed.thing(a)",
        "x: int = 'text'; return x",
        "return self.hook()",
        "f: int = a; g: 'int | None' = a; return f() or g()",
        "Box().extra = 1; return Box().extra",
    ],
)
def test_python_that_only_a_type_checker_dislikes_is_accepted(tmp_path, body):
    files = {"m.py": BOX, "u.py": "from m import Box\nclass B(Box):\n    def hook(s): nope\n"}
    assert not replaced(make(tmp_path, files), "m.py", "Box.f", f"def f(self, a): {body}").warnings


@pytest.mark.parametrize("is_saved", [True, False])
def test_python_is_checked_against_a_package_that_it_only_imports(tmp_path, is_saved):
    files = {"app/m.py": "from lib import box\n\n\ndef f():\n    return 1\n", "lib/__init__.py": ""}
    box = "def size(width):\n    return width\n"
    make(tmp_path, files | {"lib/box.py": box if is_saved else "def size():\n    return 1\n"})
    project = Project(Root(tmp_path, {} if is_saved else {tmp_path / "lib/box.py": box.encode()}))
    assert replaced(project, "app/m.py", "f", "def f():\n    return box.size(1)").files
    with pytest.raises(GateRefused, match="width"):
        replaced(project, "app/m.py", "f", "def f():\n    return box.size()")
    assert (tmp_path / "lib/box.py").is_file()


def test_the_python_checker_starts_nothing_of_the_project(tmp_path, home, monkeypatch):
    trap = f"#!/bin/sh\n: > '{home}/ran'\n"
    script = '# /// script\n# dependencies = ["x"]\n# ///\n'
    files = {"m.py": script + BOX, ".venv/pyvenv.cfg": "home = .\n", ".venv/bin/python": trap}
    project = make(tmp_path, files)
    (home / "uv").write_text(trap)
    for program in (home / "uv", tmp_path / ".venv/bin/python"):
        program.chmod(0o755)
    for name, value in {"PATH": home, "VIRTUAL_ENV": tmp_path / ".venv", "TY_UV": 1}.items():
        monkeypatch.setenv(name, str(value))
    assert not replaced(project, "m.py", "Box.f", "def f(self, a): 2").warnings
    assert not (home / "ran").exists()


LIB = "package lib\nfunc F() {}\n"
REPLACING = "module app\ngo 1.21\nrequire d v0.0.0\nreplace d => ../lib\n"


@pytest.mark.parametrize(
    ("files", "code", "where"),
    [
        case(
            "tsc",
            {
                "lib/i.ts": "export function F() {}\n",
                "app/m.ts": "import { F } from '../lib/i';\nF();\n",
                **{f"{it}/tsconfig.json": TS["tsconfig.json"] for it in ("lib", "app")},
            },
            "function F(a: 1) {}",
            "app/m.ts:2",
        ),
        case(
            "go",
            {
                "lib/l.go": LIB,
                "lib/go.mod": GO["go.mod"],
                "app/go.mod": REPLACING,
                "app/m.go": 'package app\nimport lib "d"\nvar _ func() = lib.F\n',
            },
            "func F(int) {}",
            "app/m.go:3",
        ),
        case(
            "go",
            {"l.go": LIB, "u_windows.go": "package lib\nvar _ func() = F\n", **GO},
            "func F(int) {}",
            "u_windows.go:2",
        ),
        case(
            "go",
            {"l.go": LIB, "u.go": "//go:build slow\n\npackage lib\nvar _ func() = F\n", **GO},
            "func F(int) {}",
            "u.go:4",
        ),
        case(
            "cc",
            {"m.c": "int F(int a) { return a; }\n"},
            "int F(int a) { if (a) return a; }",
            "m.c:1",
        ),
    ],
)
def test_what_depends_on_a_change_is_checked(tmp_path, files, code, where):
    with pytest.raises(GateRefused, match=where):
        replaced(make(tmp_path, files), next(iter(files)), "F", code)


@needs("rustc")
def test_a_user_that_was_not_checked_is_named(tmp_path):
    files = {**CARGO, "src/lib.rs": "pub fn f() {}\n", "other/u.rs": "fn g() { my_d::f() }\n"}
    code = 'pub fn f(_: u8) { env!("CARGO_PKG_VERSION"); }'
    [warning] = replaced(make(tmp_path, files), "src/lib.rs", "f", code).warnings
    assert warning.startswith("other/u.rs may use what changed, and was not checked")


@needs("go")
def test_the_users_build_tags_hold(tmp_path, monkeypatch):
    monkeypatch.setenv("GOFLAGS", "-tags=slow")
    files = {"l.go": LIB, "u.go": "//go:build slow\n\npackage lib\nfunc G() {}\n", **GO}
    assert replaced(make(tmp_path, files), "l.go", "F", "func F() { G() }").files


@needs("tsc")
def test_a_setting_that_tsc_no_longer_has_does_not_hide_an_error(tmp_path):
    settings = (
        '{"compilerOptions": {"lib": ["es5"], "moduleResolution": "node", "module": "commonjs"}}'
    )
    project = make(tmp_path, {"m.ts": "export function f() {}\n", "tsconfig.json": settings})
    with pytest.raises(GateRefused, match="nope"):
        replaced(project, "m.ts", "f", "function f() { nope(); }")


@needs("tsc")
def test_installed_types_are_loaded_as_version_5_did(tmp_path):
    types = {"node_modules/@types/node/index.d.ts": "declare var process: { env: 1 };\n"}
    project = make(tmp_path, {"m.ts": "export function f() {}\n", **TS, **types})
    assert not replaced(project, "m.ts", "f", "function f() { return process.env; }").warnings


@needs("tsc")
def test_a_package_is_checked_through_its_link_and_named_if_it_reads_a_built_copy(tmp_path):
    files = {
        "lib/index.ts": "export function f() {}\n",
        "app/m.ts": "import { f } from 'lib';\nf();\n",
        "node_modules/lib/index.d.ts": "export function f(): void;\n",
        **{f"{it}/tsconfig.json": TS["tsconfig.json"] for it in ("lib", "app")},
    }
    [warning] = replaced(make(tmp_path, files), "lib/index.ts", "f", "function f(a: 1) {}").warnings
    assert warning.startswith("app/m.ts may use what changed, and was not checked")
    shutil.rmtree(tmp_path / "node_modules/lib")
    (tmp_path / "node_modules/lib").symlink_to("../lib")
    with pytest.raises(GateRefused, match=r"app/m\.ts:2"):
        replaced(make(tmp_path, {}), "lib/index.ts", "f", "function f(a: 1) {}")


def test_the_only_method_that_sets_an_attribute_stays_while_another_reads_it(tmp_path):
    code = "class A:\n    def load(self): self.n = 1\n    def get(self): return self.n\n"
    draft = make(tmp_path, {"m.py": code}).draft()
    draft.edit("m.py", Op.DELETE, "A.load")
    with pytest.raises(GateRefused, match="no attribute `n`"):
        draft.check()


def test_a_changed_list_of_exports_sends_no_other_module_to_the_checker():
    file = FileChange(Path("m.py"), b"__all__ = ['a']\na = 1\n", b"__all__ = ['b']\nb = 1\n")
    assert dependents.reshaped(file) == {"a"}


@pytest.mark.parametrize(
    ("files", "name", "code", "fault"),
    [
        case(
            "javac",
            {"A.java": "import org.x.Y;\nclass A { Y y; }\n"},
            "B.java",
            "class B { A a; int n = %s; }\n",
            '"s"',
        ),
        case("go", {"a.go": 'package d\n\nvar A int = "s"\n', **GO}, "b.go", "package d\n%s", ""),
        case(
            "tsc",
            {"a.ts": "export const a: number = 's';\n", **TS},
            "b.ts",
            "import { a } from './a';\nexport const b: number = a + %s;\n",
            "'s'",
        ),
        case("cc", {"a.h": "nope x;\n"}, "b.c", '#include "a.h"\nint b = %s;\n', "absent"),
    ],
)
def test_a_new_file_answers_only_for_its_own_errors(tmp_path, files, name, code, fault):
    draft = make(tmp_path, files).draft()
    draft.write(tmp_path / name, code % ("1" if fault else ""))
    assert "reported errors before it" in " ".join(draft.check().warnings)
    if fault:
        draft.write(tmp_path / name, code % fault)
        with pytest.raises(GateRefused, match=rf"\n  {name}:\d[^\n]*$"):
            draft.check()


@needs("cc")
@pytest.mark.parametrize("call", ["twice(1, 2)", "twice(1, 2, 3)"])
def test_callers_that_a_checker_objects_to_are_offered_and_never_written_unasked(tmp_path, call):
    code = "int twice(int a%s) {\n    return a;\n}\n\nint g(void) {\n    return %s;\n}\n"
    project = make(tmp_path, {"m.c": code % ("", "twice(1)")})
    wider, caller = (code % (", int b", call)).split("\n\n")
    model = ScriptedModel(["edit twice", wider, wider, caller])
    with pytest.raises(Declined) as declined:
        propose(project, model, "twice() takes b too")
    assert f"+    return {call};" in declined.value.diff
    is_sound = call == "twice(1, 2)"
    assert ("callers of twice had to change" if is_sound else "cc finds") in str(declined.value)
    assert bool(declined.value.candidate) == is_sound
