"""`change`: the guided pipeline, which has the model write code as plain text and checks it."""

import re
from dataclasses import replace

from suture.agent.notes import clip
from suture.agent.workspace import Missed, Workspace
from suture.guided.pipeline import carry_out, propose
from suture.guided.plan import Action, Place, Step
from suture.source.model import Change

_CHANGED = re.compile(r"(?!\+\+\+ |--- )[+-]")


def committed(space: Workspace, change: Change, label: str) -> str:
    """The model didn't write this change, so it is shown the lines, unless one is private."""
    done = space.commit(change, " ".join(label.split())[:100])
    if len(space.public(file.path for file in change.files)) < len(change.files):
        return done
    lines = [it for it in change.diff.split("\n") if _CHANGED.match(it)]
    return "\n".join([done, clip("\n".join(lines), 600)])


def change(space: Workspace, path: str, name: str, request: str) -> str:
    """Have a function rewritten as your request says. For new code, name is empty."""
    real = space.existing(path)
    name = name.strip() and space.symbol(real, name).label
    if name:
        steps = [Step(Action.CHANGE, Place(real, name))]
        proposal = carry_out(space.project, space.model(), steps, request)
    else:
        proposal = propose(space.project, space.model(), request, [real])
    if proposal.change is None:
        raise Missed(proposal.answer or "That changes nothing.")
    return committed(space, replace(proposal.change, warnings=proposal.warnings), request)
