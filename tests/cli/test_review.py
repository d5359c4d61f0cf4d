"""Taking part of a change at the terminal's prompt."""

import io

import pytest
from support.projects import make

from suture.cli.review import Rejection, review

BEFORE = "import os\n\n\ndef one():\n    return 1\n\n\ndef two():\n    return os.sep\n"
AFTER = BEFORE.replace("os\n", "os\nimport math\n", 1).replace("return 1", "return math.pi")
AFTER = AFTER.replace("os.sep", "os.name")


@pytest.fixture
def reviewed(tmp_path, monkeypatch):
    def run(keys, saved_as=str):
        project = make(tmp_path, {"m.py": saved_as(BEFORE).encode()})
        draft = project.draft()
        draft.write("m.py", AFTER)
        draft.write("new.py", "X = 1\n")
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(keys.split()) + "\n"))
        change = review(project, draft.check(), (), as_json=False)
        return {file.path.name: file.after.decode() for file in change.files}

    return run


@pytest.mark.parametrize(
    "saved_as", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_only_the_hunks_that_were_taken_are_written(reviewed, saved_as):
    assert reviewed("p n n ? Y d", saved_as) == {"m.py": saved_as(BEFORE.replace("sep", "name"))}


def test_a_part_that_fails_a_gate_is_refused_and_the_change_is_offered_again(reviewed, capsys):
    assert reviewed("p n a p a") == {"m.py": AFTER, "new.py": "X = 1\n"}
    assert "math is not defined" in capsys.readouterr().err


@pytest.mark.parametrize("keys", ["p d", "p y q"])
def test_taking_nothing_is_a_rejection(reviewed, keys):
    with pytest.raises(Rejection):
        reviewed(keys)
