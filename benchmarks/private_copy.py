"""What the private copy adds to a run of tests, in a project of 10,000 files and a node_modules.

    python benchmarks/private_copy.py

It times `true` in the copy, less `true` alone. Processor time includes the child processes.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from suture.running import processes
from suture.running.copy import Copy

FILES, PACKAGES, CANDIDATES = 10_000, 500, 20


def timed(action: Callable[[], object]) -> tuple[float, float]:
    wall, processor = time.monotonic(), sum(os.times()[:4])
    action()
    return time.monotonic() - wall, sum(os.times()[:4]) - processor


def measure(project: Path) -> None:
    def candidate() -> None:
        copies[0].reset({project / "src/0/0.js": os.urandom(8)})
        assert copies[0].run("true", project, 60, os.environ).status == 0

    copies: list[Copy] = []
    once = timed(lambda: copies.append(Copy(project, (), {})))
    bare = [timed(lambda: processes.run("true", project, 60)) for _ in range(CANDIDATES)]
    each = [timed(candidate) for _ in range(CANDIDATES)]
    added = [
        statistics.mean(it[n] for it in each) - statistics.mean(it[n] for it in bare)
        for n in (0, 1)
    ]
    cells = (f"{wall:.2f} s ({used:.2f} s)" for wall, used in (once, added, timed(copies[0].close)))
    print(f"| {'Overlay' if copies[0].root == project else 'Files'} | {' | '.join(cells)} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        project = Path(name).resolve()
        own = (f"src/{n // 20}/{n % 20}.js" for n in range(FILES))
        installed = (f"node_modules/p{n // 40}/{n % 40}.js" for n in range(PACKAGES * 40))
        for path in (project / it for it in (*own, *installed)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("exports.one = 1;\n" * 200)
        print("| Copy | Once (processor) | A candidate | Removal |\n|---|---|---|---|")
        measure(project)
        with mock.patch.object(Copy, "_can_overlay", return_value=False):
            measure(project)


if __name__ == "__main__":
    main()
