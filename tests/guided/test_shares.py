"""A request about several definitions gives each its own part, and nothing of the others'."""

import pytest
from support.replies import sure

from suture.errors import Refused
from suture.guided.write import Declined

FILES = {
    "a.py": "def low(xs):\n    return min(xs)\n\n\nA = 1\n",
    "b.py": "def high(xs):\n    return max(xs)\n\n\nB = 1\n",
}
LOW, HIGH = "def low(xs):\n    return abs(min(xs))", "def high(xs):\n    return int(max(xs))"
BOTH = {
    "a.py": FILES["a.py"].replace("min(xs)", "abs(min(xs))"),
    "b.py": FILES["b.py"].replace("max(xs)", "int(max(xs))"),
}
ASKED = "low() is never negative, and high() gives a Number"
PLAN = "edit low; edit high", "change"
PARTS = "low() is never negative", "high() gives a Number"


def test_each_writer_is_shown_only_its_own_part(run):
    assert run(FILES, ASKED, *PLAN, *PARTS, LOW, HIGH) == BOTH
    assert run.asked(4).endswith(f"Request: {PARTS[0]}") and "high" not in run.asked(4)
    assert run.asked(5).endswith(f"Request: {PARTS[1]}")


@pytest.mark.parametrize(
    "second", ["high() gives a", "high() gives a whole Number", "gives a Number high_", ""]
)
def test_parts_that_lose_or_add_a_word_are_not_used(run, second):
    assert run(FILES, ASKED, *PLAN, PARTS[0], second, LOW, HIGH) == BOTH
    assert all(run.asked(number).endswith(f"Request: {ASKED}") for number in (4, 5))


def test_a_reply_s_copy_of_another_file_s_definition_goes_nowhere(run):
    whole = f"{LOW}\n{HIGH}"
    assert run(FILES, ASKED, *PLAN, ASKED, ASKED, whole, whole) == BOTH


def test_a_further_step_is_kept_if_the_model_gives_it_a_wrong_owner(run):
    assert run(FILES, ASKED, "edit low; edit low.high", "change", *PARTS, LOW, HIGH) == BOTH


@pytest.mark.parametrize(
    ("asked", "word"),
    [
        ("low() is never negative, and high gives 2", []),
        ("high gives 2, and low() is never negative", [sure("name", 0.95)]),
    ],
)
def test_a_method_that_a_plain_word_names_is_changed_beside_a_function(run, asked, word):
    box = "class Box:\n    def high(self):\n        return 1\n"
    new = "def high(self):\n    return 2"
    made = run({**FILES, "b.py": box}, asked, *word, *PLAN, asked, asked, LOW, new)
    assert made == {**BOTH, "b.py": box.replace("1", "2")}
    assert ("method Box.high" in run.asked(len(word))) == bool(word)


def test_the_model_says_which_of_two_files_gains_which_definition(run):
    plan = (
        "add function one; add function two",
        "add function one to a.py",
        "add function two to b.py",
    )
    asked = "add one(x) to a.py and two(x) to b.py"
    made = run(FILES, asked, *plan, "def one(x):\n    return x", "def two(x):\n    return 2 * x")
    assert "def one" in made["a.py"] and "def two" in made["b.py"]


def test_an_import_of_the_new_definition_itself_is_not_supplied(run):
    new = "export function two(x) {\n  return 2 * x;\n}\n"
    reply = f"// m.js\nimport {{ two }} from './two';\n{new}"
    old = "export function one() {}\n"
    assert run({"m.js": old}, "add two(x)", "add function two", reply) == {"m.js": f"{old}\n{new}"}


def test_a_return_that_cuts_off_the_rest_goes_back(run):
    dead = "def low(xs):\n    return 0\n    return min(xs)"
    with pytest.raises(Declined, match="after `return 0` can never run"):
        run(FILES, "low() starts from 0", "edit low", dead, dead, dead)


def test_each_file_s_docstring_is_written_from_its_own_part(run):
    parts = "document a.py as lows", "document b.py as highs"
    asked, plan = "document a.py as lows, b.py as highs", "document a.py; document b.py"
    made = run(FILES, asked, plan, *parts, "Lows.", "Highs.")
    assert made["b.py"].startswith('"""Highs."""') and "a.py" not in run.asked(4)


def test_a_further_place_that_only_the_request_s_words_name_is_asked_about(run):
    files = {**FILES, "c.py": "MOST_ROWS = 5\n"}
    with pytest.raises(Refused, match=r"which code is meant\. Nearest: MOST_ROWS"):
        run(files, "low() is never negative; most rows is 9", "edit low; edit MOST_ROWS", "change")


def test_a_second_reading_of_one_step_does_not_drop_another_file_in_silence(run):
    replies = "polish a.py; polish b.py", "edit a.py", f"{LOW}\nA = 1"
    with pytest.raises(Declined, match=r"lacks the planned step `edit b\.py`"):
        run(FILES, "no negatives in a.py and b.py", *replies)
