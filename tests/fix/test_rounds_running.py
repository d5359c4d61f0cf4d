"""How `--test` and `--run` steer an edit. The proposals are given, so only the loop is tested."""

import shlex
import sys

import pytest
from support.projects import make, suture

from suture.fix import rounds
from suture.fix.edit_tests import FailedTest
from suture.fix.suite import Suite
from suture.guided.asking import Asker
from suture.guided.pipeline import Proposal
from suture.guided.plan import Action, Place, Step
from suture.guided.write import Declined
from suture.models.base import ModelError
from suture.models.scripted import ScriptedModel

UNITTEST = f"{shlex.quote(sys.executable)} -m unittest"
CODE = "def area(w, h):\n    return w * h\n\n\ndef big(n):\n    return min(n, 9)\n"
HEAD = "import unittest\nfrom m import *\nclass T(unittest.TestCase):\n"
BIG = "    def test_big(self):\n        assert big(4) == 9 and big(20) == 20\n"
AREA = "    def test_area(self):\n        assert area(2, 3) == 6\n"


@pytest.fixture
def edit(tmp_path, monkeypatch):
    def run(request, bodies, replies=(), tests=AREA + BIG, name="area", **options):
        project, told = make(tmp_path, {"m.py": CODE, "test_m.py": HEAD + tests}), []

        def propose(project, asker, *_, feedback, **__):
            asker.calls += 1
            draft = project.draft()
            draft.write("m.py", CODE.replace("w * h", bodies[len(told)]))
            told.append(feedback)
            return Proposal(draft.check(), steps=(Step(Action.CHANGE, Place(tmp_path, name)),))

        monkeypatch.setattr(rounds, "propose", propose)
        task = rounds.Task(request, **(options or {"tests": Suite(UNITTEST, tmp_path)}))
        proposal = rounds.run(project, Asker(ScriptedModel(replies)), task)
        return (tmp_path / "m.py").read_text(), told, proposal

    return run


def test_an_old_failure_blocks_nothing_but_a_new_one_goes_back(edit):
    text, told, _ = edit("tidy area", ["w + h", "h * w"])
    assert "h * w" in text
    assert told[0] == "" and "assert area(2, 3) == 6" in told[1]


def test_a_lone_failing_test_of_the_edited_code_is_shown_and_must_pass(edit):
    with pytest.raises(FailedTest):
        edit("big has a floor", ["h * w", "1 * w * h", "w * h * 1"], tests=BIG, name="big")
    assert "assert big(4) == 9" in edit("big has a floor", ["h * w"], name="big")[1][0]


def test_a_request_about_a_failing_test_goes_to_fix_if_the_model_says_so(edit):
    text, told, _ = edit("test_big, please", [], ["repair", ModelError("none"), ModelError("none")])
    assert (text, told) == (CODE.replace("min", "max"), [])


def test_an_edit_is_not_written_if_the_test_that_the_request_names_still_fails(edit, tmp_path):
    with pytest.raises(FailedTest):
        edit("test_big, please", ["h * w", "(w * h)", "1 * w * h"], ["change", "edit"])
    assert (tmp_path / "m.py").read_text() == CODE


def test_a_request_that_names_no_code_may_be_one_for_fix_too(edit):
    assert edit("sort it out", ["h * w"], ["repair", ModelError("none"), ModelError("none")])[
        0
    ] == CODE.replace("min", "max")


def test_a_crash_goes_back_and_the_calls_are_asked_for_once(edit):
    text, told, proposal = edit("add one to area", ["w.x * h", "w * h + 1"], ["(2, 3)"], run=True)
    assert "w * h + 1" in text and "area(2, 3) raises AttributeError" in told[1]
    assert "area(2, 3): 6 -> 7" in proposal.warnings


def test_code_that_keeps_crashing_is_declined(edit, tmp_path):
    with pytest.raises(Declined, match="AttributeError"):
        edit("add one to area", ["w.x", "w.y", "w.z"], ["(2, 3)"], run=True)
    assert (tmp_path / "m.py").read_text() == CODE


def test_the_review_offers_the_tests_and_remembers_their_command(tmp_path):
    make(tmp_path, {"m.py": CODE})
    rename = ("edit", "rename area to surface", "m.py")
    done = suture(tmp_path, *rename, stdin="t\ngrep -q area m.py\nn\n")
    assert "The test failed" in done.stderr and (tmp_path / "m.py").read_text() == CODE
    assert "Run `grep -q area m.py`?" in suture(tmp_path, *rename, stdin="t\nn\nn\n").stderr
