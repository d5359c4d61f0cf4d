import subprocess
import sys
from textwrap import dedent

import pytest

from suture.source.project import Project


class Tree:
    """A project on disk, written from a mapping of paths to texts."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode()
            )
        self.project = Project(self.root)
        return self

    def do(self, operation, *args, allow=(), **options):
        with self.project.editing("test", allow) as draft:
            operation(draft, *args, **options)
        return draft.change

    def __getitem__(self, name):
        return (self.root / name).read_text()

    def snapshot(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def python(self, *args):
        command = [sys.executable, "-BS", *args]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)
