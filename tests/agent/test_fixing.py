import json

import jsonschema
import pytest
from support.chat import BOX, PYTHON, TEST_BOX, as_constrained, call, ran, write_files

from suture.agent import failures, leads
from suture.agent.fixing import Fixing
from suture.agent.leads import Lead
from suture.source.project import Project

REQUEST = "test_box.py fails, fix it"
REPORT = """\
============================= test session starts ==============================
collected 2 items

=================================== FAILURES ===================================
__________________________________ test_area ___________________________________

    def test_area():
>       assert area(2, 3) == 6
E       assert 5 == 6
E         Use -v to get more diff

test_box.py:5: AssertionError
=========================== short test summary info ============================
FAILED test_box.py::test_area - assert 5 == 6
========================= 1 failed, 1 passed in 0.02s ==========================
"""
# Stands in for pytest, which takes half a second to start.
RUNNER = f"#!/bin/sh\ngrep -q 'width \\* height' box.py && exit\ncat <<'E'\n{REPORT}E\nexit 1\n"
FILES = {"box.py": BOX, "test_box.py": TEST_BOX}
TEST = call("shell", command="./pytest")
FIX = call("edit", path="box.py", old="+", new="*")
CHANGE = call("change", path="box.py", name="area", request="multiply")


@pytest.fixture
def root(tmp_path):
    (tmp_path / "pytest").write_text(RUNNER)
    (tmp_path / "pytest").chmod(0o755)
    return tmp_path


def test_real_pytest_output_is_cut_to_the_failure_and_names_the_code(tmp_path):
    box = BOX.replace("return width + height", '"""' + "Words. " * 20 + '"""\n    return width / 0')
    run = call("shell", command=f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -m pytest | cat")
    (result,) = ran(tmp_path, run, files={**FILES, "box.py": box}, small=True).results()
    assert result.error
    assert result.text.startswith("1 failed. test_area\n    def test_area():\n>       assert area(")
    assert "E       ZeroDivisionError" in result.text and "Words" not in result.text
    assert result.text.endswith("The test runs area in box.py.")


@pytest.mark.parametrize(
    ("command", "status", "output", "failed"),
    [
        ("cd a && uv run pytest -x", 1, "boom", True),
        ("npm test", 1, "boom", True),
        ("python -m unittest", 1, "boom", True),
        ("pytest", 0, "3 passed in 0.1s", False),
        ("pytest a.py", 4, "ERROR: file or directory not found: a.py", False),
        ("python -m pytest", 1, "No module named pytest", False),
        ("pip install pytest", 1, "boom", False),
    ],
)
def test_a_failing_test_is_told_from_a_failing_command(command, status, output, failed):
    assert (failures.failure(command, status, output) is not None) is failed


def test_leads_prefer_what_the_test_imports_and_follow_one_call(tmp_path):
    shapes = (
        "class Box:\n    def size(self):\n        return half(2)\n\n\ndef half(n):\n    return n\n"
    )
    test = (
        "from shapes import Box\n\n\ndef test_it():\n    box = Box()\n    assert box.size() == 1\n"
    )
    write_files(
        tmp_path, {"a.py": "def size():\n    pass\n", "shapes.py": shapes, "test_a.py": test}
    )
    failure = failures.failure("python -m unittest", 1, '  File "test_a.py", line 6, in test_it')
    found = leads.find(Project(tmp_path), failure)
    assert found == [Lead("shapes.py", "Box.size"), Lead("shapes.py", "half")]


def test_a_fix_is_not_done_until_the_test_has_passed(root):
    talk = ran(root, TEST, "Fixed!", FIX, "Fixed!", TEST, request=REQUEST, files=FILES)
    assert talk.outcome.ok
    assert "still fails" in talk.sent(2)[-1][1] and "not checked" in talk.sent(4)[-1][1]


def test_a_model_that_insists_is_let_go_but_has_not_succeeded(root):
    talk = ran(root, TEST, "Fixed!", "Fixed!", request=REQUEST, files=FILES)
    assert (talk.outcome.ok, talk.outcome.message) == (False, "Not done: `./pytest` still fails.")


def test_a_question_about_a_failing_test_is_just_answered(root):
    assert ran(root, TEST, request="Why does the test fail?", files=FILES).outcome.ok


def test_weakening_the_test_is_held_once(root):
    weaken = call("edit", path="test_box.py", old="6", new="5")
    talk = ran(root, TEST, weaken, weaken, "No.", "No.", request=REQUEST, files=FILES)
    assert [text[:11] for text in talk.texts()[1:]] == ["Not written", "Changed tes"]


def test_change_runs_the_guided_pipeline_through_the_gates_and_undo(root):
    talk = ran(root, CHANGE, files=FILES, side=["    return width * height"])
    assert talk.texts() == [
        "Changed box.py.\n-    return width + height\n+    return width * height"
    ]
    talk.session.space.project.undo()
    assert (root / "box.py").read_text() == BOX


def test_a_small_model_is_led_from_the_test_to_the_fix_and_a_wrong_one_is_taken_back(root):
    done = call("answer", text="Done.")
    # Each `change`, and the test after it, is the only call on the menu, so no model is asked.
    steps = [TEST, "    return width - height", *["    return width + height"] * 6]
    steps += ["    return width * height", done]
    side = [step if isinstance(step, str) else as_constrained(step) for step in steps]
    talk = ran(root, request=REQUEST, files=FILES, side=side, small=True, calls="constrained")
    assert talk.outcome.ok
    for prompt, reply in zip(talk.model.prompts[:-1], side, strict=False):
        if prompt.schema:
            check = jsonschema.Draft202012Validator(prompt.schema).is_valid
            assert check(json.loads(reply))
            assert not check(json.loads(as_constrained(done)))
    first, second, *_ = (prompt for prompt in talk.model.prompts if not prompt.schema)
    assert "area(2, 3) should give 6, but it gives 5." in first.messages[-1].content
    assert "width + height" in second.messages[-1].content
    assert first.temperature == 0 < second.temperature
    assert len(talk.session.space.project.history.steps()) == 1


@pytest.mark.parametrize(
    ("line", "error", "evidence"),
    [
        (
            "assert f(1) == 'a'",
            "AssertionError: assert 'b' == 'a'",
            "f(1) should give 'a', but it gives 'b'.",
        ),
        ("assert not f(1)", "assert not True", "f(1) should give False, but it gives True."),
        (
            "assert f(1) is None",
            "KeyError: 1",
            "f(1) crashes with KeyError: 1. It should give None.",
        ),
        ("assert f(1) == 2", "assert <A object> == 2", "f(1) should give 2."),
        (
            "with raises(E):",
            "Failed: DID NOT RAISE",
            "`with raises(E):` fails with Failed: DID NOT RAISE",
        ),
    ],
)
def test_a_failure_is_put_to_the_writer_in_plain_words(line, error, evidence):
    report = f"___ test_a ___\n    def test_a():\n        x = 1\n>       {line}\nE       {error}\n"
    assert failures.failure("pytest", 1, report).evidence == f"x = 1\n{evidence}"


def test_leads_pass_over_copies_that_the_test_does_not_import(tmp_path):
    copies = dict.fromkeys(("box.py", "box.pyi", "box/__init__.py", "a/lib/box/__init__.py"), BOX)
    write_files(tmp_path, {**copies, "test_box.py": TEST_BOX})
    failure = failures.failure("pytest", 1, REPORT)
    assert leads.find(Project(tmp_path), failure) == [Lead("box/__init__.py", "area")]


def test_five_wrong_fixes_in_a_row_are_no_repeat(root):
    wrong = [f"    return width + height + {n}" for n in range(5)]
    first, last = as_constrained(TEST), as_constrained(call("answer", text="Done."))
    side = [first, *wrong, "    return width * height", last]
    talk = ran(root, request=REQUEST, files=FILES, side=side, small=True, calls="constrained")
    assert talk.outcome.ok


@pytest.mark.parametrize(
    ("before", "after", "taken_back"),
    [
        ("1 failed. test_a", "1 failed. test_a", True),
        ("1 failed, 1 passed. test_a", "2 failed. First: test_b", True),
        ("2 failed. First: test_a", "1 failed, 1 passed. test_b", False),
        ("1 error. test_box.py", "2 failed. First: test_a", False),
    ],
)
def test_a_change_that_leaves_as_much_failing_or_more_is_no_progress(before, after, taken_back):
    fixing = Fixing(REQUEST, failures.Failure("pytest", before, ()), edited=True)
    assert fixing.no_progress(failures.Failure("pytest", after, ())) is taken_back
