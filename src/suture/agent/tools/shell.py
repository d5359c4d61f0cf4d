"""`shell`: an approved command, with a failing test's output cut down to the failure."""

from suture.agent import failures, leads, processes
from suture.agent.approvals import Action
from suture.agent.tools.base import TEXT, Tool, tool
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError


def _took_back_a_wrong_fix(space: Workspace, failure: failures.Failure) -> bool:
    """A small model does better from the original code than from its own wrong guess."""
    fixing = space.fixing
    if not (space.brief and fixing.no_progress(failure) and space.take_back(space.tested_at)):
        return False
    fixing.tested(fixing.failure, fixing.leads)
    space.display.note("That change did not fix the test, so it was taken back.")
    return True


def shell_tool(space: Workspace) -> Tool:
    def shell(command: str) -> str:
        command = command.strip()
        if not command or "\0" in command:
            raise Refused("Give a command to run.")
        space.approvals.require(Action("shell", (command,)))
        space.check()
        done = processes.run(command, space.project.root, space.command_timeout, space.check)
        output = failures.clip(done.output.strip(), space.page)
        if done.status is None:
            raise SutureError(f"{output}\n[Stopped after {space.command_timeout:g} s.]".lstrip())
        if failure := failures.failure(command, done.status, done.output):
            whole = not space.brief and len(done.output) <= space.page
            if _took_back_a_wrong_fix(space, failure):
                raise SutureError(
                    f"{failure.text}\nThat change did not fix it, and was taken back."
                )
            space.tested_at = len(space.written)
            advice = space.fixing.tested(failure, leads.find(space.project, failure))
            raise SutureError((output if whole else failure.text) + advice)
        if done.status:
            raise SutureError(f"{output}\n[Exit status {done.status}.]".lstrip())
        if failures.runs_tests(command):
            short = space.brief and failures.counts(done.output)
            return (short or output) + space.fixing.tested(None, [])
        return output or "(No output. Exit status 0.)"

    return tool(shell, "Run a command, such as the tests.", command=TEXT)
