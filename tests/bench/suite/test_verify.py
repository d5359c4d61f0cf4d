import pytest

from suture.bench.suite import edits, verify
from suture.bench.suite.requests import Edit
from suture.errors import SutureError

SOURCE = '"""Doc."""\nclass A:\n    def f(self):\n        """Doc."""\n        return 1\nX = 1\n'
FILES = {"a.py": SOURCE, "b.py": "Y = 2\n"}
TWO = Edit("replace", "X", "1", "2")


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        (TWO, "X = 1", "X = 2"),
        (Edit("begin", "A.f", text="g()"), "        return", "        g()\n        return"),
        (Edit("after", "A.f", text="z = 0"), "X = 1", "\n    z = 0\nX = 1"),
        (Edit("import", text="import os"), "class A", "import os\nclass A"),
        (Edit("delete", "X"), "X = 1\n", ""),
        (Edit("rename", find="f", text="go"), "def f(self", "def go(self"),
    ],
)
def test_each_step_changes_only_its_own_place(cached, step, old, new):
    files = {name: text.encode() for name, text in FILES.items()}
    expected = files | {"a.py": SOURCE.replace(old, new).encode()}
    assert edits.apply(cached(FILES), [step], files) == expected


def test_a_move_takes_the_text_from_the_package(cached):
    step = Edit("move", "b.py::Y", text="a.py")
    after = edits.apply(cached(FILES), [step], {"a.py": b"X = 1\n", "b.py": b"Y = 2\n"})
    assert after == {"a.py": b"X = 1\n\n\nY = 2\n", "b.py": b""}


@pytest.mark.parametrize(
    ("step", "message"),
    [(Edit("replace", find="1"), "occurs 2 times"), (Edit("delete", "Z"), "has no Z")],
)
def test_a_step_that_does_not_fit_is_an_error(cached, step, message):
    with pytest.raises(SutureError, match=message):
        edits.apply(cached(FILES), [step], {"a.py": SOURCE.encode()})


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "1 of 1"),
        ({"check": "assert m.X"}, "passes before the edit"),
        ({"check": "assert m.X == 3"}, "reference edit is wrong"),
        ({"may_change": ("A",)}, "reference edit is damaged"),
        ({"reference": ()}, "reference edit is declined"),
        ({"reference": (Edit("delete", "Z"),)}, "does not fit"),
        ({"setup": (Edit("replace", "X", "1", "("),)}, "does not compile before"),
        ({"file": "c.py"}, "has no c.py"),
        ({"kind": "decline"}, "has no check"),
    ],
)
def test_only_a_sound_request_is_verified(cached, monkeypatch, capsys, fields, said):
    sound = {"may_change": ("X",), "check": "assert m.X == 2", "reference": (TWO,)}
    monkeypatch.setattr(verify, "load", lambda half: [cached(FILES, **sound | fields)])
    assert verify.main(["tune"]) == (1 if fields else 0)
    assert said in capsys.readouterr().out
