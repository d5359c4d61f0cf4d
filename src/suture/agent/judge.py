"""suture's judge for the read sieve: a local model's log-probabilities of yes and no."""

from suture.models.base import Message, Model, Prompt

_QUESTION = Message(
    "system",
    "You are shown a programming task and one part of a file. Say whether someone doing the task "
    "needs to read that part. Answer yes or no.",
)
_TASK_CHARACTERS = 600
_BLOCK_CHARACTERS = 6000


def need_of(model: Model, task: str, block: str) -> float | None:
    """The chance that the task needs the block."""
    if len(block) > _BLOCK_CHARACTERS:
        return None  # a verdict on a part of it would hide the rest unseen
    text = f"Task: {task[-_TASK_CHARACTERS:]}\n\nPart:\n{block}\nDoes the task need this part?"
    reply = model.ask(Prompt("judge", (_QUESTION, Message("user", text)), 1, logprobs=True))
    total = reply.chance_of("yes", "no")
    # A model that mostly wanted to say something else has given no verdict.
    return reply.chance_of("yes") / total if total >= 0.5 else None
