"""An added import is unconditional, in time, after its set-up, and hides no name."""

import pytest
from support.projects import make

from suture.source.model import Gate, GateRefused, Op


def added(folder, files, statement):
    """The first of the files, with the import."""
    draft, name = make(folder, files).draft(), next(iter(files))
    draft.edit(name, Op.ADD_IMPORT, code=statement)
    draft.check()
    return draft.text(name)


@pytest.mark.parametrize(
    ("name", "above", "statement", "below"),
    [
        ("m.py", "import sys\n", "from math import floor", "print(floor(2))\nfrom math import e\n"),
        ("m.py", "", "import os", "print(os.sep)\nimport os\n"),
        ("m.py", "import sys\nsys.path.append('v')\n", "import alpha", "x = 1\n"),
        ("m.py", "import os\ndef f(): t.x\nos.environ['A'] = ''\n", "import t", "f()\n"),
        ("m.py", "import plot\nplot.use('x')\n", "import plot.draw", "x = 1\n"),
        ("m.py", "import a\na.patch()\n", "import b", "import c\n"),
        ("m.py", "", "import os", "if 0:\n    import os\n"),
        (
            "m.js",
            "require('x').go();\n",
            "const os = require('os');",
            "os.a;\nconst b = require('b');\n",
        ),
        ("m.ts", "// Copyright\n", "import a from 'a';", "// @ts-ignore\nf();\n"),
        ("m.rs", "#![allow(unused)]\n//! Notes.\n", "use a::b;", "fn f() {}\n"),
        ("m.c", "", "#include <a.h>", "#ifdef W\nint a;\n#else\nint b;\n#endif\n"),
        ("m.c", "#include <b.h>\n#define NDEBUG\n", "#include <a.h>", "a x;\n#include <c.h>\n"),
    ],
)
def test_an_import_goes_between_its_set_up_and_its_use(tmp_path, name, above, statement, below):
    text = added(tmp_path, {name: above + below}, statement)
    assert text.split() == f"{above}{statement}\n{below}".split()


def test_an_import_that_was_conditional_is_no_longer(tmp_path):
    assert added(tmp_path, {"m.rs": "#[cfg(test)]\nuse a::b;\n"}, "use a::b;") == "use a::b;\n"


PACKAGE = {"p/b.py": "B = 1\n", "p/a.py": "A = 1\n"}


@pytest.mark.parametrize(
    ("files", "statement", "why"),
    [
        ({"m.py": "open('x')\n"}, "from os import open", "hide the builtin"),
        ({"m.py": "open('x')\n"}, "from os import *", "may hide"),
        ({"m.py": "from math import *\nsqrt(4)\n"}, "from cmath import sqrt", "hide the sqrt"),
        (
            {"m.py": "from a import *\nlen([])\n", "l.py": "len = 1\n"},
            "from l import *",
            "hide another",
        ),
        ({"m.py": "os = 1\n"}, "import os.path", "twice"),
        ({"m.py": "x = 1\n", "l.py": "from m import x\na = 1\n"}, "from l import a", "each other"),
        (
            PACKAGE | {"p/__init__.py": "from .b import B\nfrom .a import A\n"},
            "from p import A",
            "each other",
        ),
        ({"A.java": "class A { T t; }\n", "T.java": "class T {}\n"}, "import x.T;", "same package"),
        ({"m.jsx": "export const z = <a />;\n"}, "import { y as z } from 'q';", "own z"),
    ],
)
def test_an_import_that_hides_a_name_or_would_fail_is_refused(tmp_path, files, statement, why):
    with pytest.raises(GateRefused, match=why):
        added(tmp_path, files, statement)


@pytest.mark.parametrize(
    ("files", "statement"),
    [
        (PACKAGE | {"p/__init__.py": "from .a import A\nfrom .b import B\n"}, "from p import A, a"),
        ({"m.py": "x = 1\n", "l.py": "import m\n"}, "import l"),
        ({"m.py": "", "l.py": "from os import *\n"}, "from l import sep"),
        ({"m.py": "from math import *\nsqrt(4)\n"}, "from not_installed import other"),
        (
            {"m.py": "from l import *\nb = a*2\n", "l.py": "a = 1\n", "k.py": "c = 1\n"},
            "from k import *",
        ),
        ({"m.py": ""}, "from xml import dom"),
    ],
)
def test_an_import_that_may_work_is_accepted(tmp_path, monkeypatch, files, statement):
    monkeypatch.delenv("SUTURE_CHECKERS")
    assert statement in added(tmp_path, files, statement)


def test_an_import_below_a_use_in_its_function_is_refused(tmp_path, monkeypatch):
    monkeypatch.delenv("SUTURE_CHECKERS")
    draft = make(tmp_path, {"m.py": "import os\ndef f():\n    print(os.sep)\n"}).draft()
    draft.edit("m.py", Op.APPEND_STATEMENT, "f", "import os")
    with pytest.raises(GateRefused, match="`os` used when not defined"):
        draft.check()


@pytest.mark.parametrize(
    ("files", "statement", "why"),
    [
        ({"m.py": "", "l.py": "a = 1\n"}, "from l import b", "no member `b`"),
        ({"m.py": ""}, "from collections import Countr", "no member `Countr`"),
        (PACKAGE | {"p/__init__.py": ""}, "from .c import C", "module `.c`"),
        (PACKAGE, "from .c import C", "module `.c`"),
    ],
)
def test_an_import_of_what_is_not_there_is_refused(tmp_path, monkeypatch, files, statement, why):
    monkeypatch.delenv("SUTURE_CHECKERS")
    with pytest.raises(GateRefused, match=why) as refusal:
        added(tmp_path, files, statement)
    assert [problem.gate for problem in refusal.value.problems] == [Gate.UNDEFINED]
