import pytest
from support.projects import edited, make

from suture.errors import Refused, SutureError
from suture.source.document import MAX_BYTES
from suture.source.model import Gate, GateRefused, Op
from suture.source.placeholders import is_placeholder

F = "def f(x):\n    return x\n"


@pytest.mark.parametrize(
    ("before", "op", "name", "code", "gate", "says"),
    [
        (F, "replace", "f", "def g(x):\n    return x", Gate.SHAPE, "must define f"),
        (F, "replace", "f", F + "def g(): pass", Gate.SHAPE, "Send only f"),
        (F, "insert_after", "f", "print(1)", Gate.SHAPE, "add_statement"),
        (F, "add_statement", "f", F, Gate.SHAPE, "inside itself"),
        (F, "insert_after", "f", F, Gate.DUPLICATE, "f would be defined twice"),
        (F, "add_import", "", "from os import sep as f", Gate.DUPLICATE, "twice"),
        ("import os\n" + F, "insert_after", "f", "os = 1", Gate.DUPLICATE, "twice"),
        (F, "replace", "f", "def f(x):\n    return y", Gate.UNDEFINED, "y is not defined in f"),
        (F + "def g(): y", "replace", "f", "def f(x): y", Gate.UNDEFINED, "y is not defined in f"),
        ("A = 1\n", "insert_before", "A", "B = A", Gate.UNDEFINED, "A is not defined"),
        (F, "replace", "f", "def f(x):\n    ...", Gate.PLACEHOLDER, "stands in"),
        (F, "replace", "f", "def f(x):\n    x += 1\n    ...", Gate.PLACEHOLDER, "stands in"),
        (
            F,
            "replace",
            "f",
            "def f(x):\n    x += 1\n    # rest unchanged",
            Gate.PLACEHOLDER,
            "rest",
        ),
        (F + "g = f\n", "delete", "f", "", Gate.USES, "m.py:3: g = f"),
        (F + "__all__ = ['f']\n", "delete", "f", "", Gate.USES, "__all__"),
        ("def open(): 1\ndef g(): open()\n", "delete", "open", "", Gate.USES, "still used"),
        ("class A:\n    def f(s): 1\nA().f()\n", "replace", "A", "class A: 1", Gate.USES, "A.f"),
    ],
)
def test_a_gate_refuses_with_its_reason_until_overridden(
    tmp_path, before, op, name, code, gate, says
):
    with pytest.raises(GateRefused, match=says) as refusal:
        edited(tmp_path, before, op, name, code)
    assert {problem.gate for problem in refusal.value.problems} == {gate}
    assert (tmp_path / "m.py").read_text() == before
    assert edited(tmp_path, before, op, name, code, allow=[gate]) != before


@pytest.mark.parametrize(
    "code",
    [
        "def f(:",
        "def f(x, x): pass",
        "def f(x):\n    await x",
        "def f(x):\n    break",
        "def f(): \0",
    ],
)
def test_nobody_can_override_syntax(tmp_path, code):
    with pytest.raises(Refused):
        edited(tmp_path, F, "replace", "f", code, allow=list(Gate))


def test_an_old_compile_error_neither_blocks_an_edit_nor_hides_a_new_one(tmp_path):
    before = "break\n" + F
    assert "-x" in edited(tmp_path, before, "replace", "f", "def f(x): return -x")
    with pytest.raises(Refused, match="await"):
        edited(tmp_path, before, "replace", "f", "def f(x): await x")


@pytest.mark.parametrize(
    ("before", "op", "name", "code"),
    [
        (
            "from typing import overload\n" + F,
            "insert_before",
            "f",
            "@overload\ndef f(x: int): ...",
        ),
        (F, "insert_after", "f", "f = staticmethod(f)"),
        (F + F, "replace", "f#2", "def f(x): return 2"),
        ("def a():\n    global G\n    G = 1\n" + F, "replace", "f", "def f(x): return G"),
        (F, "replace", "f", "def f(x):\n    return '# rest of the code'"),
        (
            "def f():\n    # ...\n    return 1\n",
            "replace",
            "f",
            "def f():\n    # ...\n    return 2",
        ),
        (F + "def g(f): return f\n", "delete", "f", ""),
        ("class A:\n    def f(s): 1\nclass B(A):\n    def f(s): 1\nB().f()\n", "delete", "B.f", ""),
        ("import os\nclass A:\n    def getcwd(s): 1\nos.getcwd()\n", "delete", "A.getcwd", ""),
    ],
)
def test_sound_edits_that_look_suspect_pass(tmp_path, before, op, name, code):
    assert edited(tmp_path, before, op, name, code) != before


@pytest.mark.parametrize(
    "user",
    [
        "from pkg.m import f",
        "from .m import f as g",
        "from . import m\nm.f()",
        "import pkg.m\npkg.m.f()",
        "import pkg.m as short\nshort.f()",
        "import pkg\npkg.m.f()",
        "from pkg.m import *\nf()",
        "from pkg import f",
        "from pkg.m import f\nprint 'old syntax', f",
    ],
)
def test_deleting_lists_the_other_files_that_use_it(tmp_path, user):
    files = {"pkg/__init__.py": "from .m import *", "pkg/m.py": F, "pkg/user.py": user}
    with (
        pytest.raises(Refused, match=r"pkg/user\.py:\d"),
        make(tmp_path, files).editing("") as draft,
    ):
        draft.edit("pkg/m.py", Op.DELETE, "f")


def test_a_namesake_or_an_ignored_file_does_not_block_deleting(tmp_path):
    files = {
        "m.py": F,
        "other.py": "from elsewhere.m2 import f\nimport os\nos.f(f)",
        "build/copy.py": "from m import f",
        ".gitignore": b"\xef\xbb\xbfbuild/\r\n\\\r\n",
    }
    with make(tmp_path, files).editing("") as draft:
        draft.edit("m.py", Op.DELETE, "f")
    assert (tmp_path / "m.py").read_text() == ""


def test_gates_judge_the_combined_result(tmp_path):
    project = make(tmp_path, {"m.py": F + "def g(): return f(1)\n"})
    with project.editing("") as draft:
        draft.edit("m.py", Op.DELETE, "f")
        draft.edit("m.py", Op.REPLACE, "g", "def g(): return math.pi")
        draft.edit("m.py", Op.ADD_IMPORT, code="import math")
    assert (tmp_path / "m.py").read_text() == "import math\n\n\ndef g(): return math.pi\n"


def test_removing_an_import_that_an_untouched_function_needs_is_refused(tmp_path):
    body = "def g():\n    return os.sep\n"
    project = make(tmp_path, {"m.py": "import os\n" + body})
    with pytest.raises(Refused, match="os is not defined in g"), project.editing("") as draft:
        draft.write("m.py", body)


@pytest.mark.parametrize(
    "comment",
    [
        "# ...",
        "# ... keep the existing code ...",
        "# existing code",
        "# Rest of the function remains the same",
        "# (rest of the method unchanged)",
        "# TODO: your code here",
        "// implementation goes here",
        "# same as before",
        "# TODO: implement the rest",
        "# other methods omitted for brevity",
    ],
)
def test_a_comment_in_place_of_code_is_a_placeholder(comment):
    assert is_placeholder(comment)


@pytest.mark.parametrize(
    "comment",
    [
        "# The rest of the function assumes sorted input",
        "# keep existing entries",
        "# process the rest of the items",
        "# the order stays the same after sorting",
        "# wait for it...",
        "# ---",
    ],
)
def test_a_comment_that_explains_code_is_none(comment):
    assert not is_placeholder(comment)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"a\0b", "binary"),
        ("x = 1".encode("utf-16"), "UTF-16"),
        (b"x = 1\n\ny = '\xe9'\n", "line 3"),
        (b"# coding: nonsense\n", "nonsense"),
        (b"x = " + b"1+" * 50_000 + b"1", "nested too deeply"),
        (b"#" * (MAX_BYTES + 1), "limit of 16 MiB"),
    ],
    ids=["binary", "utf-16", "latin-1", "unknown codec", "deep", "large"],
)
def test_a_file_that_cannot_be_edited_safely_is_refused_with_the_cause(tmp_path, content, says):
    with pytest.raises(Refused, match=says):
        make(tmp_path, {"m.py": content}).outline("m.py")


def test_a_character_that_the_file_cannot_hold_is_refused(tmp_path):
    project = make(tmp_path, {"m.py": b"# coding: latin-1\nA = 1\n"})
    with pytest.raises(Refused, match="has no"), project.editing("") as draft:
        draft.edit("m.py", Op.REPLACE, "A", "A = '\u20ac'")


def test_a_missing_file_is_wrong_usage(tmp_path):
    with pytest.raises(SutureError, match="does not exist") as error:
        make(tmp_path, {}).outline("m.py")
    assert error.value.exit_status == 2


@pytest.mark.parametrize("path", ["../outside.py", "link/x.py", ".git/hooks/pre-commit", "a\0"])
def test_a_path_that_a_model_chose_stays_in_the_project(tmp_path, path):
    project = make(tmp_path / "project", {"m.py": F})
    (project.root / "link").symlink_to(tmp_path)
    with pytest.raises(Refused):
        project.confine(path)
    assert project.confine("new/../m.py") == project.root / "m.py"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "def d(f): f\n@d\ndef a(): 1\n@d\ndef b(): 2\n",
            "@d\ndef a(): 1\n@d\ndef b(): 2\ndef d(f): f\n",
        ),
        ("class A:\n    N = 1\n    def f(s, n=N): n\n", "class A:\n    def f(s, n=N): n\n"),
        ("def a():\n    global G\n    G = 1\ndef b(): G\n", "def a(): 1\ndef b(): G\n"),
    ],
    ids=["defined too late", "a class constant", "a global"],
)
def test_an_edit_that_breaks_an_untouched_definition_is_refused(tmp_path, before, after):
    project = make(tmp_path, {"m.py": before})
    with pytest.raises(Refused, match=r"not defined|still used"), project.editing("") as draft:
        draft.write("m.py", after)


@pytest.mark.parametrize(
    "binding",
    [
        "for X in (1, 2):\n    pass",
        "with open(__file__) as X:\n    pass",
        "print(X := 1)",
        "def start():\n    global X\n    X = 1",
    ],
)
def test_a_package_may_export_a_name_however_it_is_bound(tmp_path, binding):
    draft = make(tmp_path, {"p/__init__.py": f"{binding}\n__all__ = []\n"}).draft()
    draft.write("p/__init__.py", f"{binding}\n__all__ = ['X']\n")
    assert draft.check().files


def test_a_new_module_can_be_exported_only_by_its_own_package(tmp_path):
    draft = make(tmp_path, {"p/__init__.py": "__all__ = []\n"}).draft()
    draft.write("p/__init__.py", "__all__ = ['new']\n")
    draft.write("new.py", "X = 1\n")
    with pytest.raises(GateRefused, match="__all__ lists new"):
        draft.check()
    draft.write("p/new/__init__.py", "X = 1\n")
    assert draft.check().files


def test_a_package_exports_only_its_names_and_its_modules(tmp_path):
    project = make(tmp_path, {"p/__init__.py": "__all__ = ['gone']\n", "p/sub.py": "X = 1\n"})
    draft = project.draft()
    draft.write("p/__init__.py", "from .sub import X\n__all__ = ['gone', 'sub', 'X']\n")
    assert draft.check().files
    draft.write("p/__init__.py", "__all__ = ['gone', 'sub', 'X']\n")
    with pytest.raises(GateRefused, match="__all__ lists X"):
        draft.check()


POINT = """\
from dataclasses import dataclass
class P:
    def __init__(self, x, y=0):
        self.x, self.y, self.seen = x, y, False
P(1)
"""


@pytest.mark.parametrize(
    ("mark", "fields", "is_same"),
    [
        ("dataclass", "x: int; y: int = 0; seen: bool = False", True),
        ("dataclass(slots=True)", "x: int; y: int = 0; seen: bool = False", True),
        ("dataclass(kw_only=True)", "x: int; y: int = 0; seen: bool = False", False),
        ("dataclass", "x: int; y: int; seen: bool = False", False),
        ("dataclass", "x: int; seen: bool = False; y: int = 0", False),
        ("dataclass", "x: int; y: int = 0", False),
        ("id", "x: int; y: int = 0; seen: bool = False", False),
    ],
)
def test_a_constructor_may_go_if_dataclass_writes_its_equal(tmp_path, mark, fields, is_same):
    code = "\n    ".join([f"@{mark}\nclass P:", *fields.split("; ")])
    if is_same:
        assert code in edited(tmp_path, POINT, "replace", "P", code)
    else:
        with pytest.raises(GateRefused, match="without naming it"):
            edited(tmp_path, POINT, "replace", "P", code)
