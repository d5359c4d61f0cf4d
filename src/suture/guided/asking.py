"""Put narrow questions to a model, each behind a fixed prefix that back ends keep cached."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import resources
from typing import NamedTuple

from suture.errors import Refused
from suture.guided import surprise
from suture.models.base import Message, Model, Prompt, Reply, ask_several, read_ahead
from suture.source.search.sections import DATE

READINGS = ("keep", "change", "delete", "rename", "move")
_OF_A_FILE = ("contents", "behaviour")
_SURELY = 0.92


class Rejected(Refused):
    """A candidate won't do. The message tells the model what to change."""


class Doubtful(Rejected):
    """A candidate is sound code, but probably not what was meant. The user may still want it."""


class Unchanged(Rejected):
    def __init__(self) -> None:
        super().__init__("The code is unchanged. Make the change that the request asks for.")


class Progress:
    """Hears what the pipeline is doing. This one says nothing; a front end overrides it."""

    def stage(self, text: str) -> None:
        """A new piece of work begins."""

    def wrote(self, text: str) -> None:
        """The model added this to its reply."""

    def plan(self, steps: Sequence[str]) -> None:
        """The request takes these steps."""

    def confirm(self, question: str) -> bool:
        """Put a doubt to the user. With nobody to ask, the answer is no."""
        return False


@cache
def _prefix(purpose: str) -> tuple[Message, ...]:
    """A prompt file is a system message, then examples under `--- user` and `--- assistant`."""
    text = (resources.files(__package__) / "prompts" / f"{purpose}.txt").read_text("utf-8")
    system, *turns = re.split(r"\n--- (?:user|assistant)\n", text.strip())
    examples = (Message("assistant" if i % 2 else "user", turn) for i, turn in enumerate(turns))
    return Message("system", system), *examples


def prompt_for(
    purpose: str, question: str, most: int, start: str = "", stop: Sequence[str] = (), seed: int = 0
) -> Prompt:
    """`most` is in tokens, and `seed` counts the attempts. Later ones sample, or would repeat."""
    messages, heat = (*_prefix(purpose), Message("user", question)), 0.5 if seed > 1 else 0.0
    return Prompt(purpose, messages, most, start, tuple(stop), temperature=heat, seed=seed)


def choice_for(purpose: str, question: str, choices: Sequence[str]) -> Prompt:
    prompt = prompt_for(purpose, question, max(map(len, choices)) + 2)
    return replace(prompt, choices=tuple(choices))


class Block(NamedTuple):
    text: str
    is_unsure: bool


class Asker:
    """Counts what a request costs, over all of its attempts."""

    def __init__(self, model: Model, progress: Progress | None = None) -> None:
        self.model = model
        self.progress = progress or Progress()
        self.calls = self.tokens_in = self.tokens_out = 0
        self._sample = 0
        self._answered: dict[Prompt, Reply] = {}
        self._lead: tuple[Message, ...] = ()

    @contextmanager
    def sampling(self, sample: int) -> Iterator[None]:
        """Unless `sample` is 0, code is sampled, and so can differ from the first candidate's."""
        self._sample = sample
        try:
            yield
        finally:
            self._sample = 0

    def will_read(self) -> None:
        """A request is to be read, so other questions should leave its examples in the cache.

        That lead cost SmolLM3 none of 20 tuning requests. Six fewer examples cost it 4 of 23."""
        self._lead = _prefix("read")

    def reading(self, request: str, what: str) -> str:
        """What the model takes a request to want done with one thing: one of `READINGS`."""
        return self._reading(request, what).text

    def sureness(self, request: str, what: str) -> float:
        """The chance that the model gave its `reading`, or 0 if the back end doesn't say."""
        reply = self._reading(request, what)
        return reply.chance_of(reply.text)

    def wavers(self, request: str, what: str) -> bool:
        """Whether its `reading` is too unsure to remove anything by. SmolLM3 reads "delete the
        check in f" as deleting `f`, and "skip this test" as deleting it, but less surely."""
        return 0 < self.sureness(request, what) < _SURELY

    def is_name(self, request: str, word: str, surely: float = 0.3) -> bool:
        """Whether a request uses a word as a name in code, and not as part of its sentence."""
        prompt = choice_for("word", f"Request: {request}\nWord: {word}", ["word", "name"])
        reply = self.once(replace(prompt, logprobs=True))
        return reply.text == "name" and not 0 < reply.chance_of("name") < surely

    def is_used(self, request: str, file: str) -> bool:
        """Whether a request is for code that deals with a file when it runs, and not for the file.

        SmolLM3 says so of some files that are to be written too, but less surely."""
        question = f"Request: {request[:600]}\nFile: {file}"
        reply = self.once(replace(choice_for("file", question, _OF_A_FILE), logprobs=True))
        return reply.text == "behaviour" and reply.chance_of("contents") < 0.3

    def only_adds(self, request: str) -> bool:
        """Whether all that a text says now is to stay. SmolLM3 leans to saying no, but gives a
        real change a far smaller chance of being an addition than this."""
        reply = self.once(replace(choice_for("adds", request, ["change", "add"]), logprobs=True))
        return reply.text == "add" or reply.chance_of("add") > 0.2

    def only_extends(self, request: str) -> bool:
        """Whether all that a program or its settings have now is to stay."""
        return self.choose("extends", request[:600], ["change", "add"]) == "add"

    def parts(self, request: str) -> Reply:
        """Which of "code", "test" and "docs" a request asks for, with commas between."""
        prompt = prompt_for("parts", request[:600], 8, stop=["\n"])
        try:
            return self.once(replace(prompt, logprobs=True))
        except Rejected:
            return Reply("")

    def _reading(self, request: str, what: str) -> Reply:
        prompt = choice_for("confirm", f"Request: {request}\nDefinition: {what}", READINGS)
        return self.once(replace(prompt, logprobs=True))

    def choose(self, purpose: str, question: str, choices: Sequence[str]) -> str:
        return self.once(choice_for(purpose, question, choices)).text

    def once(self, prompt: Prompt) -> Reply:
        """For a question about the request, whose answer holds for all attempts."""
        if prompt not in self._answered:
            self._answered[prompt] = self.ask(prompt)
        return self._answered[prompt]

    def write(self, prompt: Prompt) -> Block:
        """Prose. At a loss, a small model copies a sentence or a line from its examples."""
        reply, (*examples, question) = self.ask(prompt), prompt.messages
        answers = "\n".join(it.content for it in examples if it.role == "assistant")
        for words in re.findall(r"(?m)\w+(?: \w+){4,}|(?<=^- )\w+ \w+$", answers):
            if words in reply.text and words.lower() not in question.content.lower():
                raise Rejected("Write about this text only. Don't copy an earlier answer.")
        limit = surprise.DOCSTRING_LIMIT if prompt.purpose == "revise" else surprise.PROSE_LIMIT
        return Block(reply.text, surprise.of(reply.text, reply.tokens, DATE) > limit)

    def code(self, prompt: Prompt, language: str, is_test: bool = False) -> Block:
        """A fenced block that begins with the prompt's own start."""
        reply = self.ask(replace(_fencing(prompt, language), logprobs=True))
        free = surprise.TEST_WORDING if is_test else surprise.WORDING
        is_unsure = surprise.of(reply.text, reply.tokens, free) > surprise.LIMIT
        return Block(_unfenced(prompt.prefill + reply.text), is_unsure)

    def samples(self, prompt: Prompt, language: str, count: int) -> Iterator[str]:
        """Up to `count` blocks like that of `code`, but sampled, and in one batch where the model
        can. One that was cut off is left out."""
        first = self._varied(_fencing(prompt, language)).variants(1)[1]
        for reply in ask_several(self.model, first, count - 1, self.progress.wrote):
            self._count(reply)
            if not reply.cut_off:
                yield _unfenced(prompt.prefill + reply.text)

    def read_ahead(self, purpose: str, question: str) -> None:
        """Have the model read the start of a question that will be put later."""
        read_ahead(self.model, replace(prompt_for(purpose, question, 1), lead=self._lead))

    def read_examples_when_idle(self) -> None:
        """So that no later request waits for them. Only a model that is in use is troubled."""
        for file in (resources.files(__package__) / "prompts").iterdir():
            if self.calls and file.name.endswith(".txt"):
                prompt = prompt_for(file.name.removesuffix(".txt"), "", 1)
                read_ahead(self.model, prompt, when_idle=True)

    def _varied(self, prompt: Prompt) -> Prompt:
        if prompt.choices or prompt.purpose in ("read", "share"):  # the plan stays
            return prompt
        return prompt.variants(10 * self._sample)[-1]  # apart from the attempts' own seeds

    def ask(self, prompt: Prompt) -> Reply:
        reply = self.model.ask(replace(self._varied(prompt), lead=self._lead), self.progress.wrote)
        self._count(reply)
        if reply.cut_off:
            raise Rejected("The reply was too long and was cut off. Write only what was asked.")
        return reply

    def _count(self, reply: Reply) -> None:
        self.calls += 1
        self.tokens_in += reply.tokens_in
        self.tokens_out += reply.tokens_out


def _fencing(prompt: Prompt, language: str) -> Prompt:
    fence = _longest_fence(prompt.messages[-1].content)
    opening = f"{fence}{language.lower()}\n{prompt.prefill}"
    return replace(prompt, prefill=opening, stop=(f"\n{fence}", *prompt.stop))


def _unfenced(block: str) -> str:
    return (block.rstrip("`") if block.endswith("```") else block).strip("\n")


def _longest_fence(text: str) -> str:
    return max(["```", *re.findall(r"(?m)^`{3,}", text)], key=len)


def fenced(language: str, code: str) -> str:
    fence = _longest_fence(code) + "`" * ("\n```" in f"\n{code}")
    return f"{fence}{language.lower()}\n{code}\n{fence}"
