"""Invariants over real files: the standard library, saved in the ways that people save files."""

import ast
import re
import subprocess
import sysconfig
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hypothesis import assume, given
from hypothesis import strategies as st
from support.projects import make

from suture.source import diffs
from suture.source.model import Gate, Op

LIBRARY = Path(sysconfig.get_path("stdlib"))
FILES = [
    path
    for pattern in ("*.py", "asyncio/*.py", "email/*.py", "importlib/*.py", "json/*.py")
    for path in sorted(LIBRARY.glob(pattern))
    if path.stat().st_size < 30_000 and b"def " in path.read_bytes() and path.read_bytes().isascii()
]
SAVED_AS = [
    lambda data: data,
    lambda data: data.replace(b"\n", b"\r\n"),
    lambda data: b"\xef\xbb\xbf" + data.rstrip(b"\n"),
    lambda data: data.replace(b":\n", b":\r\n"),
]
real_files = st.builds(
    lambda path, save: save(path.read_bytes()), st.sampled_from(FILES), st.sampled_from(SAVED_AS)
)


@contextmanager
def one_symbol(content, data, kinds=("function", "method", "class", "constant")):
    with tempfile.TemporaryDirectory() as folder:
        project = make(Path(folder), {"m.py": content})
        symbols = [symbol for symbol in project.outline("m.py") if symbol.kind in kinds]
        assume(symbols)
        yield project, project.root / "m.py", data.draw(st.sampled_from(symbols))


@given(real_files, st.data())
def test_replacing_a_symbol_with_itself_is_accepted_and_changes_no_byte(content, data):
    with one_symbol(content, data) as (project, path, symbol):
        with project.editing("same") as draft:
            draft.edit(path, Op.REPLACE, symbol.label, project.show(path, symbol.label))
        assert path.read_bytes() == content


@given(real_files, st.data())
def test_a_changed_body_alters_only_its_own_span_and_undo_restores_it(content, data):
    with one_symbol(content, data, ("function", "method")) as (project, path, symbol):
        with project.editing("new body") as draft:
            draft.edit(path, Op.REPLACE, symbol.label, f"def {symbol.short_name}():\n  return 41")
        old, new = (each.removeprefix(b"\xef\xbb\xbf") for each in (content, path.read_bytes()))
        lines = old.splitlines(keepends=True)
        before, after = b"".join(lines[: symbol.start_line - 1]), b"".join(lines[symbol.end_line :])
        assert new.startswith(before) and new.endswith(after)
        assert b"return 41" in new[len(before) : len(new) - len(after)]
        project.undo()
        assert path.read_bytes() == content


@given(real_files, st.sampled_from([Op.INSERT_AFTER, Op.INSERT_BEFORE, Op.DELETE]), st.data())
def test_inserting_only_adds_lines_and_deleting_only_removes_them(content, op, data):
    with one_symbol(content, data, ("function", "method", "class")) as (project, path, symbol):
        with project.editing("", [Gate.USES, Gate.UNDEFINED]) as draft:
            draft.edit(path, op, symbol.label, "def brand_new():\n    return 41")
        ast.parse(path.read_bytes())
        old, new = (
            re.findall(r"[^\r\n]*\S[^\r\n]*", each.decode("utf-8-sig"))
            for each in (content, path.read_bytes())
        )
        removed, added = diffs.changed_lines(old, new)
        if op is Op.DELETE:
            assert {new[n - 1].strip() for n in added} <= {"pass"}
            assert len(removed) <= symbol.end_line - symbol.start_line + 1
        else:
            assert not removed and len(added) == 2
        project.undo()
        assert path.read_bytes() == content


texts = st.lists(st.sampled_from(["a\n", "b\n", "c\r\n", "\n", "dd\n"]), max_size=25)


@given(texts, texts, st.sampled_from([[], ["end"]]))
def test_git_applies_a_diff_to_give_the_new_text(old, new, end):
    assume(old != new + end)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "f")
        path.write_bytes("".join(old).encode())
        patch = diffs.unified("f", old, new + end).encode()
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=folder, check=True)
        assert path.read_bytes() == "".join(new + end).encode()


def test_two_distant_changes_in_a_long_file_make_two_small_hunks():
    old = [f"line {n}\n" if n % 3 else "\n" for n in range(30_000)]
    new = ["top\n", *old[:-5], "bottom\n", *old[-5:]]
    assert diffs.changed_lines(old, new) == (set(), {1, 29_997})
