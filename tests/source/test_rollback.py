import os
import signal
import subprocess
import sys
import time

import pytest
from support.projects import command, make

from suture.errors import Refused
from suture.refactor.rename import rename
from suture.source import atomic
from suture.source.model import Op
from suture.source.project import Project

FILES = {"a.py": "def area(w):\n    return w\n", "u.py": "from a import area\nprint(area(1))\n"}
RENAMED = {name: text.replace("area", "size") for name, text in FILES.items()}


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def renaming(project):
    draft = project.draft()
    rename(draft, "a.py", "area", "size")
    return draft.check()


KILLED = """
import os, signal, sys
from pathlib import Path
from suture.source.project import Project
project, replace = Project(Path.cwd()), os.replace
def dying(source, target):
    if Path(target).name == sys.argv[1]:
        os.kill(os.getpid(), signal.SIGKILL)
    replace(source, target)
os.replace = dying
if project.history.last():
    project.undo()
draft = project.draft()
for name in ("a.py", "u.py"):
    draft.write(name, Path(name).read_text().replace("area", "size"))
os.rename = lambda *_: os.kill(os.getpid(), signal.SIGKILL)  # as the record is about to be closed
project.commit(draft.check(), "rename")
"""


def killed(folder, before_replacing="", script=KILLED):
    run = subprocess.run([sys.executable, "-c", script, before_replacing], cwd=folder)
    assert run.returncode == -signal.SIGKILL
    time.sleep(0.02)  # file times are coarse


@pytest.mark.parametrize(
    "work", [{"u.py": RENAMED["u.py"] + "print(2)\n"}, {"new.py": "from a import size\n"}]
)
def test_recovery_keeps_a_change_that_the_user_worked_on_from(tmp_path, work):
    make(tmp_path, FILES)
    killed(tmp_path)
    project = make(tmp_path, work)
    assert "stays in place" in project.recovered[0] and not project.history.rolled_back
    assert texts(tmp_path) == RENAMED | work
    assert project.history.last().label == "rename"


def test_recovery_finishes_a_half_written_change_that_cannot_be_taken_back(tmp_path):
    make(tmp_path, FILES)
    killed(tmp_path, "u.py")
    work = {"a.py": RENAMED["a.py"].replace("w", "width")}
    make(tmp_path, work)
    assert texts(tmp_path) == RENAMED | work


def test_recovery_finishes_a_file_that_the_change_empties(tmp_path):
    make(tmp_path, FILES)
    emptying = KILLED.replace("project.commit(", 'draft.write("u.py", "")\nproject.commit(')
    killed(tmp_path, "u.py", emptying)
    work = {"a.py": RENAMED["a.py"].replace("w", "width")}
    assert "stays in place" in make(tmp_path, work).recovered[0]
    assert texts(tmp_path) == work | {"u.py": ""}


RENAMING = """
import dataclasses, os, signal
from pathlib import Path
from suture.source.project import Project
project = Project(Path.cwd())
draft = project.draft()
draft.write("u.py", "import a\\n")
change = draft.check()
moved = dataclasses.replace(change.files[0], to=Path.cwd() / "v.py")
unlink = Path.unlink
Path.unlink = lambda path, **how: (
    os.kill(os.getpid(), signal.SIGKILL) if path.name == "u.py" else unlink(path, **how)
)
project.commit(dataclasses.replace(change, files=(moved,)), "rename")
"""


@pytest.mark.parametrize("put_back", [{}, {"u.py": FILES["u.py"]}])
def test_recovery_finishes_the_rename_of_a_file_unless_the_user_put_it_back(tmp_path, put_back):
    make(tmp_path, FILES)
    time.sleep(0.02)
    killed(tmp_path, script=RENAMING)
    work = {"v.py": "import a, os\n", **put_back}
    assert "stays in place" in make(tmp_path, work).recovered[0]
    assert texts(tmp_path) == {"a.py": FILES["a.py"]} | work


def test_recovery_writes_nothing_of_a_change_that_was_never_begun(tmp_path):
    make(tmp_path, FILES)
    killed(tmp_path, "a.py")
    work = {"u.py": "import a\n"}
    make(tmp_path, work)
    assert texts(tmp_path) == FILES | work


def test_an_undo_that_is_killed_half_way_can_be_made_again(tmp_path):
    project = make(tmp_path, FILES)
    project.commit(renaming(project), "rename")
    killed(tmp_path, "u.py")
    project = Project(tmp_path)
    assert texts(tmp_path) == RENAMED
    project.undo()
    assert texts(tmp_path) == FILES


def test_ctrl_c_waits_for_an_uninterrupted_block():
    reached = []
    with pytest.raises(KeyboardInterrupt), atomic.uninterrupted():
        signal.raise_signal(signal.SIGINT)
        reached.append("the end")
    assert reached == ["the end"]


def test_closing_the_terminal_during_a_test_rolls_back(tmp_path):
    make(tmp_path, FILES)
    test = "kill -HUP $PPID; exec sleep 30"
    run = subprocess.run(
        command("edit", "rename area to size", "a.py", "--yes", "--test", test),
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    assert (run.returncode, texts(tmp_path)) == (128 + signal.SIGHUP, FILES)


def test_the_gates_see_a_use_that_was_saved_while_a_change_waited(tmp_path):
    project = make(tmp_path, FILES | {"u.py": "print(1)\n"})
    draft = project.draft()
    draft.edit("a.py", Op.DELETE, "area")
    change = draft.check()
    make(tmp_path, FILES)
    with pytest.raises(Refused, match=r"u\.py"):
        project.commit(change, "")
    (tmp_path / "u.py").write_text("print(2)\n")
    project.commit(change, "")
    assert texts(tmp_path)["a.py"] == ""


def test_a_rename_is_refused_if_its_old_name_was_mentioned_while_it_waited(tmp_path):
    project = make(tmp_path, FILES)
    change = renaming(project)
    time.sleep(0.02)
    (tmp_path / "late.py").write_text("import a\ngetattr(a, 'area')\n")
    with pytest.raises(Refused, match=r"late\.py"):
        project.commit(change, "")


def test_a_write_that_would_split_a_hard_link_says_so(tmp_path):
    project = make(tmp_path / "shop", FILES)
    os.link(project.root / "u.py", tmp_path / "twin.py")
    assert sum("u.py has 2 hard links" in note for note in renaming(project).warnings) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a\nb\nprint(area)\r\nc\n", "a\nb\nprint(size)\r\nc\n"),
        ("a\nb\nprint(area)\r\nc\n", "a\nb\nimport os\nprint(areas)\r\nc\n"),
        ("moved\r\na\nb\nc\n", "a\nb\nc\nmoved\r\n"),
    ],
)
def test_a_line_that_is_reworded_or_moved_keeps_its_own_end(tmp_path, before, after):
    with make(tmp_path, {"a.txt": before.encode()}).editing("") as draft:
        draft.write("a.txt", after.replace("\r", ""))
    assert (tmp_path / "a.txt").read_bytes() == after.encode()
