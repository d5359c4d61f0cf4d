from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suture.guided.asking import Rejected
from suture.guided.view import View
from suture.source.search import focus
from suture.source.search.request import Request

LINES = [
    "\tdef f(self):",
    "\t\t# Why.",
    "\t\ta = 'one'  # first",
    "",
    "\t\tb = 2",
    "\t\tc = 3",
    "\t\treturn a",
]


def view(folded=()):
    return View(LINES, {1, 3}, folded, unit="\t")


def test_the_model_sees_plain_code_at_the_margin():
    assert view({4, 5}).text == "def f(self):\n    a = 'one'  # first\n    ...\n    return a"


def test_copied_lines_keep_their_bytes_and_hidden_ones_return():
    reply = 'def f(self):\n    a="one"\n    ...\n    return a * 2'
    assert view({4, 5}).merge(reply) == "\n".join([*LINES[:-1], "\t\treturn a * 2"])


def test_hidden_and_folded_lines_follow_a_block_that_is_indented():
    reply = "def f(self):\n    with self:\n        a = 'one'\n        ...\n    return a"
    inside = [line and f"\t{line}" for line in LINES[1:6]]
    assert view({4, 5}).merge(reply).split("\n") == [LINES[0], "\t\twith self:", *inside, LINES[6]]


def test_a_fold_that_the_model_drops_is_kept_and_one_it_fills_is_rejected():
    assert view({4, 5}).merge("def f(self):\n    a = 'one'\n    return a") == "\n".join(LINES)
    with pytest.raises(Rejected, match="Copy it"):
        view({4, 5}).merge("def f(self):\n    a = 'one'\n    guess = 1\n    return a")


def test_a_change_of_spacing_inside_a_string_is_a_change():
    assert View(["SEP = ','"], ()).merge("SEP = ', '") == "SEP = ', '"


code_lines = st.lists(st.sampled_from(["    x = 1", "    if x:", "        y = 'a'", "", "    # c"]))


@given(code_lines, st.sets(st.integers(1, 30)))
def test_a_reply_that_copies_the_view_changes_nothing(body, folded):
    lines = ["def f():", *body]
    hidden = {n for n, line in enumerate(lines) if line.strip() in ("", "# c")}
    whole = View(lines, hidden, folded)
    assert whole.merge(whole.text) == "\n".join(lines)


@given(code_lines, code_lines, st.sets(st.integers(1, 30)))
def test_no_reply_repeats_a_comment_or_loses_a_folded_line(body, written, folded):
    lines = [f"{line}{n}" if "#" in line or n in folded else line for n, line in enumerate(body, 1)]
    hidden = {n for n, line in enumerate(lines, 1) if line.strip()[:1] in ("", "#")}
    reply = [line.replace("# c", "...") for line in written]
    with suppress(Rejected):
        merged = View(["def f():", *lines], hidden, folded).merge("\n".join(["def f():", *reply]))
        counts = Counter(line.strip() for line in merged.split("\n"))
        assert all(counts[line.strip()] <= 1 for line in lines if "#" in line)
        assert all(counts[it.strip()] == 1 for n, it in enumerate(lines, 1) if n in folded - hidden)


def test_focus_shows_the_matching_statement_and_the_blocks_around_it():
    filler = [f"        step_{n}(row)" for n in range(60)]
    lines = ["def f(rows):", "    for row in rows:", *filler, "        warn('late')", *filler]
    shown = focus.relevant(lines, (), 1, Request("say 'overdue' instead of 'late'"), 18)
    assert {0, 1, 62} <= shown and len(shown) <= 18
    assert focus.relevant(lines, (), 1, Request("be quieter"), 18) == set()


def test_what_is_a_comment_in_one_language_is_code_in_another():
    assert View(["n = a // 2"], ()).merge("n = a // 3") == "n = a // 3"
    assert View(["n = a; // two"], (), comment="//").merge("n = a;") == "n = a; // two"


def test_an_escape_in_a_string_does_not_hide_a_change():
    assert View([r"s = 'a\' # b'"], ()).merge(r"s = 'a\' # c'") == r"s = 'a\' # c'"


def test_a_fold_that_the_model_makes_itself_keeps_the_lines_that_it_stands_for():
    reply = "def f(self):\n    a = 1\n    b = 2\n    ...\n    return a\n    ..."
    assert view({5}).merge(reply).split("\n")[3:] == LINES[3:]


TABLE = ["T = {", "    'a': 1,", "    'b': 2,", "    'c': 3,", "}"]


def test_an_entry_that_takes_the_place_of_a_fold_joins_the_table():
    merged = View(TABLE, (), {2, 3}).merge("T = {\n    'a': 1,\n    'z': 9,\n}")
    assert merged.split("\n") == [*TABLE[:2], "    'z': 9,", *TABLE[2:]]


def test_a_guess_at_the_entries_of_a_fold_is_rejected():
    with pytest.raises(Rejected):
        View(TABLE, (), {2, 3}).merge("T = {\n    'a': 1,\n    'b': 2,\n}")


def test_a_fold_that_the_model_drops_is_not_taken_for_one_at_another_depth():
    lines = ["def f(a):", "    if a:", "        log(a)", "        return 1", "    a()", "    b()"]
    merged = View(lines, (), {2, 4, 5}).merge("def f(a):\n    if a:\n        return 2\n    ...")
    assert merged == "\n".join(lines).replace("return 1", "return 2")
