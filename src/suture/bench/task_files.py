"""Task files: one-file edit tasks, such as the public sets, each judged by a hidden test."""

import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from suture import folders
from suture.errors import SutureError
from suture.running import processes

SECONDS = 30
MEMORY = 2**30
Verdict = Literal["right", "declined", "wrong"]
_Text = Annotated[str, msgspec.Meta(min_length=1)]
_PROGRAMS = {"python": ("main.py", sys.executable), "javascript": ("main.js", "node")}
# Printed after the test's last line, so that code which exits early with status 0 doesn't pass.
_FINISHED = "the test ran to its end"
_ENDINGS = {
    "python": f"__import__('os').write(2, b'{_FINISHED}')",
    "javascript": f";process.stderr.write('{_FINISHED}')",
}


class Task(msgspec.Struct, frozen=True):
    """An editor is shown `request` and `before`, never `after` or `test`."""

    id: _Text
    language: Literal["python", "javascript"]
    request: _Text
    before: str
    after: str
    test: _Text

    @property
    def file_name(self) -> str:
        return _PROGRAMS[self.language][0]


def load(path: Path) -> list[Task]:
    """Every task, in the file's order, sound or not."""
    if not path.is_file():
        raise SutureError(f"There is no task file {path}. docs/experiment.md says how to make one.")
    tasks: dict[str, Task] = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            task = msgspec.convert(json.loads(line), Task)
        except (ValueError, RecursionError) as error:
            raise SutureError(f"{path}, line {number}, is not a task: {error}.") from None
        if tasks.setdefault(task.id, task) is not task:
            raise SutureError(f"{path}, line {number}, repeats the id {task.id}. Rename one.")
    if not tasks:
        raise SutureError(f"{path} holds no task.")
    return list(tasks.values())


def prepare(task: Task, workdir: Path) -> Path:
    """Write the starting code into `workdir`, and return its file."""
    file = workdir / task.file_name
    file.write_bytes(task.before.encode())
    return file


def judge(task: Task, workdir: Path) -> Verdict:
    """The verdict on what an editor left in a `workdir` that `prepare` filled."""
    file = workdir / task.file_name
    code = file.read_bytes() if file.is_file() else b""
    if code == task.before.encode():
        return "declined"
    return "right" if passes(task, code) else "wrong"


def is_sound(task: Task) -> bool:
    """Whether, on this machine, the test tells the reference from the starting code."""
    if not passes(task, task.after.encode()):
        return False
    # Remembered, since starting code that loops for ever takes the whole time limit to fail.
    failed = folders.cache() / "sound" / hashlib.sha256(msgspec.json.encode(task)).hexdigest()
    if not failed.exists() and not passes(task, task.before.encode()):
        failed.parent.mkdir(parents=True, exist_ok=True)
        failed.touch()
    return failed.exists()


def passes(task: Task, code: bytes) -> bool:
    """Runs `code` and then the hidden test, in a temporary folder but in no sandbox."""
    name, program = _PROGRAMS[task.language]
    if not shutil.which(program):
        raise SutureError(f"{task.id} is checked with {program}. Install it.")
    with tempfile.TemporaryDirectory(prefix="suture-check-") as folder:
        test = f"\n\n{task.test}\n{_ENDINGS[task.language]}\n"
        Path(folder, name).write_bytes(code + test.encode())
        done = processes.run([program, name], Path(folder), SECONDS, memory=MEMORY)
    if task.language == "javascript" and "Assertion failed" in done.output:
        return False  # console.assert only prints
    return done.status == 0 and _FINISHED in done.output
