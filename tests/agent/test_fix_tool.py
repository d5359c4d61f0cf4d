import pytest
from support.chat import BOX, PYTHON, TEST_BOX, call, ran

from suture.agent.approvals import Answer, Approvals

FILES = {"box.py": BOX, "test_box.py": f"{TEST_BOX}    assert area(4, 5) == 20\n\n\ntest_area()\n"}
FIX = call("fix", test=f"{PYTHON} test_box.py")
MULTIPLY = ["    return width * height"] * 3


def test_fix_mends_the_code_as_one_undo_step_and_suture_checks_the_result(tmp_path):
    asked = []
    approvals = Approvals(["shell"], ask=lambda it: asked.append(it.subjects) or Answer(True))
    talk = ran(tmp_path, FIX, files=FILES, side=MULTIPLY, approvals=approvals)
    assert talk.outcome.ok and "passes on the final files" in talk.shown.notes[-1]
    assert asked == [("candidate fixes",), ("box.py",)]
    assert (tmp_path / "box.py").read_text() == BOX.replace("+", "*")
    assert len(talk.session.space.project.history.steps()) == 1


def test_fix_tries_no_candidate_without_approval_to_write(tmp_path):
    talk = ran(tmp_path, FIX, files=FILES, approvals=Approvals(["shell", "write:docs/*"]))
    assert talk.texts()[0].startswith("Not approved: write")
    assert not talk.outcome.ok and not talk.session.space.project.history.exists()


def test_fix_runs_nothing_but_tests(tmp_path):
    talk = ran(tmp_path, call("fix", test="touch ran"))
    assert talk.results()[0].error and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("tools", [["-shell"], ["fix", "shell", "read"]])
def test_fix_is_off_if_commands_or_writes_are(tmp_path, tools):
    assert "fix" not in ran(tmp_path, tools=tools).session.space.offered


@pytest.mark.parametrize(
    ("kind", "is_written"), [("repair", True), ("change", False), ("question", False)]
)
def test_a_small_model_gets_a_mechanical_fix_only_if_a_repair_was_asked_for(
    tmp_path, kind, is_written
):
    side = [kind, " width * height"]
    ran(tmp_path, FIX, "No.", files=FILES, side=side, small=True)
    assert ("width * height" in (tmp_path / "box.py").read_text()) == is_written
