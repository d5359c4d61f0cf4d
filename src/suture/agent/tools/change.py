"""`change`: the guided pipeline, which has the model write code as plain text and checks it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from suture.agent.failures import clip
from suture.agent.fixing import MAKE_IT_PASS
from suture.agent.leads import Lead
from suture.agent.tools.base import TEXT, Tool, tool
from suture.agent.workspace import Workspace
from suture.guided.pipeline import propose
from suture.guided.request import Request
from suture.models.base import Model, Prompt, Reply

_CHANGED = re.compile(r"(?!\+\+\+ |--- )[+-]")


@dataclass(frozen=True)
class _Sampling:
    """Asked the same thing again, a model at temperature 0 would repeat the fix that failed."""

    model: Model
    seed: int

    @property
    def name(self) -> str:
        return self.model.name

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        varied = replace(prompt, temperature=0.8, seed=prompt.seed + 10 * self.seed)
        return self.model.ask(prompt if prompt.choices else varied, on_text)

    def close(self) -> None:
        """The conversation closes it."""


def change_tool(space: Workspace, model: Callable[[], Model]) -> Tool:
    def change(path: str, name: str, request: str) -> str:
        real, fixing, writer = space.existing(path), space.fixing, model()
        name = name.strip() and space.project.draft().symbol(real, name).label
        named = not name or Request(request).holds(name)
        asked, feedback = request if named else f"In {name}(), {request}", ""
        if fixing.active and fixing.failure and name:
            tried = fixing.trying(Lead(space.project.paths.show(real), name))
            writer = _Sampling(writer, tried) if tried else writer
            # The test says what is wanted more surely than the model's account of it.
            asked, feedback = f"{name}() gives the wrong result", fixing.failure.evidence
            feedback += "" if request == MAKE_IT_PASS else f"\n{request}"
        proposal = propose(space.project, writer, asked, [real], feedback=feedback)
        if proposal.change is None:
            return proposal.answer
        made = replace(proposal.change, warnings=proposal.warnings)
        done = space.commit(made, " ".join(request.split())[:100])
        lines = [it for it in made.diff.split("\n") if _CHANGED.match(it)]
        return "\n".join([done, clip("\n".join(lines), 600)]) + fixing.wrote()

    description = "Have a function rewritten as your request says. For new code, name is empty."
    return tool(change, description, path=TEXT, name=TEXT, request=TEXT)
