import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.bench import FUNCTION, GUARDED, RIGHT, SAMPLE, TARGET, VALIDATOR

from suture.bench import tools
from suture.bench.conditions.control import unfenced


@pytest.fixture
def file(tmp_path):
    (tmp_path / "target.py").write_text(SAMPLE.source)
    return tmp_path / "target.py"


def test_the_list_has_a_shape_header_and_every_function(file):
    header, listed = tools.list_functions(file).split("\n")
    assert header == "target.py: 100 lines, 4 functions"
    assert json.loads(listed) == [vars(function) for function in SAMPLE.symbols.functions]
    assert tools.get_function(file, TARGET) == FUNCTION


@pytest.mark.parametrize(
    ("task", "op", "body"),
    [("T2", "insert_after", VALIDATOR), ("T3", "replace", GUARDED), ("T4", "delete", None)],
)
def test_an_edit_lands_on_the_lines_that_it_reports(file, task, op, body):
    result = json.loads(tools.apply_edit(file, op, TARGET, body))
    assert (result["ok"], result["error"]) == (True, None)
    assert file.read_text() == RIGHT[task]
    if body:
        lines = file.read_text().splitlines(keepends=True)
        assert "".join(lines[result["new_start_line"] - 1 : result["new_end_line"]]) == body


@pytest.mark.parametrize(
    ("op", "name", "body", "error"),
    [
        ("replace", TARGET, "def f(:", "does not parse"),
        ("replace", TARGET, "def f():\n  return '\0'", "does not parse"),
        ("replace", TARGET, "x = 1", "exactly one function"),
        ("replace", TARGET, VALIDATOR * 2, "exactly one function"),
        ("insert_after", TARGET, "", "exactly one function"),
        ("delete", "absent", None, "no function named"),
    ],
)
def test_a_refused_edit_writes_nothing(file, op, name, body, error):
    assert error in json.loads(tools.apply_edit(file, op, name, body))["error"]
    assert file.read_text() == SAMPLE.source


def test_the_gate_checks_syntax_and_nothing_else(file):
    assert not tools.failed(tools.apply_edit(file, "replace", TARGET, "def other():\n  nope()"))


def test_line_numbers_are_never_kept_between_calls(file):
    tools.apply_edit(file, "delete", SAMPLE.symbols.functions[0].name)
    assert tools.get_function(file, TARGET) == FUNCTION


def test_the_raw_tools_work_by_line_and_check_nothing(file):
    file.write_text("a = 1\n\x0c\nb = 2\n")
    assert tools.find_text(file, " = ") == "1: a = 1\n3: b = 2"
    assert tools.read_lines(file, 3, 99) == "3: b = 2"
    assert json.loads(tools.replace_lines(file, 1, 2, "def (")) == {"ok": True, "error": None}
    assert file.read_text() == "def (\nb = 2\n"


@given(st.integers(-3, 8), st.integers(-3, 8))
def test_a_range_is_replaced_exactly_or_not_at_all(tmp_path_factory, start, end):
    file = tmp_path_factory.getbasetemp() / "range.py"
    file.write_text("1\n2\n3\n4\n5\n")
    refused = tools.failed(tools.replace_lines(file, start, end, ""))
    assert refused != (1 <= start <= end <= 5)
    kept = [str(n) for n in range(1, 6) if refused or not start <= n <= end]
    assert file.read_text().split() == kept


@pytest.mark.parametrize(
    ("reply", "written"),
    [
        ("```python\nx = 1\n```\n", "x = 1\n"),
        ("```\n```python\nx\n```\n```", "```python\nx\n```\n"),
        ("Here:\n```\nx\n```", "Here:\n```\nx\n```"),
        ("```\nx\n", "```\nx\n"),
    ],
)
def test_only_one_fence_around_the_whole_reply_is_removed(reply, written):
    assert unfenced(reply) == written


def test_a_call_is_held_to_its_tools_parameters():
    given = {"op": "delete", "name": "f", "body": None}
    assert tools.checked("apply_edit", given) == given | {"body": ""}
    with pytest.raises(tools.BadCall, match="op: Input should be 'replace'"):
        tools.checked("apply_edit", given | {"op": "move"})
