import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.projects import make, suture

from suture.errors import Refused
from suture.source.model import Op
from suture.source.project import Project

FILES = {"a.py": "A = 0\n", "b.py": "B = 0\n"}


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def set_a(project, value):
    with project.editing(f"A is {value}") as draft:
        draft.edit("a.py", Op.REPLACE, "A", f"A = {value}")


def both(project):
    draft = project.draft()
    draft.write("a.py", "A = 1\n")
    draft.write("b.py", "B = 1\n")
    return draft.check()


def test_undo_goes_back_step_by_step(tmp_path):
    project = make(tmp_path, FILES)
    for value in (1, 2, 3):
        set_a(project, value)
    for value in (2, 1, 0):
        Project(tmp_path).undo()
        assert texts(tmp_path)["a.py"] == f"A = {value}\n"
    with pytest.raises(Refused, match="nothing to undo"):
        project.undo()


def test_undo_removes_a_new_file_and_restores_an_empty_one(tmp_path):
    project = make(tmp_path, {"empty.py": b""})
    with project.editing("") as draft:
        draft.write("new.py", "A = 1\n")
        draft.write("empty.py", "A = 1\n")
    project.undo()
    assert texts(tmp_path) == {"empty.py": ""}


def test_undo_refuses_to_discard_later_work_in_any_file(tmp_path):
    project = make(tmp_path, FILES)
    project.commit(both(project), "both")
    (tmp_path / "b.py").write_text("B = 'mine'\n")
    with pytest.raises(Refused, match=r"b\.py changed after"):
        project.undo()
    assert texts(tmp_path) == {"a.py": "A = 1\n", "b.py": "B = 'mine'\n"}
    assert project.history.forget().label == "both"
    assert project.history.steps() == []


def test_a_file_that_changed_since_it_was_read_stops_the_whole_change(tmp_path):
    project = make(tmp_path, FILES)
    change = both(project)
    (tmp_path / "b.py").write_text("B = 'mine'\n")
    with pytest.raises(Refused, match="changed since it was read"):
        project.commit(change, "")
    assert texts(tmp_path) == {"a.py": "A = 0\n", "b.py": "B = 'mine'\n"}


def test_a_failure_between_two_files_takes_back_the_first(tmp_path, monkeypatch):
    project = make(tmp_path, FILES)
    replace = Path.replace

    def failing(self, target):
        if Path(target).name == "b.py":
            raise OSError("disk full")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(OSError, match="disk full"):
        project.commit(both(project), "")
    assert texts(tmp_path) == FILES


KILLED = """
import os, signal, sys
from pathlib import Path
from suture.source.project import Project
left = int(sys.argv[1])
def dying(call):
    def wrapper(*arguments):
        global left
        if (left := left - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return call(*arguments)
    return wrapper
os.replace, os.rename, os.fsync = map(dying, (os.replace, os.rename, os.fsync))
with Project(Path.cwd()).editing("both") as draft:
    draft.write("a.py", "A = 1\\n")
    draft.write("b.py", "B = 1\\n")
"""


@pytest.mark.parametrize("calls", range(7))
def test_a_kill_at_any_point_leaves_whole_files_and_is_rolled_back(tmp_path, calls):
    make(tmp_path, FILES)
    run = subprocess.run([sys.executable, "-c", KILLED, str(calls)], cwd=tmp_path)
    assert run.returncode == -signal.SIGKILL
    assert texts(tmp_path)["a.py"] in ("A = 0\n", "A = 1\n")
    Project(tmp_path)
    assert texts(tmp_path) == FILES


def test_a_write_under_way_is_not_taken_for_a_killed_one(tmp_path, monkeypatch):
    project, replace, shown = make(tmp_path, FILES), Path.replace, []

    def slow(self, target):
        if Path(target).name == "b.py":
            shown.append(suture(tmp_path, "show", "a.py", "A").stdout)
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", slow)
    project.commit(both(project), "both")
    assert (shown, texts(tmp_path)) == (["A = 1\n"], {"a.py": "A = 1\n", "b.py": "B = 1\n"})


def test_processes_that_edit_one_file_at_once_lose_nothing(tmp_path):
    project = make(tmp_path, FILES)

    def add(number):
        arguments = "apply", "a.py", "insert_after", "A", "--body", "-"
        return suture(tmp_path, *arguments, stdin=f"N{number} = 1").returncode

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(add, range(6))) == [0] * 6
    assert len(project.outline("a.py")) == 7


def test_permissions_and_symlinks_survive(tmp_path):
    project = make(tmp_path, {"real.py": "A = 0\n"})
    (tmp_path / "real.py").chmod(0o751)
    (tmp_path / "a.py").symlink_to("real.py")
    set_a(project, 1)
    assert (tmp_path / "a.py").is_symlink()
    assert (tmp_path / "real.py").read_text() == "A = 1\n"
    assert (tmp_path / "real.py").stat().st_mode & 0o777 == 0o751


def test_python_does_not_run_stale_bytecode_after_an_edit_of_the_same_size(tmp_path):
    project = make(tmp_path, FILES)
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    for value in (1, 2, 3):
        set_a(project, value)
        run = [sys.executable, "-Sc", "import a; print(a.A)"]
        assert int(subprocess.check_output(run, cwd=tmp_path, env=environment)) == value
