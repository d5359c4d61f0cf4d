import pytest

from suture.errors import Refused
from suture.source.model import Gate, GateRefused, Op

BROKEN = """\
import os

TABLE = {
    "a": 1 2,
}


class A:
    def g(self:
        return 1

    def h(self):
        print "é"
          stray = 1
        return os.sep


def empty():

def k():
    return 1
"""
NEWER = """\
type Pair[T] = tuple[T, T]


class Box[T]:
    def get[U](
        self, other: U
    ) -> T:
        return f"{other["a"]}"


def k():
    return 1
"""


@pytest.mark.parametrize(
    ("text", "labels"), [(BROKEN, "TABLE A A.g A.h empty k"), (NEWER, "Pair Box Box.get k")]
)
def test_every_symbol_is_listed_and_can_replace_itself(project, text, labels):
    (project.root / "m.py").write_text(text)
    symbols = project.outline("m.py")
    assert [symbol.label for symbol in symbols] == labels.split()
    assert not any("masked" in symbol.signature for symbol in symbols)
    for symbol in symbols:
        draft = project.draft()
        draft.edit("m.py", Op.REPLACE, symbol.label, draft.show("m.py", symbol.label))
        assert draft.check().diff == ""


@pytest.mark.parametrize("text", [BROKEN, NEWER])
def test_an_edit_elsewhere_leaves_the_unparsable_lines_as_they_are(edited, text):
    after = edited("m.py", text, "replace", "k", "def k():\n    return 2")
    assert after == text.removesuffix("1\n") + "2\n"


@pytest.mark.parametrize("text", [BROKEN, NEWER])
@pytest.mark.parametrize(
    ("body", "gate"),
    [
        ("return 1 2", None),
        ("a = 1\n      b = 2", None),
        ("return f'{'", None),
        ("return nothing", Gate.UNDEFINED),
    ],
)
def test_the_gates_still_hold(edited, text, body, gate):
    with pytest.raises(GateRefused) as refusal:
        edited("m.py", text, "replace", "k", f"def k():\n    {body}")
    assert [problem.gate for problem in refusal.value.problems] == [gate]


def test_a_broken_symbol_can_be_mended(edited):
    after = edited("m.py", BROKEN, "replace", "A.g", "def g(self):\n    return 1")
    assert after == BROKEN.replace("g(self:", "g(self):")


def test_newer_syntax_may_be_added_but_no_error_within_it(edited):
    code = "def put[V](self, item: V):\n    return item"
    assert "    def put[V](self, item: V):\n        return item\n" in edited(
        "m.py", NEWER, "add_member", "Box", code
    )
    with pytest.raises(GateRefused, match="new error"):
        edited("m.py", NEWER, "add_member", "Box", "def put[V](self) -> 1 2:\n    pass")


def test_a_file_that_is_all_errors_is_refused(project):
    (project.root / "m.py").write_text("not python at all\n" * 500)
    with pytest.raises(Refused, match="not valid Python"):
        project.outline("m.py")
