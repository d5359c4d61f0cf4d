"""A model that says what it was told to, for testing control flow."""

from collections.abc import Callable, Iterable

from suture.models.base import Prompt, Reply


class ScriptedModel:
    name = "scripted"

    def __init__(self, replies: Iterable[str | Reply | BaseException]) -> None:
        self.replies = list(replies)
        """What is still to be said or raised."""
        self.prompts: list[Prompt] = []

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        self.prompts.append(prompt)
        if not self.replies:
            raise AssertionError(f"The script has no reply left for {prompt.purpose!r}.")
        reply = self.replies.pop(0)
        if isinstance(reply, BaseException):
            raise reply
        if isinstance(reply, str):
            words = sum(len(message.content.split()) for message in prompt.messages)
            reply = Reply(reply, tokens_in=words, tokens_out=len(reply.split()))
        if prompt.choices and not reply.cut_off and reply.text not in prompt.choices:
            raise AssertionError(f"The script says {reply.text!r}, not one of {prompt.choices}.")
        if on_text:
            on_text(reply.text)
        return reply

    def close(self) -> None:
        """It keeps nothing open."""
