"""The callers of a changed function, on a scripted model."""

import pytest
from support.projects import make

from suture.errors import Refused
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
PLAN = "edit fee; callers fee"
NO_RATE = "def fee(days):\n    return days * 2"


def run(root, request, *replies, files=FILES, path="fees.py"):
    model = ScriptedModel(replies)
    proposal = propose(make(root, files), model, request, [path])
    assert not model.replies
    return proposal, {it.path.name: it.after.decode() for it in proposal.change.files}


def test_calls_that_a_new_signature_breaks_are_mended_unasked(tmp_path):
    _, files = run(tmp_path, "remove rate from fee, use 2", "edit fee", NO_RATE, "delete")
    assert "fees.fee(days) + 1" in files["bills.py"] and "return fee(7)\n" in files["fees.py"]


def test_callers_are_updated_in_every_file_and_a_namesake_is_not(tmp_path):
    proposal, files = run(
        tmp_path,
        "remove the rate parameter from fee, use 2, and update the callers",
        PLAN,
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
    proposal, files = run(tmp_path, request, PLAN, f"def fee{header}:\n    return 1", files=given)
    assert files["fees.py"] == code.format(after).replace("(days, rate)", header)
    assert not proposal.warnings


CAP = (
    "give fee a required cap parameter and fix its callers",
    PLAN,
    "def fee(days, rate, cap):\n    return min(days * rate, cap)",
)


def test_two_calls_on_a_line_are_left_to_the_model_together(tmp_path):
    code = "def fee(a, b):\n    return a - b\n\n\ndef both():\n    return fee(1, 2) + fee(3, 4)\n"
    request = "swap the parameters of fee and update the callers"
    replies = (
        PLAN,
        "def fee(b, a):\n    return a - b",
        "def both():\n    return fee(2, 1) + fee(4, 3)",
    )
    proposal, files = run(tmp_path, request, *replies, files={"fees.py": code})
    assert "fee(2, 1) + fee(4, 3)" in files["fees.py"] and not proposal.warnings


def test_a_recursive_call_that_the_model_has_swapped_is_not_swapped_back(tmp_path):
    code = "def gcd({}):\n    return gcd({}) if b else a\n"
    reply = "def gcd(b, a):\n    return gcd(a % b, b) if b else a"
    given = {"fees.py": code.format("a, b", "b, a % b")}
    request = "swap the parameters of gcd and update the callers"
    proposal, files = run(tmp_path, request, "edit gcd; callers gcd", reply, files=given)
    assert (files["fees.py"], proposal.warnings) == (code.format("b, a", "a % b, b"), ())


def test_a_broken_caller_that_the_model_leaves_declines_the_whole_request(tmp_path):
    same = "def bill(days):\n    return fees.fee(days, 2) + 1"
    with pytest.raises(Refused, match="change bill"):
        run(tmp_path, *CAP, same, same)


def test_the_model_may_change_only_the_arguments_of_a_broken_call(tmp_path):
    replies = (
        f"def bill(days):\n    return fees.fee(days, 2, 9){rest}" for rest in (" * 2", " + 1")
    )
    proposal, files = run(tmp_path, *CAP, *replies, "def weekly(rate):\n    return fee(7, rate, 9)")
    assert "fees.fee(days, 2, 9) + 1" in files["bills.py"] and not proposal.warnings


def test_an_optional_parameter_needs_no_caller_changed(tmp_path):
    request = "add a bonus=0 parameter to fee, added to the result"
    reply = "def fee(days, rate, bonus=0):\n    return days * rate + bonus"
    proposal, files = run(tmp_path, request, "edit fee", reply)
    assert (list(files), proposal.warnings) == (["fees.py"], ())


def test_a_caller_may_stay_when_only_the_result_changed(tmp_path):
    proposal, _ = run(
        tmp_path,
        "fee should round its result; update the callers",
        PLAN,
        "def fee(days, rate):\n    return round(days * rate)",
        "def bill(days):\n    return fees.fee(days, 2) + 1",
        "def weekly(rate):\n    return fee(7, rate)",
    )
    assert [note.split()[2] for note in proposal.warnings] == ["bill", "weekly"]


def test_a_broken_call_outside_any_function_is_updated_too(tmp_path):
    files = {"fees.py": "def fee(days, rate):\n    return days * rate\n\n\nprint(fee(1, 2))\n"}
    whole = "def fee(days, rate, cap):\n    return min(days * rate, cap)\nprint(fee(1, 2))"
    _, files = run(tmp_path, *CAP[:2], whole, "print(fee(1, 2, 9))", files=files)
    assert files["fees.py"].endswith("cap)\n\n\nprint(fee(1, 2, 9))\n")


def test_callers_in_another_language_are_shown_to_the_model(tmp_path):
    code = "function late(days) {\n  return days;\n}\n\nfunction week() {\n  return late(7);\n}\n"
    replies = (
        "edit late; callers late",
        "function late(days, rate) {\n    return days * rate;\n}",
        "function week() {\n    return late(7, 2);\n}",
    )
    request = "late() takes a rate, and its callers pass 2"
    _, files = run(tmp_path, request, *replies, files={"m.js": code}, path="m.js")
    assert "  return days * rate;" in files["m.js"] and "  return late(7, 2);" in files["m.js"]


def test_a_function_is_renamed_before_it_is_changed(tmp_path):
    request = "make weekly use 5 days, then rename weekly to work_week"
    plan, reply = (
        "edit weekly; rename weekly to work_week",
        "def work_week(rate):\n    return fee(5, rate)",
    )
    _, files = run(tmp_path, request, plan, "rename", reply)
    assert reply in files["fees.py"]
