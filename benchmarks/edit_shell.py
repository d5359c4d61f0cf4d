"""Run `suture edit` from the shell on the real-code suite, and judge and time each request.

With --baseline, an older checkout runs each request too, and the two take turns to go first. Each
has a SUTURE_HOME of its own, so a loaded model of its own. A stopped run goes on where it was.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import suture
from suture import folders
from suture.bench import results
from suture.bench.config import Config
from suture.bench.real import Real
from suture.bench.results import Key, Record, Runs
from suture.bench.resume import resume, unfinished
from suture.bench.suite import packages, requests, verdicts
from suture.errors import SutureError
from suture.models import DEFAULT_MODEL
from suture.version import __version__

SECONDS = 900
STOPS = {0: "done", 1: "declined", None: "timeout"}


@dataclass(frozen=True)
class Editor:
    condition: str
    source: Path
    home: Path
    flags: list[str]

    def run(self, arguments: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [sys.executable, "-P", "-m", "suture", *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(self.source), "SUTURE_HOME": str(self.home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=SECONDS,
        )

    def edit(self, text: str, paths: tuple[str, ...], folder: Path) -> tuple[int | None, dict]:
        """The exit status, which is None after a timeout, and the JSON."""
        try:
            done = self.run(["edit", "--yes", "--json", *self.flags, "--", text, *paths], folder)
        except subprocess.TimeoutExpired:
            return None, {}
        if not done.stdout.startswith("{"):
            return 2, {"message": done.stderr}
        return done.returncode, json.loads(done.stdout)

    def warm_up(self) -> None:
        """Load the model outside any request's time, and find a broken set-up at once."""
        models, shared = self.home / "cache" / "models", folders.cache() / "models"
        models.parent.mkdir(parents=True, exist_ok=True)
        shared.mkdir(parents=True, exist_ok=True)
        models.unlink(missing_ok=True)
        models.symlink_to(shared)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.py").write_text("def double(n):\n    return n\n")
            status, said = self.edit("make double return twice n", ("a.py",), Path(folder))
        if status not in (0, 1):
            raise SutureError(f"{self.source} can't edit: {said.get('message', 'it timed out')}")


@dataclass(frozen=True)
class Job:
    key: Key
    editor: Editor
    request: requests.Request
    half: str


def attempt(job: Job, runs: Runs) -> Record:
    request = job.request
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "project"
        packages.prepare(request, folder)
        lines = len((folder / request.file).read_bytes().splitlines())
        start = time.perf_counter()
        status, said = job.editor.edit(request.text, request.paths, folder)
        seconds = time.perf_counter() - start
        verdict = verdicts.judge(request, folder, refused=status == 1)
        runs.clear(job.key)
        shutil.copytree(folder, runs.workdir(*job.key))
    kept = runs.transcript(*job.key)
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_bytes(Path(said["transcript"]).read_bytes() if "transcript" in said else b"")
    kept.with_suffix(".json").write_text(json.dumps(said))
    return Record(
        format=results.FORMAT,
        scenario_id=job.key[1],
        suite="real",
        task=request.id,
        file_lines=lines,
        condition=job.editor.condition,
        repeat=1,
        model=job.key[0],
        stop_reason=STOPS.get(status, "error"),
        half=job.half,
        kind=request.kind,
        verdict=verdict.word,
        reason=verdict.reason,
        latency_ms=round(seconds * 1000),
        model_ms=round(1000 * spent(kept, "seconds")),
        tokens_in=said.get("tokens_in", 0),
        tokens_out=said.get("tokens_out", 0),
        model_calls=said.get("model_calls", 0),
        tool_calls=0,
        timeout_s=SECONDS,
        version=__version__,
    )


def spent(transcript: Path, field: str) -> float:
    lines = map(json.loads, transcript.read_bytes().splitlines())
    return sum(line.get(field) or 0 for line in lines if line["type"] == "model")


def show(job: Job, record: Record, runs: Runs) -> None:
    transcript = runs.transcript(*job.key)
    said = json.loads(transcript.with_suffix(".json").read_text())
    print(f"\n=== {record.task} ({record.condition}): {record.verdict}: {record.reason}")
    told = (said.get(field) for field in ("message", "answer", "diff"))
    print(*filter(None, [f"> {job.request.text}", *told, str(transcript)]), sep="\n", flush=True)


def summary(name: str, records: list[Record], runs: Runs) -> str:
    counts = Counter(record.verdict for record in records)
    text = ", ".join(f"{counts[word]} {word}" for word in verdicts.WORDS)
    median = statistics.median(record.seconds for record in records)
    text = f"{name}: {text} of {len(records)}; median {median:.1f} s"
    if stopped := sum(not record.finished for record in records):
        text += f"; {stopped} of them crashed or timed out"
    asked = [r for r in records if r.model_calls and runs.transcript(*r.key).exists()]
    if asked:
        parts = {
            "in all": [r.seconds for r in asked],
            "reading": [spent(runs.transcript(*r.key), "read_seconds") for r in asked],
            "writing": [spent(runs.transcript(*r.key), "write_seconds") for r in asked],
            "outside the model": [r.seconds - (r.model_ms or 0) / 1000 for r in asked],
        }
        medians = (f"{statistics.median(each):.1f} s {part}" for part, each in parts.items())
        text += f"\n  medians of the {len(asked)} that needed the model: {', '.join(medians)}"
    return text


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=requests.HALVES)
    parser.add_argument("ids", nargs="*", metavar="ID", help="only these requests")
    parser.add_argument("--sample", type=int, help="only this many, always the same ones")
    parser.add_argument("--baseline", type=Path, help="the src folder of an older checkout")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a name, or a .gguf file")
    parser.add_argument("--run", action="store_true", help="give this checkout `--run`")
    parser.add_argument("--out", type=Path, default=folders.cache() / "edit-shell")
    parser.add_argument("--redo", choices=("all", "missed"), help="run stored requests again")
    parser.add_argument("--show", action="store_true", help="print each miss's diff and reason")
    options = parser.parse_args()
    if options.half == "report" and (options.show or options.redo == "missed"):
        parser.error("the reporting half is a fair test only while its misses get no attention")
    if options.baseline and not (options.baseline / "suture").is_dir():
        parser.error(f"{options.baseline} is not the src folder of a checkout")
    if options.sample is not None and options.sample < 1:
        parser.error("--sample must be 1 or more")
    return options


def schedule(options: argparse.Namespace) -> list[list[Job]]:
    model = str(Path(options.model).absolute()) if Path(options.model).is_file() else options.model
    flags, homes = ["--model", model], options.out.absolute() / "homes"
    name, more = ("guided_run", ["--run"]) if options.run else ("guided", [])
    editors = [Editor(name, Path(suture.__file__).parents[1], homes / "now", flags + more)]
    if options.baseline:
        editors.append(Editor("baseline", options.baseline.resolve(), homes / "baseline", flags))
    chosen = {"half": options.half, "ids": options.ids or None, "sample": options.sample}
    config = Config(model=model, suite="real", **chosen)
    by_id = {request.id: request for request in requests.load(options.half)}
    return [
        [
            Job((config.label, f"{case.name}-{it.condition}-r1"), it, by_id[case.task], config.half)
            for it in editors[:: -1 if index % 2 else 1]
        ]
        for index, case in enumerate(Real().cases(config))
    ]


def main() -> None:
    options = arguments()
    runs, groups = Runs(options.out), schedule(options)
    jobs = {job.key: job for group in groups for job in group}
    editors = [job.editor for job in groups[0]]
    runs.check_suite("real")

    def pending(records):
        return unfinished(groups, {k: r for k, r in records.items() if r.stop_reason != "error"})

    def execute(left):
        try:
            for editor in editors if left else ():
                editor.warm_up()
            yield from (attempt(job, runs) for job in left)
        finally:
            for editor in editors if left else ():
                editor.run(["doctor", "--stop"], runs.folder)

    def tell(left, records, latest):
        if latest:
            # With its verdict, a request of the reporting half could be looked up and tuned on.
            what = "" if options.half == "report" else f" {latest.task}: {latest.verdict},"
            done = f"{len(jobs) - len(left)}/{len(jobs)}"
            print(f"{done} {latest.condition}{what} {latest.seconds:.1f} s", file=sys.stderr)
        for record in [latest] if latest else records.values():
            if options.show and record.key in jobs and record.verdict != "right":
                show(jobs[record.key], record, runs)

    redo = {
        key
        for key, record in runs.records().items()
        if key in jobs and (options.redo == "all" or (options.redo and record.verdict != "right"))
    }
    resume(runs, pending, execute, tell, redo)
    stored = [record for key, record in runs.records().items() if key in jobs]
    for editor in editors:
        own = [record for record in stored if record.condition == editor.condition]
        print(summary(editor.condition, own, runs))


if __name__ == "__main__":
    try:
        main()
    except SutureError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command, without --redo, goes on from here.")
