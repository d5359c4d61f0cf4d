"""One run of `suture fix`: agree on the tests, search, and review."""

import os
from pathlib import Path

from suture.cli import review, terminal
from suture.cli.options import Fix
from suture.cli.outcome import Run, accounting
from suture.cli.status import Status
from suture.errors import SutureError
from suture.fix import fixing, remembered
from suture.fix.suite import Suite
from suture.running import confinement


def fix(options: Fix) -> None:
    request, paths = options.request.strip(), [path.absolute() for path in options.paths or ()]
    if os.path.exists(options.request):  # noqa: PTH110  # a long request is no error to it
        request, paths = "", [Path(options.request).absolute(), *paths]
    with (
        accounting(options.as_json, test=None, evidence=[], techniques=[], tried={}) as account,
        Run(options, request or "Make the failing tests pass.", paths, Status(), account) as run,
    ):
        if warning := confinement.warning():
            terminal.note(warning)
        suite = run.tests = run.tests or _agreed(run.project.root, options)
        account["test"] = suite.command
        try:
            found = fixing.fix(run.project, run.asker, suite, request, paths, budget=options.budget)
        except fixing.NotFixed as error:
            account["tried"] = error.tried
            raise
        account |= {key: getattr(found, key) for key in ("evidence", "techniques", "tried")}
        run.message = "\n".join([*found.evidence, *(f"Technique: {t}" for t in found.techniques)])
        run.status.clear()
        if _is_accepted(found, options):
            run.commit(found.change, " ".join(f"fix {request or suite.command}".split())[:80])


def _is_accepted(found: fixing.Fix, options: Fix) -> bool:
    """False if there is nothing to write."""
    if found.change.files and not (options.as_json and options.yes):
        review.show(found.change, found.change.warnings, options.as_json)
    say = terminal.note if found.change.files or options.as_json else terminal.say
    say("\n".join(found.evidence))
    if not found.change.files:
        return False
    if options.yes and found.doubts:
        raise found.unsure()
    if not options.yes and not review.confirm("Apply? [y]es, [n]o: "):
        raise review.Rejection()
    return True


def _agreed(root: Path, options: Fix) -> Suite:
    folder, command = remembered.nearest_command(root)
    if not command:
        raise SutureError(f"No tests were found in {folder}. Give their command with --test.")
    if not options.yes and not (command := review.agree_on_tests(command, folder)):
        raise review.Rejection("The tests were not run, and nothing was changed.")
    return Suite(command, folder, options.test_timeout)
