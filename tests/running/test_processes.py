import subprocess
import sys
import time

import psutil
import pytest

from suture.running import processes


def ended(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_a_flood_of_output_keeps_only_its_start_and_end(tmp_path):
    done = processes.run("echo first; yes | head -c 20000000; echo last; exit 3", tmp_path, 60)
    assert (done.status, done.output[:5], done.output[-5:]) == (3, "first", "last\n")
    assert len(done.output) < 3 * processes.KEPT_BYTES


def test_a_timeout_ends_even_a_daemon(tmp_path):
    done = processes.run("setsid sleep 60 & echo $!; sleep 60", tmp_path, 0.5)
    assert (done.status, done.limit) == (None, "did not finish in 0.5 s")
    assert ended(int(done.output))


def test_memory_is_limited(tmp_path):
    code = "import time; kept = b'x' * 2**27; time.sleep(60)"
    done = processes.run([sys.executable, "-c", code], tmp_path, 60, memory=2**26)
    assert done.limit == "used more than 64 MiB of memory"


@pytest.mark.parametrize("command", ["no-such-program x", ["no-such-program"]])
def test_a_missing_program_is_told_from_a_failure(tmp_path, command):
    assert processes.run(command, tmp_path, 60).not_found


def test_a_command_gets_no_input(tmp_path):
    assert processes.run("cat", tmp_path, 60).status == 0


def test_a_command_ends_when_suture_is_killed_outright(tmp_path):
    code = (
        "from suture.running.processes import run\n"
        "run('echo $$ > tmp; mv tmp pid; sleep 60', '.', 60)"
    )
    parent = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path)
    while not (tmp_path / "pid").exists() and parent.poll() is None:
        time.sleep(0.02)
    parent.kill()
    parent.wait()
    assert ended(int((tmp_path / "pid").read_text()))
