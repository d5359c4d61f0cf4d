"""`shell`: an approved command, with a failing test's output cut down to the failure."""

from suture.agent import failures, leads, processes
from suture.agent.approvals import Action
from suture.agent.tools.base import TEXT, Tool, tool
from suture.agent.workspace import Workspace
from suture.errors import Refused, SutureError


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
            advice = space.fixing.tested(failure, leads.find(space.project, failure))
            raise SutureError((output if whole else failure.text) + advice)
        if done.status:
            raise SutureError(f"{output}\n[Exit status {done.status}.]".lstrip())
        if failures.runs_tests(command):
            short = space.brief and failures.counts(done.output)
            return (short or output) + space.fixing.tested(None, [])
        return output or "(No output. Exit status 0.)"

    return tool(shell, "Run a command, such as the tests.", command=TEXT)
