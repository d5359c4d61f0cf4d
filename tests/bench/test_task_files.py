import json
import shutil

import msgspec
import pytest

from suture.bench import task_files
from suture.bench.task_files import Task
from suture.errors import SutureError

ONE, TWO = "def f():\n    return 1\n", "def f():\n    return 2\n"
TASK = Task("Set/1", "python", "f should return 2", ONE, TWO, "assert f() == 2")
LINE = msgspec.json.encode(TASK)


@pytest.mark.parametrize(
    ("left", "verdict"),
    [
        (ONE, "declined"),
        (TWO, "right"),
        (ONE + "\n", "wrong"),
        (ONE + "raise SystemExit\n", "wrong"),
        (None, "wrong"),
    ],
)
def test_the_hidden_test_judges_what_was_left(tmp_path, left, verdict):
    file = task_files.prepare(TASK, tmp_path)
    file.unlink() if left is None else file.write_bytes(left.encode())
    assert task_files.judge(TASK, tmp_path) == verdict


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_a_failed_console_assert_is_a_failure():
    task = Task("1", "javascript", "2", "let n = 1", "let n = 2", "console.assert(n === 2)")
    assert task_files.is_sound(task)


@pytest.mark.parametrize("fault", [{"after": ONE}, {"before": TWO}])
def test_a_task_is_unsound_if_its_test_cannot_tell_before_from_after(fault):
    assert not task_files.is_sound(msgspec.structs.replace(TASK, **fault))


def test_a_file_saved_by_an_editor_and_with_more_fields_reads_the_same(tmp_path):
    line = json.dumps(msgspec.to_builtins(TASK) | {"example": ""}).encode()
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbf" + line + b"\r\n\r\n")
    assert task_files.load(tmp_path / "a") == [TASK]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no task"),
        (LINE + b"\n{", "line 2, is not a task"),
        (LINE.replace(b"python", b"cobol"), "cobol"),
        (LINE + b"\n" + LINE, "repeats the id Set/1"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, data, message):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(SutureError, match=message):
        task_files.load(tmp_path / "a")
