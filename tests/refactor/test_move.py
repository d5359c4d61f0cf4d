import pytest

from suture.errors import Refused
from suture.refactor.move import move
from suture.source.model import GateRefused

UTIL = """
    import math
    import os
    from typing import TYPE_CHECKING

    from .base import UNIT

    if TYPE_CHECKING:
        from decimal import Decimal

    __all__ = ["root", "where"]


    # Rounds down.
    def root(x: "Decimal"):
        return math.isqrt(x) * UNIT


    def where():
        return os.sep
"""


@pytest.fixture
def pkg(tree):
    main = """
        from pkg import util
        from pkg.util import root as r, where
        from star import value

        print(r(4), util.root(9), where(), value)
    """
    return tree.write(
        {
            "pkg/__init__.py": "",
            "pkg/base.py": '__all__ = ["UNIT"]\n\nUNIT = 2\n',
            "pkg/util.py": UTIL,
            "star.py": "from pkg.util import *\n\nvalue = root(16)\n",
            "main.py": main,
        }
    )


@pytest.mark.parametrize("to", ["pkg/maths.py", "pkg/base.py", "pkg/deep/maths.py", "top.py"])
def test_a_move_brings_its_imports_and_the_program_does_the_same(pkg, to):
    before, printed = pkg.snapshot(), pkg.python("main.py")
    pkg.do(move, "pkg/util.py", "root", to=to)
    assert "# Rounds down.\ndef root" in pkg[to]
    assert "if TYPE_CHECKING:\n    from decimal import Decimal" in pkg[to]
    assert not {"math", "root", "UNIT", '["root",'} & set(pkg["pkg/util.py"].split())
    assert pkg.python("main.py") == printed
    pkg.project.undo()
    assert pkg.snapshot() == before


def test_the_name_goes_from_one_all_to_the_other(pkg):
    pkg.do(move, "pkg/util.py", "root", to="pkg/base.py")
    assert '__all__ = ["UNIT", "root"]' in pkg["pkg/base.py"]
    assert '__all__ = ["where"]' in pkg["pkg/util.py"]


def test_the_source_imports_what_it_still_uses(tree):
    tree.write({"a.py": "def f():\n    return 1\n\n\ndef g():\n    return f()\n"})
    tree.do(move, "a.py", "f", to="b.py")
    assert tree["a.py"] == "from b import f\n\n\ndef g():\n    return f()\n"
    assert tree["b.py"] == "def f():\n    return 1\n"


def test_the_destination_stops_importing_it_and_gets_it_in_time(tree):
    tree.write({"a.py": "def f():\n    return 1\n", "b.py": "from a import f\n\nprint(f())\n"})
    tree.do(move, "a.py", "f", to="b.py")
    assert tree["b.py"] == "def f():\n    return 1\n\n\nprint(f())\n"


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        ("N = 1\ndef f(): return N\ndef g(): return f()\n", "", "cycle: a.py -> b.py -> a.py"),
        ("def f(): 1\n", "def f(): 2\n", "already means"),
        ("import json\ndef f(): json\n", "json = 1\n", "needs json"),
        ("n = 0\ndef f():\n    global n\n    n += 1\n", "", "global"),
        ("def f(): return __file__\n", "", "a.py:1"),
        ("if 1:\n    def f(): 1\n", "", "under a condition"),
    ],
)
def test_a_move_that_would_break_something_is_refused(tree, a, b, said):
    draft = tree.write({"a.py": a, "b.py": b}).project.draft()
    with pytest.raises(Refused, match=said):
        move(draft, "a.py", "f", to="b.py")
    assert not draft.check().files


def test_a_destination_outside_the_project_is_refused(pkg):
    with pytest.raises(Refused, match="outside the project"):
        pkg.do(move, "pkg/util.py", "root", to="../out.py")


@pytest.mark.parametrize("to", ["build/old.py", "build/new.py"])
def test_an_ignored_destination_is_refused(pkg, to):
    pkg.write({".gitignore": "build/\n", "build/old.py": ""})
    with pytest.raises(Refused, match="is ignored"):
        pkg.do(move, "pkg/util.py", "root", to=to)


def test_members_are_reordered_with_their_comments_and_setters(tree):
    size = "    # Why.\n    @property\n    def s(self): 1\n\n    @s.setter\n    def s(self, v): 1\n"
    other = "    def other(self):\n        pass\n"
    tree.write({"m.py": f"class A:\n{size}\n{other}\n\nX = 1\n"})
    before = tree["m.py"]
    tree.do(move, "m.py", "A.s", after="A.other")
    assert tree["m.py"] == f"class A:\n{other}\n{size}\n\nX = 1\n"
    tree.do(move, "m.py", "A.s", before="A.other")
    assert tree["m.py"] == before


def test_a_class_cannot_move_above_its_base(tree):
    tree.write({"m.py": "class A:\n    pass\n\n\nclass B(A):\n    pass\n"})
    with pytest.raises(GateRefused, match="line 5 depends on A"):
        tree.do(move, "m.py", "B", before="A")


def test_a_star_import_that_never_brought_the_name_gains_no_import(tree):
    init = "from .a import *\n"
    source = '__all__ = ["shown"]\n\n\ndef shown(): pass\n\n\ndef inner(): pass\n'
    tree.write({"pkg/__init__.py": init, "pkg/a.py": source, "pkg/b.py": ""})
    tree.do(move, "pkg/a.py", "inner", to="pkg/b.py")
    assert tree["pkg/__init__.py"] == init
