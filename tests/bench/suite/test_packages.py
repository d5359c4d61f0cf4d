import io
import os
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from suture.bench.suite import packages
from suture.bench.suite.requests import Edit
from suture.errors import SutureError

PIN = "npm:tiny@1.0.0"


@pytest.fixture
def npm(tmp_path, monkeypatch):
    """A stand-in for npm that logs each call, and fails while `broken` exists."""
    with tarfile.open(tmp_path / "tiny.tgz", "w:gz") as archive:
        entry = tarfile.TarInfo("package/index.js")
        entry.size = 2
        archive.addfile(entry, io.BytesIO(b"1;"))
    (tmp_path / "npm").write_text(
        f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\ncp "{tmp_path}/tiny.tgz" .\n'
        f'if [ -e "{tmp_path}/broken" ]; then echo no connection >&2; exit 1; fi\n'
    )
    (tmp_path / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


def test_pip_installs_a_wheel_into_the_cache(tmp_path, monkeypatch):
    pytest.importorskip("pip")
    with zipfile.ZipFile(tmp_path / "tiny-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "X = 1\n")
        wheel.writestr(
            "tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n"
        )
        wheel.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("tiny-1.0.dist-info/RECORD", "")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    assert packages.read(packages.fetch("tiny==1.0"))["tiny.py"] == b"X = 1\n"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
class TestFetching:
    def test_many_callers_at_once_fetch_once(self, npm):
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda pin: packages.read(packages.fetch(pin)), [PIN] * 4))
        assert found == [{"index.js": b"1;"}] * 4
        assert (npm / "calls").read_text() == "pack --ignore-scripts tiny@1.0.0\n"

    def test_a_failed_fetch_says_why_and_caches_nothing(self, npm):
        (npm / "broken").touch()
        with pytest.raises(SutureError, match="no connection"):
            packages.fetch(PIN)
        assert not packages.location(PIN).exists()
        (npm / "broken").unlink()
        assert packages.read(packages.fetch(PIN)) == {"index.js": b"1;"}

    def test_what_a_killed_fetch_left_behind_is_not_used(self, npm):
        folder = packages.location(PIN)
        packages.write(
            {"unpacked/package/half.js": b"1"}, folder.with_name(f"{folder.name}.partial")
        )
        assert packages.read(packages.fetch(PIN)) == {"index.js": b"1;"}


def test_a_missing_npm_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SutureError, match="needs npm"):
        packages.fetch(PIN)


@pytest.mark.parametrize("pin", ["tiny", "tiny>=1", "../tiny==1", "--pre==1", "npm:tiny@latest"])
def test_only_an_exact_version_is_a_pin(pin):
    with pytest.raises(SutureError, match="not a pin"):
        packages.location(pin)


def test_a_seeded_bug_reaches_the_workdir_and_not_the_cache(cached, tmp_path):
    request = cached({"a.py": "X = 1\n"}, setup=(Edit("replace", "X", "1", "2"),))
    packages.prepare(request, tmp_path / "new")
    assert packages.read(tmp_path / "new") == {"a.py": b"X = 2\n"}
    assert packages.read(packages.fetch(request.package)) == {"a.py": b"X = 1\n"}


def test_a_folder_that_holds_files_is_not_written_over(cached, tmp_path):
    (tmp_path / "a.py").write_text("mine")
    with pytest.raises(SutureError, match="not empty"):
        packages.prepare(cached({"a.py": "X = 1\n"}), tmp_path)
    assert (tmp_path / "a.py").read_text() == "mine"
