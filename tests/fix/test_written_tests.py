"""`--run` on a change that writes a test."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from support.projects import make

from suture.fix import behaviour
from suture.guided.asking import Asker, Rejected
from suture.models.scripted import ScriptedModel

CODE = "def half(n):\n    return n / 2\n"
OLD = "from m import half\n\n\ndef test_old():\n    half().x\n"
NODE = "const assert = require('assert');\nconst m = require('./m.js');\n"


@pytest.fixture
def checked(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    def run(files, name, text):
        project = make(tmp_path, files)
        draft = project.draft()
        draft.write(name, text)
        change = draft.check(quick=True)
        (said,) = behaviour.check(project, Asker(ScriptedModel([])), "", change, {})
        return said

    return run


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("assert half(4) == 2", "No test newly fails"),
        ("assert half(4) == 3", "test_new fails: assert 2.0 == 3"),
        ("half(None)", "test_new fails: TypeError"),
        ("import pytest\n    with pytest.raises(TypeError):\n        half(4)", "DID NOT RAISE"),
    ],
)
def test_a_new_test_that_gets_to_the_code_is_kept_and_its_outcome_told(checked, body, said):
    files = {"m.py": CODE, "test_m.py": OLD}
    assert said in checked(files, "test_m.py", f"{OLD}\n\ndef test_new():\n    {body}\n")


@pytest.mark.parametrize(
    "test", ["():\n    half(1, 2)", "():\n    half.up(1)", "(box):\n    half(1)"]
)
def test_a_projects_first_test_goes_back_if_it_crashes_by_itself(checked, test):
    with pytest.raises(Rejected, match="crashes in its own code"):
        checked({"m.py": CODE}, "test_m.py", f"from m import half\n\n\ndef test_new{test}\n")


def test_a_missing_package_is_no_fault_of_the_test(checked):
    test = "import m\n\n\ndef test_new():\n    assert m\n"
    assert "was not tried" in checked({"m.py": "import not_installed\n"}, "test_m.py", test)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_javascript_tests_are_run_too(checked):
    files = {"m.js": "exports.half = (n) => n / 2;\nexports.odd = (n) => n.x.y;\n"}
    test = NODE + "require('node:test')('new', () => assert.equal(m.%s(4), 3));\n"
    for name in "half", "odd":
        assert "new fails" in checked(files, "m.test.js", test % name)
    with pytest.raises(Rejected, match="halve is not a function"):
        checked(files, "m.test.js", test % "halve")
