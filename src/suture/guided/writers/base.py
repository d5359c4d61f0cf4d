"""What every writer is given."""

from dataclasses import dataclass
from pathlib import Path

from suture.guided import describe
from suture.guided.asking import Asker
from suture.guided.steps import Action, Step
from suture.source.draft import Draft
from suture.source.model import Symbol
from suture.source.python.fragment import Fragment, parse_fragment
from suture.source.python.module import Definition, Module, Unparsable, parse_document


@dataclass(frozen=True)
class Attempt:
    draft: Draft
    """Thrown away if the attempt fails."""
    step: Step
    asker: Asker
    number: int
    """From 0. Later attempts show the model more, and bind it less."""
    feedback: str
    """Why the last attempt failed, the user's hint, or a test's output."""

    @property
    def language(self) -> str:
        return self.draft.language(self.step.path).name

    @property
    def symbol(self) -> Symbol:
        """The step's target as the draft has it now."""
        assert self.step.target
        return self.draft.symbol(self.step.path, self.step.target.label)

    @property
    def module(self) -> Module | None:
        """The file's syntax tree, if it is Python that this interpreter can parse."""
        if self.language != "Python":
            return None
        try:
            return parse_document(self.draft.document(self.step.path))
        except Unparsable:
            return None

    @property
    def definition(self) -> Definition | None:
        module = self.module
        return module.definition(self.symbol.label) if module else None

    def question(self, *parts: str, asked: str = "") -> str:
        """The code first and the feedback last, so that a retry finds its start still cached.

        `asked` is the request, if code has put it more plainly.
        """
        known = [self._account(path, symbol) for path, symbol in self.step.related[:3]]
        request = f"Request: {asked or self.step.request.text}"
        known += [f"The line that is meant: {self.step.line[:200]}"] if self.step.line else []
        return "\n".join(filter(None, [*parts, *known, request, self.feedback]))

    def signature(self, purpose: str, name: str, *parts: str, max_tokens: int) -> Fragment:
        """The first line of a Python function as the model writes it, with `pass` for a body."""
        start = f"def {name}"
        rest = self.asker.write(
            purpose,
            self.question(*parts),
            start=f"```python\n{start}",
            stop=[":\n", "\n```"],
            max_tokens=max_tokens,
            attempt=self.number,
        )
        return parse_fragment(f"{start}{rest.rstrip().removesuffix(':')}: pass")

    def _account(self, path: Path, symbol: Symbol) -> str:
        mentions = [m for m in self.step.request.mentions if m.short_name == symbol.short_name]
        if symbol == self.step.anchor and len(mentions) < 2:
            return ""
        if symbol.kind == "class" and self.step.target and self.step.target.parent == symbol.name:
            return ""
        if self.step.action is Action.ADD and self.step.target and symbol.parent:
            return ""  # the class is shown
        source = self.draft.original(path).text[symbol.start : symbol.end]
        about = describe.summary(source, 80)
        inside = f" in {symbol.parent}" if symbol.parent else ""
        return f"Already defined{inside}: {symbol.signature}" + (f"  # {about}" if about else "")
