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


FLAGS = 'def flags(add):\n    add("--fast", "Go fast now")\n'


@pytest.mark.parametrize(
    ("name", "old", "over", "beside"),
    [
        ("m.py", FLAGS, FLAGS.replace("--fast", "--quiet"), f'{FLAGS}    add("--quiet", "")\n'),
        ("a.yml", "flags:\n  - fast\n", "flags:\n  - quiet\n", "flags:\n  - fast\n  - quiet\n"),
    ],
)
def test_what_is_only_to_be_added_is_not_written_over_what_is_there(run, name, old, over, beside):
    given = {name: old}, f"{name} needs quiet", f"edit {name}", over
    assert run(*given, "add", beside) == {name: beside}
    assert "fast`. That stays" in run.asked(3)
    assert run(*given, "change") == {name: over}


def test_a_reworded_message_is_not_lost(run):
    new = FLAGS.replace("fast now", "faster now")
    assert run({"m.py": FLAGS}, "flags() should boast", "edit flags", new) == {"m.py": new}
