"""What a checker says of one version of a project."""

import os
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from suture.source.checkers import running
from suture.source.checkers.base import Checker, Diagnostic, Job, Tree, Unavailable


@dataclass
class Report:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    covered: set[str] = field(default_factory=set)
    blind: bool = False
    failure: str = ""
    """Why some of the checks could not be made."""


def run(checker: Checker, tree: Tree) -> Report:
    report, found = Report(), dict[tuple[Diagnostic, int], Diagnostic]()
    deadline = time.monotonic() + running.SECONDS
    try:
        with running.copied(checker, tree):
            failed = False
            for job in checker.jobs(tree):
                if job.fallback and not failed:
                    continue
                status, output = running.execute(job, tree, deadline)
                errors = list(re.finditer(checker.error, output, re.MULTILINE))
                own = [each for error in errors if (each := _diagnostic(error, job, tree))]
                unready = re.search(checker.unready, output, re.MULTILINE)
                failed |= bool(unready or (status and not own))
                if unready or (status and not own):
                    said = errors[0]["message"] if errors else output.strip().partition("\n")[0]
                    report.failure = f"{job.tool} failed ({_tidy(said, tree)})"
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
    report.diagnostics = list(found.values())
    report.covered |= {each.file for each in report.diagnostics}
    return report


def _name(path: Path | str, job: Job, tree: Tree) -> str:
    """The path from the project's root, or "" for a file that is not the project's."""
    whole = Path(os.path.normpath(job.folder / path))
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
