"""A request about a part of a definition, selected or described, changes only that part."""

import pytest
from support.replies import sure

from suture.errors import Refused
from suture.guided.write import Declined

CODE = "def total(prices):\n    net = sum(prices)\n    print(net)\n    return net\n"
FILES = {"m.py": f"{CODE}\n\nRATE = 1\n"}
QUIET = CODE.replace("    print(net)\n", "")


@pytest.mark.parametrize("plan", ["delete total", "rename total to gone", "move total to b.py"])
def test_one_line_never_takes_its_whole_function_along(run, plan):
    reading = ["change"] * plan.startswith("delete")
    made = run(FILES, "this line should be gone", plan, *reading, QUIET, at=("m.py", 3, 3))
    assert made == {"m.py": FILES["m.py"].replace(CODE, QUIET)}
    assert "The part that is meant: print(net)" in run.asked(-1)


@pytest.mark.parametrize(("asked", "line"), [("remove this", 1), ("get rid of total", 3)])
def test_a_function_goes_if_the_request_or_the_selection_has_its_name(run, asked, line):
    made = run(FILES, asked, "delete total", "delete", at=("m.py", line, line))
    assert made == {"m.py": "RATE = 1\n"}


@pytest.mark.parametrize("chance", [0.6, 0.99])
def test_a_definition_goes_only_if_the_second_reading_is_sure(run, chance):
    reading = sure("delete", chance)
    given = FILES, "delete the print in total", "delete total", reading
    if chance > 0.9:
        assert run(*given) == {"m.py": "RATE = 1\n"}
    else:
        with pytest.raises(Refused, match="isn't certain"):
            run(*given)


def test_no_parameter_is_renamed_that_the_request_does_not_name(run):
    with pytest.raises(Refused, match="doesn't name prices"):
        run(FILES, "in total, call net gross", "rename total.prices to gross", "rename")


@pytest.mark.parametrize("reading", ["keep", "delete"])
def test_statements_that_a_reply_leaves_out_go_only_if_the_request_is_read_so(run, reading):
    first = 'test("a", () => {\n  ok(1);\n});\n'
    second = '\ntest("sums", function () {\n  const n = sum(2);\n  equal(n, 2);\n  end();\n});\n'
    reply = first.replace("1", "2")
    given = {"m.js": first + second}, "m.js: use 2", "edit m.js", reply, reading
    if reading == "delete":
        assert run(*given, "change") == {"m.js": reply}
    else:
        with pytest.raises(Declined, match="left out"):
            run(*given, reply, reply)


def test_an_edit_far_from_the_selection_is_left_to_the_user(run):
    steps = "".join(f"    n += {n}\n" for n in range(9))
    code = f"def count(n):\n{steps}    return n\n"
    near, far = code.replace("n += 1", "n -= 1"), code.replace("n += 8", "n -= 8")
    with pytest.raises(Declined, match="selected lines are unchanged"):
        run({"m.py": code}, "subtract", "edit count", far, far, far, at=("m.py", 2, 2))
    assert run({"m.py": code}, "subtract", "edit count", near, at=("m.py", 2, 2)) == {"m.py": near}


def test_what_is_added_to_a_document_goes_at_the_selection(run):
    files = {"a.md": "- tea\n\nBye.\n"}
    made = run(files, "milk too", "append a.md", "- tea\n- milk", at=("a.md", 1, 1))
    assert made == {"a.md": "- tea\n- milk\n\nBye.\n"}


def test_a_planned_function_that_takes_self_joins_the_class(run):
    files = {"m.py": "class Till:\n    def pay(self):\n        return 1\n"}
    reply = "def pay(self):\n    return self._due()\n\ndef _due(self):\n    return 1"
    made = run(
        files, "make this _due()", "add function _due; edit Till.pay", reply, at=("m.py", 3, 3)
    )
    assert "\n    def _due(self):\n" in made["m.py"]


def test_code_never_removes_half_of_a_block(run):
    code = "def f(x):\n    if x:\n        x += 1\n    else:\n        x = 2\n    return x\n"
    new = code.replace("    else:\n        x = 2\n", "")
    assert run({"m.py": code}, "drop this", "delete f", new, at=("m.py", 4, 4)) == {"m.py": new}


def test_code_removes_a_selection_that_is_surely_to_go(run):
    made = run(FILES, "drop this", "delete total", sure("delete", 0.99), at=("m.py", 3, 3))
    assert made == {"m.py": FILES["m.py"].replace(CODE, QUIET)}
    files = {"a.md": "# A\n\n## B\n\nGone.\n\n## C\n\nKept.\n"}
    made = run(files, "drop this", "delete a.md", sure("delete", 0.99), at=("a.md", 3, 5))
    assert made == {"a.md": "# A\n\n## C\n\nKept.\n"}


@pytest.mark.parametrize("reading", [sure("delete", 0.95), "delete"])
def test_the_model_rewrites_a_selection_of_which_only_a_part_may_be_meant(run, reading):
    replies = "delete total", reading, QUIET
    made = run(FILES, "drop the print", *replies, at=("m.py", 2, 3))
    assert made == {"m.py": FILES["m.py"].replace(CODE, QUIET)}


FAR = """def total(items: Items):
    seen = 0
    rows = sorted(items)
    check(rows)
    log(rows)
    log(items)
    log(seen)
    return sum(rows)
"""


@pytest.mark.parametrize(
    ("asked", "old", "new", "is_kept"),
    [
        ("backwards", "log(seen)", "print(seen)", False),
        ("backwards, and print", "log(seen)", "print(seen)", True),
        ("backwards", "sum(rows)", "sum(rows[1:])", True),
    ],
)
def test_an_edit_far_from_the_selection_stays_only_if_it_may_be_needed(
    run, asked, old, new, is_kept
):
    head = "from a import Items, check, log\n\n\n"
    near = FAR.replace("sorted(items)", "sorted(items)[::-1]")
    reply = near.replace(old, new)
    made = run({"m.py": head + FAR}, asked, "edit total", reply, at=("m.py", 6, 6))
    assert made == {"m.py": head + (reply if is_kept else near)}
