import subprocess
from pathlib import Path

import pytest
from support.projects import make, suture

from suture.errors import Refused, SutureError
from suture.source.root import Root

LAYOUT = [
    *("app/.git/HEAD", "app/src/lib.py", "here/.git/HEAD", "here/a.py"),
    *("here/.gitmodules", "here/part/.git", "here/part/lib.py"),
    *("plain/pyproject.toml", "plain/src/lib.py"),
    *("bare/main.py", "bare/pkg/__init__.py", "bare/pkg/lib.py", "bare/tools/run.py"),
]


@pytest.mark.parametrize(
    ("here", "named", "root"),
    [
        ("here", "../app/src/lib.py", "app"),
        (".", "app/src/new/lib.py", "app"),
        ("here", "part/lib.py", "here"),
        ("plain/src", "lib.py", "plain"),
        ("here", "../bare/pkg/lib.py", "bare"),
        ("bare", "tools/run.py", "bare"),
    ],
)
def test_the_project_is_the_files(tmp_path, here, named, root):
    make(tmp_path, dict.fromkeys(LAYOUT, ""))
    assert Root.of([Path(named)], tmp_path / here).path == tmp_path / root


def test_files_of_two_projects_are_refused(tmp_path):
    make(tmp_path, dict.fromkeys(LAYOUT, ""))
    with pytest.raises(SutureError, match="different projects"):
        Root.of([Path("a.py"), Path("../app/src/lib.py")], tmp_path / "here")


def test_a_deletion_is_checked_against_the_files_own_project(tmp_path):
    uses = {"app/src/lib.py": "A = 1\n", "app/main.py": "from src.lib import A\n"}
    make(tmp_path, dict.fromkeys(LAYOUT, "") | uses)
    done = suture(tmp_path / "here", "apply", "../app/src/lib.py", "delete", "A")
    assert done.returncode == 1 and "main.py:1" in done.stderr


def test_dotfiles_in_git_do_not_make_the_home_folder_a_project(home):
    make(home, {".git/HEAD": "", "code/app/a.py": ""})
    assert Root.of([], home / "code/app").path == home / "code/app"
    assert Root.of([Path("code/app/a.py")], home).path == home / "code/app"


def test_the_home_folder_and_the_top_are_projects_only_when_named(home):
    for folder in (home, Path(home.anchor)):
        with pytest.raises(SutureError, match="Change to the project's folder"):
            Root.of([], folder)
        assert Root.of([Path()], folder) == Root(folder)


def test_a_file_in_the_home_folder_brings_in_only_its_like_beside_it(home):
    make(home, dict.fromkeys(["a.py", "b.py", ".c.py", "diary.txt", "code/d.py"], ""))
    root = Root.of([Path("a.py")], home)
    assert root.all_files() == list(root.files()) == [home / "a.py", home / "b.py"]
    with pytest.raises(Refused, match="was not named"):
        root.confine("diary.txt")


def test_all_files_are_those_that_git_tracks_or_would_track(tmp_path):
    wanted = [".github/ci.yml", ".gitignore", "Dockerfile", "out/tracked.js"]
    files = dict.fromkeys([*wanted, "out/built.js"], "") | {".gitignore": "out/\n"}
    root = make(tmp_path, files).paths
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["git", "add", "-f", "out/tracked.js"], cwd=tmp_path, check=True)
    assert sorted(map(root.show, root.all_files())) == wanted
