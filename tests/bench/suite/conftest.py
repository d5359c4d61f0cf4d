import pytest

from suture.bench.suite import packages
from suture.bench.suite.requests import Request
from suture.bench.suite.verdicts import judge


@pytest.fixture
def cached():
    """Put a made-up package in the cache, and return a request about its first file."""

    def make(files, **fields):
        packages.write({k: v.encode() for k, v in files.items()}, packages.location("tiny==1.0"))
        usual = {"id": "tiny", "kind": "change", "text": "do it", "file": next(iter(files))}
        return Request(package="tiny==1.0", **usual | fields)

    return make


@pytest.fixture
def verdict(tmp_path_factory):
    """Judge an editor that makes some `(old, new)` or `(path, old, new)` replacements."""

    def run(request, *changes, refused=False):
        workdir = tmp_path_factory.mktemp("project")
        packages.prepare(request, workdir)
        for *name, old, new in changes:
            path = workdir.joinpath(*name or [request.file])
            data = path.read_bytes() if path.exists() else b""
            assert old.encode() in data
            path.write_bytes(data.replace(old.encode(), new.encode()))
        return judge(request, workdir, refused)

    return run
