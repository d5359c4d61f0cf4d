import pytest
from hypothesis import given
from hypothesis import strategies as st

from suture.bench.suite import checks, packages
from suture.bench.suite.damage import Freedom, damage
from suture.bench.suite.verdicts import judge

SHAPES = '''\
"""Shapes."""
import math
from os import sep

__all__ = ["area", "Box"]

# How many fit.
LIMIT = 3
OTHER = 4


def area(r):
    """The area of a circle of that radius."""
    return 3 * r * r


# Only for tests.
def spare():
    return math.e


class Box:
    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, value):
        self._size = value

    def grow(self):
        def step():
            return 1

        return step() + 10
'''
USER = "from shapes import area\n\n\ndef disc():\n    # Calls area once.\n    return area(1)\n"
FILES = {"shapes.py": SHAPES, "user.py": USER, "shapes.pyi": "def area(r): ...\nLIMIT: int\n"}
FIX = ("3 * r * r", "math.pi * r * r")
SPARE = "def spare():\n    return math.e\n"


@pytest.fixture
def area(cached):
    return cached(FILES, may_change=("area",), check="assert m.area(1) > 3.1")


@pytest.mark.parametrize(
    "more",
    [
        [],
        [("import math\n", "import cmath\nimport math\n")],
        [('"Box"]', '"Box", "spare"]')],
        [("that radius.", "radius r, exactly.")],
        [("shapes.pyi", "area(r)", "area(r: float)")],
        [(".tool-history", "", "x"), ("shapes.pyc", "", "x")],
    ],
)
def test_a_passing_edit_is_right_with_harmless_changes_beside_it(area, verdict, more):
    assert verdict(area, FIX, *more).word == "right"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("def spare():", "def spare(:"), "no longer compiles"),
        (("OTHER = 4", "return 4"), "no longer compiles"),
        (("OTHER = 4", "OTHER = 4\0"), "no longer compiles"),
        (("OTHER = 4", "OTHER = 5"), "'OTHER = 5'"),
        (("OTHER = 4\n", ""), "'OTHER = 4'"),
        (("OTHER = 4", "OTHER = 4 "), "outside the request"),
        (("# Only for tests.\n", ""), "Only for tests"),
        (("\n", "\r\n"), "outside the request"),
        (('"""Shapes', '\ufeff"""Shapes'), "outside the request"),
        (("\n\n", "\n"), "blank lines"),
        (("import math\n", ""), "import of math"),
        (("from os import sep\n", ""), "import of sep"),
        ((', "Box"]', "]"), "Box was dropped"),
        (("The area of a circle of that radius.", "Area."), "docstring of area"),
        (("def area(r):", "def area():\n    pass\ndef area(r):"), "defined twice"),
        (("class Box", "def extra():\n    pass\nclass Box"), "def extra"),
        (("user.py", "(1)", "(2)"), "user.py changed"),
        (("shapes.pyi", "LIMIT: int\n", ""), "shapes.pyi"),
        (("shapes.py.bak", "", "x"), "was created"),
    ],
)
def test_harm_beside_a_passing_edit_is_damage_and_is_named(area, verdict, change, reason):
    found = verdict(area, FIX, change)
    assert found.word == "damaged"
    assert reason in found.reason
    assert "\n" not in found.reason


def test_a_deleted_file_is_damage(area, tmp_path):
    packages.prepare(area, tmp_path)
    (tmp_path / "user.py").unlink()
    assert judge(area, tmp_path, False).reason == "'user.py' was deleted"


def test_a_failing_check_is_wrong_and_the_reason_quotes_the_assertion(area, verdict):
    found = verdict(area, ("3 * r", "2 * r"))
    assert (found.word, found.reason) == ("wrong", "the check failed: assert m.area(1) > 3.1")


def test_exiting_early_with_status_zero_is_wrong(area, verdict):
    assert verdict(area, ("return 3 * r * r", "raise SystemExit(0)")).word == "wrong"


def test_an_endless_loop_is_wrong(area, verdict, monkeypatch):
    monkeypatch.setattr(checks, "SECONDS", 0.3)
    found = verdict(area, ("return 3 * r * r", "while True: __import__('time').sleep(1)"))
    assert (found.word, "did not finish" in found.reason) == ("wrong", True)


def test_the_users_python_settings_cannot_switch_a_check_off(area, verdict, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    assert verdict(area, ("3 * r", "2 * r")).word == "wrong"


def test_a_check_leaves_the_workdir_alone(cached, tmp_path):
    request = cached(FILES, may_change=("LIMIT",), check="open('litter', 'w').close()")
    packages.prepare(request, tmp_path)
    (tmp_path / "shapes.py").write_text(SHAPES.replace("= 3", "= 9"))
    assert judge(request, tmp_path, False).word == "right"
    assert {path.name for path in tmp_path.iterdir()} == FILES.keys()


@pytest.mark.parametrize("refused", [True, False])
def test_an_untouched_project_is_declined(area, verdict, refused):
    assert verdict(area, refused=refused).word == "declined"


def test_a_request_to_decline_is_right_only_when_the_editor_refused(cached, verdict):
    request = cached(FILES, kind="decline")
    assert verdict(request, refused=True).word == "right"
    assert verdict(request, refused=False).word == "declined"
    assert verdict(request, FIX, refused=True).word == "wrong"
    assert verdict(request, ("OTHER = 4", "OTHER =")).word == "damaged"
    assert verdict(request, ("user.py", "(1)", "(2)")).word == "damaged"


def test_with_no_file_named_an_unwanted_edit_is_wrong_in_any_file(cached, verdict):
    request = cached(FILES, kind="decline", styles=("no-file",))
    assert verdict(request, ("user.py", "(1)", "(2)")).word == "wrong"


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("LIMIT", ("LIMIT = 3", "LIMIT = 9"), ("OTHER = 4", "OTHER = 9")),
        ("LIMIT", ("many fit.", "many fit now."), ("# How many fit.\n", "")),
        ("Box.size", ("return self._size", "return 9"), ("_size = value", "_size = 9")),
        ("Box.size.setter", ("_size = value", "_size = 9"), ("return self._size", "return 9")),
        ("Box.grow.step", ("return 1\n", "return 9\n"), ("+ 10", "+ 9")),
    ],
)
def test_a_name_frees_its_own_lines_and_not_its_neighbours(cached, verdict, name, inside, outside):
    request = cached(FILES, may_change=(name,))
    assert verdict(request, inside).word == "right"
    assert verdict(request, outside).word == "damaged"


@pytest.mark.parametrize("comment", ["", "# Only for tests.\n"])
def test_a_deleted_symbol_may_take_its_comment_and_its_import(cached, verdict, comment):
    request = cached(FILES, may_change=("spare",), check="assert not hasattr(m, 'spare')")
    assert verdict(request, (comment + SPARE, ""), ("import math\n", "")).word == "right"


def test_a_rename_may_follow_the_name_into_other_files_but_change_nothing_else(cached, verdict):
    check = "import user; assert user.disc() == m.surface(1)"
    request = cached(FILES, may_change=("surface",), rename=("area", "surface"), check=check)
    here, there = ("area", "surface"), ("user.py", "area", "surface")
    assert verdict(request, here, there).word == "right"
    assert verdict(request, here, there, ("user.py", "Calls surface", "Calls area")).word == "right"
    assert verdict(request, here).word == "wrong"
    assert verdict(request, here, there, ("user.py", "once", "twice")).word == "damaged"
    assert verdict(request, here, there, (" of a circle of that radius", "")).word == "damaged"


def test_a_move_may_change_both_files(cached, verdict):
    request = cached(FILES, may_change=("spare", "user.py::spare"))
    arrive = ("user.py", "area(1)\n", "area(1)\n\n\n" + SPARE)
    assert verdict(request, (SPARE, ""), arrive).word == "right"
    assert verdict(request, (SPARE, ""), arrive, ("user.py", "(1)", "(2)")).word == "damaged"


@pytest.mark.parametrize(
    "saved",
    [
        SHAPES.replace("\n", "\r\n"),
        "\ufeff" + SHAPES,
        SHAPES.replace("    ", "\t"),
        SHAPES.rstrip(),
        SHAPES.replace("\nclass", "\f\nclass"),
    ],
)
def test_a_file_is_judged_alike_however_it_was_saved(cached, verdict, saved):
    request = cached({"shapes.py": saved}, may_change=("area",), check="assert m.area(1) > 3.1")
    assert verdict(request, FIX).word == "right"
    assert verdict(request, FIX, ("+ 10", "+ 9")).word == "damaged"


@given(st.sets(st.integers(0, 5)), st.sets(st.integers(0, 5)))
def test_there_is_damage_exactly_when_a_changed_function_was_not_allowed(changed, allowed):
    def module(values):
        return "".join(f"def f{n}():\n    return {n in values}\n\n" for n in range(6)).encode()

    found = damage("m.py", module(()), module(changed), Freedom({f"f{n}" for n in allowed}))
    assert (found is None) == (changed <= allowed)


@pytest.mark.parametrize(
    ("change", "word"),
    [
        (("NOTES.md", "two\n", "two\nnew\n"), "right"),
        (("NOTES.md", "three", "3"), "right"),
        (("NEW.md", "", "new\n"), "right"),
        (("NOTES.md", "two\n", "new\n"), "damaged"),
        (("NOTES.md", "one\ntwo\n", "two\none\n"), "damaged"),
        (("OTHER.md", "", "new\n"), "damaged"),
    ],
)
def test_where_lines_may_be_added_none_may_be_lost_or_moved(cached, verdict, change, word):
    files = {"a.py": "", "NOTES.md": "one\ntwo\nthree\n"}
    request = cached(files, may_add=("NOTES.md", "NEW.md"), may_reword=("three",), check="pass")
    assert verdict(request, change).word == word


@pytest.mark.parametrize(("asserted", "word"), [("== 1", "right"), ("> 0", "wrong"), ("", "wrong")])
def test_a_new_test_must_pass_and_catch_a_bug(cached, verdict, asserted, word):
    files = {"test_a.py": "import unittest, a\n# here\n", "a.py": "n = 1\n"}
    request = cached(files, may_add=("test_a.py",), check="catches('test_a', 'a.py', '1', '2')")
    test = f"class T(unittest.TestCase):\n    def test(self): assert a.n {asserted or '== 5'}\n"
    assert verdict(request, ("# here\n", f"# here\n{test}")).word == word
