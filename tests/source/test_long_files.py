"""Long files take shortcuts, which must change no result."""

import ast
import inspect
import textwrap
import tokenize

import pytest
from support.projects import edited, make

from suture.source.languages import javascript
from suture.source.model import GateRefused, Op
from suture.source.python import lazy
from suture.source.python.module import Module, parse_tree
from suture.source.treesitter import parsed

AWKWARD = '''
class A:
    def a(self):  # é
        # first
        return "é#", """
def not_one():
    pass
        """  # last

    async def b(
        self,
    ) -> int:
        x = [
    1]
        return x;
def c(x={1:
    2}):
    def inner():
        return 1 + \\
2
def d():
    return """
"""
'''


@pytest.mark.parametrize(
    "text", [AWKWARD, inspect.getsource(textwrap), inspect.getsource(tokenize)], ids=len
)
def test_bodies_that_are_read_late_give_the_same_tree(text):
    whole, late = parse_tree(text), lazy.outline(text, parse_tree, lambda: parse_tree(text))
    assert Module(text, late).symbols == Module(text, whole).symbols
    assert any(map(lazy.is_unread, [*late.body, *getattr(late.body[0], "body", ())]))
    assert ast.dump(late, include_attributes=True) == ast.dump(whole, include_attributes=True)


@pytest.fixture
def _all_are_long(monkeypatch):
    monkeypatch.setattr(lazy, "MIN_LINES", 1)
    monkeypatch.setattr(parsed, "_LONG_BYTES", 1)


@pytest.mark.usefixtures("_all_are_long")
def test_an_error_in_a_long_file_is_refused_if_new_and_can_be_mended_if_old(tmp_path):
    sound, broken = "def late():\n    return 41\n", "def late():\n    return 41 +\n"
    draft = make(tmp_path, {"m.py": sound}).draft()
    draft.write("m.py", broken)
    with pytest.raises(GateRefused, match="line 2"):
        draft.check()
    assert edited(tmp_path, broken + "\n", Op.REPLACE, "late", sound) == sound + "\n"


@pytest.mark.usefixtures("_all_are_long")
def test_parsing_one_text_as_an_edit_of_another_gives_the_same_tree(monkeypatch):
    texts = ["let a = 'é'\nf()\n", "let a = 'é'\n(f)()\n", "let a = (\n", "let b\nlet a\n"]
    stepwise = [str(parsed.Parsed(javascript.grammar, text).root) for text in texts]
    monkeypatch.setattr(parsed, "_LONG_BYTES", 10**6)
    assert stepwise == [str(parsed.Parsed(javascript.grammar, text).root) for text in texts]
