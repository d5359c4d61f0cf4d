"""`change`: the guided pipeline, which has the model write code as plain text and checks it."""

from dataclasses import replace

from suture.agent import approvals
from suture.agent.tools import fix
from suture.agent.tools.base import committed
from suture.agent.workspace import Missed, Workspace
from suture.errors import Refused
from suture.fix.edit_tests import FailedTest
from suture.fix.fixing import NotFixed
from suture.guided.asking import Asker
from suture.guided.exact import step_line
from suture.guided.pipeline import UNSURE, carry_out, planned
from suture.guided.plan import Action, Place, Plan, Step
from suture.guided.write import Declined
from suture.source.search.files import is_test_file
from suture.source.search.matches import is_type
from suture.source.search.request import MAX_CHARACTERS, Request


def change(space: Workspace, path: str, name: str, request: str) -> str:
    """Have a function rewritten as your request says. For new code, name is empty."""
    real = space.existing(path)
    if space.brief and space.stands_alone:  # a small model garbles a request that it passes on
        request = space.request[:MAX_CHARACTERS]
        if not is_test_file(space.project.paths.show(real)) and (done := _tested(space)):
            return done
    if (asked := (real, name.strip(), request)) in space.verdict.changes:
        raise Missed("That change is made already. Test it, or answer.")  # twice, it may add up
    symbol, asker = space.symbol(real, name) if name.strip() else None, Asker(space.model())
    place = Place(real, symbol.label if symbol else "")
    if symbol and not is_type(symbol) and not step_line(request):
        plan = Plan((Step(Action.CHANGE, place),))
    else:  # of a class, only a part need be written; a rename needs no writer
        at = place if symbol and symbol.name not in Request(request).identifiers else None
        plan = planned(space.project, space.project.draft(), asker, request, [real], at)
    proposal = carry_out(space.project, asker, replace(plan, passed_over=()), request)
    if proposal.change is None:
        raise Missed(proposal.answer or "That changes nothing.")
    is_unreviewed = space.approvals.covers(
        approvals.Action("write", (space.project.paths.show(real),))
    )
    if space.brief and proposal.is_unsure and is_unreviewed:
        raise Refused(f"Not written, since nobody would review it. {UNSURE}")
    left = (*plan.passed_over, *(f"run {it}" for it in plan.to_run))
    warnings = (*(f"Left to you: {line}" for line in left), *proposal.warnings)
    done = committed(space, replace(proposal.change, warnings=warnings), request)
    space.verdict.changes.add(asked)
    return done


def _tested(space: Workspace) -> str:
    try:
        return fix.named_tests(space)
    except (NotFixed, FailedTest, Declined) as failure:
        raise Missed(str(failure)) from None  # so a later write to another file makes up for it
