"""A request for a change that names failing tests, through `edit --test` and the agent."""

import pytest
from support.chat import PYTHON, as_constrained, call, ran
from support.projects import make

from suture.fix import rounds
from suture.fix.edit_tests import FailedTest
from suture.fix.suite import Suite
from suture.guided.asking import Asker
from suture.models.scripted import ScriptedModel

CODE = "UNITS = ['kB']\n\n\ndef size(n):\n    return f'{n} {UNITS[0]}'\n\n\n"
CODE += "def half(n):\n    return n\n"
HALF = "def half(n):\n    return n {}".format


def tries(*ends):
    return [reply for end in ends for reply in ("edit half", HALF(end))]


def files(check):
    return {"m.py": CODE, "test_m.py": f"from m import *\n\n\ndef test_it():\n    assert {check}\n"}


@pytest.fixture
def edit(tmp_path):
    def run(check, request, *replies):
        project, run.model = (
            make(tmp_path, files(check)),
            ScriptedModel(["change", "run", *replies]),
        )
        task = rounds.Task(request, tests=Suite(f"{PYTHON} -m pytest -q", tmp_path))
        assert not rounds.run(project, Asker(run.model), task).warnings
        assert not run.model.replies
        return (tmp_path / "m.py").read_text()

    return run


def test_the_failure_is_shown_only_once_a_try_without_it_has_failed(edit):
    asked = "half() must halve. Run test_m.py"
    assert "n / 2" in edit("half(4) == 2", asked, *tries("/ 3", "/ 2"))
    first, second = (it.messages[-1].content for it in edit.model.prompts[-3::2])
    assert "half(4)" not in first and "half(4) == 2" in second


def test_no_change_is_searched_for_that_heeds_only_the_test(edit, tmp_path):
    with pytest.raises(FailedTest):
        edit(
            "half(4) == 5",
            "half() adds. Run test_m.py",
            *tries("+ 2", "+ 3", "+ 4"),
        )
    assert (tmp_path / "m.py").read_text() == CODE


def test_a_model_that_sees_nothing_to_change_is_then_shown_the_failure(edit):
    same = "def half(n):\n    return n"
    made = edit(
        "half(4) == 2", "half() is off. Run test_m.py", "edit half", same, same, *tries("/ 2")
    )
    assert "n / 2" in made and "half(4) == 2" in edit.model.prompts[-1].messages[-1].content


def agent(tmp_path, check, *side):
    change = call("change", path="m.py", name="size", request="garbled")
    given = {**files(check), "pytest.ini": "[pytest]\n"}
    asked = "half() must halve. Run test_m.py"
    talk = ran(tmp_path, change, "Done.", request=asked, files=given, side=side, small=True)
    return talk, (tmp_path / "m.py").read_text()


@pytest.fixture
def usual(monkeypatch):
    monkeypatch.setattr("suture.agent.session.usual_command", lambda _: f"{PYTHON} -m pytest -q")


def test_a_small_model_s_change_is_planned_anew_and_tested_before_it_is_written(tmp_path, usual):
    talk, text = agent(tmp_path, "half(4) == 2", "change", *tries("/ 3", "/ 2"))
    assert talk.outcome.ok and "Now passing: test_m.py::test_it" in talk.texts()[0]
    assert text == CODE.removesuffix("\n") + " / 2\n" and len(talk.shown.diffs) == 1


def test_if_the_named_tests_pass_already_the_change_goes_where_the_model_says(tmp_path, usual):
    talk, text = agent(tmp_path, "half(0) == 0", "def size(n):\n    return n", "change")
    assert "def size(n):\n    return n\n" in text and not talk.model.replies


def test_if_the_other_tests_take_long_only_the_named_ones_are_run(tmp_path, usual, monkeypatch):
    monkeypatch.setattr("suture.agent.tools.fix._QUICK", 0.01)
    (tmp_path / "test_a.py").write_text("import time\n\n\ndef test_a():\n    time.sleep(600)\n")
    talk, text = agent(tmp_path, "half(4) == 2", "change", "edit half", HALF("/ 2"))
    assert talk.outcome.ok and "n / 2" in text


def test_a_request_that_is_carried_out_can_t_be_started_again(tmp_path, usual):
    change = as_constrained(call("change", path="m.py", name="half", request="halve"))
    side = [
        change,
        "change",
        "run",
        "edit half",
        HALF("/ 2"),
        as_constrained(call("answer", text="Ok.")),
    ]
    options = {"files": files("half(4) == 2"), "small": True, "calls": "constrained"}
    talk = ran(tmp_path, request="half() must halve. Run test_m.py", side=side, **options)
    first, *_, last = (str(prompt.schema) for prompt in talk.model.prompts)
    assert talk.outcome.ok and "'change'" in first and "'change'" not in last


def test_the_changed_code_is_still_called_under_run(tmp_path):
    replies = ["change", "run", "edit half", HALF("/ 2"), "(8)"]
    suite = Suite(f"{PYTHON} -m pytest -q", tmp_path)
    task = rounds.Task("half() must halve. Run test_m.py", tests=suite, run=True)
    made = rounds.run(make(tmp_path, files("half(4) == 2")), Asker(ScriptedModel(replies)), task)
    assert "half(8): 8 -> 4.0" in made.warnings
