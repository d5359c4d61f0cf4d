"""Plan a request, with a stand-in for the model."""

from contextlib import closing

from suture.guided.asking import Asker
from suture.guided.locate import Locator
from suture.guided.plan import plan
from suture.guided.request import Request
from suture.models.base import Reply
from suture.models.scripted import ScriptedModel
from suture.source.index import Index


def steps_for(project, request, model):
    with closing(Index(project.paths)) as index:
        return plan(Request(request), Locator(project.draft(), index, Asker(model)))


def planned(project, request, *replies):
    model = ScriptedModel(replies)
    steps = steps_for(project, request, model)
    assert not model.replies
    return ", ".join(step.describe() for step in steps)


class FirstChoice:
    def ask(self, prompt, on_text=None):
        return Reply(prompt.choices[0])
