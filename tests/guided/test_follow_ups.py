"""A request is shown the last change only if it goes on from that."""

import math

import pytest
from support.projects import make

from suture.fix import rounds
from suture.guided.asking import Asker
from suture.models.base import Reply, Token
from suture.models.scripted import ScriptedModel

FILES = {
    "m.py": "def half(n):\n    return n / 2\n\n\ndef twice(n):\n    return n * 2\n",
    "NEWS.md": "# News\n\n## 1.0\n\n- Old.\n\n## 0.9\n\n- Older.\n",
}
HALVED = "half() should round", "edit half", "def half(n):\n    return n // 2"
DOUBLED = "edit twice", "def twice(n):\n    return int(n * 2)"


@pytest.fixture
def then(tmp_path):
    """Makes one edit and then another. Gives all that the model was shown for the second."""

    def run(*requests):
        project = make(tmp_path, FILES)
        for request, *replies in requests:
            model = ScriptedModel(replies)
            rounds.run(project, Asker(model), rounds.Task(request))
            assert not model.replies
        return "\n".join(prompt.messages[-1].content for prompt in model.prompts)

    return run


def pointing(chance):
    """The rest of the chance goes to a name in the request, which points nowhere."""
    return Reply("now", tokens=(Token("now", math.log(chance), {"twice": math.log(1 - chance)}),))


@pytest.mark.parametrize(
    ("asked", "reading", "is_shown"),
    [
        ("now twice()", pointing(0.4), True),
        ("now twice()", pointing(0.2), False),
        ("now twice() gives floats, and it should not", pointing(0.4), False),
        ("now twice() gives floats, and it should not", pointing(0.9), True),
        ("now twice()", "now", True),
        ("now twice()", "none", False),
    ],
)
def test_the_more_a_request_says_by_itself_the_surer_its_reading_must_be(
    then, asked, reading, is_shown
):
    told = ["edit twice"] * (not is_shown and reading != "none")
    shown = then(HALVED, (asked, reading, *told, *DOUBLED))
    assert ("half() should round" in shown.rpartition("def twice")[2]) == is_shown


def test_a_correction_may_name_only_what_it_wants_used(then):
    reply = "def half(n):\n    return twice(n) // 4"
    shown = then(HALVED, ("now go by way of twice()", pointing(0.1), "edit half", reply))
    assert "It was done so" in shown


def test_a_request_with_no_place_of_its_own_goes_on_from_the_last(then):
    shown = then(HALVED, ("no, go up", "edit half", "def half(n):\n    return -(-n // 2)"))
    assert "It was done in: half" in shown


def test_what_was_just_written_can_be_renamed_without_its_name(then, tmp_path):
    then(HALVED, ("I prefer `halve`", "I", "rename half to halve", "rename"))
    assert "def halve(n)" in (tmp_path / "m.py").read_text()


def test_a_correction_finds_the_lines_that_a_text_just_gained(then, tmp_path):
    entry = "## 1.1\n\n- New."
    first = "NEWS.md: 1.1 is new", "append NEWS.md", entry
    then(first, ("oops, 2.0", "edit NEWS.md", entry.replace("1.1", "2.0")))
    assert (tmp_path / "NEWS.md").read_text().startswith("# News\n\n## 2.0\n\n- New.\n\n## 1.0")


def test_a_function_is_not_defined_again_inside_its_caller(then, tmp_path):
    inner = "def twice(n):\n    def half(n):\n        return n\n    return half(n) * 4"
    shown = then(("twice() is to use half", "edit twice", inner, DOUBLED[1]))
    assert "Write half beside twice, not inside it." in shown
