"""How many tasks a perfect model could finish: what the harness, not the model, makes impossible.

The real pipeline runs against a stand-in that knows each task's reference. It is held to what a
model is held to: the start that it is given, the stop texts, the token limit and the choices.
"""

import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from suture.bench import task_files
from suture.bench.task_files import Task
from suture.errors import Refused
from suture.fix import rounds
from suture.guided import replies
from suture.guided.asking import Asker
from suture.models.base import Prompt, Reply
from suture.source.project import Project
from suture.source.python import facts

_CHARACTERS_A_TOKEN = 3
_FOLD = re.compile(r"(?m)^\s*\.\.\.$")


@dataclass(frozen=True)
class _Knowing:
    task: Task
    plan: str
    name = "reference"

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        if prompt.choices:
            verb = self.plan.split()[0]
            return Reply(next((it for it in prompt.choices if it == verb), prompt.choices[0]))
        text = self._answer(prompt)
        for stop in prompt.stop:
            text = text.partition(stop)[0]
        return Reply(text, cut_off=len(text) > prompt.max_tokens * _CHARACTERS_A_TOKEN)

    def close(self) -> None:
        """It holds nothing."""

    def _answer(self, prompt: Prompt) -> str:
        if prompt.purpose == "read":
            return self.plan
        if prompt.purpose == "document":
            return self.task.request
        if _FOLD.search(prompt.messages[-1].content) and prompt.purpose == "change":
            return ""  # it may not write lines that it wasn't shown
        start = prompt.prefill.partition("\n")[2]
        known = _definitions(self.task, self.task.after).values()
        fitting = (code for code in (self.task.after, *known) if code.startswith(start))
        return next(fitting, "").removeprefix(start)


def _definitions(task: Task, code: str) -> dict[str, str]:
    found = replies.definitions(code, Path(task.file_name))
    return {symbol.name: text for symbol, text in found.items() if not symbol.parent}


def _plans(task: Task) -> Iterator[str]:
    """Each way in which a model could name the steps."""
    yield f"edit {task.file_name}"
    old, new = _definitions(task, task.before), _definitions(task, task.after)
    changed = [name for name in old if new.get(name, old[name]) != old[name]]
    added = [f"add function {name}" for name in new if name not in old]
    if changed:
        yield "; ".join([*(f"edit {name}" for name in changed), *added])
    for name in changed:
        if facts.summary(new[name]) and not facts.summary(old[name]):
            yield f"document {name}"


def miss(task: Task) -> str:
    """Why no plan gets a task right, or "" if one does."""
    why = ""
    for plan in _plans(task):
        with tempfile.TemporaryDirectory(prefix="suture-reach-") as folder:
            workdir = Path(folder, "project")
            workdir.mkdir()
            file = task_files.prepare(task, workdir)
            project = Project(workdir, state=Path(folder, "state"))
            try:
                rounds.run(project, Asker(_Knowing(task, plan)), rounds.Task(task.request, [file]))
            except Refused as refusal:
                why = why or str(refusal).partition("\n")[0]
                continue
            if task_files.judge(task, workdir) == "right":
                return ""
            why = why or "The edit that was written fails the task's test."
    return why
