"""What runs the project's code: fixing its tests, and calling an edit if the user wants that."""

from dataclasses import replace
from pathlib import Path

from suture.errors import Refused
from suture.fix import behaviour, fixing, remembered
from suture.fix.commands import package_of
from suture.fix.suite import Suite
from suture.guided.asking import Asker, Rejected
from suture.guided.pipeline import Proposal
from suture.guided.write import Declined
from suture.lsp_server.editor import Editor
from suture.lsp_server.meter import Meter
from suture.running import confinement
from suture.source.project import Project


def agreed_suite(editor: Editor, meter: Meter, root: Path, near: Path) -> Suite | None:
    """The tests of the package that holds `near`, if the user agrees to their command."""
    folder = package_of(near, root)
    command, warning = remembered.usual_command(folder) or "", confinement.warning()
    if editor.can_review:
        prompt = warning or f"This runs in a private copy of {folder.name}."
        command = editor.text(meter, "suture: the command for the tests", prompt, command)
    elif not command or not editor.can_ask:
        raise Refused("This editor can't ask which tests to run. Use `suture fix` in a terminal.")
    elif not editor.confirm(meter, f"Run `{command}` in {folder.name}? {warning}"):
        return None
    if not command:
        return None
    remembered.remember(folder, command)
    return Suite(command, folder, check=meter.check)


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
