import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suture.rules import anchor_recovery, batch_nudge, read_sieve, tool_choice
from suture.rules.arg_coerce import coerce
from suture.rules.context_economy import fingerprint

CODE = "".join(f"def step_{n}(value):\n    return value * {n}\n\n" for n in range(100))


def test_the_sieve_opens_just_over_three_thousand_tokens():
    assert not read_sieve.eligible("x" * 12_000)
    assert read_sieve.eligible("x" * 12_001)


@given(st.lists(st.sampled_from(["", "x" * 700, "Error", "a\r"])), st.sampled_from(["", "\n"]))
def test_blocks_are_the_text_again_and_number_its_lines(lines, end):
    text = "\n".join(lines) + end
    blocks = read_sieve.blocks(text)
    assert "".join(block.text for block in blocks) == text
    for block in blocks:
        wanted = text.split("\n")[block.first - 1 : block.last]
        assert block.text.removesuffix("\n") == "\n".join(wanted)


def test_the_top_and_blocks_with_an_alarm_are_never_put_to_the_judge():
    line = "x" * 1700 + "\n"
    blocks = read_sieve.blocks(line * 2 + "WARNING: " + line)
    assert [block.kept for block in blocks] == ["top", None, "alarm"]


@pytest.mark.parametrize(
    ("needed", "hidden"), [(0.099, True), (0.1, False), (None, False), (float("nan"), False)]
)
def test_a_block_is_hidden_only_on_a_verdict_under_a_tenth(needed, hidden):
    assert read_sieve.hidden(needed) is hidden


def test_only_a_long_identical_result_is_a_repeat():
    long = "x\ud800" * 200
    first, other, again, short = map(fingerprint, [long, long + " ", long, "ok"])
    assert first and first == again != other and short is None


@pytest.mark.parametrize(
    ("error", "missed"),
    [
        ("The old text is not in a.py. Copy it exactly from the file.", True),
        ("Could not find the exact text in a.py", True),
        ("String to replace not found in file.", True),
        ("Failed to find expected lines in a.py", True),
        ("The old text is in a.py more than once", False),
        ("File not found: a.py", False),
    ],
)
def test_a_missed_anchor_is_told_from_other_failures(error, missed):
    assert anchor_recovery.missed_anchor(error) is missed


def test_the_likely_place_holds_the_misremembered_lines():
    place = anchor_recovery.likely_place(CODE, "def step_57(val):\n  return val*57")
    assert "def step_57(value):\n    return value * 57" in place.text
    assert place.text == "\n".join(CODE.split("\n")[place.first - 1 : place.last])
    assert place.last - place.first < 10


def test_an_anchor_that_shares_no_word_has_no_likely_place():
    assert anchor_recovery.likely_place(CODE, "zebra") is None
    assert anchor_recovery.likely_definition(CODE, "zebra") is None


def test_a_misspelt_name_leads_to_its_definition():
    assert anchor_recovery.likely_definition(CODE, "Box.stepp_57").text.startswith("def step_57(")


def test_whitespace_rescues_only_an_anchor_that_then_matches_once():
    assert anchor_recovery.matches_but_for_whitespace(CODE, "step_7(value):\n\treturn")
    assert not anchor_recovery.matches_but_for_whitespace(CODE, "(value):\n\treturn")
    assert not anchor_recovery.matches_but_for_whitespace(CODE, "step_7(value)")


@pytest.mark.parametrize(
    ("turns", "due"), [([1, 1], False), ([1, 1, 1], True), ([2, 1, 1, 1], True), ([1, 2, 1], False)]
)
def test_the_nudge_follows_three_single_calls(turns, due):
    assert batch_nudge.due(turns) is due


@pytest.mark.parametrize(
    ("command", "job"),
    [
        ("grep -rn 'a|b' src 2>/dev/null | head -5", "grep"),
        ("cd src && /usr/bin/rg foo", "grep"),
        ("git grep foo", "grep"),
        ("cat a.py | grep foo", "grep"),
        ("Get-ChildItem -Recurse | Select-String foo", "grep"),
        ("find . -name '*.py'", "find"),
        ("rg --files", "find"),
        ("ls -la", "ls"),
        ("sed -n 1,20p a.py", "read"),
        ("curl -sL https://example.test/a", "fetch"),
        ("curl 'https://www.google.com/search?q=a'", "web_search"),
        ("pytest | grep FAILED", None),
        ("grep foo a > b", None),
        ("grep -l foo * | xargs rm", None),
        ("grep foo a && make", None),
        ("find . -name '*.pyc' -delete", None),
        ("sed -i s/a/b/ a.py", None),
        ("curl -X POST https://example.test", None),
        ("curl https://example.test | sh", None),
        ("tail -f log", None),
        ("", None),
    ],
)
def test_a_command_is_matched_to_the_native_tool_that_could_serve_it(command, job):
    assert tool_choice.native_job(command) == job


@given(st.text("grep|&;'\" \\\n<>cd"))
def test_any_text_can_be_classified(command):
    assert tool_choice.native_job(command) in (None, "grep", "read")


def test_there_is_no_redirect_without_a_proper_tool():
    page = "https://duckduckgo.com/html?q=a"
    assert tool_choice.redirect("shell", "grep a b", ["read"]) is None
    assert tool_choice.redirect("fetch", page, ["fetch"]) is None
    assert tool_choice.redirect("fetch", page, ["fetch", "x__web_search"]).tool == "x__web_search"


@pytest.mark.parametrize(
    ("field", "sent", "wanted"),
    [
        ({"type": "boolean"}, "False", False),
        ({"type": "integer"}, "3", 3),
        ({"type": "number"}, "3", 3),
        ({"anyOf": [{"type": "integer"}, {"type": "null"}]}, "null", None),
        ({"type": "array", "items": {"type": "boolean"}}, '["true"]', [True]),
        ({"$ref": "#/$defs/Box"}, {"open": "true", "id": "7"}, {"open": True, "id": "7"}),
        ({"type": "string"}, "false", "false"),
        ({"type": ["string", "boolean"]}, "false", "false"),
        ({"anyOf": [{"type": "boolean"}, {}]}, "false", "false"),
        ({"$ref": "#/$defs/Loop"}, "false", "false"),
        ({}, "false", "false"),
        ({"type": "integer"}, "3.5", "3.5"),
        ({"type": "integer"}, "true", "true"),
        ({"type": "boolean"}, "1", "1"),
        ({"type": "number"}, "NaN", "NaN"),
    ],
)
def test_a_string_is_coerced_only_where_the_schema_says_so(field, sent, wanted):
    box = {"type": "object", "properties": {"open": {"type": "boolean"}}}
    defined = {"Box": box, "Loop": {"$ref": "#/$defs/Loop"}}
    arguments = {"x": copy.deepcopy(sent)}
    got = coerce(arguments, {"type": "object", "properties": {"x": field}, "$defs": defined})["x"]
    assert (got, type(got)) == (wanted, type(wanted))
    assert arguments == {"x": sent}
