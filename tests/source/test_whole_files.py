import pytest
from support.projects import make

from suture.source.model import Gate, GateRefused


@pytest.mark.parametrize(
    ("name", "before", "after", "gate"),
    [
        ("a.toml", "a = 1\n", "a = \n", None),
        ("a.JSON", '\ufeff{"a": 1}\r\n', '{"a": 1,}\n', None),
        ("a.yml", "a: !Ref b\n", "a: [b\n", None),
        ("a.json", '{"a": 1}', '{"a": 1, "a": 2}', Gate.DUPLICATE),
        ("a.yaml", "a:\n  b: 1\n", "a:\n  b: 1\n  b: 2\n", Gate.DUPLICATE),
        ("a.json", "", "{", Gate.SHAPE),
        ("a.py", "a = 1\n", "a = b\n", Gate.UNDEFINED),
    ],
)
def test_a_whole_text_passes_the_gates(tmp_path, name, before, after, gate):
    draft = make(tmp_path, {name: before.encode()}).draft()
    draft.write(name, after)
    with pytest.raises(GateRefused) as refusal:
        draft.check()
    assert [problem.gate for problem in refusal.value.problems] == [gate]


def test_any_text_file_is_written_as_it_was_saved(tmp_path):
    project = make(tmp_path, {"a.md": b"\xef\xbb\xbfone\r\n", "a.json": b"// dialect\n{}\n"})
    with project.editing("test") as draft:
        draft.write("a.md", "\ufeff" + draft.text("a.md") + "two\n")
        draft.write("a.json", "// dialect\n[]\n")
        draft.write("new/deep/Dockerfile", "FROM scratch\n")
        assert draft.text("new/deep/Dockerfile") == "FROM scratch\n"
    assert (tmp_path / "a.md").read_bytes() == b"\xef\xbb\xbfone\r\ntwo\r\n"
    assert (tmp_path / "a.json").read_text() == "// dialect\n[]\n"
    assert (tmp_path / "new/deep/Dockerfile").read_text() == "FROM scratch\n"
