"""Measure what each technique of `suture edit` contributes, by switching it off.

Every request is run with everything on, then once without each technique. Replies are kept in
--replies, so the model answers only the prompts that a switch changes, and a stopped run goes on.
"""

import argparse
import hashlib
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import msgspec

from suture.bench.suite import packages, requests, verdicts
from suture.errors import Refused
from suture.guided import checks, context, focus, needs, pipeline, search
from suture.guided.asking import Asker
from suture.guided.steps import Action
from suture.guided.writers import change
from suture.models import DEFAULT_MODEL, open_model
from suture.models.base import Model, Prompt, Reply
from suture.source.project import Project

ALL_ON = "Nothing"


def refuse(*_: object) -> None:
    raise Refused("Switched off.")


SWITCHES: dict[str, Callable[[], AbstractContextManager[object]]] = {
    ALL_ON: nullcontext,
    "Checking a candidate against the request": lambda: patch.multiple(
        checks, judge=lambda *_: None, unused_hint=lambda *_: None
    ),
    "A second and third attempt": lambda: patch.object(pipeline, "ATTEMPTS", 1),
    "Declining an unsure place": lambda: patch.multiple(search, _ENOUGH=0, _CLEAR_LEAD=0),
    "Callees, constants and attributes in the prompt": lambda: patch.object(
        context, "around", lambda *_: []
    ),
    "Supplying imports": lambda: patch.object(needs, "supply", lambda *_: None),
    "Writing a guard as one `if`": lambda: patch.dict(
        pipeline._WRITERS, {Action.GUARD: change.write}
    ),
    "Rename and move in the engine": lambda: patch.dict(
        pipeline._DIRECT, {Action.RENAME: refuse, Action.MOVE: refuse}
    ),
    "Showing part of a long function": lambda: patch.object(focus, "relevant", lambda *_: set()),
}


@dataclass(frozen=True)
class Remembering:
    """Prompts are greedy or seeded, so one that is asked again gets its stored reply."""

    name: str
    model: Model
    folder: Path

    def ask(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        key = hashlib.sha256(msgspec.json.encode([self.name, prompt])).hexdigest()
        path = self.folder / f"{key}.json"
        if not path.exists():
            draft = path.with_suffix(".new")
            draft.write_bytes(msgspec.json.encode(self.model.ask(prompt, on_text)))
            draft.replace(path)
        return msgspec.json.decode(path.read_bytes(), type=Reply)

    def close(self) -> None:
        self.model.close()


@dataclass(frozen=True)
class Outcome:
    verdict: verdicts.Verdict
    tokens_out: int


def run(request: requests.Request, model: Model, switches: list[str]) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}
    judged: dict[str | None, verdicts.Verdict] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "project"
        packages.prepare(request, folder)
        project = Project(folder, state=Path(scratch) / "state")
        paths = [folder / path for path in request.paths]
        for name in switches:
            asker = Asker(model)
            try:
                with SWITCHES[name]():
                    made = pipeline.propose(project, asker, request.text, paths).change
            except Refused:
                made, diff = None, None
            else:
                diff = made.diff if made else ""
            if diff not in judged:
                if made:
                    project.commit(made, request.text)
                judged[diff] = verdicts.judge(request, folder, refused=diff is None)
                if made:
                    project.undo()
            outcomes[name] = Outcome(judged[diff], asker.tokens_out)
    return outcomes


def table(rows: list[dict[str, Outcome]]) -> str:
    lines = [
        "| Switched off | Right | Declined | Wrong | Damaged | Lost, gained | Tokens written |",
        "|---|---|---|---|---|---|---|",
    ]
    for name in rows[0]:
        words = Counter(row[name].verdict.word for row in rows)
        rights = Counter(
            tuple(row[n].verdict.word == "right" for n in (ALL_ON, name)) for row in rows
        )
        moved = "" if name == ALL_ON else f"{rights[True, False]}, {rights[False, True]}"
        written = sum(row[name].tokens_out for row in rows)
        cells = [name, *(str(words[word]) for word in verdicts.WORDS), moved, f"{written:,}"]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=[h for h in requests.HALVES if h != "report"])
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--replies", type=Path, required=True, help="a folder to keep them in")
    options = parser.parse_args()
    options.replies.mkdir(parents=True, exist_ok=True)
    rows = []
    with closing(Remembering(options.model, open_model(options.model), options.replies)) as model:
        for request in (each for part in options.parts for each in requests.load(part)):
            rows.append(row := run(request, model, list(SWITCHES)))
            print(request.id, *(each.verdict.word for each in row.values()), flush=True)
    print(table(rows))


if __name__ == "__main__":
    main()
