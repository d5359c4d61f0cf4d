"""The callers of a changed function, on a scripted model."""

import pytest
from support.projects import make

from suture.errors import Refused
from suture.guided import callers
from suture.guided.pipeline import propose
from suture.models.scripted import ScriptedModel

FILES = {
    "fees.py": """
        def fee(days, rate):
            return days * rate


        def weekly(rate):
            return fee(7, rate)


        class Desk:
            def fee(self, days, rate):
                return 0

            def close(self):
                return self.fee(1, 2)
    """,
    "bills.py": """
        import fees


        def bill(days):
            return fees.fee(days, 2) + 1
    """,
    "fees.js": """
        function late(days) {
          return days * 2;
        }
    """,
}
NO_RATE = "(days):\n    return days * 2"


def run(root, request, *replies, files=FILES, path="fees.py"):
    model = ScriptedModel(replies)
    proposal = propose(make(root, files), model, request, [path])
    assert not model.replies
    return proposal, {it.path.name: it.after.decode() for it in proposal.change.files}


@pytest.mark.parametrize(
    ("clause", "how"),
    [
        (" and update the callers", ""),
        (", then fix all of its call sites accordingly.", ""),
        (". Also update the callers of fee to pass 3", "to pass 3"),
        ("; adjust the uses of it", ""),
    ],
)
def test_a_closing_clause_about_callers_is_split_off(clause, how):
    assert callers.split(f"drop rate from fee{clause}") == ("drop rate from fee", how)


@pytest.mark.parametrize(
    "text", ["in bill, fix the calls to fee", "update the callers", "let fee update its callers"]
)
def test_other_talk_of_calls_is_left_whole(text):
    assert callers.split(text) == (text, None)


def test_calls_that_a_new_signature_breaks_are_named(tmp_path):
    proposal, files = run(tmp_path, "remove the rate parameter from fee, use 2", NO_RATE)
    assert list(files) == ["fees.py"]
    assert proposal.warnings == ("Calls that no longer fit fee: bills.py:5, fees.py:6.",)


def test_swapped_parameters_break_calls_by_position(tmp_path):
    reply = "(rate, days):\n    return days * rate"
    proposal, _ = run(tmp_path, "swap the order of the parameters of fee", reply)
    assert "no longer fit fee: bills.py:5, fees.py:6" in proposal.warnings[0]


def test_callers_are_updated_in_every_file_and_a_namesake_is_not(tmp_path):
    proposal, files = run(
        tmp_path,
        "remove the rate parameter from fee, use 2, and update the callers",
        NO_RATE,
    )
    assert "fees.fee(days) + 1" in files["bills.py"]
    assert "return fee(7)\n" in files["fees.py"] and "self.fee(1, 2)" in files["fees.py"]
    assert not proposal.warnings


@pytest.mark.parametrize(
    ("header", "before", "after"),
    [
        ("(rate, days)", "fee(7, r)", "fee(r, 7)"),
        ("(rate, days)", "fee(7, rate=r)", "fee(days=7, rate=r)"),
        ("(rate)", "fee(days=7, rate=r)", "fee(rate=r)"),
        ("(days)", "f'é {fee((7), r):.2f}'", "f'é {fee(7):.2f}'"),
    ],
)
def test_code_refits_a_call_whose_arguments_carry_over(tmp_path, header, before, after):
    code = "def fee(days, rate):\n    return 1\n\n\nr = 2\nprint({})\n"
    request = "remove or reorder the parameters of fee, and update the callers"
    given = {"fees.py": code.format(before)}
    proposal, files = run(tmp_path, request, f"{header}:\n    return 1", files=given)
    assert files["fees.py"] == code.format(after).replace("(days, rate)", header)
    assert not proposal.warnings


CAP = (
    "give fee a required cap parameter and fix its callers",
    "(days, rate, cap):\n    return min(days * rate, cap)",
)


def test_two_calls_on_a_line_are_left_to_the_model_together(tmp_path):
    code = "def fee(a, b):\n    return a - b\n\n\ndef both():\n    return fee(1, 2) + fee(3, 4)\n"
    request = "swap the parameters of fee and update the callers"
    replies = "(b, a):\n    return a - b", "    return fee(2, 1) + fee(4, 3)"
    proposal, files = run(tmp_path, request, *replies, files={"fees.py": code})
    assert "fee(2, 1) + fee(4, 3)" in files["fees.py"] and not proposal.warnings


def test_a_recursive_call_that_the_model_has_swapped_is_not_swapped_back(tmp_path):
    code = "def gcd({}):\n    return gcd({}) if b else a\n"
    reply = "(b, a):\n    return gcd(a % b, b) if b else a"
    given = {"fees.py": code.format("a, b", "b, a % b")}
    request = "swap the parameters of gcd and update the callers"
    proposal, files = run(tmp_path, request, reply, files=given)
    assert (files["fees.py"], proposal.warnings) == (code.format("b, a", "a % b, b"), ())


def test_a_broken_caller_that_the_model_leaves_declines_the_whole_request(tmp_path):
    same = "    return fees.fee(days, 2) + 1"
    with pytest.raises(Refused, match="change bill"):
        run(tmp_path, *CAP, same, same)


def test_the_model_may_change_only_the_arguments_of_a_broken_call(tmp_path):
    replies = (f"    return fees.fee(days, 2, 9){rest}" for rest in (" * 2", " + 1"))
    proposal, files = run(tmp_path, *CAP, *replies, "    return fee(7, rate, 9)")
    assert "fees.fee(days, 2, 9) + 1" in files["bills.py"] and not proposal.warnings


def test_an_optional_parameter_needs_no_caller_changed(tmp_path):
    request = "add a bonus=0 parameter to fee, added to the result, and update the callers"
    proposal, files = run(tmp_path, request, "=0):\n    return days * rate + bonus")
    assert (list(files), proposal.warnings) == (["fees.py"], ())


def test_a_caller_may_stay_when_only_the_result_changed(tmp_path):
    proposal, _ = run(
        tmp_path,
        "fee should round its result; update the callers",
        "    return round(days * rate)",
        "    return fees.fee(days, 2) + 1",
        "    return fee(7, rate)",
    )
    assert [note.split()[2] for note in proposal.warnings] == ["bill", "weekly"]


def test_a_broken_call_outside_any_function_is_declined(tmp_path):
    files = {"fees.py": "def fee(days, rate):\n    return days * rate\n\n\nprint(fee(1, 2))\n"}
    with pytest.raises(Refused, match=r"fees\.py:5 is in no function"):
        run(tmp_path, *CAP, files=files)


@pytest.mark.parametrize(
    ("request_", "path"),
    [
        ("late should triple the days, and update the callers", "fees.js"),
        ("add a function daily_fee(days) and update the callers to use it", "fees.py"),
    ],
)
def test_callers_that_cannot_be_found_are_declined_before_the_model_writes(
    tmp_path, request_, path
):
    with pytest.raises(Refused, match="which callers"):
        run(tmp_path, request_, path=path)


def test_a_changed_function_may_then_be_renamed(tmp_path):
    request = "make weekly use 5 days, then rename weekly to work_week"
    _, files = run(tmp_path, request, "    return fee(5, rate)")
    assert "def work_week(rate):\n    return fee(5, rate)" in files["fees.py"]
