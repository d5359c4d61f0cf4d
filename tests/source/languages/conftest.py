import pytest

from suture.source.model import Op
from suture.source.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def edited(project):
    """The text of a file after one checked edit."""

    def edit(file, text, op, name="", code="", allow=()):
        path = project.root / file
        path.write_bytes(text.encode())
        with project.editing("test", allow) as draft:
            draft.edit(file, Op(op), name, code)
        return path.read_bytes().decode()

    return edit
