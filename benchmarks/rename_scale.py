"""The processor time of a rename in a copy of the standard library, beside that of parsing.

    python benchmarks/rename_scale.py

Hundreds of its files hold the word `which`, nearly all in a sentence.
"""

import ast
import os
import re
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

USES = re.compile(rb"\bwhich\(|^\s*from \w+ import .*\bwhich\b", re.MULTILINE)
RENAME = ["rename", "shutil.py", "which", "locate_it", "--dry-run", "--allow", "uses"]


def parsing(sources: list[bytes]) -> float:
    start = time.process_time()
    trees = [ast.parse(source) for source in sources]
    assert trees
    return time.process_time() - start


def renaming(copy: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    home = {"SUTURE_HOME": str(copy.parent / "home")}
    command = [sys.executable, "-Pm", "suture", *RENAME]
    subprocess.run(command, cwd=copy, env=os.environ | home, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "lib"
        unwanted = shutil.ignore_patterns("site-packages", "__pycache__")
        shutil.copytree(sysconfig.get_path("stdlib"), copy, ignore=unwanted)
        users = [s for path in copy.rglob("*.py") if USES.search(s := path.read_bytes())]
        parse, rename = min(parsing(users) for _ in range(3)), renaming(copy)
    print(f"Parsing the {len(users)} files that call or import it: {parse:.2f} s")
    print(f"Renaming: {rename:.2f} s, {rename / parse:.1f} times as long")


if __name__ == "__main__":
    main()
