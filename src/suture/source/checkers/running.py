"""Run a checker on one version of a project, within a time limit."""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from suture.running import processes
from suture.source.checkers import copying
from suture.source.checkers.base import Checker, Job, Tree, Unavailable, is_inside

SECONDS = 90
_OUTPUT_BYTES = 8 * 2**20
_PLAIN = {"LC_MESSAGES": "C", "LANGUAGE": "en", "NO_COLOR": "1", "RUSTUP_AUTO_INSTALL": "0"}
# These load code into the checker, and a relative path in them would mean the project's.
_LOADERS = ("NODE_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH", "LC_ALL")


@contextlib.contextmanager
def copied(checker: Checker, tree: Tree) -> Iterator[None]:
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
