"""Time `suture edit` from the shell on the real-code suite, one request after another.

Each request is run as it is now and, with --baseline, straight afterwards by an older checkout
with no warm process and no saved prefixes. Requests that need no model are left out.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from suture.bench.suite import packages, requests


def run(request: requests.Request, environment: dict[str, str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "project"
        packages.prepare(request, folder)
        command = [sys.executable, "-m", "suture", "edit", "--yes", "--json", "--", request.text]
        start = time.perf_counter()
        done = subprocess.run(
            [*command, *request.paths],
            cwd=folder,
            env=os.environ | environment,
            capture_output=True,
        )
        wall = time.perf_counter() - start
    result = json.loads(done.stdout)
    records = map(json.loads, Path(result["transcript"]).read_text().splitlines())
    calls = [record for record in records if record["type"] == "model"]
    reading, writing, asking = (
        sum(call.get(key, 0) for call in calls)
        for key in ("read_seconds", "write_seconds", "seconds")
    )
    return {
        "wall": wall,
        "start-up and imports": wall - result["seconds"],
        "our own code": result["seconds"] - asking,
        "loading and calling": asking - reading - writing,
        "reading": reading,
        "writing": writing,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=requests.HALVES)
    parser.add_argument("--sample", type=int, default=10)
    parser.add_argument("--baseline", type=Path, help="the src folder of an older checkout")
    options = parser.parse_args()
    chosen = requests.load(options.half)
    random.Random(0).shuffle(chosen)
    rows: dict[str, list[dict[str, float]]] = {"now": [], "baseline": []}
    for request in chosen:
        now = run(request, {})
        if not now["reading"]:
            continue
        rows["now"].append(now)
        if options.baseline:
            cold = {"PYTHONPATH": str(options.baseline.resolve()), "SUTURE_WARM": "0"}
            rows["baseline"].append(run(request, cold))
        print(request.id, *(f"{r[-1]['wall']:.1f}" for r in rows.values() if r), flush=True)
        if len(rows["now"]) == options.sample:
            break
    for name, runs in rows.items():
        for key in runs[0] if runs else ():
            print(f"{name}, {key}: median {statistics.median(r[key] for r in runs):.2f} s")
    ratios = [r["wall"] / (r["reading"] + r["writing"]) for r in rows["now"]]
    print(f"wall / runtime: median {statistics.median(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()
