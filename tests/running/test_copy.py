"""The private copy, both as an overlay and as plain files. Every folder here is the test's own."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.projects import make

from suture.errors import SutureError
from suture.running import confinement, reports
from suture.running.copy import Copy

FILES = {"a.txt": "mine", "sub/b.txt": "mine too", ".git/HEAD": "ref", "node_modules/p/i.js": "1"}
needs_confinement = pytest.mark.skipif(bool(confinement.warning()), reason="nothing confines here")


@pytest.fixture(params=["overlay", "files"])
def opened(request, monkeypatch):
    def open_copy(folder, writable=(), unsaved=None):
        copy = Copy(folder, writable, unsaved or {})
        if request.param == "overlay" and copy.root != folder:
            pytest.skip("no overlay can be mounted here")
        return closing(copy)

    if request.param == "files":
        monkeypatch.setattr(Copy, "_can_overlay", lambda _: False)
    return open_copy


def texts(folder):
    return {str(it.relative_to(folder)): it.read_text() for it in folder.rglob("*") if it.is_file()}


def shell(copy, command, files=None):
    copy.reset(files or {})
    return copy.run(command, copy.project, 60, os.environ)


@needs_confinement
def test_nothing_that_a_command_does_reaches_the_project_or_the_home_folder(tmp_path, home, opened):
    make(project := tmp_path / "a, b:c", FILES)
    (home / "notes").write_text("mine")
    hidden = f"{shlex.quote(str(tmp_path))}/a*"  # so that the copy can't rewrite it
    with opened(project) as copy:
        shell(copy, f"echo x > {hidden}/a.txt; echo x > ~/notes; rm -rf ./* .git/* {hidden}/*")
        shell(copy, "echo x > node_modules/p/i.js")
        assert shell(copy, "cat a.txt sub/b.txt").output == "minemine too"
    assert (texts(project), (home / "notes").read_text()) == (FILES, "mine")


@needs_confinement
def test_temporary_folders_and_those_that_the_user_names_can_be_written(tmp_path, home, opened):
    make(tmp_path, FILES)
    (home / "data").mkdir()
    with opened(tmp_path, [home / "data"]) as copy:
        done = shell(copy, "mktemp && touch new ~/data/new ~/.cache/new && echo > /dev/null")
    assert done.status == 0, done.output
    assert (home / "data/new").exists() and not (tmp_path / "new").exists()


@needs_confinement
def test_a_tools_cache_can_be_written_on_its_first_use(tmp_path, home, opened, monkeypatch):
    make(tmp_path, FILES)
    monkeypatch.setenv("GOCACHE", str(home / "go-cache"))
    with opened(tmp_path) as copy:
        shell(copy, 'mkdir -p "$GOCACHE" && touch "$GOCACHE/new"')
    assert (home / "go-cache/new").exists()


def test_a_reset_takes_back_whatever_a_run_did(tmp_path, opened):
    make(tmp_path, FILES)
    harms = (
        "rm a.txt",
        "echo x >> sub/b.txt",
        "rm -rf sub; touch sub",
        "chmod 0 sub",
        "mkdir -p n/m",
    )
    look = "find . -name .git -prune -o -name node_modules -prune -o -print | sort; cat a.txt sub/*"
    with opened(tmp_path) as copy:
        clean = shell(copy, look).output

        @settings(max_examples=8)
        @given(st.lists(st.sampled_from([*harms, "rm -rf sub; ln -s . sub"]), max_size=4))
        def check(commands):
            shell(copy, "; ".join([":", *commands]), {tmp_path / "sub/new.txt": b"candidate"})
            assert shell(copy, look).output == clean

        check()


def test_a_run_sees_candidates_and_unsaved_buffers_with_their_modes(tmp_path, opened):
    make(tmp_path, FILES)
    (tmp_path / "a.txt").chmod(0o755)
    with opened(tmp_path, unsaved={tmp_path / "sub/b.txt": b" unsaved"}) as copy:
        done = shell(copy, "test -x a.txt && cat a.txt sub/b.txt", {tmp_path / "a.txt": b"new"})
        assert done.output == "new unsaved"
        with pytest.raises(SutureError, match="not the project's own"):
            copy.reset({tmp_path.parent / "outside": b""})


def test_a_copy_that_a_run_turned_into_a_link_is_not_cleared_through_it(tmp_path, opened):
    make(tmp_path, FILES)
    with opened(tmp_path) as copy:
        shutil.rmtree(copy.layer)
        copy.layer.symlink_to(tmp_path)
        with pytest.raises(SutureError, match="link"):
            copy.reset({})
    assert texts(tmp_path) == FILES


def test_an_editable_install_loads_the_candidate(tmp_path, opened):
    make(tmp_path, {"src/pkg.py": "X = 'old'"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    (next(tmp_path.glob(".venv/lib/*/site-packages")) / "pkg.pth").write_text(f"{tmp_path}/src")
    with opened(tmp_path) as copy:
        copy.reset({tmp_path / "src/pkg.py": b"X = 'new'"})
        command = ".venv/bin/python -c 'import pkg; print(pkg.X, pkg.__file__)'"
        assert reports.run(copy, command, tmp_path, timeout=60).text == f"new {tmp_path}/src/pkg.py"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_a_linked_workspace_loads_the_candidate(tmp_path, opened):
    make(tmp_path, {"packages/a/index.js": "console.log('old')"})
    (tmp_path / "node_modules/@own").mkdir(parents=True)
    (tmp_path / "node_modules/@own/a").symlink_to(tmp_path / "packages/a")
    with opened(tmp_path) as copy:
        new = {tmp_path / "packages/a/index.js": b"console.log('new')"}
        assert shell(copy, "node -r @own/a -e ''", new).output == "new\n"


def test_the_copy_is_removed_after_a_kill(tmp_path):
    code = (
        "import os, pathlib; from suture.running.copy import Copy\n"
        "copy = Copy(pathlib.Path.cwd(), (), {}); print(copy.layer, flush=True); os._exit(9)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    home, deadline = Path(done.stdout.strip()).parents[1], time.monotonic() + 30
    while home.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert home.name.startswith("suture-") and not home.exists()


@needs_confinement
@pytest.mark.skipif(not shutil.which("setpriv") or os.geteuid(), reason="is for a run by root")
def test_a_user_with_no_privileges_is_confined_too(tmp_path, home):
    make(tmp_path, FILES)
    code = (
        "import os, pathlib; from suture.running.copy import Copy\n"
        "copy = Copy(here := pathlib.Path.cwd(), (), {}); copy.reset({})\n"
        "print(copy.run('rm -r sub a.txt && echo gone; touch ~/new', here, 60, os.environ).output)"
    )
    command = ["setpriv", "--bounding-set=-all,+setfcap", sys.executable, "-c", code]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "gone" in done.stdout and "denied" in done.stdout, done.stderr
    assert texts(tmp_path) == FILES and not (home / "new").exists()
