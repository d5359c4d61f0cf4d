"""What runs the project's code: fixing its tests, and calling an edit if the user wants that."""

from dataclasses import replace

from suture.errors import Refused
from suture.fix import behaviour, fixing, remembered
from suture.fix.commands import package_of
from suture.fix.suite import Suite
from suture.guided.asking import Asker, Rejected
from suture.guided.pipeline import Proposal
from suture.guided.write import Declined
from suture.lsp_server.job import Job
from suture.running import confinement
from suture.source.project import Project


def agreed_suite(job: Job) -> Suite | None:
    """The tests of the package that holds the job's file, if the user agrees to their command."""
    folder = package_of(job.path, job.root.path)
    command, warning = remembered.usual_command(folder) or "", confinement.warning()
    if job.editor.can_review:
        prompt = warning or f"This runs in a private copy of {folder.name}."
        command = job.meter.text("suture: the command for the tests", prompt, command)
    elif not command or not job.editor.can_ask:
        raise Refused("This editor can't ask which tests to run. Use `suture fix` in a terminal.")
    elif not job.meter.confirm(f"Run `{command}` in {folder.name}? {warning}"):
        return None
    if not command:
        return None
    remembered.remember(folder, command)
    return Suite(command, folder, check=job.meter.check)


def fixed(project: Project, asker: Asker, suite: Suite) -> Proposal:
    found = fixing.fix(project, asker, suite)
    if not found.change.files:
        return Proposal(answer=" ".join(found.evidence))
    return Proposal(found.change, warnings=(*found.evidence, *found.change.warnings))


def called(project: Project, asker: Asker, request: str, proposal: Proposal) -> Proposal:
    """With what calling the changed code shows. After a new crash, only a person may take it."""
    if not (change := proposal.change):
        return proposal
    try:
        seen = behaviour.check(project, asker, request, change, {})
    except Rejected as error:
        raise Declined(f"With the edit, {error}", "run", change.diff, change) from None
    notes = (*proposal.warnings, *seen, confinement.warning())
    return replace(proposal, warnings=tuple(filter(None, notes)))
