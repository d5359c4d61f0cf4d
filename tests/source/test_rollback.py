import os
import signal
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.projects import command, make

from suture.errors import Refused
from suture.refactor.rename import rename
from suture.source import atomic, rollback
from suture.source.history import NotRolledBack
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


def fail_after(project, meanwhile):
    with project.history.trial(renaming(project), "rename"):
        meanwhile()
        raise LookupError


@pytest.mark.parametrize("buffer", [FILES, RENAMED], ids=["editor is stale", "editor reloaded"])
def test_a_rollback_takes_back_every_file_and_keeps_a_line_saved_meanwhile(tmp_path, buffer):
    project = make(tmp_path, FILES | {"u.py": FILES["u.py"] + "\n"})
    with pytest.raises(LookupError):
        fail_after(project, lambda: (tmp_path / "u.py").write_text(buffer["u.py"] + "\n# mine\n"))
    assert texts(tmp_path) == FILES | {"u.py": FILES["u.py"] + "\n# mine\n"}
    assert project.history.steps() == []


def test_a_change_stays_whole_if_what_was_saved_meanwhile_builds_on_it(tmp_path):
    project, mine = make(tmp_path, FILES), RENAMED["u.py"] + "print(size(2))\n"
    with pytest.raises(NotRolledBack, match="stays in place"):
        fail_after(project, lambda: (tmp_path / "u.py").write_text(mine))
    assert texts(tmp_path) == RENAMED | {"u.py": mine}


def test_a_rollback_follows_a_project_that_is_renamed_during_the_test(tmp_path):
    project = make(tmp_path / "one", FILES)
    with pytest.raises(LookupError):
        fail_after(project, lambda: project.root.rename(tmp_path / "two"))
    assert texts(tmp_path / "two") == FILES and not project.root.exists()


@given(st.integers(0, 9), st.integers(0, 9), st.sampled_from([b"\n", b"\r\n"]))
def test_a_rollback_leaves_just_the_users_edit_or_declines(tmp_path_factory, ours, theirs, end):
    def version(edits):
        return b"".join(b"%d%s%s" % (n, edits.get(n, b""), end) for n in range(10))

    path = tmp_path_factory.getbasetemp() / "merged.txt"
    path.write_bytes(version({ours: b" ours", theirs: b" theirs"}))
    writes = rollback.plan([atomic.Swap(path, version({}), version({ours: b" ours"}))])
    assert writes is not None or abs(ours - theirs) <= 1
    assert writes is None or writes[0].after == version({theirs: b" theirs"})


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
with project.history.trial(draft.check(), "rename"):
    os.kill(os.getpid(), signal.SIGKILL)
"""


def killed(folder, before_replacing=""):
    run = subprocess.run([sys.executable, "-c", KILLED, before_replacing], cwd=folder)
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
