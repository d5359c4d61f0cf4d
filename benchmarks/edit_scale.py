"""Does the cost of an edit depend on the size of the file, or of the project?

python benchmarks/edit_scale.py commands   --help, and apply on 10,000 lines
python benchmarks/edit_scale.py engine     CPU time of apply, with no checker, beside compiling
python benchmarks/edit_scale.py checkers   apply in each language, with and without its checker
python benchmarks/edit_scale.py sizes      one request at three sizes; needs a model
python benchmarks/edit_scale.py project    finding a symbol in a million lines
"""

import json
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

SUTURE = [sys.executable, "-m", "suture"]
TARGET = (
    'def split_bill(total, people):\n    """Return each share."""\n    return total / people\n\n\n'
)
REQUEST = "split_bill should round its result to two decimals"


def filler(number: int) -> str:
    steps = "".join(f"    total = total * {step} + len(rows) - {number}\n" for step in range(15))
    return f"def tally_{number}(rows):\n    total = 0\n{steps}    return total\n\n\n"


def module(lines: int) -> str:
    functions = [filler(number) for number in range(lines // 20)]
    functions.insert(len(functions) // 2, TARGET)
    return "".join(functions)


def timed(folder: Path, *arguments: str, stdin: str = "") -> tuple[float, int, str]:
    """Wall seconds, peak megabytes and the output."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [*SUTURE, *arguments], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    process.stdin.write(stdin)
    process.stdin.close()
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"suture {' '.join(arguments)} failed")
    return time.perf_counter() - start, usage.ru_maxrss >> 10, output


def commands(folder: Path) -> None:
    (folder / "m.py").write_text(module(10_000))
    replace = "apply", "m.py", "replace", "split_bill", "--body", "-"
    bodies = [TARGET.replace("total /", f"{number} * total /") for number in range(9)]
    for name, runs in {
        "--help": [timed(folder, "--help") for _ in bodies],
        "apply, 10,000 lines": [timed(folder, *replace, stdin=body) for body in bodies],
    }.items():
        print(f"{name}: median {statistics.median(run[0] for run in runs):.2f} s of {len(runs)}")


def engine(folder: Path) -> None:
    replace = "apply", "m.py", "replace", "split_bill", "--body", "-", "--dry-run"
    os.environ["SUTURE_CHECKERS"] = "0"
    for lines in (10_000, 100_000):
        (folder / "m.py").write_text(text := module(lines))
        seconds, compiling = [], []
        for _ in range(5):
            start = time.process_time()
            compile(text, "m.py", "exec")
            compiling.append(time.process_time() - start)
            before = sum(os.times()[2:4])
            timed(folder, *replace, stdin=TARGET.replace("total /", "2 * total /"))
            seconds.append(sum(os.times()[2:4]) - before)
        took, base = statistics.median(seconds), statistics.median(compiling)
        print(f"{lines:,} lines: {took:.2f} s of CPU, {took / base:.1f} times compiling; of 5")


def checkers(folder: Path) -> None:
    samples = {
        "m.js": ("", "function f() {{\n  return {};\n}}", ""),
        "m.ts": ("", "export function f() {{\n  return {};\n}}", ""),
        "m.go": ("package m\n\n", "func f() int {{\n\treturn {}\n}}", ""),
        "m.rs": ("", "pub fn f() -> i32 {{\n    {}\n}}", ""),
        "M.java": ("class M {\n", "    int f() {{\n        return {};\n    }}", "\n}"),
        "m.c": ("", "int f(void) {{\n    return {};\n}}", ""),
    }
    for file, (start, code, end) in samples.items():
        (folder / file).write_text(f"{start}{code.format(0)}{end}\n")
        replace = "apply", file, "replace", "M.f" if end else "f", "--body", "-", "--dry-run"
        medians = []
        for switch in "01":
            os.environ["SUTURE_CHECKERS"] = switch
            runs = [timed(folder, *replace, stdin=code.format(n))[0] for n in range(1, 6)]
            medians.append(statistics.median(runs))
        print(f"{file}: {medians[0]:.2f} s without, {medians[1]:.2f} s with; medians of 5")


def sizes(folder: Path) -> None:
    # The first run loads the model and reads the prompt, so the others differ only in the file.
    for lines in (20, 100, 10_000, 100_000):
        (folder / "m.py").write_text(module(lines))
        seconds, _, output = timed(folder, "edit", REQUEST, "m.py", "--yes", "--json")
        result = json.loads(output)
        print(
            f"{lines} lines: {result['tokens_in']} in, {result['tokens_out']} out, {seconds:.1f} s"
        )


def project(folder: Path) -> None:
    """Real code: the standard library, copied as often as it takes."""
    library, lines, copy = Path(sysconfig.get_path("stdlib")), 0, 0
    sources = [path for path in sorted(library.rglob("*.py")) if "site-packages" not in path.parts]
    files = 0
    while lines < 1_000_000:
        copy += 1
        for source in sources:
            target = folder / f"copy{copy}" / source.relative_to(library)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data := source.read_bytes())
            lines, files = lines + data.count(b"\n"), files + 1
            if lines >= 1_000_000:
                break
    (folder / "bill.py").write_text(TARGET)
    print(f"{lines:,} lines in {files:,} files")
    for name, count in (("first use", 1), ("once indexed", 5)):
        runs = [timed(folder, "edit", "where is split_bill") for _ in range(count)]
        seconds = statistics.median(run[0] for run in runs)
        print(f"{name}: {seconds:.2f} s, {max(run[1] for run in runs)} MB")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (commands, engine, checkers, sizes, project)}
    if len(sys.argv) != 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        jobs[sys.argv[1]](Path(scratch))
