import hashlib
import os
import random
import tracemalloc
from pathlib import Path

import pytest
from support.projects import make, suture

from suture import folders
from suture.errors import Refused, SutureError
from suture.source import history_folder
from suture.source.project import Project

FILES = {"a.py": "A = 0\n", "sub/b.py": "B = 0\n"}


def tree(folder):
    found = folder.rglob("*")
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_text() for p in found}


def write(project, texts, label="step"):
    with project.editing(label) as draft:
        for name, text in texts.items():
            draft.write(name, text)
    return project.history.last()


def test_undo_removes_the_folders_that_a_change_made_unless_they_hold_other_files(tmp_path):
    project = make(tmp_path, FILES)
    before = tree(tmp_path)
    write(project, {"new/deep/c.py": "C = 1\n", "docs/notes.md": "Notes\n"})
    make(tmp_path, {"new/deep/__pycache__/c.pyc": "", "docs/mine.md": "Mine\n"})
    project.undo()
    assert tree(tmp_path) == before | {"docs": False, "docs/mine.md": "Mine\n"}


def test_several_steps_are_undone_together_or_not_at_all(tmp_path):
    project = make(tmp_path, FILES)
    before = tree(tmp_path)
    steps = [write(project, {name: "N = 1\n"}) for name in FILES]
    steps.append(write(project, {"sub/b.py": "N = 2\n"}))
    other = write(project, {"other.py": "N = 3\n"})
    (tmp_path / "a.py").write_text("mine\n")
    with pytest.raises(Refused, match=r"a\.py changed after"):
        project.history.undo_all(steps)
    assert (tmp_path / "sub/b.py").read_text() == "N = 2\n"
    (tmp_path / "a.py").write_text("N = 1\n")
    project.history.undo_all(steps)
    assert tree(tmp_path) == before | {"other.py": "N = 3\n"}
    assert project.history.steps() == [other]


def test_a_step_is_not_undone_from_under_a_later_one(tmp_path):
    project = make(tmp_path, FILES)
    first, _ = (write(project, {"a.py": f"A = {n}\n"}) for n in (1, 2))
    with pytest.raises(Refused, match="changed after"):
        project.history.undo_all([first])


def test_the_last_step_gives_its_label_and_diff(tmp_path):
    project = make(tmp_path, FILES)
    assert (project.history.last(), project.history.last_diff()) == (None, "")
    assert write(project, {"a.py": "A = 1\n"}, "raise A").label == "raise A"
    assert project.history.last_diff().endswith("+++ b/a.py\n@@ -1,1 +1,1 @@\n-A = 0\n+A = 1\n")


def test_a_read_only_folder_stops_an_undo_before_it_starts(tmp_path, monkeypatch):
    project = make(tmp_path, FILES)
    write(project, dict.fromkeys(FILES, "N = 1\n"))
    after = tree(tmp_path)
    with monkeypatch.context() as patch:  # root may write anywhere, so no mode would do
        patch.setattr(os, "access", lambda path, mode: Path(path).name != "sub")
        with pytest.raises(Refused, match=r"folder of sub/b\.py is read-only"):
            project.undo()
    assert tree(tmp_path) == after
    assert Project(tmp_path).undo().label == "step"


def test_a_damaged_record_blocks_no_reading_and_can_be_forgotten(tmp_path, home):
    write(make(tmp_path, FILES), {"a.py": "A = 1\n"})
    (entry,) = home.rglob("*.done")
    entry.with_name("000000002.open").write_text("{torn")
    project = Project(tmp_path)
    assert "--forget" in project.recovered[0] and project.show("a.py", "A") == "A = 1\n"
    project.history.forget()
    assert (Project(tmp_path).recovered, project.undo().label) == ([], "step")


def test_history_follows_a_renamed_project_even_if_another_takes_its_place(tmp_path):
    write(make(tmp_path / "one", FILES), {"a.py": "A = 1\n"})
    (tmp_path / "one").rename(tmp_path / "two")
    make(tmp_path / "one", {"a.py": "A = 1\n"})
    Project(tmp_path / "two").undo()
    assert [(tmp_path / name / "a.py").read_text() for name in ("one", "two")] == [
        "A = 1\n",
        "A = 0\n",
    ]


def test_a_copy_of_a_project_does_not_take_its_history(tmp_path):
    project = make(tmp_path / "here/shop", FILES)
    write(project, {"a.py": "A = 1\n"})
    assert make(tmp_path / "there/shop", {"a.py": "A = 1\n"}).history.steps() == []
    assert len(project.history.steps()) == 1


def test_history_is_bounded_in_bytes_and_keeps_the_latest_step(tmp_path, monkeypatch):
    monkeypatch.setattr(history_folder, "BYTES_KEPT", 30_000)
    project, noise = make(tmp_path, FILES), random.Random(1)
    for number in range(6):
        write(project, {"a.txt": noise.randbytes(5000).hex()}, str(number))
    assert [step.label for step in project.history.steps()] == ["5", "4"]
    write(project, {"a.txt": noise.randbytes(50_000).hex()}, "huge")
    assert [step.label for step in project.history.steps()] == ["huge"]


def test_listing_steps_unpacks_no_file(tmp_path):
    project = make(tmp_path, FILES)
    for letter in "abc":
        write(project, {"a.txt": letter * 1_000_000})
    tracemalloc.start()
    try:
        assert len(project.history.steps()) == 3
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()


def in_format_1(root):
    """A rename and then a move, as the first release recorded them, with the files they left."""
    folder = folders.state() / "history" / hashlib.sha256(bytes(root)).hexdigest()[:20]
    folder.mkdir(parents=True)
    for entry in (Path(__file__).parent / "history-1").iterdir():
        (folder / entry.name).write_text(entry.read_text().replace("PROJECT", str(root)))
    root.mkdir(exist_ok=True)
    (root / "a.py").write_text("")
    (root / "b.py").write_text("def size(w):\n    return w\n")
    (root / "u.py").write_text("from b import size\nprint(size(1))\n")
    return folder


@pytest.mark.parametrize("now_at", ["shop", "renamed"])
def test_history_in_format_1_is_undone_beneath_newer_steps(tmp_path, now_at):
    in_format_1(tmp_path / "shop")
    project = Project((tmp_path / "shop").rename(tmp_path / now_at))
    write(project, {"a.py": "A = 1\n"})
    assert [project.undo().label for _ in range(3)] == ["step", "move size", "rename area to size"]
    assert tree(project.root) == {
        "a.py": "def area(w):\n    return w\n",
        "u.py": "from a import area\nprint(area(1))\n",
    }


def test_an_unfinished_step_in_format_1_is_rolled_back(tmp_path):
    entry = in_format_1(tmp_path) / "000000002.done"
    entry.rename(entry.with_suffix(".open"))
    assert "Rolled back" in Project(tmp_path).recovered[0]
    assert sorted(tree(tmp_path)) == ["a.py", "u.py"]


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (in_format_1(tmp_path) / "000000003.done").write_text('{"format": 3}')
    with pytest.raises(SutureError, match="newer suture"):
        Project(tmp_path).undo()


def test_undo_finds_a_change_made_from_here_in_another_project(tmp_path):
    here, there = make(tmp_path / "here", FILES), make(tmp_path / "there", FILES)
    write(here, {"a.py": "A = 1\n"})
    assert suture(here.root, "apply", "../there/a.py", "delete", "A").returncode == 0
    assert suture(here.root, "undo").stdout == "Undid in a.py: delete A\n"
    assert [(each.root / "a.py").read_text() for each in (here, there)] == ["A = 1\n", "A = 0\n"]
