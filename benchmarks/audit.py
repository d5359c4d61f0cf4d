"""Time and memory of `suture audit`, paired with ccusage on the same Claude Code folder. Linux.

    python benchmarks/audit.py grow SEEDS FOLDER --megabytes 1000
    python benchmarks/audit.py race FOLDER --ccusage node_modules/.bin/ccusage

`grow` copies the Claude Code transcripts under SEEDS, with fresh ids and dates, until FOLDER is
that large. `race` runs the contestants in turn, round after round, so that they share any noise.
"""

import argparse
import contextlib
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

IDS = re.compile(
    rb"(?<=\"msg_)\w{6}|(?<=\"req_)\w{6}|(?<=\"toolu_)\w{6}|(?<=\")[0-9a-f]{6}(?=[0-9a-f]{2}-\w{4}-)"
)
DAYS = re.compile(rb"(?<=\"timestamp\":\")\d{4}-\d\d-\d\d")
TOTALS = {
    "input_tokens": "inputTokens",
    "output_tokens": "outputTokens",
    "cache_read_tokens": "cacheReadTokens",
    "cache_write_tokens": "cacheCreationTokens",
}


def grow(seeds: Path, folder: Path, megabytes: int) -> None:
    marked = [
        DAYS.sub(b"\1", IDS.sub(b"\0", path.read_bytes()))
        for path in sorted(seeds.rglob("*.jsonl"))
    ]
    if not marked:
        sys.exit(f"{seeds} holds no .jsonl file.")
    written = 0
    for number, seed in enumerate(itertools.cycle(marked)):
        if written >= megabytes * 1e6:
            print(f"{number} files, {written / 1e6:.0f} MB")
            return
        day = date(2026, 1, 1) + timedelta(days=number % 90)
        path = folder / "projects" / f"project-{number % 10}" / f"{number:06x}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        copy = seed.replace(b"\0", b"%06x" % number).replace(b"\1", str(day).encode())
        written += path.write_bytes(copy)


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    megabytes: float
    output: dict


def resident_megabytes(pid: int) -> float:
    """Summed over a process and its descendants, so a page that they share counts for each."""
    with contextlib.suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(resident_megabytes, children))
    return 0


def measure(command: list[str], environment: dict[str, str]) -> Run:
    with tempfile.TemporaryFile() as output:
        before, started, peak = os.times(), time.perf_counter(), 0.0
        process = subprocess.Popen(command, env=os.environ | environment, stdout=output)
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.02)
        wall, after = time.perf_counter() - started, os.times()
        if process.returncode:
            sys.exit(f"{command[0]} ended with status {process.returncode}.")
        output.seek(0)
        return Run(wall, sum(after[2:4]) - sum(before[2:4]), peak, json.load(output))


def race(folder: Path, ccusage: str | None, rounds: int) -> None:
    audit = [sys.executable, "-m", "suture", "audit", "--json"]
    runs: dict[str, list[Run]] = {}
    size = sum(len(path.read_bytes()) for path in folder.rglob("*.jsonl"))  # and warm the disk
    print(f"{size / 1e6:.0f} MB, {os.cpu_count()} cores, load {os.getloadavg()[0]:.2f} before")
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as home:
            environment = {"HOME": home, "SUTURE_HOME": home, "CLAUDE_CONFIG_DIR": str(folder)}
            commands = {"first audit": [*audit, str(folder)], "repeated": [*audit, str(folder)]}
            if ccusage:
                commands["ccusage"] = [ccusage, "claude", "session", "--json", "--offline"]
            for name, command in commands.items():
                runs.setdefault(name, []).append(measure(command, environment))
    print(f"load {os.getloadavg()[0]:.2f} after; medians of {rounds} rounds")
    for name, results in runs.items():
        walls = [run.wall for run in results]
        print(
            f"{name:12} wall {statistics.median(walls):5.2f} s ({min(walls):.2f}-{max(walls):.2f})"
            f"  cpu {statistics.median(run.cpu for run in results):5.2f} s"
            f"  peak {max(run.megabytes for run in results):4.0f} MB"
        )
    if runs["first audit"][0].output != runs["repeated"][0].output:
        sys.exit("The repeated audit differs from the first.")
    if ccusage:
        ours, theirs = runs["first audit"][0].output, runs["ccusage"][0].output["totals"]
        for our_name, their_name in TOTALS.items():
            print(f"{our_name:19} suture {ours[our_name]:>14,}  ccusage {theirs[their_name]:>14,}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    jobs = parser.add_subparsers(dest="job", required=True)
    growing = jobs.add_parser("grow")
    growing.add_argument("seeds", type=Path)
    growing.add_argument("folder", type=Path)
    growing.add_argument("--megabytes", type=int, default=1000)
    racing = jobs.add_parser("race")
    racing.add_argument("folder", type=Path)
    racing.add_argument("--ccusage")
    racing.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if options.job == "grow":
        grow(options.seeds, options.folder, options.megabytes)
    else:
        race(options.folder.absolute(), options.ccusage, options.rounds)


if __name__ == "__main__":
    main()
