"""`fix`: the search of `suture fix`, for a change that makes a failing test pass."""

import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from suture.agent import test_runs
from suture.agent.approvals import Action
from suture.agent.leads import tests_to_run
from suture.agent.tools import shell
from suture.agent.tools.base import committed
from suture.agent.workspace import Workspace
from suture.errors import Refused
from suture.fix import fixing, rounds
from suture.fix.search import MECHANICAL
from suture.fix.suite import Suite, Trial
from suture.guided.asking import Asker
from suture.guided.named_tests import kind
from suture.running import confinement
from suture.running.output import listed
from suture.running.reports import Run
from suture.source.search.files import is_test_file
from suture.source.search.request import MAX_CHARACTERS

_QUICK = 2
"""Seconds that tests usually take, for `Trial.run` to stop them at 10."""
_TRIES = "Each candidate is tested in a private copy. You then see the one that passes."


def fix(space: Workspace, test: str) -> str:
    """Find and mend the bug that makes a test command fail."""
    runs = test_runs.found_in(test, space.test_command)
    if len(runs) != 1:
        raise Refused(f"Give one command that runs tests: {space.test_command or 'pytest'}")
    with _tried(space, runs[0].command) as trial:
        before = trial.first_run()
    return _mended(space, trial.suite, before)


def named_tests(space: Workspace) -> str:
    """If tests that the request names fail, they can tell a right change from a wrong one.

    The project's other tests join them, unless those take long."""
    is_first = not space.writes.made and not space.verdict.unfixed
    is_free = "fix" in space.offered and space.approvals.covers(Action("write", ("*",)))
    if not (is_first and is_free and (usual := space.test_command)):
        return ""
    paths = tests_to_run(space)
    commands = [(usual, _QUICK), *[(f"{usual} {shlex.join(paths)}", 0)] * ("pytest" in usual)]
    for command, seconds in commands if paths else ():
        if space.approvals.covers(Action("shell", (command,))):
            with _tried(space, command) as trial:
                before = trial.run({}, usual=seconds)
            if not before.done.limit:
                named = fixing.pointed_at(before, trial.suite, space.request)
                return _mended(space, trial.suite, before) if named else ""
    return ""


@contextmanager
def _tried(space: Workspace, command: str) -> Iterator[Trial]:
    space.require(Action("shell", (command,)))
    if warning := confinement.warning():
        space.display.note(warning)
    suite = Suite(command, space.project.root, space.command_timeout, space.check)
    with closing((trial := Trial(space.project, suite)).copy):
        yield trial


def _mended(space: Workspace, suite: Suite, before: Run) -> str:
    verdict, command, request = space.verdict, suite.command, space.request[:MAX_CHARACTERS]
    done = replace(before.done, output=before.text)
    shell.note(space, test_runs.Run(command, True), command, done, verdict.happened())
    if before.ok:
        return f"`{command}` passes, so there is nothing to fix."
    if (attempt := (before.failed or (command,), len(space.writes.made))) in verdict.unfixed:
        raise Refused("fix has already found nothing for this. Change the code, or answer.")
    within, asker = _where_it_may_try(space), Asker(space.model())
    verdict.unfixed.add(attempt)
    space.display.note("Searching for a fix.")
    named = fixing.pointed_at(before, suite, request)
    is_repair = not space.brief or kind(asker, request) == "repair"
    if not is_repair and named and space.stands_alone and not (within or space.writes.made):
        task = rounds.Task(request, tests=suite, dry_run=True, before=before, keeps_tests=True)
        made = rounds.run(space.project, asker, task)
        if not made.change:
            return made.answer
        said = committed(space, replace(made.change, warnings=made.warnings), request)
        evidence, verdict.is_carried_out = [f"Now passing: {listed(named)}."], True
    else:
        found = fixing.fix(space.project, asker, suite, request, within, before=before)
        if found.doubts:
            raise found.unsure()
        # A small model calls this for any request with a test. Such a change heeds only the test.
        if not is_repair and MECHANICAL in found.techniques:
            raise Refused("fix found no change that does what was asked. Call change, or answer.")
        said, evidence = committed(space, found.change, f"fix {command}"), [*found.evidence]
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
