"""Run a checker on one version of a project, within a time limit, and read what it says."""

import os
import re
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path

from suture.running import processes
from suture.source.checkers import copying
from suture.source.checkers.base import Checker, Diagnostic, Job, Tree, Unavailable, is_inside

SECONDS = 90
_OUTPUT_BYTES = 8 * 2**20
_PLAIN = {"LC_MESSAGES": "C", "LANGUAGE": "en", "NO_COLOR": "1", "RUSTUP_AUTO_INSTALL": "0"}
# These load code into the checker, and a relative path in them would mean the project's.
_LOADERS = ("NODE_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH", "LC_ALL")


@dataclass
class Report:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    covered: set[str] = field(default_factory=set)
    blind: bool = False
    failure: str = ""
    """Why some of the checks could not be made."""


def run(checker: Checker, tree: Tree) -> Report:
    report, found = Report(), dict[tuple[Diagnostic, int], Diagnostic]()
    deadline = time.monotonic() + SECONDS
    try:
        _clear(tree)  # what a killed process left
        tree.scratch.mkdir()
        copying.make(tree, checker)
        failed = False
        for job in (job for job in checker.jobs(tree) if failed or not job.fallback):
            status, output = execute(job, tree, deadline)
            errors = list(re.finditer(checker.error, output, re.MULTILINE))
            own = [each for error in errors if (each := _diagnostic(error, job, tree))]
            if re.search(checker.unready, output, re.MULTILINE) or (status and not own):
                said = errors[0]["message"] if errors else output.strip().partition("\n")[0]
                failed, report.failure = True, f"{job.tool} failed ({_tidy(said, tree)})"
                continue
            failed &= job.fallback
            found |= {(each, each.column): each for each in own if job.counts(each)}
            listed = re.findall(checker.listed, output, re.MULTILINE)
            read = {_name(path, job, tree) for path in (*job.covers, *listed)}
            if not job.is_sibling or read & {_name(path, job, tree) for path in tree.changed}:
                report.covered |= read
            report.blind |= job.blind
    except (Unavailable, OSError) as error:
        report.failure = str(error)
    finally:
        _clear(tree)
    report.diagnostics = list(found.values())
    report.covered |= {each.file for each in report.diagnostics}
    return report


def _clear(tree: Tree) -> None:
    for folder in (tree.root, tree.scratch):
        shutil.rmtree(folder, ignore_errors=True)


def _name(path: Path | str, job: Job, tree: Tree) -> str:
    """The path from the project's root, or "" for a file that is not the project's."""
    whole = Path(os.path.normpath(job.folder / path))
    whole = tree.former.get(whole, whole)
    return whole.relative_to(tree.root).as_posix() if whole.is_relative_to(tree.root) else ""


def _diagnostic(error: re.Match[str], job: Job, tree: Tree) -> Diagnostic | None:
    """None for an error elsewhere, whose text could show a file that the user didn't offer."""
    piped = job.stdin and next(iter(job.covers))
    name = _name(piped or error["file"], job, tree)
    message = ": ".join(filter(None, [error["message"], error.groupdict().get("more")]))
    at = error["column"] or "0"  # javac draws a caret under the place
    column = int(at) if at.isdigit() else len(at)
    found = Diagnostic(name, int(error["line"]), _tidy(message, tree), job.tool, column)
    return found if name else None


def _tidy(message: str, tree: Tree) -> str:
    return " ".join(message.replace(f"{tree.root}{os.sep}", "").split())[:400]


def execute(job: Job, tree: Tree, deadline: float) -> tuple[int, str]:
    env = {name: value for name, value in os.environ.items() if name not in _LOADERS}
    # A checker may be a script that looks for its interpreter.
    path = [each for each in os.get_exec_path() if Path(each).is_absolute()]
    safe = [each for each in path if not is_inside(each, tree.project) or tree.trusted()]
    env |= {**_PLAIN, "PATH": os.pathsep.join(safe), "PWD": str(job.folder), **job.env}
    (source := tree.scratch / "stdin").write_bytes(job.stdin)
    left = deadline - time.monotonic()
    done = processes.run(
        job.command, job.folder, left, env=env, stdin=str(source), kept=_OUTPUT_BYTES
    )
    if done.status is None:
        late = time.monotonic() >= deadline
        raise Unavailable(f"{job.tool} {f'took over {SECONDS} s' if late else done.limit}")
    return done.status, done.output.replace("\r\n", "\n")
