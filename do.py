#!/usr/bin/env python3
"""Set up .venv on first use, then run one job. It needs only Python 3.11 or later.

python3 do.py demo           edit a copy of examples/shop.py with the default model
python3 do.py test [ARG...]  run the tests; any arguments go to pytest
python3 do.py lint           ruff, mypy and the import layers
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
REQUEST = "split_bill should raise ValueError when people is less than 1"


def run(program: str, *arguments: str) -> None:
    if status := subprocess.call([BIN / program, *arguments], cwd=ROOT):
        sys.exit(status)


def install(extras: str) -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(wanted + extras.encode()).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing suture and its dependencies into .venv", file=sys.stderr)
    if not (VENV / "pyvenv.cfg").exists():
        venv.create(VENV, with_pip=True)
    run("python", "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", f".{extras}")
    run("python", "-m", "compileall", "-q", "src")  # as pip does for an ordinary install
    stamp.touch()


def demo() -> None:
    install("")
    (ROOT / "demo").mkdir(exist_ok=True)
    shutil.copy(ROOT / "examples" / "shop.py", ROOT / "demo")
    print(f'suture edit "{REQUEST}" demo/shop.py', file=sys.stderr)
    run("suture", "edit", REQUEST, "demo/shop.py", *([] if sys.stdin.isatty() else ["--yes"]))


def lint() -> None:
    install("[dev]")
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy", "--strict", "src")
    run("lint-imports")


def main(job: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("suture needs Python 3.11 or later.")
    if job == "test":
        install("[dev]")
        run("pytest", *arguments)
    elif job in ("demo", "lint") and not arguments:
        demo() if job == "demo" else lint()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
