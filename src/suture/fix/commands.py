"""Find the command that runs a project's tests. Nothing here runs it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from suture.source.root import Root

_PYTHON_TEST, _NODE_TEST = r"(test_.*|.*_test|tests?)\.py", r"(test-.*|.*[._-]test|test)\.[cm]?js"
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}
_MANIFESTS = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "pom.xml": "mvn -B -q test",
    "gradlew": f".{os.sep}gradlew test",
}
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini")


def find_test_command(folder: Path) -> str | None:
    """A shell command to run in `folder`, judged from the files there."""
    packaged = any((folder / name).is_file() for name in _PYTHON_MANIFESTS)
    made = "\n".join(_text(folder / name) for name in ("GNUmakefile", "Makefile", "makefile"))
    targets = re.findall(r"(?m)^(\w+)\s*:(?!=)", made)
    return (
        (_python(folder) if packaged else None)
        or _package_script(folder)
        or next((line for name, line in _MANIFESTS.items() if (folder / name).is_file()), None)
        or next((f"make {it}" for it in ("test", "check") if it in targets), None)
        or _python(folder)
        or ("node --test" if _files(folder, _NODE_TEST) else None)
    )


def plain_runner(folder: Path, test: Path) -> str:
    """For a project's first test, in Python or JavaScript."""
    return f"{_joined(python_for(folder))} -m pytest -q" if test.suffix == ".py" else "node --test"


def package_of(path: Path, root: Path) -> Path:
    """The nearest folder with a manifest, from `path` up to `root`. Without one, `root`."""
    names = ("package.json", *_MANIFESTS, *_PYTHON_MANIFESTS)
    inner = (it for it in (path, *path.parents) if it.is_relative_to(root))
    return next((it for it in inner if any((it / name).is_file() for name in names)), root)


def python_for(folder: Path) -> list[str]:
    """The interpreter of the nearest environment, a package's or a workspace's, or the shell's."""
    inside = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
    for each in (folder, *folder.parents):
        for name in (os.environ.get("UV_PROJECT_ENVIRONMENT") or ".venv", "venv"):
            if (each / name / inside).exists():
                return [os.path.relpath(each / name / inside, folder)]
        for tool in ("uv", "poetry"):
            if (each / f"{tool}.lock").exists() and shutil.which(tool):
                return [tool, "run", "python"]
        if (each / ".git").exists() or each.stat().st_uid != folder.stat().st_uid:
            break
    return [next(filter(shutil.which, ("python", "python3")), sys.executable)]


def _joined(words: Iterable[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _files(folder: Path, name: str) -> list[Path]:
    return [path for path in Root(folder).files() if re.fullmatch(name, path.name)]


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def _python(folder: Path) -> str | None:
    if not (tests := _files(folder, _PYTHON_TEST)):
        return None
    python = _joined(python_for(folder))
    settings = [folder / it for it in _PYTHON_MANIFESTS]
    marked = any((folder / it).exists() for it in ("pytest.ini", "conftest.py"))
    uses_pytest = marked or any("pytest" in _text(path) for path in (*settings, *tests))
    if (folder / "manage.py").is_file() and not uses_pytest:
        return f"{python} manage.py test"
    if uses_pytest or not all("TestCase" in _text(path) for path in tests):
        return f"{python} -m pytest -q"
    # Discovery finds only `test*.py`, and only through packages.
    above = ((it for it in path.parents if not (it / "__init__.py").exists()) for path in tests)
    top, *others = {os.path.relpath(max(next(it, folder), folder), folder) for it in above}
    if others or not all(path.name.startswith("test") for path in tests):
        return f"{python} -m unittest {_joined(os.path.relpath(it, folder) for it in tests)}"
    return f"{python} -m unittest" + f" discover -s {_joined([top])}" * (top != ".")


def _package_script(folder: Path) -> str | None:
    try:
        script = json.loads(_text(folder / "package.json"))["scripts"]["test"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    if not isinstance(script, str) or "no test specified" in script:  # what `npm init` writes
        return None
    tool = next((it for name, it in _LOCK_FILES.items() if (folder / name).exists()), "npm")
    return f"{tool} test"
