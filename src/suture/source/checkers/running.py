"""Run a checker on one version of a project, within a time limit."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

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
    report, found = Report(), dict[Diagnostic, None]()
    deadline = time.monotonic() + SECONDS
    try:
        with _copied(checker, tree):
            for job in checker.jobs(tree):
                if job.fallback and not report.failure:
                    continue
                status, output = _run(job, tree, deadline)
                errors = list(re.finditer(checker.error, output, re.MULTILINE))
                own = [each for error in errors if (each := _diagnostic(error, job, tree))]
                found |= dict.fromkeys(each for each in own if re.search(job.only, each.message))
                if status and not own:
                    said = errors[0]["message"] if errors else output.strip().partition("\n")[0]
                    report.failure = f"{job.tool} failed ({_tidy(said, tree)})"
                    continue
                listed = re.findall(checker.listed, output, re.MULTILINE)
                report.covered |= {_name(path, job, tree) for path in (*job.covers, *listed)}
                report.blind |= job.blind
    except (Unavailable, OSError) as error:
        report.failure = str(error)
    report.diagnostics = list(found)
    report.covered |= {each.file for each in found}
    return report


@contextlib.contextmanager
def _copied(checker: Checker, tree: Tree) -> Iterator[None]:
    def clear() -> None:
        for folder in (tree.root, tree.scratch):
            shutil.rmtree(folder, ignore_errors=True)

    clear()  # what a killed process left
    try:
        tree.scratch.mkdir()
        files = {tree.project / p.relative_to(tree.root): data for p, data in tree.files.items()}
        copying.make(tree.project, tree.root, files, checker)
        yield
    finally:
        clear()


def _run(job: Job, tree: Tree, deadline: float) -> tuple[int, str]:
    env = {name: value for name, value in os.environ.items() if name not in _LOADERS}
    # A checker may be a script that looks for its interpreter.
    path = [each for each in os.get_exec_path() if Path(each).is_absolute()]
    safe = [each for each in path if not is_inside(each, tree.project) or tree.trusted()]
    env |= {**_PLAIN, "PATH": os.pathsep.join(safe), "PWD": str(job.folder), **job.env}
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            job.command,
            cwd=job.folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            process.communicate(job.stdin, max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            raise Unavailable(f"{job.tool} took over {SECONDS} s") from None
        finally:
            if process.poll() is None:
                with contextlib.suppress(OSError, AttributeError):  # Windows has no groups
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
                process.wait()
        output.seek(0)
        text = output.read(_OUTPUT_BYTES).decode(errors="replace")
    return process.returncode, text.replace("\r\n", "\n")


def _name(path: Path | str, job: Job, tree: Tree) -> str:
    """The path from the project's root, or "" for a file that is not the project's."""
    whole = Path(os.path.normpath(job.folder / path))
    return whole.relative_to(tree.root).as_posix() if whole.is_relative_to(tree.root) else ""


def _diagnostic(error: re.Match[str], job: Job, tree: Tree) -> Diagnostic | None:
    """None for an error elsewhere, whose text could show a file that the user didn't offer."""
    piped = job.stdin and next(iter(job.covers))
    name = _name(piped or error["file"], job, tree)
    message = ": ".join(filter(None, [error["message"], error.groupdict().get("more")]))
    return Diagnostic(name, int(error["line"]), _tidy(message, tree), job.tool) if name else None


def _tidy(message: str, tree: Tree) -> str:
    return " ".join(message.replace(f"{tree.root}{os.sep}", "").split())[:400]
