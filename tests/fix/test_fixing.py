import shlex
import shutil
import sys

import pytest
from support.projects import make

from suture.errors import SutureError
from suture.fix import search
from suture.fix.fixing import NotFixed, fix
from suture.fix.suite import Suite
from suture.guided.asking import Asker
from suture.models.base import ModelError
from suture.models.scripted import ScriptedModel

PYTHON = shlex.quote(sys.executable)
SCRIPT, UNITTEST = f"{PYTHON} -S test_m.py", f"{PYTHON} -Sm unittest"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

SHOUT = '''
    def shout(text):
        """Upper case, with an exclamation mark."""
        # Callers strip it.
        return text
'''
SHOUT_TEST = "from m import shout\nassert shout('hello') == 'HELLO!'\n"
GOOD = "    return text.upper() + '!'"


def fixed(folder, files, command=SCRIPT, replies=(), timeout=None, **options):
    """The result, and the model. Whatever happens, the search leaves the files as they were."""
    project = make(folder, files)
    before = {name: (folder / name).read_bytes() for name in files}
    model = ScriptedModel(replies)
    try:
        return fix(project, Asker(model), Suite(command, folder, timeout), **options), model
    finally:
        assert {name: (folder / name).read_bytes() for name in files} == before
        assert project.history.steps() == []


def added(found):
    return [it[1:].strip() for it in found.change.diff.split("\n") if it[:1] == "+" != it[1:2]]


def cases(**checks):
    lines = (f"    def test_{name}(self):\n        assert {it}\n" for name, it in checks.items())
    return "import unittest\nfrom m import *\nclass T(unittest.TestCase):\n" + "".join(lines)


def test_a_slip_is_mended_without_a_model_and_the_file_keeps_its_bytes(tmp_path):
    code = b"\xef\xbb\xbf# \xc3\xa9\r\ndef area(w, h):\r\n\treturn w + h\r\n".replace(b"+", b"/")
    found, _ = fixed(tmp_path, {"m.py": code, "test_m.py": "import m\nassert m.area(3, 4) == 12"})
    assert found.change.files[0].after == code.replace(b"/", b"*")
    assert found.techniques == ("mechanical",)


def test_the_model_sees_the_actual_value_and_comments_survive_it(tmp_path):
    reply = f'    """Mine."""\n{GOOD}  # fixed\n\nshout("x")'
    found, model = fixed(tmp_path, {"m.py": SHOUT, "test_m.py": SHOUT_TEST}, replies=[reply])
    question = model.prompts[0].messages[-1].content
    assert "shout('hello') should return 'HELLO!', but it returns 'hello'." in question
    assert found.change.files[0].after.decode() == (tmp_path / "m.py").read_text().replace(
        "    return text", GOOD
    )


def test_a_docstring_stays_first_when_the_body_is_wrapped(tmp_path):
    reply = "    if text:\n        return text.upper() + '!'\n    return text"
    found, _ = fixed(tmp_path, {"m.py": SHOUT, "test_m.py": SHOUT_TEST}, replies=[reply])
    assert b'def shout(text):\n    """Upper case' in found.change.files[0].after


def test_a_special_case_is_rejected_and_the_body_is_then_hidden(tmp_path):
    cheat = "    if text == 'hello':\n        return 'HELLO!'\n    return text"
    found, model = fixed(tmp_path, {"m.py": SHOUT, "test_m.py": SHOUT_TEST}, replies=[cheat, GOOD])
    assert (added(found), found.techniques) == ([GOOD.strip()], ("afresh",))
    assert "return text" not in model.prompts[1].messages[-1].content


def test_one_line_is_written_again_without_being_shown(tmp_path):
    replies = ["    return text", "    return text", " text.upper() + '!'"]
    found, model = fixed(tmp_path, {"m.py": SHOUT, "test_m.py": SHOUT_TEST}, replies=replies)
    assert (added(found), found.techniques) == ([GOOD.strip()], ("line",))
    assert model.prompts[2].prefill.endswith("def shout(text):\n    return")


def test_a_failed_search_tries_nothing_twice_and_says_where_the_fault_is(tmp_path):
    with pytest.raises(NotFixed, match=r"probably in:\n  m\.py:1 shout") as failure:
        fixed(
            tmp_path, {"m.py": SHOUT, "test_m.py": SHOUT_TEST}, replies=["    return text * 2"] * 30
        )
    assert (failure.value.tried["mend"], failure.value.tried["afresh"]) == (1, 0)


def test_a_change_that_breaks_a_passing_test_is_not_kept(tmp_path):
    files = {"m.py": SHOUT, "test_m.py": cases(a="shout('a') == 'A!'", b="shout('') == ''")}
    careful = "    return text and text.upper() + '!'"
    found, _ = fixed(tmp_path, files, UNITTEST, [GOOD, careful])
    assert added(found) == [careful.strip()]


def test_a_docstring_example_outweighs_a_weak_test(tmp_path):
    code = 'def f(a, b):\n    """\n    >>> f(3, 4)\n    12\n    """\n    return a - b\n'
    files = {"m.py": code, "test_m.py": "from m import f\nassert f(2, 2) == 4"}
    found, _ = fixed(tmp_path, files, replies=[ModelError("none")])
    assert added(found) == ["return a * b"]


TWO_BUGS = {
    "m.py": "def up(n):\n    return step(n)\n\n\ndef step(n):\n    return n - 3\n\n\n"
    "def big(n):\n    return min(n, 9)\n",
    "test_m.py": cases(a="up(5) == 8 and up(1) == 4", b="big(4) == 9 and big(20) == 20"),
}


def test_two_faults_are_fixed_in_turn_even_in_a_helper(tmp_path):
    found, _ = fixed(tmp_path, TWO_BUGS, UNITTEST)
    assert added(found) == ["return n + 3", "return max(n, 9)"]


def test_a_named_test_is_fixed_alone(tmp_path):
    found, _ = fixed(tmp_path, TWO_BUGS, UNITTEST, request="look at test_b.")
    assert added(found) == ["return max(n, 9)"]
    assert "Failing before and after: test_m.T.test_a." in found.evidence


def test_a_wrong_constant_is_mended_where_it_is_defined(tmp_path):
    files = {
        "limits.py": "LIMIT = 9\n",
        "m.py": "from limits import LIMIT\ndef cap(n):\n    return min(n, LIMIT)\n",
        "test_m.py": "from m import cap\nassert cap(50) == 10",
    }
    found, _ = fixed(tmp_path, files, replies=[ModelError("none")])
    assert added(found) == ["LIMIT = 10"]


def test_a_forgotten_standard_module_is_imported(tmp_path):
    code = "def root(x):\n    return math.sqrt(x)\n"
    found, _ = fixed(tmp_path, {"m.py": code, "test_m.py": "import m\nassert m.root(4) == 2"})
    assert added(found)[0] == "import math"


def test_a_change_that_breaks_a_docstring_example_is_not_kept(tmp_path):
    code = SHOUT.replace('mark."""', """mark. shout('') gives ''.\"\"\"""")
    with pytest.raises(ModelError):
        fixed(tmp_path, {"m.py": code, "test_m.py": SHOUT_TEST}, replies=[GOOD, ModelError("")])


def test_a_loop_that_never_ends_is_fixed(tmp_path):
    code = "def down(n):\n    while n > 0:\n        n += 2\n    return n\n"
    files = {
        "m.py": code,
        "test_m.py": "from m import *\nassert down(3) == -1\nassert down(4) == 0",
    }
    found, _ = fixed(tmp_path, files, timeout=1.5)
    assert added(found) == ["n -= 2"]


def test_tests_and_private_files_are_never_suspects(tmp_path):
    files = {".gitignore": "m.py\n", "m.py": SHOUT, "test_m.py": SHOUT_TEST}
    with pytest.raises(NotFixed, match="no code that may be changed"):
        fixed(tmp_path, files)


@pytest.mark.parametrize(
    "command", ["no-such-runner", f"{PYTHON} -Sm pytest", f"{PYTHON} -S absent.py", SCRIPT]
)
def test_tests_that_cannot_start_are_no_failure(tmp_path, command):
    with pytest.raises(SutureError, match="could not be run") as error:
        fixed(tmp_path, {"test_m.py": "import not_installed"}, command)
    assert error.value.exit_status == 2


def test_pytest_is_traced_to_the_method_that_only_the_failing_test_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_BLIND_SECONDS", 0)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    files = {
        "m.py": "class Box:\n    def __init__(self):\n        self.items = [1]\n\n"
        "    def __len__(self):\n        return len(self.items) * 2\n",
        "test_m.py": "from m import Box\ndef test_a():\n    assert Box().items\n"
        "def test_b():\n    box = Box()\n    assert len(box) == 1\n",
    }
    found, model = fixed(tmp_path, files, f"{PYTHON} -m pytest -q", ["    return len(self.items)"])
    assert added(found) == ["return len(self.items)"]
    assert (
        "box = Box()\nassert len(box) == 1\nassert 2 == 1" in model.prompts[0].messages[-1].content
    )


@needs_node
def test_javascript_is_traced_across_modules(tmp_path):
    files = {
        "a.mjs": "import { cut } from './b.mjs';\nexport const head = (s) => cut(s);\n",
        "b.mjs": "export function idle(s) {\n  return s.slice(1, 2);\n}\n"
        "export function cut(s) {\n  return s.toLowerCase();\n}\n",
        "a.test.mjs": "import assert from 'assert';\nimport { head } from './a.mjs';\n"
        "assert.equal(head('ab'), 'AB');\n",
    }
    found, _ = fixed(tmp_path, files, "node a.test.mjs")
    assert added(found) == ["return s.toUpperCase();"]
