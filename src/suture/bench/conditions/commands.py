"""Conditions that run suture as a user does: a whole command, whose start-up is in its time."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import filelock

from suture import folders, settings
from suture.agent import history
from suture.bench.agent import tasks
from suture.bench.attempt import Attempt, Finish
from suture.bench.config import Config
from suture.errors import SutureError
from suture.models.embedded.place import Place
from suture.source.project import Project
from suture.transcripts.records import AnyRecord, Header, Outcome, User

EDITORS = {"command": ["--yes"], "baseline": ["--yes"], "guided_run": ["--yes", "--run"]}
"""Each condition of `suture edit`, with its flags."""
RULES = ("write", "shell:pytest *", "shell:python -m pytest *", "shell:python3 -m pytest *")
"""What the agent may do. Not `--yes`: a benchmark must not let a model run what it likes."""
_WARM_UP_SECONDS = 1800.0


def edit(attempt: Attempt) -> Finish:
    brief = attempt.brief
    flags = EDITORS[attempt.condition]
    at = [f"--at={brief.file}:{brief.at[0]}-{brief.at[1]}"] if brief.at else []
    paths = [str(brief.file)] if brief.named else []
    return _measured(attempt, ["edit", *flags, *at, "--", brief.request, *paths])[0]


def agent(attempt: Attempt) -> Finish:
    flags = [f"--allow={rule}" for rule in RULES]
    if attempt.condition != "default":
        flags += ["--extension", f"{attempt.config.extension}={attempt.condition}"]
    if attempt.brief.tools is not None:
        flags += [f"--tools={','.join(attempt.brief.tools)}"]
    (attempt.workdir / ".git").mkdir()  # marks the root, in case it is inside another work tree
    finish, answer = _measured(attempt, ["run", *flags, "--", attempt.brief.request])
    return Finish(answer) if finish.stop == "done" else finish


def warm_up(config: Config, condition: str, window: int) -> None:
    """One edit outside any scenario's time, so that none pays for loading or the fixed prompts."""
    with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
        home, project = Path(folder), Path(folder, "project")
        project.mkdir()
        if condition == "baseline":  # its background process ends when this folder goes
            home = folders.cache() / "baseline-home"
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir()
        (project / "a.py").write_text("def double(n):\n    return n\n")
        arguments = ["edit", "--yes", *_model(config, None), "make double return twice n", "a.py"]
        done = _run(config, condition, arguments, project, home, window, _WARM_UP_SECONDS)
    if done.returncode not in (0, 1):
        raise SutureError(f"The condition {condition} can't edit: {done.stderr.strip()[-300:]}")
    # It goes on to read its other examples, which would slow whichever command came next.
    place = Place(_cache(condition) / "warm")
    while any(place.ahead.glob("*")):
        with suppress(filelock.Timeout), filelock.FileLock(place.alive, timeout=1):
            return  # the process is gone


def _cache(condition: str) -> Path:
    """In one cache, each version would keep ending the other's background process."""
    return folders.cache() / "baseline" if condition == "baseline" else folders.cache()


def stop_baseline(config: Config) -> None:
    """Its copy of the model is of no use to any other command."""
    with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
        home = Path(folder)
        _run(config, "baseline", ["doctor", "--stop"], home, home, config.window(0), 120)


def _measured(attempt: Attempt, arguments: Sequence[str]) -> tuple[Finish, str]:
    """How the command ended, and what it printed. Its transcript joins the scenario's."""
    config, name = attempt.config, attempt.condition
    if config.temperature:
        raise SutureError(f'config.json: {name} can\'t be sampled. Set "temperature" to 0.')
    command = [arguments[0], *_model(config, attempt.url), *arguments[1:]]
    with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
        home, left = Path(folder), attempt.seconds_left()
        if attempt.brief.earlier:
            attempt.brief.remember_earlier(Project(attempt.workdir, state=home / "state"))
        done = _run(config, name, command, attempt.workdir, home, attempt.window, left)
        said = _said(home)
    for record in said:
        if isinstance(record, Header):
            attempt.version = record.version
        elif not isinstance(record, User | Outcome):
            attempt.transcript.add(record)
    attempt.seconds_left()  # raises if the command was ended for want of time
    if done.returncode not in (0, 1):
        raise RuntimeError(f"suture {arguments[0]} failed: {done.stderr.strip()[-300:]}")
    outcome = next((it for it in said if isinstance(it, Outcome)), Outcome(ok=False, message=""))
    finish = Finish(outcome.message, "declined" if done.returncode else "done", outcome.diff)
    return finish, done.stdout


def _said(home: Path) -> list[AnyRecord]:
    """The command's own transcript, without those of the runs that it nested."""
    for path in home.glob("state/transcripts/*.jsonl"):
        said = list(history.read(path))
        if said and isinstance(said[0], Header) and said[0].parent is None:
            return said
    return []


def _model(config: Config, url: str | None) -> list[str]:
    name = config.model_name
    if Path(name).expanduser().is_file():  # the command runs in another folder
        name = str(Path(name).expanduser().absolute())
    return ["--model", name, *(["--url", url] if url else [])]


def _run(
    config: Config,
    condition: str,
    arguments: Sequence[str],
    folder: Path,
    home: Path,
    window: int,
    seconds: float,
) -> subprocess.CompletedProcess[str]:
    """With none of the user's settings or history, but with the model that is loaded already."""
    program, cache = [sys.executable, "-P", "-m", "suture"], _cache(condition)
    if condition == "baseline":
        program, models = [str(config.program("baseline"))], folders.cache() / "models"
        for each in (cache, models):
            each.mkdir(exist_ok=True)
        if not (cache / "models").is_symlink():
            (cache / "models").symlink_to(models, target_is_directory=True)
    (home / "cache").symlink_to(cache, target_is_directory=True)
    given = tasks.environment() if config.suite == "agent" else os.environ
    env = {k: v for k, v in given.items() if not k.startswith("SUTURE_")}
    if engine := settings.engine():  # or the command would replace the process that is loaded
        env["SUTURE_ENGINE"] = engine
    env |= {"SUTURE_HOME": str(home), "SUTURE_WINDOW": str(window), "PYTHONUTF8": "1"}
    env["SUTURE_TIMEOUT"] = str(round(seconds) + 60)  # so that the scenario's limit comes first
    # Not `running.processes`, which would end the background process that the command may start.
    with subprocess.Popen(
        [*program, *arguments],
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            printed = process.communicate(timeout=seconds)
        except BaseException as error:
            process.terminate()
            printed = process.communicate()
            if not isinstance(error, subprocess.TimeoutExpired):
                raise
    return subprocess.CompletedProcess(process.args, process.returncode, *printed)
