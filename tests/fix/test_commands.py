import pytest
from support.projects import make

from suture.fix.commands import find_test_command
from suture.source.search.files import is_test_file

CASE = "import unittest\nclass T(unittest.TestCase): pass\n"
NPM = '{"scripts": {"test": "jest"}}'


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        ({"tests/test_a.py": "def test_a(): pass"}, "-m pytest -q"),
        ({"test_a.py": CASE}, "-m unittest"),
        ({"tests/test_a.py": CASE}, "-m unittest discover -s tests"),
        ({"a_test.py": CASE}, "-m unittest a_test.py"),
        ({"t/a/test_a.py": CASE, "t/b/test_b.py": CASE}, "unittest t/a/test_a.py t/b/test_b.py"),
        ({"src/p/__init__.py": "", "src/p/test_a.py": CASE}, "-m unittest discover -s src"),
        ({"test_a.py": CASE, "pyproject.toml": "[tool.pytest]"}, "-m pytest -q"),
        ({"test_a.py": "", ".venv/bin/python": ""}, ".venv/bin/python -m pytest -q"),
        ({"package.json": "\ufeff" + NPM, "tools/test_a.py": ""}, "npm test"),
        ({"package.json": NPM, "yarn.lock": ""}, "yarn test"),
        ({"package.json": "[", "a.test.js": ""}, "node --test"),
        ({"go.mod": ""}, "go test ./..."),
        ({"Cargo.toml": "", "pyproject.toml": ""}, "cargo test"),
        ({"pom.xml": ""}, "mvn -B -q test"),
        ({"Makefile": "all:\r\ncheck: all\r\n"}, "make check"),
    ],
)
def test_the_command_follows_from_the_files(tmp_path, files, ending):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert find_test_command(tmp_path).endswith(ending)


def test_a_package_uses_the_environment_of_its_workspace_or_its_tool(tmp_path, monkeypatch):
    make(tmp_path, {"poetry.lock": "", "bin/poetry": "", "packages/a/test_a.py": CASE})
    (tmp_path / "bin/poetry").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert find_test_command(tmp_path / "packages/a") == "poetry run python -m unittest"
    make(tmp_path, {".venv/bin/python": ""})
    assert find_test_command(tmp_path / "packages/a") == "../../.venv/bin/python -m unittest"


def test_a_project_without_tests_has_no_command(tmp_path):
    (tmp_path / "Makefile").write_text("test := 1\n")
    (tmp_path / "package.json").write_text('{"scripts": {"test": "echo no test specified"}}')
    assert find_test_command(tmp_path) is None


def test_tests_are_told_from_code():
    tests = ["tests/a.py", "test_a.js", "a_test.go", "src/a.spec.ts", "src/CartTest.java"]
    code = ["latest.py", "src/Contest.java", "testing.py", "attest/a.py"]
    assert list(filter(is_test_file, tests + code)) == tests
