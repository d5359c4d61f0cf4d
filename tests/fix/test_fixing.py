import shlex
import shutil
import sys

import pytest
from support.projects import make

from suture.errors import Refused, SutureError
from suture.fix import case, search
from suture.fix.fixing import NotFixed, fix, pointed_at
from suture.fix.suite import Suite, Trial
from suture.guided.asking import Asker
from suture.models.base import ModelError
from suture.models.scripted import ScriptedModel
from suture.running import confinement

PYTHON = shlex.quote(sys.executable)
SCRIPT, UNITTEST = f"{PYTHON} -S test_m.py", f"{PYTHON} -m unittest"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

SHOUT = '''
    def shout(text):
        """Upper case, with an exclamation mark."""
        # Callers strip it.
        return text
'''
SHOUT_TEST = "from m import shout\nassert shout('hello') == 'HELLO!'\n"
GOOD = "    return text.upper() + '!'"


@pytest.fixture(autouse=True)
def confirmed_once(monkeypatch):
    monkeypatch.setattr(case, "_CONFIRMING_SECONDS", 0)


def fixed(folder, files, command=SCRIPT, replies=(), timeout=None, **options):
    """The result, and the model. Whatever happens, the search leaves the files as they were."""
    project = make(folder, files)
    before = {name: (folder / name).read_bytes() for name in files}
    model = ScriptedModel([*replies, *[ModelError("It has no more to say.")] * 9])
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


def test_a_slip_is_mended_and_the_file_keeps_its_bytes(tmp_path):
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


def test_a_change_that_only_cuts_a_symptom_out_gives_way_to_a_whole_fix(tmp_path):
    files = {
        "m.py": "def tidy(s):\n    return str.strip\ndef size(s):\n    return len(tidy(s))\n",
        "test_m.py": cases(a="size('ab') == 2", b="size(' abc ') == 3"),
    }
    replies = ["    return s.strip()"] * 4
    found, _ = fixed(tmp_path, files, UNITTEST, replies)
    assert added(found) == ["return s.strip()"]


@needs_node
def test_in_a_long_function_the_model_is_shown_the_inner_one_that_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_BLIND_SECONDS", 0)
    inner = "  function shout(s) {\n    return s.loud();\n  }\n"
    code = "exports.f = function (s) {\n" + inner + "  s += '';\n" * 70 + "  return shout(s);\n};\n"
    files = {"m.js": code, "m.test.js": "require('assert').equal(require('./m').f('a'), 'A!');\n"}
    found, _ = fixed(tmp_path, files, "node m.test.js", ["    return s.toUpperCase() + '!';\n}"])
    assert added(found) == ["return s.toUpperCase() + '!';"]
    assert "mending f.shout" in " ".join(found.evidence)


def test_a_variable_of_the_test_is_not_taken_for_the_function_of_that_name(tmp_path):
    files = {
        "m.py": "def scale(k):\n    return lambda n: n / k\n",
        "test_m.py": "import m\nscale = m.scale(3)\nassert scale(4) == 12\nassert scale(5) == 15\n",
    }
    assert added(fixed(tmp_path, files)[0]) == ["return lambda n: n * k"]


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


ACCESS = {
    "m.py": 'def may(user, page):\n    return user == page["owner"]\n',
    "test_m.py": cases(a="may('bob', {'owner': 'ann', 'editors': ['bob']})"),
}


def test_the_models_own_fix_wins_over_a_mechanical_one_that_acts_differently(tmp_path):
    line = ' user == page["owner"] or user in page["editors"]'
    found, _ = fixed(tmp_path, ACCESS, UNITTEST, [line])
    assert (added(found), found.doubts) == ([f"return{line}"], ())


@pytest.mark.parametrize(("line", "doubted"), [(' user != page["owner"]', False), (" None", True)])
def test_a_change_that_rests_on_one_assertion_needs_the_model_to_second_it(tmp_path, line, doubted):
    found, _ = fixed(tmp_path, ACCESS, UNITTEST, [line])
    assert (added(found), bool(found.doubts)) == (['return user != page["owner"]'], doubted)


def test_where_nothing_confines_the_tests_no_mechanical_change_is_tried(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "warning", lambda: "Nothing can confine code.")
    files = {
        "m.py": "def area(w, h):\n    return w / h\n",
        "test_m.py": cases(a="area(3, 4) == 12"),
    }
    found, _ = fixed(tmp_path, files, UNITTEST, ["    return h * w"])
    assert found.tried == {"mend": 1}


@pytest.mark.parametrize("failures", [1, 3, 5])
def test_a_test_that_starts_to_pass_by_itself_gets_no_change(tmp_path, tmp_path_factory, failures):
    count = str(tmp_path_factory.mktemp("service") / "asked")
    up = f"open({count!r}, 'a').write('.') and len(open({count!r}).read()) > {failures}"
    files = {
        "m.py": "def wait(n):\n    return n * 2 + 1\n",
        "test_m.py": cases(a=f"wait(1) and {up}"),
    }
    with pytest.raises(Refused, match="flaky"):
        fixed(tmp_path, files, UNITTEST)


def test_a_slow_test_gets_no_change(tmp_path):
    code = "import time\ndef wait():\n    time.sleep(60)\n    return 1\n"
    with pytest.raises(NotFixed, match="slow"):
        fixed(tmp_path, {"m.py": code, "test_m.py": cases(a="wait()")}, UNITTEST, timeout=2)


def test_a_change_that_only_skips_the_test_is_no_fix(tmp_path):
    reply = "    raise __import__('unittest').SkipTest"
    files = {"m.py": SHOUT, "test_m.py": cases(a="shout('a') == 'A!'")}
    assert added(fixed(tmp_path, files, UNITTEST, [reply, GOOD])[0]) == [GOOD.strip()]


def test_a_change_that_mends_one_test_and_skips_another_is_no_fix(tmp_path):
    reply = f"    if text == 'b'[:1]:\n        raise __import__('unittest').SkipTest\n{GOOD}"
    files = {"m.py": SHOUT, "test_m.py": cases(a="shout('a') == 'A!'", b="shout('b') == 'B!'")}
    assert added(fixed(tmp_path, files, UNITTEST, [reply, GOOD])[0]) == [GOOD.strip()]


def test_a_repair_that_uncovers_an_old_failure_is_kept_and_the_search_goes_on(tmp_path):
    code = "def big(n):\n    return min(n, 9)\n\n\ndef half(n):\n    return n // 0\n\n\nhalf(1)\n"
    files = {"m.py": code, "test_m.py": cases(a="half(8) == 4", b="big(4) == 9 and big(20) == 20")}
    found, _ = fixed(tmp_path, files, UNITTEST, ["    return n // 2"] * 2)
    assert added(found) == ["return max(n, 9)", "return n // 2"]


@pytest.mark.parametrize(
    ("name", "helper"),
    [
        ("testing/tools", "def same(a, b):\n    return a == b\n"),
        ("tools", "def same(a, b):\n    return a == b\n"),
        ("m", SHOUT.replace("\n    ", "\n") + "\n\ndef same(a, b):\n    assert a == b\n"),
    ],
)
def test_code_that_only_tests_use_is_never_changed(tmp_path, name, helper):
    test = f"from {name.replace('/', '.')} import same\n" + cases(
        a="same(shout('a'), 'A!') != False"
    )
    files = {"m.py": SHOUT, f"{name}.py": helper, "test_m.py": test}
    assert added(fixed(tmp_path, files, UNITTEST, [GOOD])[0]) == [GOOD.strip()]


def test_a_method_that_left_the_state_wrong_is_suspected_beyond_the_traceback(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(search, "_BLIND_SECONDS", 0)
    code = """
        class Box:
            def __init__(self):
                self.items, self.name = {}, ""

            def label(self):
                self.name = "box"

            def put(self, key):
                self.items["key"] = 1

            def get(self, key):
                return self.items[key]

            def fill(self):
                self.label()
                self.put("a")
                return self
    """
    files = {"m.py": code, "test_m.py": cases(a="Box().fill().get('a') == 1")}
    with pytest.raises(NotFixed, match=r"Box\.get.*\n.*Box\.put: .*it sets what get reads"):
        fixed(tmp_path, files, UNITTEST, budget=0)


@pytest.mark.skipif(bool(confinement.warning()), reason="nothing confines here")
def test_a_candidate_that_deletes_the_project_deletes_only_its_copy(tmp_path):
    wipe = "    __import__('shutil').rmtree(__import__('os').path.dirname(__file__), True)"
    files = {"m.py": SHOUT, "test_m.py": SHOUT_TEST, "notes.md": "a week of notes"}
    assert added(fixed(tmp_path, files, replies=[wipe, GOOD])[0]) == [GOOD.strip()]


@needs_node
def test_a_comment_that_leaves_out_a_calls_arguments_does_not_stop_the_search(tmp_path):
    code = "function area(w, h) {\n  // area(...) is in square metres.\n  return w / h;\n}\n"
    test = "const { area } = require('./m');\nrequire('assert').equal(area(3, 4), 12);\n"
    files = {"m.js": f"{code}exports.area = area;\n", "m.test.js": test}
    found, _ = fixed(tmp_path, files, "node m.test.js")
    assert added(found) == ["return w * h;"]


def test_the_wrong_part_of_a_text_is_mended_in_a_table_that_another_is_made_from(tmp_path):
    code = "WORDS = ['Bytes']\nUNITS = dict(enumerate(WORDS))\n\n\n"
    code += "def size(n):\n    return f'{n} {UNITS[0]}'\n"
    test = "from m import size\n\n\ndef test_it():\n    assert size(3) == '3 bytes'\n"
    found, _ = fixed(tmp_path, {"m.py": code, "test_m.py": test}, f"{PYTHON} -m pytest -q")
    assert added(found) == ["WORDS = ['bytes']"] and not found.doubts


@needs_node
def test_a_file_of_tests_is_found_in_failures_whose_names_lack_it(tmp_path):
    test = "require('node:test')('{0} holds', () => require('assert').ok(false))\n".format
    project = make(tmp_path, {f"{it}.test.js": test(it) for it in "ab"})
    suite = Suite("node --test", tmp_path)
    (named,) = pointed_at(Trial(project, suite).run({}), suite, "see b.test.js")
    assert "b holds" in named
