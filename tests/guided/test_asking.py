from suture.guided.asking import Asker, prompt_for
from suture.models.base import Reply


class Seeded:
    """Its second reply is cut off."""

    name = "seeded"

    def __init__(self):
        self.prompts = []

    def ask(self, prompt, on_text=None):
        self.prompts.append(prompt)
        return Reply(f"{prompt.seed}\n```", cut_off=prompt.seed == 1, tokens_in=10, tokens_out=2)


def test_samples_that_are_cut_off_are_left_out_and_all_are_paid_for_when_taken():
    model = Seeded()
    asker = Asker(model)
    prompt = prompt_for("change", "Set x.", 9, "x = ", ["\ndef "])
    samples = asker.samples(prompt, "Python", 3)
    assert (next(samples), asker.calls) == ("x = 2", 2)
    assert list(samples) == ["x = 3"]
    assert (asker.calls, asker.tokens_in, asker.tokens_out) == (3, 30, 6)
    assert all(prompt.temperature for prompt in model.prompts)
    asker.code(prompt, "Python")
    assert model.prompts[-1].with_prefill() == model.prompts[0].with_prefill()
