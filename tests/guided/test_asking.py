from suture.guided.asking import Asker
from suture.models.base import Reply


class Seeded:
    """Its second reply is cut off."""

    name = "seeded"

    def __init__(self):
        self.prompts = []

    def ask(self, prompt, on_text=None):
        self.prompts.append(prompt)
        return Reply(f"{prompt.seed}\n```", cut_off=prompt.seed == 1, tokens_in=10, tokens_out=2)


def test_drafts_begin_with_the_greedy_one_and_are_paid_for_when_taken():
    model = Seeded()
    asker = Asker(model)
    how = {"language": "Python", "start": "x = ", "stop": ["\ndef "], "max_tokens": 9}
    drafts = asker.drafts("change", "Set x.", **how, extra=2)
    assert (next(drafts), asker.calls) == ("x = 0", 1)
    assert list(drafts) == ["x = 2"]
    assert (asker.calls, asker.tokens_in, asker.tokens_out) == (3, 30, 6)
    asker.code("change", "Set x.", **how)
    assert model.prompts[-1].with_prefill() == model.prompts[0].with_prefill()
