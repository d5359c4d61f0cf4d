"""suture's own pipeline: what `suture edit REQUEST FILE --yes` runs."""

import json
import tempfile
from pathlib import Path

from suture.bench.attempt import Attempt, Finish
from suture.errors import Refused
from suture.fix import rounds
from suture.guided import find
from suture.guided.asking import Asker
from suture.source.project import Project


def condition(attempt: Attempt) -> Finish:
    brief = attempt.brief
    # Nobody undoes a scenario, so its history is kept out of the user's state folder.
    with tempfile.TemporaryDirectory(prefix="suture-bench-") as state:
        project = Project(attempt.workdir, state=Path(state))
        brief.remember_earlier(project)
        paths = [brief.file] if brief.named else []
        try:
            at = find.at(project.draft(), brief.file, *brief.at) if brief.at else None
            task = rounds.Task(brief.request, paths, at, dry_run=brief.question)
            proposal = rounds.run(project, Asker(attempt.model), task)
        except Refused as refusal:
            return Finish(str(refusal), "declined")
    if len(proposal.found) != 1:
        return Finish(proposal.answer, diff=proposal.change.diff if proposal.change else "")
    (symbol,) = proposal.found
    fields = ("name", "signature", "start_line", "end_line")
    return Finish(json.dumps({field: getattr(symbol, field) for field in fields}))
