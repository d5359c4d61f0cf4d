"""Run `suture run` on each task, as a user would."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from suture.agent import history
from suture.bench import results
from suture.bench.agent import tasks
from suture.bench.agent.tasks import Task
from suture.bench.results import Key, Record, Runs
from suture.bench.resume import Records, resume, unfinished
from suture.bench.suite import packages
from suture.errors import SutureError
from suture.models import hardware
from suture.models.names import parse
from suture.transcripts import records
from suture.version import __version__

DEFAULT = "default"
RULES = ("write", "shell:pytest *", "shell:python -m pytest *", "shell:python3 -m pytest *")
"""Not `--yes`: a benchmark must not let a model run what it likes."""


@dataclass(frozen=True)
class Job:
    key: Key
    task: Task
    mode: str
    repeat: int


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

    def schedule(self) -> list[list[Job]]:
        """The mode that goes first alternates, so that drift and warm caches favour neither."""
        groups = []
        for repeat in range(1, self.repeats + 1):
            for index, task in enumerate(self.tasks):
                pair = ("off", "on") if (index + repeat) % 2 else ("on", "off")
                modes = pair if self.extension else (DEFAULT,)
                groups.append([self._job(task, mode, repeat) for mode in modes])
        return groups

    def _job(self, task: Task, mode: str, repeat: int) -> Job:
        # Anything that would make an earlier result stand for something else changes the key.
        parts = (task, self.tools, self.model, self.extension, self.timeout, __version__)
        digest = hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]
        label = Path(self.model).name if self.model.endswith(".gguf") else self.model
        return Job((label, f"{digest}-{mode}-r{repeat}"), task, mode, repeat)


def stored(plan: Plan) -> list[dict[str, Record]]:
    """For each task and repeat that is on disk whole, its records by the extension's mode."""
    found = Runs(plan.folder).records()
    whole = (group for group in plan.schedule() if not unfinished([group], found))
    return [{job.mode: found[job.key] for job in group} for group in whole]


def run(plan: Plan, say: Callable[[str], None]) -> None:
    runs, groups = Runs(plan.folder), plan.schedule()
    runs.check_suite("agent")

    def execute(jobs: list[Job]) -> Generator[Record, None, None]:
        if jobs and plan.extension and not parse(plan.model).embedded:
            say("Warming up, so that the first run doesn't pay for loading the model.")
            with tempfile.TemporaryDirectory(prefix="suture-agent-") as folder:
                _suture_run(plan, "Say hello.", Path(folder), ["--max-turns", "1"])
        yield from (_attempt(plan, job) for job in jobs)

    def tell(left: Sequence[Job], _: Records, it: Record | None) -> None:
        if it:
            verdict = f"{it.reason or 'solved'}, {it.seconds:.0f} s"
            say(f"{it.task} ({it.condition}): {verdict}; {len(left)} left")

    resume(runs, lambda found: unfinished(groups, found), execute, tell)


def _attempt(plan: Plan, job: Job) -> Record:
    task = job.task
    flags = ["--extension", f"{plan.extension}={job.mode}"] if plan.extension else []
    with tempfile.TemporaryDirectory(prefix="suture-agent-") as folder:
        work = Path(folder).resolve() / "project"
        packages.write(tasks.start(task), work)
        started = time.monotonic()
        answer = _suture_run(plan, task.request, work, flags)
        seconds = time.monotonic() - started
        problem = tasks.problem(task, packages.read(work), answer or "", work.with_name("check"))
        saved = next(history.saved(work), None)
    log = list(history.read(saved.path)) if saved else []
    if saved:
        kept = Runs(plan.folder).transcript(*job.key)
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(saved.path, kept)
    asked = [it for it in log if isinstance(it, records.ModelCall)]
    tools = [it for it in log if isinstance(it, records.ToolResult)]
    decisions = [it for it in log if isinstance(it, records.Decision) and it.action != "loaded"]
    return Record(
        format=results.FORMAT,
        scenario_id=job.key[1],
        suite="agent",
        task=task.id,
        condition=job.mode,
        repeat=job.repeat,
        model=job.key[0],
        stop_reason="timeout" if answer is None else "done",
        correct=answer is not None and problem is None,
        reason="timed out" if answer is None else problem,
        latency_ms=round(seconds * 1000),
        tokens_in=sum(it.tokens_in or 0 for it in asked),
        tokens_out=sum(it.tokens_out or 0 for it in asked),
        model_calls=sum(it.purpose == history.PURPOSE for it in asked),
        tool_calls=len(tools),
        tool_errors=sum(it.error for it in tools),
        extension=plan.extension,
        fired=sum(it.extension == plan.extension for it in decisions),
        timeout_s=plan.timeout,
        processor=hardware.processor(),
        version=__version__,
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
