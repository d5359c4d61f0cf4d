"""`shell`: an approved command. Test runs among its commands are followed to the request's end."""

from collections.abc import Iterator

from suture.agent import test_runs
from suture.agent.approvals import Action
from suture.agent.notes import clip
from suture.agent.verdict import Tested
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError
from suture.running import processes
from suture.source.search.files import is_test_file


def shell(space: Workspace, command: str) -> str:
    """Run a command, such as the tests."""
    command = command.strip()
    if not command or "\0" in command:
        raise Refused("Give a command to run.")
    space.require(Action("shell", (command,)))
    events = space.verdict.happened()
    done = _run(space, command)
    output = clip(done.output.strip(), space.page)
    runs = test_runs.found_in(command, space.test_command)
    results = [note(space, run, command, done, events) for run in runs]
    if done.status is None:
        raise SutureError(f"{output}\n[Stopped: it {done.limit}.]".lstrip())
    if failed := next((it for it in results if it and it.failed_once), None):
        whole = not space.brief and len(done.output) <= space.page
        raise SutureError((output if whole else failed.failure) + advice(space))
    if done.status:
        raise SutureError(f"{output}\n[Exit status {done.status}.]".lstrip())
    short = runs and space.brief and test_runs.counts(done.output)
    return short or output or "(No output. Exit status 0.)"


def advice(space: Workspace) -> str:
    return "\nIf the user wants it to pass, call fix." * ("fix" in space.offered)


def rerun_tests(space: Workspace) -> None:
    """Run each followed test command alone, unless it has been since anything last happened."""
    verdict = space.verdict
    for command in verdict.unproven_tests():
        before = verdict.tests[command]
        space.display.note(f"Checking the final files: {command}")
        if not space.approvals.covers(Action("shell", (before.within,))):
            space.require(Action("shell", (command,)))
        done = _run(space, command)
        if not note(space, test_runs.Run(command, True), before.within, done, verdict.events):
            del verdict.tests[command]


def findings(space: Workspace) -> Iterator[str]:
    """What suture can say of the tests, beside whatever the model said."""
    edited = ", ".join(filter(is_test_file, space.writes.files))
    for command in space.verdict.failed_tests():
        if not space.verdict.tests[command].passed:
            yield f"`{command}` fails."
        else:
            caveat = f" The run changed tests: {edited}." * bool(edited)
            yield f"`{command}` failed before, and passes on the final files.{caveat}"


def _run(space: Workspace, command: str) -> processes.Finished:
    with space.writes.watching():
        return processes.run(command, space.project.root, space.command_timeout, space.check)


def note(
    space: Workspace, run: test_runs.Run, within: str, done: processes.Finished, events: int
) -> Tested | None:
    """None if no test ran and none is known to fail: then it was only a wrong command."""
    wrong = done.not_found or test_runs.never_ran(run.command, done.output)
    if wrong and done.status != 0 and run.owns_status:
        if run.command not in space.verdict.failed_tests():
            return None
    passed = done.status == 0 if run.owns_status else None
    failed = test_runs.shows_failure(done.output) and not wrong if passed is None else not passed
    result = Tested(
        within, failed, passed, events, test_runs.first_failure(done.output) if failed else ""
    )
    space.verdict.tested(run.command, result)
    return result
