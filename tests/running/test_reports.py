"""Real test runners, each told to stop at its first failure, and with an old failure to stop at."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from support.projects import make

from suture.fix import coverage
from suture.fix.edit_tests import CannotRun, EditTests, FailedTest
from suture.fix.fixing import fix
from suture.fix.suite import Suite, Trial
from suture.guided.asking import Asker
from suture.models.base import ModelError
from suture.models.scripted import ScriptedModel
from suture.source.model import Change, FileChange

PYTHON = shlex.quote(sys.executable)
MODULES = os.environ.get("SUTURE_TEST_RUNNERS", "")
RUSTUP = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")
PY = {"m.py": "def fee():\n    return 100\n"}
JS = {"m.js": "function fee() {\n  return 100;\n}\nexports.fee = fee;\n"}
FUNCTIONS = "from m import fee\ndef test_a_old():\n    assert 0\n"
FUNCTIONS += "def test_b_fee():\n    assert fee() == 100\n"
CASE = "import unittest\nfrom m import fee\nclass T(unittest.TestCase):\n"
METHODS = CASE + "    def test_a_old(self):\n        assert 0\n"
METHODS += "    def test_b_fee(self):\n        assert fee() == 100\n"
SUBTESTS = f"""{CASE}    def test_a_old(self):
        for due in (200, 100):
            with self.subTest(due=due):
                self.assertEqual(fee(), due)
"""
SPECS = """const assert = require("assert"), { fee } = require("../m.js");
describe("post (1)", () => {
  it("a_old", () => assert(false));
  it("b_fee", () => assert.equal(fee(), 100));
});
"""


def script(line):
    return {**JS, "package.json": json.dumps({"scripts": {"test": line}}), "test/m.test.js": SPECS}


GO = {
    "go.mod": "module example.test/post\n\ngo 1.20\n",
    "a/a_test.go": 'package a\nimport "testing"\nfunc Test_a_old(t *testing.T) { t.Fatal("x") }\n',
    "b/m.go": "package b\nfunc Fee() int { return 100 }\n",
    "b/m_test.go": 'package b\nimport "testing"\n'
    'func Test_b_fee(t *testing.T) { if Fee() != 100 { t.Fatal("x") } }\n',
}
CARGO = {
    "Cargo.toml": '[package]\nname = "post"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn fee() -> u32 { 100 }\n#[test]\nfn a_old() { panic!() }\n",
    "tests/fees.rs": "#[test]\nfn b_fee() { assert_eq!(post::fee(), 100); }\n",
}
RUNNERS = {
    "pytest": (f"{PYTHON} -m pytest -xq -rsx", {**PY, "my tests/test_m.py": FUNCTIONS}),
    "pytest with its own options": (
        f"{PYTHON} -m pytest -q | tail -1",
        {**PY, "test_m.py": FUNCTIONS, "pytest.ini": "[pytest]\naddopts = -x -q\n"},
    ),
    "pytest without the hooks": (f"{PYTHON} -Em pytest", {**PY, "test_m.py": FUNCTIONS}),
    "unittest": (f"PYTHONPATH=. {PYTHON} -m unittest --failfast", {**PY, "test_m.py": METHODS}),
    "node": (
        "node --test test",
        {**JS, "test/m.test.js": f"const {{ describe, it }} = require('node:test');\n{SPECS}"},
    ),
    "jest": ("npm test", script("jest --bail --watchAll")),
    "vitest": ("npm test", script("vitest --globals --bail 1")),
    "mocha": ("npm test", script("mocha --bail -R dot")),
    "go": ("go test -failfast ./...", GO),
    "cargo": ("cargo test -q --offline", CARGO),
}


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP)
    monkeypatch.setattr("suture.fix.case._CONFIRMING_SECONDS", 0)
    monkeypatch.setenv("GOFLAGS", "-vet=off")
    kept = Path(MODULES).parent if MODULES else tmp_path_factory.getbasetemp()
    monkeypatch.setenv("GOCACHE", str(kept / "go-cache"))


def opened(folder, command, files):
    if not shutil.which(program := command.split()[0]) and "=" not in program:
        pytest.skip(f"needs {program}")
    project = make(folder, files)
    if "package.json" in files:
        if not MODULES:
            pytest.skip("needs SUTURE_TEST_RUNNERS: see .ci/install-runners")
        (folder / "node_modules").symlink_to(MODULES)
    return project, Suite(command, folder)


def changed(folder, old, new, name="m.py"):
    before = (path := folder / name).read_bytes()
    return Change((FileChange(path, before, before.replace(old.encode(), new.encode())),), "")


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_test_that_breaks_behind_an_old_failure_is_seen(tmp_path, runner):
    command, files = RUNNERS[runner]
    tests = EditTests(*opened(tmp_path, command, files))
    assert any("b_fee" in it for it in tests.before.passed), tests.before.text
    assert "a_old" in tests.before.failed[0]
    source = next(it for it in files if Path(it).stem in ("m", "lib"))
    with pytest.raises(FailedTest, match=r"The test failed in .*b_fee"):
        tests.preview(changed(tmp_path, "100", "200", source))
    assert {str(it.relative_to(tmp_path)) for it in tmp_path.rglob("*") if it.is_file()} == {*files}


@pytest.mark.parametrize("runner", ["pytest", "unittest", "jest", "vitest", "mocha"])
def test_one_test_can_be_run_alone(tmp_path, runner):
    trial = Trial(*opened(tmp_path, *RUNNERS[runner]))
    (old,) = trial.first_run().failed
    alone = trial.run({}, old)
    assert (alone.failed, alone.passed) == ((old,), set())


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_a_subtest_that_breaks_as_another_is_mended_is_seen(tmp_path, runner):
    tests = EditTests(*opened(tmp_path, f"{PYTHON} -m {runner}", {**PY, "test_m.py": SUBTESTS}))
    with pytest.raises(FailedTest, match=r"due.{1,4}100"):
        tests.preview(changed(tmp_path, "100", "200"))


def test_cargo_under_make_stops_early_so_the_whole_command_must_succeed(tmp_path):
    if not shutil.which("cargo"):
        pytest.skip("needs cargo")
    files = {**CARGO, "Makefile": b"test:\n\tcargo test --offline\n"}
    files["src/lib.rs"] += "#[test]\nfn sound() {}\n"
    tests = EditTests(*opened(tmp_path, "make test", files))
    with pytest.raises(FailedTest, match="failed with status"):
        tests.preview(changed(tmp_path, "100", "200", "src/lib.rs"))


@pytest.mark.parametrize("command", ["npm test", "node tap.js"])
def test_javascript_lines_are_weighed_by_the_tests_that_run_them(tmp_path, command):
    code = "exports.fee = (n) => {\n  if (n)\n    return 1;\n  return 100;\n};\n"
    specs = SPECS.replace("assert(false)", "assert.equal(fee(1), 2)")
    tap = """const { fee } = require("./m.js");
        console.log("# a"); console.log(fee(1) == 2 ? "ok 1 same" : "not ok 1 same");
        console.log("# b"); console.log(fee(0) == 100 ? "ok 2 same" : "not ok 2 same");"""
    files = {**script("mocha"), "m.js": code, "test/m.test.js": specs, "tap.js": tap}
    trial = Trial(*opened(tmp_path, command, files))
    run = trial.first_run()
    weights = coverage.measure(trial, {}, "", run, run.failed[0]).weights[tmp_path / "m.js"]
    assert weights[3] == 1 > weights[2] and 4 not in weights


@pytest.mark.parametrize("runner", ["jest", "go", "cargo"])
def test_the_named_test_is_fixed_through_its_runner(tmp_path, runner):
    command, files = RUNNERS[runner]
    source = next(it for it in files if Path(it).stem in ("m", "lib"))
    project, suite = opened(
        tmp_path, command, {**files, source: files[source].replace("100", "99")}
    )
    asker = Asker(ScriptedModel([ModelError("It has nothing to say.")] * 9))
    found = fix(project, asker, suite, "b_fee or Test_b_fee")
    assert found.change.files[0].after.decode() == files[source]


def test_a_go_package_that_stops_building_is_no_pass(tmp_path):
    tests = EditTests(*opened(tmp_path, "go test ./...", GO))
    with pytest.raises(FailedTest, match=r"(?s)undefined: nothing.*example.test/post/b"):
        tests.preview(changed(tmp_path, "100", "nothing", "b/m.go"))


@pytest.mark.parametrize("flags", ["-m", "-Sm"], ids=["with a report", "without"])
@pytest.mark.parametrize(
    "body", ["raise __import__('unittest').SkipTest", "__import__('os')._exit(1)", "return 200"]
)
def test_a_test_that_is_skipped_or_cut_off_or_piped_is_no_pass(tmp_path, flags, body):
    files = {**PY, "test_m.py": METHODS.replace("assert 0", "pass")}
    tests = EditTests(*opened(tmp_path, f"{PYTHON} {flags} unittest 2>&1 | tail -3", files))
    with pytest.raises(FailedTest):
        tests.preview(changed(tmp_path, "return 100", body))


def test_a_runner_that_is_stopped_with_status_0_is_no_pass(tmp_path):
    files = {**PY, "test_m.py": METHODS.replace("assert 0", "pass")}
    tests = EditTests(*opened(tmp_path, f"{PYTHON} -m unittest", files))
    with pytest.raises(FailedTest, match=r"never reached test_m\.T\.test_b_fee"):
        tests.preview(changed(tmp_path, "return 100", "__import__('os')._exit(0)"))


def test_a_file_that_cannot_be_imported_hides_no_other_test(tmp_path):
    files = {**PY, "test_m.py": FUNCTIONS, "test_a.py": "import not_installed"}
    tests = EditTests(*opened(tmp_path, f"{PYTHON} -m pytest", files))
    assert "still does" in tests.preview(changed(tmp_path, "100", "50 * 2"))
    with pytest.raises(FailedTest):
        tests.preview(changed(tmp_path, "100", "200"))


def test_a_step_that_fails_after_the_tests_is_no_pass(tmp_path):
    files = {**PY, "test_m.py": METHODS.replace("assert 0", "pass")}
    tests = EditTests(*opened(tmp_path, f"{PYTHON} -m unittest && grep -q 100 m.py", files))
    with pytest.raises(FailedTest, match="status 1"):
        tests.preview(changed(tmp_path, "100", "50 * 2"))


@pytest.mark.parametrize("runner", ["-m unittest", "-Sm unittest", "-m pytest"])
def test_a_run_of_no_tests_is_wrong_usage(tmp_path, runner):
    project, suite = opened(tmp_path, f"{PYTHON} {runner}", PY)
    with pytest.raises(CannotRun, match="ran no test"):
        Trial(project, suite).first_run()
    with pytest.raises(CannotRun, match="ran no test"):
        EditTests(project, suite).preview(changed(tmp_path, "100", "200"))


def test_tests_of_a_stale_build_prove_nothing(tmp_path):
    test = "import sys; sys.path.insert(0, 'dist')\n" + METHODS
    files = {**PY, "dist/m.py": PY["m.py"], "test_m.py": test, "other.py": "X = 1\n"}
    tests = EditTests(*opened(tmp_path, f"{PYTHON} -m unittest", files))
    with pytest.raises(CannotRun, match="load another copy"):
        tests.preview(changed(tmp_path, "100", "200"))
    assert "no test loads other.py" in tests.preview(changed(tmp_path, "1", "2", "other.py"))


def test_junit_files_that_a_build_tool_leaves_are_read_but_not_old_ones(tmp_path):
    cases = '<testcase classname="a.T" name="two(int, int)[1]"><failure message="no"/></testcase>'
    report = f'<testsuite>{cases}<testcase classname="a.T" name="one"/></testsuite>'
    files = {"report": report, "old/TEST-b.xml": report.replace("a.T", "b.T")}
    project, suite = opened(tmp_path, "cp report TEST-a.xml", files)
    os.utime(tmp_path / "old/TEST-b.xml", (0, 0))
    run = Trial(project, suite).run({})
    assert (run.failed, run.passed) == (("a.T.two(int, int)[1]",), {"a.T.one"})


def test_a_log_line_that_only_starts_like_one_of_gos_is_kept_as_text(tmp_path):
    line = '{"Time": "12:00", "Level": "info"}'
    run = Trial(*opened(tmp_path, "cat log", {"log": line})).run({})
    assert run.ok and run.text == line
