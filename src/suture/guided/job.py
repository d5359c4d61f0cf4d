"""What a writer is given: one attempt at one step, or at several in one file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from suture.guided.asking import Asker, Block, prompt_for
from suture.guided.plan import Plan, Step
from suture.models.base import Prompt
from suture.source import languages
from suture.source.draft import Draft
from suture.source.model import Symbol
from suture.source.python.module import Definition, Module, Unparsable, parse_document
from suture.source.search import files
from suture.source.search.request import Request

_OWN_NAME = r"(?m)^from {0} import (?:\w+, )*{0}\b(?! as )"
_BUILT_IN_GENERIC = re.compile(r"(?::|->) (?:list|dict|set|tuple)\[")


@dataclass(frozen=True)
class Job:
    draft: Draft
    """Thrown away if the attempt fails."""
    steps: tuple[Step, ...]
    request: Request
    asker: Asker
    plan: Plan
    background: str = ""
    """What was asked or changed before."""
    feedback: str = ""
    """Why the last attempt failed, the user's hint, or a test's output."""
    is_free: bool = False
    """Whether parameters may change at will, because the callers are to be updated."""
    earlier: tuple[str, ...] = ()
    """In a follow-up, the lines that the last change wrote."""
    number: int = 0
    """From 0. Later attempts show the model more."""
    replies: list[Block] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why what the writer made may not be what was meant."""

    @property
    def step(self) -> Step:
        return self.steps[0]

    @property
    def is_selected(self) -> bool:
        """Whether the user gave the place, so that its code may have been read ahead."""
        return self.step.place == self.plan.selected

    @property
    def path(self) -> Path:
        return self.step.place.path

    @property
    def language(self) -> str:
        """Its name, or for a file without symbols, its suffix."""
        known = languages.for_path(self.path)
        return known.name if known else self.path.suffix.lstrip(".")

    @property
    def symbol(self) -> Symbol:
        """The step's symbol as the draft has it now."""
        return self.draft.symbol(self.path, self.step.place.symbol)

    @property
    def module(self) -> Module | None:
        return python_module(self.draft, self.path)

    @property
    def definition(self) -> Definition | None:
        module = self.module if self.step.place.symbol else None
        return module.definition(self.symbol.label) if module else None

    def source(self, label: str) -> str:
        return self.draft.show(self.path, label).removesuffix("\n")

    def pointed(self, label: str = "") -> list[str]:
        """The lines that the user selected or cited, in any step or in this symbol."""
        places = (it.place for it in self.steps if label in ("", it.place.symbol))
        first, last = next((place.lines for place in places if place.lines), (1, 0))
        return self.draft.original(self.path).text.split("\n")[first - 1 : last] if last else []

    def is_to_go(self, what: str, *names: str) -> bool:
        """Whether a reply may drop something. The request must give one of `names`, and the model
        must read it as asking for that: "keep X" names X too."""
        if names and self.request.identifiers.isdisjoint(names):
            return False
        return self.asker.reading(self.request.text, what) in ("delete", "rename")

    def prompt(
        self, purpose: str, *parts: str, start: str = "", stop: tuple[str, ...] = (), most: int
    ) -> Prompt:
        """The code first and the feedback last, so that a retry finds its start still cached."""
        lines = [*parts, self.background, f"Request: {self._asked()}", self.feedback]
        return prompt_for(purpose, "\n".join(filter(None, lines)), most, start, stop, self.number)

    def _asked(self) -> str:
        """A model sees no line numbers, so a line that the request cites is spelled out."""
        spans = [step.place.lines for step in self.steps if step.place.lines]

        def spelled(cited: re.Match[str]) -> str:
            if not any(first <= (number := int(cited[1])) <= last for first, last in spans):
                return cited[0]
            lines = self.draft.original(self.path).text.split("\n")
            return f"`{lines[number - 1].strip()[:160]}`"

        form = rf"(?<!\S)\S*{re.escape(self.path.name)}[:(](\d{{1,7}})\b(?!-)(?:[:,]\d+\)?)?"
        return re.sub(form, spelled, self.request.text)

    def code(
        self, purpose: str, *parts: str, start: str = "", stop: tuple[str, ...] = (), most: int
    ) -> str:
        prompt = self.prompt(purpose, *parts, start=start, stop=stop, most=most)
        self.replies.append(self.asker.code(prompt, self.language, self.step.detail == "test"))
        label = rf"\A(?://|#) \S*{re.escape(self.path.name)}\n"  # with which a model opens new code
        code = self.replies[-1].text
        return self._in_the_file_s_style(re.sub(label, "", code) if purpose == "add" else code)

    def _in_the_file_s_style(self, code: str) -> str:
        """Models turn `list[str]` into `List[str]`, even on lines that they only copy. And they
        write `time.time()`, not seeing that the file took the function out of its module."""
        text = self.draft.text(self.path) if files.exists(self.draft, self.path) else ""
        for name in set(re.findall(r"(?<![\w.])(\w+)\.\1\b", code)):
            if f"{name}.{name}" not in text and re.search(_OWN_NAME.format(name), text):
                code = re.sub(rf"(?<![\w.]){name}\.(?={name}\b)", "", code)
        for name in set(re.findall(r"\b(List|Dict|Set|Tuple)\[", code)) - self.request.identifiers:
            if _BUILT_IN_GENERIC.search(text) and not re.search(rf"\b{name}\b", text):
                code = re.sub(rf"(?<![\w.]){name}\[", f"{name.lower()}[", code)
        return code


def python_module(draft: Draft, path: Path) -> Module | None:
    """A file's syntax tree, if it is Python that this interpreter can parse."""
    language = languages.for_path(path)
    try:
        is_python = language and language.name == "Python"
        return parse_document(draft.document(path)) if is_python else None
    except Unparsable:
        return None
