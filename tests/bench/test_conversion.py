import json

import pytest

from suture.bench import conversion, task_files
from suture.errors import SutureError

HEAD, ONE, TWO = "def f():\n", "    return 1\n", "    return 2\n"
EDIT_EVAL = {
    "task_id": "EditEval/0",
    "instruction": "Return 2.",
    "input": HEAD + ONE,
    "output": HEAD + TWO,
    "test": "def check():\n    assert f() == 2",
}
HUMAN_EVAL = {
    "task_id": "Python/0",
    "instruction": "Write f.",
    "entry_point": "f",
    "prompt": HEAD,
    "buggy_solution": ONE,
    "canonical_solution": TWO,
    "test": "assert f() == 2",
    "example_test": "",
}


@pytest.fixture
def convert(tmp_path):
    def convert(*lines):
        (tmp_path / "in").write_text("\n".join(map(json.dumps, lines)))
        return conversion.convert(tmp_path / "in", tmp_path / "out")

    return convert


def test_both_sets_become_sound_tasks_and_what_cannot_is_counted(convert, tmp_path):
    fragment, rust = EDIT_EVAL | {"context": "{{Code}}"}, HUMAN_EVAL | {"task_id": "Rust/0"}
    assert convert(EDIT_EVAL, fragment, HUMAN_EVAL, rust) == (2, 2)
    tasks = task_files.load(tmp_path / "out")
    assert [task.request for task in tasks] == ["Return 2.", "Fix bugs in f."]
    assert all(map(task_files.is_sound, tasks))
    with pytest.raises(SutureError, match="exists already"):
        convert(EDIT_EVAL)


@pytest.mark.parametrize("line", [3, [], {"task_id": "a"}])
def test_another_kind_of_file_is_refused_and_nothing_is_written(convert, tmp_path, line):
    with pytest.raises(SutureError, match="line 2, is from neither"):
        convert(EDIT_EVAL, line)
    assert not (tmp_path / "out").exists()
