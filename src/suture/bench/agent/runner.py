"""Run `suture run` on each task, as a user would, and keep every result as it comes."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct

from suture.agent import history
from suture.bench.agent import tasks
from suture.bench.agent.tasks import Task
from suture.bench.suite import packages
from suture.errors import SutureError
from suture.models.names import parse
from suture.transcripts import records
from suture.version import __version__

FORMAT = 1
DEFAULT = "default"
RULES = ("write", "shell:pytest *", "shell:python -m pytest *", "shell:python3 -m pytest *")
"""Not `--yes`: a benchmark must not let a model run what it likes."""


class Run(Struct, frozen=True, kw_only=True):
    solved: bool
    problem: str | None
    timed_out: bool
    seconds: float
    turns: int
    tool_calls: int
    tool_errors: int
    tokens_in: int
    tokens_out: int
    fired: int
    """How often the extension under test acted."""
    transcript: str


class Trial(Struct, frozen=True, kw_only=True):
    """One task, once. A pair is stored whole, so its times are never from two sittings."""

    format: int
    version: str
    plan: str
    model: str
    extension: str | None
    task: str
    repeat: int
    runs: dict[str, Run]
    """By the extension's mode, in the order run."""


@dataclass(frozen=True)
class Plan:
    tasks: Sequence[Task]
    tools: Sequence[str] | None
    model: str
    url: str | None
    folder: Path
    extension: str | None = None
    repeats: int = 1
    timeout: float = 600

    def key(self, task: Task) -> str:
        """Changes with anything that would make an earlier result stand for something else."""
        parts = (task, self.tools, self.model, self.extension, self.timeout, __version__)
        return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]

    def schedule(self) -> Iterator[tuple[Task, int, tuple[str, ...]]]:
        """The mode that goes first alternates, so that drift and warm caches favour neither."""
        for repeat in range(self.repeats):
            for index, task in enumerate(self.tasks):
                pair = ("on", "off") if (index + repeat) % 2 else ("off", "on")
                yield task, repeat, pair if self.extension else (DEFAULT,)


def stored(plan: Plan) -> list[Trial]:
    """The plan's trials that are on disk."""
    path = plan.folder / "results.jsonl"
    wanted = {(plan.key(task), repeat) for task, repeat, _ in plan.schedule()}
    found = {}
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else (), 1):
        try:
            value = json.loads(line)
        except ValueError:
            continue  # torn by a kill, so its trial runs again
        try:
            trial = msgspec.convert(value, Trial)
        except msgspec.ValidationError as error:
            raise SutureError(f"{path}, line {number}, is not a result: {error}.") from None
        if trial.format != FORMAT:
            raise SutureError(f"{path} has format {trial.format}. Upgrade suture to read it.")
        if (trial.plan, trial.repeat) in wanted:
            found[trial.plan, trial.repeat] = trial
    return list(found.values())


def run(plan: Plan, say: Callable[[str], None]) -> None:
    plan.folder.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(plan.folder / ".lock", timeout=0):
            _run_missing(plan, say)
    except filelock.Timeout:
        raise SutureError(f"Another run is writing to {plan.folder}. Let it finish.") from None


def _run_missing(plan: Plan, say: Callable[[str], None]) -> None:
    done = {(trial.plan, trial.repeat) for trial in stored(plan)}
    missing = [it for it in plan.schedule() if (plan.key(it[0]), it[1]) not in done]
    if missing and plan.extension and not parse(plan.model).embedded:
        say("Warming up, so that the first run doesn't pay for loading the model.")
        with tempfile.TemporaryDirectory(prefix="suture-agent-") as folder:
            _suture_run(plan, "Say hello.", Path(folder), ["--max-turns", "1"])
    for number, (task, repeat, modes) in enumerate(missing, 1):
        runs = {}
        for mode in modes:
            runs[mode] = made = _attempt(plan, task, mode, repeat)
            verdict = made.problem or "solved"
            say(f"[{number}/{len(missing)}] {task.id} ({mode}): {verdict}, {made.seconds:.0f} s")
        trial = Trial(
            format=FORMAT,
            version=__version__,
            plan=plan.key(task),
            model=Path(plan.model).name if plan.model.endswith(".gguf") else plan.model,
            extension=plan.extension,
            task=task.id,
            repeat=repeat,
            runs=runs,
        )
        _append(plan.folder / "results.jsonl", trial)


def _append(path: Path, trial: Trial) -> None:
    torn = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")
    with path.open("ab") as file:
        file.write(b"\n" * torn + msgspec.json.encode(trial) + b"\n")
        file.flush()
        os.fsync(file.fileno())


def _attempt(plan: Plan, task: Task, mode: str, repeat: int) -> Run:
    flags = ["--extension", f"{plan.extension}={mode}"] if plan.extension else []
    with tempfile.TemporaryDirectory(prefix="suture-agent-") as folder:
        work = Path(folder).resolve() / "project"
        packages.write(tasks.start(task), work)
        started = time.monotonic()
        answer = _suture_run(plan, task.request, work, flags)
        seconds = time.monotonic() - started
        problem = tasks.problem(task, packages.read(work), answer or "", work.with_name("check"))
        saved = next(history.saved(work), None)
    name = f"transcripts/{plan.key(task)}-{repeat}-{mode}.jsonl"
    log = list(history.read(saved.path)) if saved else []
    if saved:
        (plan.folder / name).parent.mkdir(exist_ok=True)
        shutil.move(saved.path, plan.folder / name)
    asked = [it for it in log if isinstance(it, records.ModelCall)]
    results = [it for it in log if isinstance(it, records.ToolResult)]
    decisions = [it for it in log if isinstance(it, records.Decision) and it.action != "loaded"]
    return Run(
        solved=answer is not None and problem is None,
        problem="timed out" if answer is None else problem,
        timed_out=answer is None,
        seconds=round(seconds, 2),
        turns=sum(it.purpose == history.PURPOSE for it in asked),
        tool_calls=len(results),
        tool_errors=sum(it.error for it in results),
        tokens_in=sum(it.tokens_in or 0 for it in asked),
        tokens_out=sum(it.tokens_out or 0 for it in asked),
        fired=sum(it.extension == plan.extension for it in decisions),
        transcript=name,
    )


def _suture_run(plan: Plan, request: str, work: Path, flags: list[str]) -> str | None:
    """The agent's answer, which is empty if it gave up. None if it ran out of time."""
    (work / ".git").mkdir()  # marks the root, in case the temporary folder is inside a work tree
    command = [sys.executable, "-P", "-m", "suture", "run", "--model", plan.model, *flags]
    command += ["--url", plan.url] if plan.url else []
    command += [f"--tools={','.join(plan.tools)}"] if plan.tools is not None else []
    command += [*(f"--allow={rule}" for rule in RULES), "--", request]
    # Each run loads an embedded model anew, so that none finds its prompts already cached.
    environment = tasks.environment() | {"SUTURE_WARM": "0"}
    with subprocess.Popen(
        command,
        cwd=work,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            answer, progress = process.communicate(timeout=plan.timeout)
        except BaseException as error:
            process.terminate()
            process.communicate()
            if isinstance(error, subprocess.TimeoutExpired):
                return None
            raise
    if process.returncode not in (0, 1):
        said = progress.decode(errors="replace").strip().rpartition("\n")[2]
        raise SutureError(f"{said}\nFinished trials are kept: the same command goes on from there.")
    return answer.decode(errors="replace")
