import subprocess
import sys


def suture(folder, *args):
    command = [sys.executable, "-m", "suture", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


def test_move_makes_a_new_module(tmp_path):
    (tmp_path / "m.py").write_text("A = 1\nB = 2\n")
    assert "+B = 2" in suture(tmp_path, "move", "m.py", "B", "--to", "n.py").stdout
    assert (tmp_path / "m.py").read_text() == "A = 1\n"
    assert (tmp_path / "n.py").read_text() == "B = 2\n"


def test_move_with_no_destination_is_wrong_usage(tmp_path):
    done = suture(tmp_path, "move", "m.py", "B")
    assert (done.returncode, "--to FILE" in done.stderr) == (2, True)
