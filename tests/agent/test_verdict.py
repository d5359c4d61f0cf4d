import pytest
from support.chat import BOX, FILES, PYTHON, TEST_BOX, call, ran

from suture.agent import test_runs
from suture.agent.approvals import Approvals

HIT = call("edit", path="box.py", old="+", new="*")
WRONG = call("edit", path="box.py", old="+", new="-")
MISS = call("edit", path="box.py", old="width+height", new="width // height")
OTHER = call("edit", path="notes.txt", old="one", new="1")
GATED = call("edit", path="box.py", old="width + height", new="(")


def shell(command):
    return call("shell", command=command)


TEST = shell("./pytest box")


@pytest.fixture
def root(tmp_path):
    """With a stand-in for pytest, which takes half a second to start."""
    (tmp_path / "pytest").write_text(
        '#!/bin/sh\necho "$1" >> .runs\n[ "$1" != box ] || grep -q "width \\* height" box.py\n'
    )
    (tmp_path / "pytest").chmod(0o755)
    return tmp_path


@pytest.mark.parametrize(
    ("steps", "ok"),
    [
        ([MISS], False),
        ([MISS, shell("true")], False),
        ([OTHER, MISS], False),
        ([[MISS, OTHER]], False),
        ([HIT, MISS], False),
        ([GATED, OTHER], False),
        ([call("write", path="../out.txt", content="x"), OTHER], False),
        ([call("edit", path="box.py")], False),
        ([MISS, HIT], True),
        ([GATED, HIT], True),
        ([HIT, HIT], True),
        ([call("edit", path="lost.txt", old="one", new="1"), OTHER], True),
        ([MISS, shell("echo >> box.py")], True),
    ],
)
def test_a_write_that_was_tried_and_is_still_missing_is_no_success(tmp_path, steps, ok):
    assert ran(tmp_path, *steps).outcome.ok is ok


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([HIT, OTHER], "Not done: box.py was not written: no rule approves it."),
        ([call("delegate", task="Go."), HIT, "Did.", OTHER], "Not done: box.py was not written"),
        ([OTHER, shell("make")], "Not done: shell `make` was not approved."),
        ([shell("true | true"), shell("true")], "Done."),
    ],
)
def test_an_action_that_no_rule_approves_is_not_passed_over(tmp_path, steps, message):
    rules = Approvals(["write:*.txt", "shell:true"])
    talk = ran(tmp_path, *steps, approvals=rules, tools=["+delegate"])
    assert talk.outcome.message.startswith(message)


@pytest.mark.parametrize(
    "steps",
    [
        [TEST],
        [TEST, WRONG, "Fixed."],
        [TEST, WRONG, shell("./pytest box 2>&1 | tail -5"), "Fixed."],
        [TEST, WRONG, shell("./pytest other"), "Fixed."],
        [shell("./pytest box || true"), WRONG, "Fixed."],
        [shell("sh -c './pytest box > log; echo ok'"), WRONG, "Fixed."],
        [TEST, HIT, TEST, call("edit", path="box.py", old="*", new="/"), "Fixed."],
        [TEST, HIT, TEST, shell("echo > box.py"), "Fixed."],
        [TEST, HIT, shell("rm pytest"), "Fixed."],
        [call("delegate", task="Go."), TEST, WRONG, "Fixed.", "Fixed."],
    ],
)
def test_a_test_that_failed_must_pass_on_the_final_files_whatever_was_asked(root, steps):
    talk = ran(root, *steps, request="Répare ça.", tools=["+delegate"])
    assert (talk.outcome.ok, talk.outcome.message) == (
        False,
        "Not done: `./pytest box` still fails.",
    )


@pytest.mark.parametrize(
    ("steps", "runs"),
    [([TEST, HIT], 2), ([TEST, HIT, TEST], 2), ([TEST, WRONG, "Fixed.", TEST, "undo"], 4)],
)
def test_suture_reruns_the_test_itself_unless_that_was_the_last_thing_done(root, steps, runs):
    steps = [call("edit", path="box.py", old="-", new="*") if it == "undo" else it for it in steps]
    talk = ran(root, *steps)
    assert talk.outcome.ok
    assert talk.shown.notes[-1] == "`./pytest box` failed before, and passes on the final files."
    assert len((root / ".runs").read_text().split()) == runs


def test_a_run_that_may_not_write_just_answers_and_the_failure_is_told(root):
    talk = ran(root, TEST, approvals=Approvals(["shell"]))
    assert (talk.outcome.ok, talk.shown.notes) == (True, ["`./pytest box` fails."])


def test_weakening_a_failing_test_is_held_once_and_then_told(root):
    weaken = call("edit", path="test_box.py", old="6", new="5")
    talk = ran(root, TEST, weaken, weaken, HIT, files={"box.py": BOX, "test_box.py": TEST_BOX})
    assert [text[:11] for text in talk.texts()[1:3]] == ["Not written", "Changed tes"]
    assert talk.shown.notes[-1].endswith("The run changed tests: test_box.py.")


@pytest.mark.parametrize(
    "command", ["./none/pytest", "cd none && pytest", f"{PYTHON} -m unittest nowhere | cat"]
)
def test_a_wrong_test_command_is_no_failing_test(tmp_path, command):
    assert ran(tmp_path, shell(command), HIT).outcome.ok


def test_real_pytest_output_is_cut_to_the_failure_even_through_a_pipe(tmp_path):
    box = BOX.replace("return width + height", '"""' + "Words. " * 20 + '"""\n    return width / 0')
    run = shell(f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -m pytest | cat")
    files = {**FILES, "box.py": box, "test_box.py": TEST_BOX}
    (result,) = ran(tmp_path, run, files=files, small=True, max_turns=1).results()
    assert result.error
    assert result.text.startswith("1 failed. test_box.py::test_area\nZeroDivisionError")
    assert "At box.py:3" in result.text and "Words" not in result.text


@pytest.mark.parametrize(
    ("command", "alone", "owns_status"),
    [
        ("cd a && uv run pytest -k 'a | b' 2>&1", "cd a && uv run pytest -k 'a | b'", True),
        ("CI='a b' timeout 9 npm run test:unit", "CI='a b' timeout 9 npm run test:unit", True),
        ("rm -r x && (cd a; go test ./... >log)", "cd a && go test ./...", False),
        ("python -u tests/test_a.py && touch b", "python -u tests/test_a.py", False),
        ("bash run_tests.sh\necho $?", "bash run_tests.sh", False),
        ("make -s check &", "make -s check", False),
    ],
)
def test_a_test_run_is_picked_out_of_a_command(command, alone, owns_status):
    assert test_runs.found_in(command) == [test_runs.Run(alone, owns_status)]


@pytest.mark.parametrize(
    "command", ["pip install pytest", "test -f a", "echo 'a; pytest'", "python latest.py", "("]
)
def test_other_commands_are_no_test_run(command):
    assert test_runs.found_in(command) == []
