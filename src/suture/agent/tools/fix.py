"""`fix`: the search of `suture fix`, for a change that makes a failing test pass."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from suture.agent import test_runs
from suture.agent.approvals import Action
from suture.agent.leads import tests_to_run
from suture.agent.tools import shell
from suture.agent.tools.base import committed
from suture.agent.workspace import Workspace
from suture.errors import Refused
from suture.fix import fixing, goal
from suture.fix.edit_tests import EditTests
from suture.fix.search import MECHANICAL
from suture.fix.suite import Suite, Trial
from suture.guided.asking import Asker
from suture.guided.named_tests import kind
from suture.running import confinement
from suture.running.output import listed
from suture.source.search.files import is_test_file
from suture.source.search.request import MAX_CHARACTERS

_TRIES = "Each candidate is tested in a private copy. You then see the one that passes."


def fix(space: Workspace, test: str) -> str:
    """Find and mend the bug that makes a test command fail."""
    runs = test_runs.found_in(test, space.test_command)
    if len(runs) != 1:
        raise Refused(f"Give one command that runs tests: {space.test_command or 'pytest'}")
    command = runs[0].command
    return _mended(space, command) or f"`{command}` passes, so there is nothing to fix."


def named_tests(space: Workspace) -> str:
    """If tests that the request names fail, they can tell a right change from a wrong one."""
    is_first = not space.writes.made and not space.verdict.unfixed
    is_free = "fix" in space.offered and space.approvals.covers(Action("write", ("*",)))
    if not (is_first and is_free and space.test_command and tests_to_run(space)):
        return ""
    return _mended(space, space.test_command, only_named=True)


def _mended(space: Workspace, command: str, only_named: bool = False) -> str:
    """What to tell the model. Nothing if there is nothing to mend."""
    verdict, request = space.verdict, space.request[:MAX_CHARACTERS]
    space.require(Action("shell", (command,)))
    suite = Suite(command, space.project.root, space.command_timeout, space.check)
    events = verdict.happened()
    if warning := confinement.warning():
        space.display.note(warning)
    trial = Trial(space.project, suite)
    with closing(trial.copy):
        before = trial.run({}) if only_named else trial.first_run()
    named = fixing.pointed_at(before, suite, request)
    if only_named and not named:
        return ""
    done = replace(before.done, output=before.text)
    shell.note(space, test_runs.Run(command, True), command, done, events)
    if before.ok:
        return ""
    if (attempt := (before.failed or (command,), len(space.writes.made))) in verdict.unfixed:
        raise Refused("fix has already found nothing for this. Change the code, or answer.")
    within, asker = _where_it_may_try(space), Asker(space.model())
    verdict.unfixed.add(attempt)
    space.display.note("Searching for a fix.")
    asked = kind(asker, request) if space.brief else "repair"
    if asked == "change" and space.stands_alone and named and not (within or space.writes.made):
        tests = EditTests(space.project, suite)
        change = goal.reach(space.project, asker, request, (), tests, named).change
        evidence: Sequence[str] = [f"Now passing: {listed(named)}."]
        assert change  # an answer is given only to a question
    else:
        found = fixing.fix(space.project, asker, suite, request, within, before=before)
        if found.doubts:
            raise found.unsure()
        # A small model calls this for any request with a test. Such a change heeds only the test.
        if asked == "change" and MECHANICAL in found.techniques:
            raise Refused("fix found no change that does what was asked. Call change, or answer.")
        change, evidence = found.change, found.evidence
    said = committed(space, change, f"fix {command}")
    if 0 < len(named) < len(before.failed):  # the others failed before, and weren't asked for
        verdict.narrow(command, [suite.only(it) for it in named])
    return "\n".join([said, *evidence, "If nothing else was asked for, answer now."])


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
