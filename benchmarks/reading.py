"""How well a real model reads a request: the steps that it plans, with no code written.

    python benchmarks/reading.py [--model NAME] [--every N] [--replies FOLDER] [--sequels]

A plan is right if it has the expected steps, declined if the request was refused though it
asks for some, and harmful if it deletes, renames or moves something unasked. With --sequels,
each request comes just after another edit, and must also be seen to follow it up if it does.
"""

import argparse
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from replies import Remembering

from suture.errors import Refused
from suture.guided.asking import Asker
from suture.guided.pipeline import planned
from suture.guided.plan import Action, Step
from suture.models import DEFAULT_MODEL, open_model
from suture.source.model import Op
from suture.source.project import Project


def fits(step: Step, expected: str) -> bool:
    action, _, name = expected.partition(" ")
    if action == "import":
        return step.action is Action.IMPORT or bool(step.place.lines)
    subject = step.name if step.action is Action.ADD else step.place.symbol
    holds = step.action is Action.CHANGE and (not subject or name.startswith(f"{subject}."))
    planned = Action.CHANGE if step.action is Action.GUARD else step.action
    return planned == action and (name in ("", subject) or holds)


def verdict(steps: list[Step], expected: list[str]) -> str:
    steps = [step for step in steps if step.action not in (Action.CALLERS, Action.EXPLAIN)]
    unasked = [step for step in steps if not any(fits(step, each) for each in expected)]
    if any(step.action in (Action.DELETE, Action.RENAME, Action.MOVE) for step in unasked):
        return "harmful"
    if not unasked and all(any(fits(step, each) for step in steps) for each in expected):
        return "right"
    return "wrong" if steps else "declined"


def sequels(project: Project, cases: Any) -> Iterator[tuple[str, list[str], bool]]:
    """Each request, its steps and whether it follows up, while the earlier edit is in place."""
    for case in cases:
        with project.editing(case["earlier"]) as draft:
            draft.edit("library.py", Op.REPLACE, case["symbol"], case["code"])
        for kind in "follow", "alone":
            yield from ((*each, kind == "follow") for each in case[kind].items())
        project.undo()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--every", type=int, default=1, help="Take one request in this many.")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--replies", type=Path, help="Keep replies here, and reuse them.")
    parser.add_argument("--sequels", action="store_true")
    options = parser.parse_args()
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    counts: Counter[str] = Counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_model(options.model, threads=options.threads)) as model,
    ):
        Path(folder, "library.py").write_text(cases["source"], encoding="utf-8")
        project = Project(Path(folder), state=Path(folder, ".state"))
        asker = Asker(Remembering(model, options.replies) if options.replies else model)
        plain = ((*each, False) for each in cases["requests"].items())
        chosen = sequels(project, cases["sequels"]) if options.sequels else plain
        for request, expected, follows in islice(chosen, 0, None, options.every):
            try:
                plan = planned(project, project.draft(), asker, request, ["library.py"])
                said = ", ".join(step.describe() for step in plan.steps)
                word = verdict(list(plan.steps), expected)
                counts["needless"] += plan.follows_up and not follows
                if word == "right" and follows and not plan.follows_up:
                    word, said = "wrong", f"{said}, with no word of the earlier edit"
            except Refused as refusal:
                word, said = verdict([], expected), str(refusal)
            counts[word] += 1
            if word != "right":
                print(f"{word:9} {request!r}\n{'':9} -> {said}", flush=True)
    print(", ".join(f"{counts[w]} {w}" for w in ("right", "declined", "wrong", "harmful")))
    if options.sequels:
        print(f"{counts['needless']} that stand alone were shown the earlier edit")


if __name__ == "__main__":
    main()
