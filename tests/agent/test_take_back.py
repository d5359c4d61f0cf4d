import subprocess
import sys

import pytest
from support.chat import BOX, FILES, call, openai_says, talking, write_files
from support.servers import serving

from suture.agent.control import Halt
from suture.source import unfinished

BOTH = [
    call("edit", path="box.py", old="+", new="*"),
    call("edit", path="notes.txt", old="one", new="1"),
]


def stopped(root, *steps, **options):
    with talking(root, *steps, Halt("Stopped."), **options) as talk:
        assert not talk.session.ask("Go.", all_or_nothing=True).ok
    return talk


def kept(root):
    return ["*" in (root / "box.py").read_text(), "1" in (root / "notes.txt").read_text()]


def test_an_unfinished_run_is_taken_back_whole_after_a_command_that_changed_nothing(tmp_path):
    talk = stopped(tmp_path, *BOTH, call("shell", command="cat box.py > new.log"))
    assert kept(tmp_path) == [False, False]
    assert "were taken back" in talk.shown.notes[-1]


@pytest.mark.parametrize("command", ["echo >> box.py", "echo >> app.py", "rm app.py"])
@pytest.mark.parametrize("at", [0, 2])
def test_nothing_is_taken_back_if_a_command_made_a_part_of_the_change(tmp_path, command, at):
    steps = [*BOTH[:at], call("shell", command=command), *BOTH[at:]]
    talk = stopped(tmp_path, *steps, files={**FILES, "app.py": ""})
    assert kept(tmp_path) == [True, True]
    assert talk.shown.notes[-1].startswith("Nothing was taken back")


def test_nothing_is_taken_back_if_the_user_saved_one_of_the_files(tmp_path, home):
    def save():
        (tmp_path / "box.py").write_text(BOX.replace("+", "*") + "mine = 1\n")
        return call("ls")

    assert stopped(tmp_path, *BOTH, save).shown.notes[-1].startswith("Nothing was taken back")
    assert kept(tmp_path) == [True, True]
    assert not list(home.rglob("*.diff"))


def test_each_run_of_a_conversation_saves_a_diff_of_its_own(tmp_path, home):
    first = stopped(tmp_path, BOTH[0])
    stopped(tmp_path, BOTH[1], resume=first.session.history.transcript)
    assert sorted(it.read_text().count("+++ b/box.py") for it in home.rglob("*.diff")) == [0, 1]


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "--binary", "-p1", "-i"]])
def test_a_saved_diff_applies_whatever_the_names_encodings_and_line_ends(tmp_path, home, tool):
    files = {
        "latin.py": "# coding: latin-1\nname = 'é'\nold = 1\n".encode("latin-1"),
        "é b.txt": b"\xef\xbb\xbfold\r\n\x0c\r\nend",
        "mac.txt": b"old\rb\r",
    }
    edits = [call("edit", path=name, old="old", new="new") for name in files]
    new = {"pkg/__init__.py": "", "pkg/a.txt": "a\r\n"}
    writes = [call("write", path=name, content=text) for name, text in new.items()]
    stopped(tmp_path, [*edits, *writes], files=files)
    assert {name: (tmp_path / name).read_bytes() for name in files} == files
    subprocess.run([*tool, next(home.rglob("*.diff"))], cwd=tmp_path, check=True, input=b"")
    after = {name: data.replace(b"old", b"new") for name, data in files.items()}
    after |= {name: text.encode() for name, text in new.items()}
    assert {name: (tmp_path / name).read_bytes() for name in after} == after


def test_a_request_at_work_or_ended_is_not_reported_as_killed(tmp_path):
    def look():
        assert not list(unfinished.reports(tmp_path))
        return "Done."

    with talking(tmp_path, *BOTH, look) as talk:
        assert talk.ask().ok
    look()


@pytest.mark.skipif(sys.platform == "win32", reason="uses kill")
def test_after_a_kill_the_next_command_names_the_writes_once(tmp_path):
    def suture(*arguments):
        command = [sys.executable, "-m", "suture", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr

    write_files(tmp_path, FILES)
    calls = [("edit", BOTH[0]["args"]), ("shell", {"command": "kill -9 $PPID"})]
    with serving(openai_says(calls=calls)) as server:
        suture("run", "Go.", "--yes", "--model", "openai:big", "--url", server.url)
    assert "its writes to box.py are still there" in suture("outline", "box.py")
    assert not list(unfinished.reports(tmp_path))
