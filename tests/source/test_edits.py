import tomllib
from pathlib import Path

import pytest
from support.projects import edited, make

from suture.errors import Refused
from suture.source.model import Gate, Op
from suture.source.python import imports
from suture.source.python.module import parse

CASES = tomllib.loads(Path(__file__).with_name("edits.toml").read_text("utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_an_edit_that_other_editors_get_wrong_comes_out_right(case, tmp_path):
    name, encoding = case.get("file", "m.py"), case.get("encoding", "utf-8")
    before = case["before"].encode(encoding)
    project = make(tmp_path, {name: before})

    def apply():
        with project.editing("test") as draft:
            draft.edit(name, Op(case["op"]), case["name"], case.get("body", ""))

    if "after" in case:
        apply()
        want = case["after"].encode(encoding)
        want = want if case["before"].endswith("\n") else want.removesuffix(b"\n")
    else:
        with pytest.raises(Refused):
            apply()
        want = before
    assert (tmp_path / name).read_bytes() == want


def test_the_outline_holds_every_kind_of_definition(tmp_path):
    source = """
        A = B = 1
        try:
            from fast import go
        except ImportError:
            async def go(): ...
        class Box:
            size: int = 0
            @property
            def area(self):
                local = 1
                def inner(): return local
            @area.setter
            def area(self, value): pass
    """
    outline = make(tmp_path, {"m.py": source}).outline("m.py")
    assert [(s.label, s.kind, s.start_line, s.end_line) for s in outline] == [
        ("A", "constant", 1, 1),
        ("B", "constant", 1, 1),
        ("go", "function", 5, 5),
        ("Box", "class", 6, 13),
        ("Box.size", "constant", 7, 7),
        ("Box.area#1", "method", 8, 11),
        ("Box.area.inner", "function", 11, 11),
        ("Box.area#2", "method", 12, 13),
    ]


def test_an_ambiguous_name_lists_choices_that_can_be_passed_back(tmp_path):
    project = make(
        tmp_path, {"m.py": "if X:\n    def f(): return 1\nelse:\n    def f(): return 2\n"}
    )
    with pytest.raises(Refused, match=r"f#1 \(line 2\), f#2 \(line 4\)"):
        project.show("m.py", "f")
    assert project.show("m.py", "f#2") == "    def f(): return 2\n"


def test_an_unknown_name_is_refused_with_the_nearest(tmp_path):
    project = make(tmp_path, {"m.py": "class Box:\n    def size(self): pass\n"})
    with pytest.raises(Refused, match=r"Nearest: Box\.size"):
        project.show("m.py", "size")


@pytest.mark.parametrize(
    ("before", "op", "name", "code", "after"),
    [
        pytest.param(
            "class A:\n\tdef f(self):\n\t\treturn 1\n",
            "replace",
            "A.f",
            "def f(self):\n    if self:\n        return (\n            2\n        )",
            "class A:\n\tdef f(self):\n\t\tif self:\n\t\t\treturn (\n\t\t\t\t2\n\t\t\t)\n",
            id="tabs",
        ),
        pytest.param(
            "def a():\n  pass\n\ndef b():\n  pass\n",
            "insert_after",
            "a",
            "def c():\n    pass",
            "def a():\n  pass\n\ndef c():\n  pass\n\ndef b():\n  pass\n",
            id="the file's own indentation and spacing",
        ),
        pytest.param(
            "class A:\n    def f(self): pass\n",
            "replace",
            "A.f",
            'def f(self):\n    """One.\n\n    Two.\n    """\n    return f"""a\nb"""',
            'class A:\n    def f(self):\n        """One.\n\n        Two.\n        """\n'
            '        return f"""a\nb"""\n',
            id="a docstring moves and another string does not",
        ),
        pytest.param(
            "def a():\r\n    pass\n\r\ndef b():\r    x = 1\n    return x\r\n",
            "replace",
            "b",
            "def b():\n    x = 1\n    return -x",
            "def a():\r\n    pass\n\r\ndef b():\r    x = 1\n    return -x\r\n",
            id="mixed line ends",
        ),
        pytest.param(
            "LIMIT = 1  # seconds\n",
            "replace",
            "LIMIT",
            "LIMIT = 2",
            "LIMIT = 2  # seconds\n",
            id="a constant's comment",
        ),
        pytest.param(
            "S = 'é'; T = 2\n",
            "replace",
            "T",
            "T = 3",
            "S = 'é'; T = 3\n",
            id="a shared line",
        ),
        pytest.param(
            "x = 1\n\n\n# About b.\ndef b():\n    pass\n",
            "insert_before",
            "b",
            "def a():\n    pass",
            "x = 1\n\n\ndef a():\n    pass\n\n\n# About b.\ndef b():\n    pass\n",
            id="a comment stays with its function",
        ),
        pytest.param(
            "#!/bin/python\ndef b(): pass\n",
            "insert_before",
            "b",
            "A = 1",
            "#!/bin/python\nA = 1\n\n\ndef b(): pass\n",
            id="a shebang stays first",
        ),
        pytest.param(
            "def a():\n    pass\n    # end of a\n",
            "insert_after",
            "a",
            "def b(): pass",
            "def a():\n    pass\n    # end of a\n\n\ndef b(): pass\n",
            id="a closing comment",
        ),
        pytest.param(
            "def a(): pass\n\n\ndef b(): pass\n\n\ndef c(): pass\n",
            "delete",
            "b",
            "",
            "def a(): pass\n\n\ndef c(): pass\n",
            id="delete in the middle",
        ),
        pytest.param(
            "def a(): pass\n\n\ndef b(): pass",
            "delete",
            "b",
            "",
            "def a(): pass",
            id="delete at the end",
        ),
        pytest.param(
            'A = 1\n"""About A."""\nB = 2\n',
            "delete",
            "A",
            "",
            "B = 2\n",
            id="a constant's docstring goes with it",
        ),
        pytest.param(
            "class A: pass\n",
            "add_member",
            "A",
            "def f(self):\n  pass",
            "class A:\n    def f(self):\n        pass\n",
            id="a member of an empty class",
        ),
        pytest.param(
            "def a(): pass\n\n\nif __name__ == '__main__':\n    a()\n",
            "add_member",
            "",
            "def b(): pass",
            "def a(): pass\n\n\ndef b(): pass\n\n\nif __name__ == '__main__':\n    a()\n",
            id="a member of the module",
        ),
        pytest.param(
            'def f(x):\n    """Doc."""\n    # Why.\n    return x\n',
            "add_statement",
            "f",
            "assert x",
            'def f(x):\n    """Doc."""\n    assert x\n    # Why.\n    return x\n',
            id="a first statement",
        ),
        pytest.param(
            "def f(x): return x\n",
            "append_statement",
            "f",
            "x += 1",
            "def f(x):\n    x += 1\n    return x\n",
            id="a last statement, before the return",
        ),
        pytest.param(
            '"""Doc."""\nfrom __future__ import annotations\nX = 1\n',
            "add_import",
            "",
            "import os",
            '"""Doc."""\nfrom __future__ import annotations\n\nimport os\nX = 1\n',
            id="an import under __future__",
        ),
        pytest.param(
            "import abc\nimport sys\n\nfrom . import x\n",
            "add_import",
            "",
            "import os\nimport sys",
            "import abc\nimport os\nimport sys\n\nfrom . import x\n",
            id="an import in order, once",
        ),
        pytest.param(
            "from os import path\n",
            "add_import",
            "",
            "from os import chdir",
            "from os import chdir, path\n",
            id="an import joins its module's line",
        ),
        pytest.param(
            "# coding: utf-8\ndef f(): pass\n",
            "add_import",
            "",
            "import os",
            "# coding: utf-8\n\nimport os\n\n\ndef f(): pass\n",
            id="the first import",
        ),
    ],
)
def test_new_code_takes_its_place(tmp_path, before, op, name, code, after):
    assert edited(tmp_path, before, op, name, code) == after


def test_a_decorator_goes_only_when_a_person_says_so(tmp_path):
    before = "@staticmethod\n@property\ndef f():\n    pass\n"
    with pytest.raises(Refused, match="leaves out @staticmethod"):
        edited(tmp_path, before, "replace", "f", "@property\ndef f():\n    pass")
    after = edited(tmp_path, before, "replace", "f", "def f():\n    pass", [Gate.DECORATOR])
    assert after == "def f():\n    pass\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("__all__ = ['a', 'b', 'c']", "__all__ = ['a', 'c']"),
        ("__all__ = ['a', 'b']", "__all__ = ['a']"),
        ("__all__ = ('a', 'b')", "__all__ = ('a',)"),
        ("__all__ = [\n    'a',\n    'b',  # old\n]", "__all__ = [\n    'a',\n]"),
        ("__all__ = ['a', 'b',\n           'c']", "__all__ = ['a',\n           'c']"),
        ("__all__ = []\n__all__ += ['b']", "__all__ = []\n__all__ += []"),
    ],
)
def test_a_name_leaves_dunder_all_cleanly(before, after):
    assert imports.without_export(parse(before), "b") == after
