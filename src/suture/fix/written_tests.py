"""`--run` on a change to a file of tests: run them, as closely confined as a single call is."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path

from suture.fix import commands
from suture.fix.suite import Suite, open_copy
from suture.guided.asking import Rejected
from suture.running import output, reports
from suture.source.project import Project

_SECONDS = 60
_KINDS = "Name|UnboundLocal|Import|Attribute|Type|Reference|Syntax"
_CRASH = re.compile(rf"(?m)^E? *(?:(?:name: ')?(?:{_KINDS})Error\b|fixture '.*' not found)")


def check(project: Project, files: Mapping[Path, bytes], path: Path) -> str:
    """A line for the review. Raises `Rejected` if a test newly crashes in its own code.

    One that fails an assertion, or crashes in the code that it tests, may have found a fault."""
    folder, name = commands.package_of(path, project.root), path.name
    command = commands.find_test_command(folder) or commands.plain_runner(folder, path)
    if "pytest" in command:
        command = Suite(command, folder).only(path.relative_to(folder).as_posix())

    def run(files: Mapping[Path, bytes]) -> reports.Run:
        with contextlib.closing(open_copy(project)) as copy:
            copy.reset(files)
            return reports.run(copy, command, folder, timeout=_SECONDS, offline=True)

    after = run(files)
    failures = [after.about(it) for it in after.failed]
    if not after.passed and (not failures or output.broken_setup(after.text, failures, folder)):
        return f"{name} was not tried: `{command}` ran no test here."
    old = run({}).failed if failures else ()
    if not (new := [it for it in after.failed if it not in old]):
        return f"No test newly fails in `{command}`, and {len(after.passed)} passed."
    others = set(project.paths.files()) - {path}
    for said in filter(_CRASH.search, map(after.about, new)):
        if others.isdisjoint(folder / file for file, _ in output.frames(said)):
            raise Rejected(f"the test crashes in its own code: {' '.join(output.gist(said))}")
    return f"{output.listed(new)} fails: {' '.join(output.gist(after.about(new[0]))[:2])}"
