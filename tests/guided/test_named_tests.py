"""A request that names a test only to have it run leaves that test alone."""

import pytest
from support.projects import make

from suture.errors import Refused
from suture.guided import named_tests
from suture.guided.pipeline import propose
from suture.models.scripted import ScriptedModel
from suture.source.search.request import Request

FILES = {
    "fees.py": "def late_fee(days):\n    return days\n\n\nclass Rate:\n    LOW = 1\n",
    "tests/test_fees.py": "from fees import *\n\n\ndef test_late():\n    assert Rate.HIGH\n",
}
DOUBLED = "def late_fee(days):\n    return days * 2"


@pytest.mark.parametrize("extra", ["", "; run tests", "; test late_fee"])
@pytest.mark.parametrize("test", ["tests/test_fees.py", "test_late"])
def test_only_the_code_changes_and_the_user_hears_that_nothing_ran(tmp_path, test, extra):
    model = ScriptedModel(
        ["run", "change", f"edit late_fee{extra}", *["code"] * ("fee" in extra), DOUBLED]
    )
    made = propose(make(tmp_path, FILES), model, f"double late_fee, then run {test}.")
    assert [file.path.name for file in made.change.files] == ["fees.py"]
    assert made.warnings == (f"Run only if you give --test: {test}.",)
    assert all("test" not in prompt.messages[-1].content for prompt in model.prompts[2:])


def test_a_name_that_only_the_test_has_is_new_and_joins_the_class_of_its_kin(run):
    asked = "Rate has LOW; add HIGH, 5. Run tests/test_fees.py"
    made = run(FILES, asked, "run", "change", "add constant HIGH", "HIGH = 5")
    assert made["fees.py"].endswith("    LOW = 1\n    HIGH = 5\n")
    assert "Not in the code: HIGH" in run.asked(2)


def test_a_request_for_a_repair_is_not_ended_with_an_explanation(run):
    with pytest.raises(Refused, match="suture fix"):
        run(FILES, "late_fee is off, see test_late", "run", "repair", "explain late_fee")


def test_a_plan_to_run_the_tests_is_no_step_that_the_edit_lacks(run):
    made = run(FILES, "double late_fee and run the tests", "edit late_fee; run tests", DOUBLED)
    assert "days * 2" in made["fees.py"]


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Double it, and run test_a.py.", "Double it"),
        ("Run test_a.py::test_b. Then double it.", "Then double it."),
        ("Double the fee so that test_a.py passes", "Double the fee so that the tests passes"),
        ("make test_b pass", "make the tests pass"),
        ("Rename my_test_b, then run test_b", "Rename my_test_b"),
    ],
)
def test_a_clause_goes_with_the_name_only_if_it_is_short_and_something_is_left(text, rest):
    assert named_tests.without(Request(text), ["test_a.py", "test_b"]).text == rest


def test_a_question_about_a_test_is_about_that_test(tmp_path):
    model = ScriptedModel(["run", "question", "explain test_late", "The rate."])
    assert "The rate." in propose(make(tmp_path, FILES), model, "what does test_late try?").answer


def test_a_new_test_that_is_asked_for_beside_the_run_is_written(run):
    asked = "double late_fee, add a test, and run tests/test_fees.py"
    read = "run", "change", "edit late_fee; test late_fee", "code, test"
    made = run(FILES, asked, *read, DOUBLED, "    assert late_fee(1) == 2")
    assert "late_fee(1) == 2" in made["test_fees.py"]


def test_a_given_folder_still_settles_which_file_of_tests_is_meant(run):
    files = {f"{it}/test_a.py": "def test_one():\n    assert 1\n" for it in "xy"}
    reply = "def test_one():\n    assert 2"
    made = run(files, "test_a.py should try 2", "edit test_a.py", reply, paths=["y"])
    assert "assert 2" in made["test_a.py"]
