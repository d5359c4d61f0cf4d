"""A file that doesn't exist is made only if the request is for its text."""

import math

import pytest

from suture.errors import Refused
from suture.guided.pipeline import propose
from suture.models.base import Reply, Token
from suture.models.scripted import ScriptedModel

FILES = {"m.py": "def load():\n    return 'a.ini'\n\n\ndef save():\n    return 1\n"}
LOAD = "def load():\n    return 'b.ini'"


def used(against):
    rivals = {"contents": math.log(against)}
    return Reply("behaviour", tokens=(Token("behaviour", math.log(1 - against), rivals),))


def test_a_file_for_the_program_to_read_is_no_place(run):
    made = run(FILES, "load() should look in b.ini", used(0.1), "edit load", LOAD, "change")
    assert list(made) == ["m.py"]
    assert "new file" not in run.asked(1)


def test_a_plan_to_make_such_a_file_is_left_to_the_user(run):
    with pytest.raises(Refused, match=r"whether b\.ini is to be made now"):
        run(FILES, "load() should look in b.ini", used(0.1), "create b.ini")


@pytest.mark.parametrize("reading", ["contents", used(0.4)])
def test_a_file_is_made_unless_the_model_is_sure_that_it_is_only_used(run, reading):
    assert run(FILES, "set x in b.ini", reading, "edit b.ini", "x = 1") == {"b.ini": "x = 1\n"}


@pytest.mark.parametrize(("logprob", "is_unsure"), [(-1, False), (-20, True)])
def test_a_new_document_is_rated_as_other_prose_is(project, logprob, is_unsure):
    text = Reply("Words", tokens=(Token("Words", logprob, {}),))
    model = ScriptedModel(["contents", "create NOTES.md", text])
    assert propose(project, model, "start NOTES.md").is_unsure is is_unsure
    assert [it.logprobs for it in model.prompts if it.purpose == "append"] == [True]
