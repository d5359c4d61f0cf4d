import subprocess
import sys


def suture(folder, *args):
    command = [sys.executable, "-m", "suture", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


def test_rename_shows_its_diff_and_writes_it_unless_it_is_a_dry_run(tmp_path):
    file = tmp_path / "m.py"
    file.write_text("def f():\n    return f\n")
    assert "+def g():" in suture(tmp_path, "rename", "m.py", "f", "g", "--dry-run").stdout
    assert "def f" in file.read_text()
    assert suture(tmp_path, "rename", "m.py", "f", "g").returncode == 0
    assert file.read_text() == "def g():\n    return g\n"


def test_a_refusal_lists_the_place_and_names_the_override(tmp_path):
    (tmp_path / "m.py").write_text("class A:\n    def f(self, other):\n        other.f()\n")
    done = suture(tmp_path, "rename", "m.py", "A.f", "g")
    assert done.returncode == 1
    assert "m.py:3: other.f()" in done.stderr
    assert "--allow uses" in done.stderr
