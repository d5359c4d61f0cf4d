import json
import subprocess
import sys

import pytest
from support.projects import command, make, suture

SOURCE = "class Box:\n    def size(self):\n        return 1\n"


@pytest.fixture
def folder(tmp_path):
    make(tmp_path, {".git/HEAD": "", "pkg/box.py": SOURCE, "notes.md": "# Notes"})
    return tmp_path / "pkg"


def test_outline_show_apply_and_undo_work_from_any_folder_of_the_project(folder):
    assert suture(folder, "outline", "box.py").stdout == (
        "1-3  Box       class Box\n2-3  Box.size  def size(self)\n"
    )
    assert len(json.loads(suture(folder, "outline", "box.py", "--json").stdout)["symbols"]) == 2
    shown = suture(folder, "show", "box.py", "Box.size").stdout
    body = "\ufeff" + shown.replace("1", "2").replace("\n", "\r\n")
    done = suture(folder, "apply", "box.py", "replace", "Box.size", "--body", "-", stdin=body)
    assert done.stdout.startswith("--- a/pkg/box.py")
    assert (folder / "box.py").read_bytes().decode() == SOURCE.replace("1", "2")
    assert suture(folder.parent, "undo").stdout == "Undid in pkg/box.py: replace Box.size\n"
    assert (folder / "box.py").read_text() == SOURCE


def test_a_refusal_names_the_flag_that_overrides_it(folder):
    arguments = "apply", "box.py", "add_member", "Box", "--body", "-"
    refused = suture(folder, *arguments, stdin="LIMIT = later")
    assert refused.returncode == 1 and "--allow undefined" in refused.stderr
    assert suture(folder, *arguments, "--allow", "undefined", stdin="LIMIT = later").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        ("outline absent.py", 2, "does not exist"),
        ("outline .", 2, "folder"),
        ("outline ../notes.md", 1, "plain text"),
        ("show box.py Box.sise", 1, "Nearest: Box.size"),
        ("apply box.py replace Box.size", 2, "--body"),
        ("apply box.py replace Box.size --body absent.txt", 2, "absent.txt"),
        ("apply box.py mend Box.size", 2, "insert_after"),
        ("undo", 1, "nothing to undo"),
    ],
)
def test_a_mistake_gets_its_status_and_a_message_on_stderr(folder, arguments, status, says):
    done = suture(folder, *arguments.split())
    assert (done.returncode, done.stdout) == (status, "") and says in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["rename", "box.py", "Box", "Crate"], 0, "+class Crate"),
        (["edit", "rename Box to Crate"], 1, "No answer"),
        (["run", "-"], 2, "Say what to do"),
    ],
)
def test_a_closed_standard_input_counts_as_an_empty_one(folder, arguments, status, says):
    closing = ["sh", "-c", 'exec "$@" <&-', "sh", *command(*arguments)]
    done = subprocess.run(closing, cwd=folder, capture_output=True, text=True)
    assert done.returncode == status and says in done.stdout + done.stderr


def test_text_from_a_file_cannot_control_the_terminal(folder):
    (folder / "box.py").write_text("A = '\x1b[2J'\n")
    assert "'\\x1b[2J'" in suture(folder, "outline", "box.py").stdout


def test_help_and_the_main_job_import_nothing_heavy():
    code = (
        "import sys, suture.cli.main as m; m.build_app(); print(*sys.modules);"
        "import suture.cli.editing; print(*sys.modules)"
    )
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    for_help, for_edit = ({name.partition(".")[0] for name in line.split()} for line in lines)
    assert not for_help & {"pyflakes", "msgspec", "filelock", "httpx"}
    assert not for_edit & {"langchain", "langchain_core", "jedi", "numpy", "pydantic"}
