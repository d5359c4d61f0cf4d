"""Code that the model was unsure of is not written unseen."""

import pytest

from suture.fix import rounds
from suture.guided import surprise
from suture.guided.asking import Asker
from suture.guided.pipeline import UNSURE
from suture.guided.write import Declined
from suture.models.base import Reply, Token
from suture.models.scripted import ScriptedModel

CODE = "def first(items):\n    return items[-1]"


def scored(**logprobs):
    return [Token(text, logprob, {}) for text, logprob in logprobs.items()]


def test_the_wording_of_a_string_or_a_comment_does_not_count():
    tokens = scored(stop=-1, late=-5, why=-5, go=-2)
    assert surprise.of('stop("too late")  # why\ngo()', tokens) == 3


def test_the_strings_that_a_test_expects_count_and_its_title_does_not():
    text, tokens = 'joins", () => {\n  is(join(), "ab");', scored(joins=-5, ab=-2)
    assert surprise.of(text, tokens, surprise.TEST_WORDING) == 2


def edit(project, logprob, **task):
    model = ScriptedModel(["edit first", Reply(CODE, tokens=tuple(scored(items=logprob)))])
    return rounds.run(project, Asker(model), rounds.Task("first() takes the end", **task))


def test_an_unsure_edit_is_offered_but_not_written(project):
    with pytest.raises(Declined, match="unsure") as declined:
        edit(project, -2 * surprise.LIMIT)
    assert CODE.encode() in declined.value.candidate.files[0].after
    assert CODE not in (project.root / "library.py").read_text()


def test_a_dry_run_shows_it_with_a_note(project):
    assert edit(project, -2 * surprise.LIMIT, dry_run=True).warnings == (UNSURE,)


def test_a_sure_edit_is_written(project):
    assert not edit(project, -0.1).warnings
    assert CODE in (project.root / "library.py").read_text()
