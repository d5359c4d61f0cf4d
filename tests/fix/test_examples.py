from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suture.fix import examples
from suture.fix.special_cases import is_special_case
from suture.running import output


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        (">>> f(1)\n  [1, 2]", "[1, 2]"),
        ("self.assertEqual(f(1), 'a)')", "'a)'"),
        ("expect(f(1)).toEqual({a: true})", "{a: true}"),
        ("f(1) should give -2.5.", "-2.5"),
        ("assert f(1) != 2", ""),
        ("assert abs(f(1) - 2) < 1e-6", ""),
        ("f(1) and f(y) == 2", ""),
        (">>> f(1)\n>>> x = 2", ""),
    ],
)
def test_an_example_is_a_call_and_the_value_after_it(text, stated):
    assert examples.find(text, ["f"]) == [examples.Example("f(1)", stated)]


@given(st.recursive(st.integers() | st.text(max_size=5) | st.booleans(), st.lists, max_leaves=6))
def test_any_literal_is_read_back(value):
    (example, *_) = examples.find(f"assert f({value!r}) == {value!r}", ["f"])
    assert example.holds(repr(value)) and not example.holds(repr([value]))


@pytest.mark.parametrize(
    ("body", "special"),
    [
        ("return 'th' if n == 13 else end(n)", True),
        ("return {13: 'th'}.get(n, end(n))", True),
        ("return 'th'", True),
        ("match n:\n        case 13:\n            return 'th'\n    return end(n)", True),
        ("return str(n) == '13' and 'th' or end(n)", True),
        ("if n in [13]:\n        return LAST\n    return end(n)", True),
        ("return 'th' if n % 100 in (11, 12, 13) else end(n)", False),
        ("return 'th' if n > 13 else end(n)", False),
        ("return end(n + 13)", False),
    ],
)
def test_answering_the_test_with_a_constant_is_a_special_case(body, special):
    old, new = "def f(n):\n    return end(n)", f"def f(n):\n    {body}"
    assert is_special_case(Path("m.py"), old, new, 'assert f(13) == "th"') == special


def test_to_correct_a_function_that_was_a_constant_is_no_special_case():
    old, new = "def f():\n    return 99", "def f():\n    return 100"
    assert not is_special_case(Path("m.py"), old, new, "assert f() == 100")


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("FAILED t/test_a.py::T::test_sum[1.5] - assert 1 == 2", "test_sum"),
        ("ERROR: test_sum (test_a.T.test_sum)", "test_sum"),
        ("--- FAIL: TestSum (0.00s)", "TestSum"),
        ("---- tests::sum stdout ----", "sum"),
        ("    not ok 2 - adds up", "adds up"),
        ("  ● cart \u203a adds up", "adds up"),
    ],
)
def test_each_runner_names_its_failures(printed, name):
    assert list(map(output.short_name, output.failed(f"ok\n{printed}\n"))) == [name]
