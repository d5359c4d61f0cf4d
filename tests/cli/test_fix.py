"""`suture fix` from the shell. The model is a stand-in that has nothing to add."""

import contextlib
import json
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support.projects import command, make, suture
from support.servers import as_json, ollama_says, serving

BEFORE = "def area(w, h):\n    return w / h\n"
AFTER = BEFORE.replace("/", "*")
TEST = """
    import unittest
    from m import area

    class Area(unittest.TestCase):
        def test_oblong(self):
            self.assertEqual(area(3, 4), 12)
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    make(tmp_path, {"m.py": BEFORE, "test_m.py": TEST})
    with serving(
        respond=lambda it: ollama_says("?") if "chat" in it.path else as_json({})
    ) as server:
        monkeypatch.setenv("SUTURE_MODEL", "ollama:stand-in")
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield tmp_path / "m.py"


def test_a_change_that_nothing_seconds_is_shown_but_not_written_unseen(file):
    weak = TEST.replace("assertEqual(area(3, 4), 12)", "assertTrue(area(3, 4) > 11)")
    make(file.parent, {"test_m.py": weak})
    done = suture(file.parent, "fix", "--yes")
    assert (done.returncode, file.read_text()) == (1, BEFORE) and "one assertion" in done.stderr
    assert suture(file.parent, "fix", stdin="y\ny\n").returncode == 0 and file.read_text() == AFTER


def test_the_tests_are_found_and_the_fix_is_recorded_and_can_be_undone(file):
    result = json.loads(suture(file.parent, "fix", "--yes", "--json").stdout)
    assert (result["ok"], result["techniques"], file.read_text()) == (True, ["mechanical"], AFTER)
    with open(result["transcript"]) as lines:  # noqa: PTH123
        assert "Technique: mechanical" in json.loads(list(lines)[-1])["message"]
    assert "nothing to fix" in suture(file.parent, "fix", "--yes").stdout
    assert suture(file.parent, "undo").returncode == 0 and file.read_text() == BEFORE


def test_a_written_fix_is_recorded_as_accepted_though_no_one_reads_the_output(file, home):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    test = f"{shlex.quote(sys.executable)} -m unittest"
    with subprocess.Popen(command("fix", "--test", test), cwd=file.parent, **pipes) as process:
        shown = b""
        while b"Apply?" not in shown and (more := process.stderr.read1()):
            shown += more
        process.stderr.close()
        process.stdin.write(b"y\n")
    [transcript] = home.glob("suture/state/transcripts/*.jsonl")
    outcome = json.loads(transcript.read_text().splitlines()[-1])
    assert (outcome["status"], file.read_text()) == ("accepted", AFTER)


def test_nothing_is_run_without_consent(file):
    (file.parent / "test_a.py").write_text("open('ran', 'w')  # TestCase")
    done = suture(file.parent, "fix", stdin="n\n")
    assert done.returncode == 1 and "-m unittest`?" in done.stderr
    assert not (file.parent / "ran").exists()


def test_a_project_without_tests_is_wrong_usage(tmp_path):
    assert suture(tmp_path, "fix", "--yes").returncode == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_in_mid_search_leaves_no_candidate_and_no_process(file, how, tmp_path_factory):
    python, pid = shlex.quote(sys.executable), tmp_path_factory.mktemp("marks") / "pid"
    wait = f"echo $$ > {pid}~; mv {pid}~ {pid}; sleep 60"
    test = f"grep -q / m.py || {{ {wait}; }}; {python} -m unittest"
    process = subprocess.Popen(command("fix", "--yes", "--test", test), cwd=file.parent)
    while not pid.exists() and process.poll() is None:
        time.sleep(0.01)
    shell = psutil.Process(int(pid.read_text()))
    assert file.read_text() == BEFORE
    process.send_signal(how)
    process.wait()
    with contextlib.suppress(psutil.NoSuchProcess):
        deadline = time.monotonic() + 30
        while shell.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
    assert file.read_text() == BEFORE
