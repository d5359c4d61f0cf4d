"""`suture edit --yes --run`, as a command: it starts processes, which a time limit must end."""

import os
import sys
import tempfile
from pathlib import Path

from suture import folders
from suture.bench.attempt import Attempt, Finish
from suture.bench.station import read_transcript
from suture.errors import SutureError
from suture.models.base import Timeout
from suture.running import processes
from suture.transcripts.records import ModelCall, Outcome

FLAGS = ("--yes", "--run")


def condition(attempt: Attempt) -> Finish:
    if attempt.config.temperature:
        raise SutureError('config.json: guided_run can\'t be sampled. Set "temperature" to 0.')
    with tempfile.TemporaryDirectory(prefix="suture-bench-") as folder:
        # None of the user's settings or history, but the same loaded model.
        home = Path(folder)
        (home / "cache").symlink_to(folders.cache(), target_is_directory=True)
        env = {name: value for name, value in os.environ.items() if not name.startswith("SUTURE_")}
        env |= {"SUTURE_HOME": folder, "SUTURE_WINDOW": str(attempt.window)}
        done = processes.run(_command(attempt), attempt.workdir, attempt.seconds_left(), env=env)
        transcripts = home.glob("state/transcripts/*.jsonl")
        said = [record for path in transcripts for record in read_transcript(path)]
    for call in said:
        if isinstance(call, ModelCall):
            attempt.transcript.add(call)
    if done.status is None and attempt.seconds >= attempt.limit:
        raise Timeout("The scenario's time is up.")
    if done.status not in (0, 1):
        raise RuntimeError(f"suture edit failed: {done.limit or done.output.strip()[-300:]}")
    message = next((it.message for it in said if isinstance(it, Outcome)), "")
    return Finish(message, "declined" if done.status else "done")


def _command(attempt: Attempt) -> list[str]:
    brief, model = attempt.brief, attempt.config.model_name
    if Path(model).is_file():  # the command runs in another folder
        model = str(Path(model).absolute())
    server = ["--url", attempt.url] if attempt.url else []
    paths = [str(brief.file)] if brief.named else []
    edit = ["edit", *FLAGS, "--model", model, *server, "--", brief.request, *paths]
    return [sys.executable, "-P", "-m", "suture", *edit]
