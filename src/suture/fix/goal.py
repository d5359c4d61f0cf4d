"""A request for a change that names failing tests is done only once they pass.

This is no search like that of `fix`. Tests are often weak, and of the changes that such a search
found for these requests, half passed them and broke something else.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from suture.errors import Refused
from suture.fix import fixing
from suture.fix.edit_tests import EditTests, FailedTest
from suture.guided.asking import Asker
from suture.guided.pipeline import Proposal, carry_out, planned
from suture.source.project import Project


def reach(
    project: Project,
    asker: Asker,
    request: str,
    paths: Sequence[Path],
    tests: EditTests,
    due: Sequence[str],
) -> Proposal:
    """A change with which the tests that are `due` pass, and no other is harmed."""
    plan = planned(project, project.draft(), asker, request, paths, keeps_tests=True)

    def written(lesson: str) -> Proposal:
        proposal = carry_out(project, asker, plan, request, lesson)
        assert proposal.change
        tests.preview(proposal.change, due=due)
        return proposal

    try:
        return written("")  # the failure often distracts a small model, so it comes second
    except Refused as refusal:
        lesson = refusal.feedback if isinstance(refusal, FailedTest) else tests.failing(due[0])
    if not plan.steps[1:]:  # else it could be half of the request
        with suppress(Refused):
            given = tests.suite, request, paths
            found = fixing.fix(project, asker, *given, before=tests.before, only_wording=True)
            return Proposal(found.change, warnings=found.change.warnings)
    return written(lesson)
