"""The gates skip the functions that an edit leaves alone, which must change no result."""

import inspect
import textwrap

import pytest
from support.projects import make

from suture.source.model import GateRefused
from suture.source.python.module import outlines, parse

CLOSURE = "def f(x):\n    def g():\n        return x\n"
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


@pytest.mark.parametrize("text", [AWKWARD, inspect.getsource(textwrap)], ids=len)
def test_only_the_bodies_of_untouched_functions_are_left_out(text):
    added = "def added():\n    return 1\n"
    old, new = outlines(parse(text), added + text)
    assert "return" not in old.text.partition("\nif __name__")[0]
    assert new.text == added + old.text
    assert len(old.lines) == len(parse(text).lines)


@pytest.mark.parametrize(
    ("before", "after", "says"),
    [
        (CLOSURE, CLOSURE.replace("f(x)", "f(y)"), "x is not defined in f.g"),
        ("def f():\n    x = 1\n", "def f():\n    x = 1\n    global x\n", "before global"),
        (
            "def f():\n    '''\"\"\"'''\n#\"\"\"\n",
            '"""\ndef f():\n    \'\'\'"""\'\'\'\n#"""\n',
            "syntax",
        ),
        ("def f():\n    return 1\n", "def f():\n    return 1\n      x = 2\n", "line 3"),
    ],
)
def test_an_error_that_only_shows_with_an_untouched_body_is_refused(tmp_path, before, after, says):
    draft = make(tmp_path, {"m.py": before}).draft()
    draft.write("m.py", after)
    with pytest.raises(GateRefused, match=says):
        draft.check()
