"""Small projects on disk, and the command line run as a user would run it."""

import subprocess
import sys
from textwrap import dedent

from suture.source.model import Op
from suture.source.project import Project


def make(folder, files):
    """Text is dedented; bytes are written as they are."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
        path.write_bytes(data)
    return Project(folder)


def edited(folder, before, op, name="", code="", allow=()):
    """The text of a one-file project after one edit."""
    project = make(folder, {"m.py": before.encode()})
    with project.editing("test", allow) as draft:
        draft.edit("m.py", Op(op), name, code)
    return (folder / "m.py").read_bytes().decode()


def command(*arguments):
    return [sys.executable, "-m", "suture", *map(str, arguments)]


def suture(folder, *arguments, stdin="", timeout=120):
    done = subprocess.run(
        command(*arguments),
        cwd=folder,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
    assert "Traceback" not in done.stderr and "unexpectedly" not in done.stderr, done.stderr
    return done
