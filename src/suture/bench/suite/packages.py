"""Fetch each pinned package once, and make the project that a request starts from."""

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from suture import folders
from suture.bench.suite import edits
from suture.bench.suite.requests import Request
from suture.errors import SutureError

Files = dict[str, bytes]

_PIN = re.compile(r"\w[\w.-]*==\d[\w.]*|npm:\w[\w.-]*@\d+\.\d+\.\d+")
_SECONDS = 600


def location(pin: str) -> Path:
    """Where `name==1.2` (from pip) or `npm:name@1.2.3` is kept."""
    if not _PIN.fullmatch(pin):
        raise SutureError(f"{pin!r} is not a pin. Write name==1.2.3 or npm:name@1.2.3.")
    return folders.cache() / "suite" / pin.replace(":", "+")


def fetch(pin: str) -> Path:
    """The package's folder in the cache. It appears by one rename, so it is whole or absent."""
    folder = location(pin)
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            staging = Path(f"{folder}.partial")
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                download = _from_npm if pin.startswith("npm:") else _from_pip
                download(pin.removeprefix("npm:"), staging).rename(folder)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    return folder


def original(request: Request, *, earlier: bool = True) -> Files:
    """The project before the editor sees it: with the request's bug, and its `earlier` edit."""
    last = request.earlier.steps if request.earlier and earlier else ()
    return edits.apply(request, (*request.setup, *last), read(fetch(request.package)))


def prepare(request: Request, workdir: Path) -> None:
    """Put the request's project in `workdir`, which must be empty or not exist."""
    if workdir.exists() and any(workdir.iterdir()):
        raise SutureError(f"{workdir} is not empty. Give each request a new folder.")
    write(original(request), workdir)


def read(root: Path) -> Files:
    """A project's files, less hidden ones and bytecode, which tools leave behind harmlessly."""
    paths = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    return {
        path.as_posix(): (root / path).read_bytes()
        for path in sorted(paths)
        if path.suffix != ".pyc" and not any(part.startswith(".") for part in path.parts)
    }


def write(files: Files, root: Path) -> None:
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


@contextmanager
def copied(files: Files) -> Iterator[Path]:
    """A temporary folder that holds these files, in which to check them."""
    with tempfile.TemporaryDirectory(prefix="suture-check-") as folder:
        write(files, Path(folder))
        yield Path(folder)


def _from_pip(pin: str, staging: Path) -> Path:
    target = staging / "package"
    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else ["pip"]
    # Wheels only, so that fetching runs none of the package's code.
    options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
    _run("pip", pin, [*pip, "install", *options, "--target", str(target), pin], staging)
    # The launchers that pip generates name this machine's interpreter.
    shutil.rmtree(target / "bin", ignore_errors=True)
    return target


def _from_npm(pin: str, staging: Path) -> Path:
    _run("npm", pin, [shutil.which("npm") or "npm", "pack", "--ignore-scripts", pin], staging)
    with tarfile.open(next(staging.glob("*.tgz"))) as archive:
        archive.extractall(staging / "unpacked", filter="data")
    return next((staging / "unpacked").iterdir())


def _run(tool: str, pin: str, command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except FileNotFoundError as error:
        raise SutureError(f"Fetching {pin} needs {tool}. Install it and run again.") from error
    except subprocess.TimeoutExpired as error:
        raise SutureError(f"{tool} did not fetch {pin} in {_SECONDS} s. Run again.") from error
    if done.returncode:
        said = "\n".join(done.stderr.decode(errors="replace").strip().splitlines()[-4:])
        raise SutureError(f"{tool} could not fetch {pin}. Check the connection.\n{said}")
