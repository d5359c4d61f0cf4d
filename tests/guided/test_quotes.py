"""A request that quotes a string of the code, and the words that are to replace it."""

import pytest

CODE = 'def need(name):\n    if name is None:\n        raise KeyError("name is required")\n'
FILES = {"m.py": CODE, "n.py": ""}
SWAP = 'in need(), say "missing name" instead of "name is required"'
SWAPPED = CODE.replace("name is required", "missing name")


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        (SWAPPED.replace("missing name", "Missing name!"), 'must be exactly "missing name"'),
        (SWAPPED.replace("name is None", "not name"), "may change, and no code"),
    ],
)
def test_a_reply_that_does_more_than_swap_them_is_sent_back(run, slip, told):
    assert run(FILES, SWAP, "edit need", slip, SWAPPED, "change") == {"m.py": SWAPPED}
    assert told in run.asked(2)


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (f"{SWAP}, as a ValueError", SWAPPED.replace("KeyError", "ValueError")),
        (SWAP, SWAPPED.replace('"missing name"', 'f"missing name: {name}"')),
        (
            'need("Ann Lee") is fine, but "name is required" is vague',
            CODE.replace("name is required", "give the customer"),
        ),
    ],
)
def test_what_the_rest_of_a_request_may_ask_for_passes(run, asked, reply):
    assert run(FILES, asked, "edit need", reply, "change") == {"m.py": reply}
