"""What a model alters or skips on its way to a change does not reach the file."""

import pytest

from suture.guided.write import Declined

READ = 'def read(path: StrPath, mode: str | None = "r"):\n    return load(path, mode, True)\n'
TYPED = f"from store import StrPath, load\n\n\n{READ}"


@pytest.mark.parametrize(
    ("asked", "hint", "body", "kept"),
    [
        ("read() is to be quiet", "str", "False", "StrPath"),
        ("read() is to be quiet", "StrPath | bytes", "False", "StrPath | bytes"),
        ("read() is to be quiet, and its path plain", "str", "False", "str"),
        ("read() is to be quiet and take only str", "str", "False", "str"),
        ("tighten read()", "str", "True", "str"),
    ],
)
def test_a_hint_that_is_swapped_in_passing_is_put_back(run, asked, hint, body, kept):
    reply = READ.replace("StrPath", hint).replace("True", body)
    after = run({"m.py": TYPED}, asked, "edit read", reply)["m.py"]
    assert after == TYPED.replace("path: StrPath", f"path: {kept}").replace("True", body)


def test_two_hints_of_one_function_are_both_put_back(run):
    reply = 'def read(path: int, mode: int = "r"):\n    return load(path, mode, False)'
    after = run({"m.py": TYPED}, "read() is to be quiet", "edit read", reply)
    assert after == {"m.py": TYPED.replace("True", "False")}


def test_a_parameter_that_the_request_does_not_name_stays_however_often_it_is_dropped(run):
    reply = "def read(path: StrPath):\n    return load(path, 'r', False)"
    with pytest.raises(Declined, match="The parameter mode must stay"):
        run({"m.py": TYPED}, "read() is to be quiet", "edit read", reply, reply, reply)


LOOP = "def poll(job):\n    tries = 0\n    while job(tries):\n        tries += 1\n        nap(1)\n"
POLL = f"from clock import nap\n\n\n{LOOP}"


def test_a_line_that_is_skipped_beside_the_change_is_asked_for_again(run):
    right = LOOP.replace("nap(1)", "nap(5)")
    skipped = right.replace("        tries += 1\n", "")
    after = run({"m.py": POLL}, "poll() should nap longer", "edit poll", skipped, right)
    assert after == {"m.py": POLL.replace(LOOP, right)}
    assert "should stay unless it was to go: tries += 1" in run.asked(2)


def test_a_variable_that_is_inlined_is_not_skipped(run):
    old, new = "def f(a):\n    k = a + 1\n    return [k, a]\n", "def f(a):\n    return [a + 1, a]\n"
    assert run({"m.py": old}, "shorten f()", "edit f", new) == {"m.py": new}


TAXED = "    if order.taxed:\n        total *= 2\n        total += 1\n"
COUPON = "    if order.coupon:\n        total -= 5\n        total //= 2\n"
PRICE = f"def price(order):\n    total = order.net\n{TAXED}{COUPON}    return total\n"


def test_a_block_goes_if_the_request_speaks_of_it_or_of_no_other(run):
    new = PRICE.replace(COUPON, "")
    for asked in ("price() has no coupons now", "price() is too generous"):
        assert run({"m.py": PRICE}, asked, "edit price", new) == {"m.py": new}


def test_a_block_stays_if_the_request_speaks_of_another(run):
    replies = [PRICE.replace(TAXED, "")] * 3
    with pytest.raises(Declined, match=r"should stay: if order\.taxed:"):
        run({"m.py": PRICE}, "price() has no coupons now", "edit price", *replies)


@pytest.mark.parametrize("name", ["m.js", "m.ts"])
def test_a_copied_line_gains_no_semicolon(run, name):
    old = "export function f(a) {\n  const b = a + 1\n  return b\n}\n"
    reply = "export function f(a) {\n  const b = a + 1;\n  return b * 2\n}"
    assert run({name: old}, "f() doubles", "edit f", reply) == {name: old.replace("n b", "n b * 2")}


COPIED = "def f(a):\n    return copy.copy(a)\n"
PLAIN = "def f(a):\n    return list(a)\n"


@pytest.mark.parametrize(
    ("before", "after", "others"),
    [
        ("import copy\nimport os\n", "import os\n", {}),
        ("import os, copy\n", "import os\n", {}),
        ('"""Try `copy.copy(f)`."""\nimport copy\n',) * 2 + ({},),
        ("from mine import copy\n",) * 2 + ({},),
        ("import copy\n",) * 2 + ({"n.py": "from m import copy\n"},),
    ],
)
def test_a_standard_import_goes_with_its_last_mention(run, before, after, others):
    files = {"m.py": f"{before}\n\nN = 1\n\n\n{COPIED}", **others}
    assert run(files, "f() makes a list", "edit f", PLAIN) == {
        "m.py": f"{after}\n\nN = 1\n\n\n{PLAIN}"
    }


@pytest.mark.parametrize("copy", ["", '    """Why."""\n', '    """Other words."""\n'])
@pytest.mark.parametrize("head", ["def f(a):\n", "class f(Exception):\n"])
def test_a_docstring_that_was_all_of_a_body_stays_when_code_joins_it(run, head, copy):
    old, body = f'N = 1\n\n\n{head}    """Why."""\n', "    print(N)\n"
    made = run({"m.py": old}, "f() prints N", "edit f", f"{head}{copy}{body}")
    assert made == {"m.py": old + body}


@pytest.mark.parametrize("top", ["from __future__ import annotations", "import readline"])
def test_an_import_that_is_there_for_its_effect_stays(run, top):
    body = "    annotations = a.readline()\n    return annotations\n"
    old = f"{top}\n\nN = 1\n\n\ndef f(a):\n{body}"
    made = run(
        {"m.py": old}, "f() returns a, and no annotations", "edit f", "def f(a):\n    return a"
    )
    assert made == {"m.py": old.replace(body, "    return a\n")}


ISSUER = """def check_iss(claims, issuer):
    if "iss" not in claims:
        raise KeyError("iss")
    if isinstance(issuer, list):
        return claims["iss"] in issuer
"""


def test_a_word_of_the_function_s_name_is_no_leave_to_skip_a_line_or_to_move_it(run):
    lines = ISSUER.replace("list", "set").splitlines(keepends=True)
    skipped = "".join([lines[0], *lines[3:]])
    replies = skipped, "".join([skipped, *lines[1:3]]), "".join(lines)
    assert run({"m.py": ISSUER}, "check_iss takes a set", "edit check_iss", *replies) == {
        "m.py": replies[-1]
    }
    assert "back in the wrong place" in run.asked(3)


NAMED = "def name(it):\n    assert isinstance(it, Text)\n    log(it)\n    return it\n"
KINDS = {"m.py": f"from kinds import Text, log\n\n\n{NAMED}"}


def test_a_name_of_the_project_s_is_not_swapped_in_passing(run):
    right = NAMED.replace("return it", "return it.strip()")
    swapped = right.replace("Text", "str")
    assert right in run(KINDS, "name() should strip", "edit name", swapped, right)["m.py"]
    assert "should stay: Text" in run.asked(2)
    assert swapped in run(KINDS, "name() should strip a str", "edit name", swapped)["m.py"]


@pytest.mark.parametrize(
    ("imported", "call"),
    [("from time import time", "time()"), ("import time", "time.time()")],
)
def test_a_function_is_called_as_the_file_imports_it(run, imported, call):
    old = f"{imported}\n\n\ndef f():\n    return 1\n\n\ndef g():\n    pass\n"
    made = run({"m.py": old}, "f() gives the hour", "edit f", "def f():\n    return time.time()")
    assert made == {"m.py": old.replace("return 1", f"return {call}")}


def test_a_lambda_in_a_default_gets_no_hint_for_its_parameter(run):
    old = "def f(x, key=lambda x: x):\n    return key(x)\n"
    reply = "(x: int, key=lambda x: x) -> int"
    made = run({"m.py": old}, "type f()", "annotate f", "types", reply)
    assert made == {"m.py": old.replace("(x, key=lambda x: x)", reply)}
