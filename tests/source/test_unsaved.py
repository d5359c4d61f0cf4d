import pytest

from suture.source.index import Index
from suture.source.model import GateRefused, Op
from suture.source.project import Project
from suture.source.root import Root


def test_a_gate_sees_a_use_in_a_buffer_that_was_never_saved(tmp_path):
    (tmp_path / "a.py").write_text("def f():\n    pass\n")
    draft = Project(Root(tmp_path, {tmp_path / "b.py": b"from a import f\n"})).draft()
    draft.edit("a.py", Op.DELETE, "f")
    with pytest.raises(GateRefused, match=r"b\.py:1"):
        draft.check()


def test_the_index_follows_a_buffer_and_then_the_disk_again(tmp_path):
    (tmp_path / "a.py").write_text("SAVED = 1\n")
    for unsaved, name in (
        ({}, "saved"),
        ({tmp_path / "a.py": b"TYPED = 1\n"}, "typed"),
        ({}, "saved"),
    ):
        assert Index(Root(tmp_path, unsaved)).named(name)
