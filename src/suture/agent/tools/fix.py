"""`fix`: the search of `suture fix`, for a change that makes a failing test pass."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from suture.agent import test_runs
from suture.agent.approvals import Action
from suture.agent.tools import shell
from suture.agent.tools.change import committed
from suture.agent.workspace import Workspace
from suture.errors import Refused
from suture.fix import fixing
from suture.fix.search import MECHANICAL
from suture.fix.suite import Suite, Trial
from suture.guided.asking import Asker
from suture.running import confinement
from suture.source.search.files import is_test_file

_TRIES = "Each candidate is tested in a private copy. You then see the one that passes."


def fix(space: Workspace, test: str) -> str:
    """Find and mend the bug that makes a test command fail."""
    runs, verdict = test_runs.found_in(test, space.test_command), space.verdict
    if len(runs) != 1:
        raise Refused(f"Give one command that runs tests: {space.test_command or 'pytest'}")
    command = runs[0].command
    if (attempt := (command, len(space.writes.made))) in verdict.unfixed:
        raise Refused("fix has already found nothing for this. Change the code, or answer.")
    space.require(Action("shell", (command,)))
    suite = Suite(command, space.project.root, space.command_timeout, space.check)
    events = verdict.happened()
    if warning := confinement.warning():
        space.display.note(warning)
    trial = Trial(space.project, suite)
    with closing(trial.copy):
        before = trial.first_run()
    shell.note(space, runs[0], command, replace(before.done, output=before.text), events)
    if before.ok:
        return f"`{command}` passes, so there is nothing to fix."
    within = _where_it_may_try(space)
    verdict.unfixed.add(attempt)
    space.display.note("Searching for a fix.")
    asker = Asker(space.model())
    found = fixing.fix(space.project, asker, suite, space.request, within, before=before)
    if found.doubts:
        raise found.unsure()
    # A small model calls this for any request with a test, but such a change heeds only the test.
    if (
        space.brief
        and MECHANICAL in found.techniques
        and not fixing.is_repair(asker, space.request)
    ):
        raise Refused("fix found no change that does what was asked. Call change, or answer.")
    done = committed(space, found.change, f"fix {command}")
    named = fixing.pointed_at(before, suite, space.request)
    if 0 < len(named) < len(before.failed):  # the others failed before, and weren't asked for
        verdict.narrow(command, [suite.only(it) for it in named])
    return "\n".join([done, *found.evidence, "If nothing else was asked for, answer now."])


def _where_it_may_try(space: Workspace) -> list[Path]:
    """A candidate is code that the tests will run, so it needs approval. Empty: anywhere."""
    approvals, show = space.approvals, space.project.paths.show
    if approvals.covers(Action("write", ("*",))):
        return []
    code = (it for it in space.project.paths.files() if not is_test_file(show(it)))
    ruled = (
        [] if approvals.ask else [i for i in code if approvals.covers(Action("write", (show(i),)))]
    )
    if not ruled:
        space.require(Action("write", ("candidate fixes",), _TRIES))
    return ruled
