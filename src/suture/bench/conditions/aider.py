"""Standard Agent: the real Aider, in a subprocess with a home folder of its own."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from suture.bench import files
from suture.bench.attempt import Attempt, Finish
from suture.bench.relay import Relay
from suture.errors import SutureError

# Aider has special settings for the models that it knows by name. Here every model gets the same.
_MODEL = "ollama_chat/bench"
_FLAGS = (
    "--yes-always --no-stream --no-pretty --no-fancy-input --no-check-update --no-analytics "
    "--no-show-release-notes --no-show-model-warnings --no-detect-urls "
    "--no-suggest-shell-commands --no-auto-commits --no-gitignore"
)
_INHERITED = ("PATH", "SYSTEMROOT", "LANG", "LC_ALL", "TMPDIR", "TEMP", "LD_LIBRARY_PATH")


def condition(attempt: Attempt) -> Finish:
    with tempfile.TemporaryDirectory(prefix="suture-aider-") as folder, Relay(attempt) as relay:
        home, log = Path(folder), Path(folder, "output.txt")
        environment = _environment(home, relay.url)
        _track(attempt.workdir, environment)
        with log.open("wb") as output:
            process = subprocess.Popen(
                _command(attempt, home),
                cwd=attempt.workdir,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            while process.poll() is None:
                attempt.seconds_left()
                relay.handle_request()
        finally:
            process.kill()
            process.wait()
            for path in [attempt.workdir / ".git", *attempt.workdir.glob(".aider*")]:
                files.remove(path)
            printed = log.read_text(encoding="utf-8", errors="replace")
            attempt.note("aider", printed.replace(folder, "~"), failed=process.returncode != 0)
    if not relay.replies:
        last_words = " ".join(printed.split())[-300:]
        raise RuntimeError(f"Aider ended without asking the model: {last_words}")
    return Finish(relay.replies[-1])


def _environment(home: Path, url: str) -> dict[str, str]:
    """None of the user's keys or settings, and nothing that makes Aider go online."""
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "OLLAMA_API_BASE": url,
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "HF_HUB_OFFLINE": "1",
        "PIP_NO_INDEX": "1",
        "BROWSER": "true",
        "PYTHONUTF8": "1",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


def _track(workdir: Path, environment: dict[str, str]) -> None:
    """Without a repository of its own, Aider would adopt the one around the workdir."""
    if not shutil.which("git"):
        raise SutureError('Aider needs git. Install it, or set "aider_exe" to null.')
    author = ["-c", "user.name=suture", "-c", "user.email=suture@localhost"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Start"]):
        subprocess.run(
            ["git", *step], cwd=workdir, env=environment, check=True, capture_output=True
        )


def _command(attempt: Attempt, home: Path) -> list[str]:
    brief = attempt.brief
    limits = {"max_input_tokens": attempt.window, "max_output_tokens": attempt.window}
    metadata = {_MODEL: {**limits, "litellm_provider": "ollama_chat", "mode": "chat"}}
    settings = [{"name": _MODEL, "use_repo_map": True, "extra_params": {"timeout": 1e6}}]
    (home / "metadata.json").write_text(json.dumps(metadata))
    (home / "settings.yml").write_text(json.dumps(settings))
    (home / "message.txt").write_text(brief.request, encoding="utf-8")
    return [
        str(attempt.config.program("aider")),
        *_FLAGS.split(),
        f"--model={_MODEL}",
        f"--edit-format={'ask' if brief.question else attempt.config.aider_edit_format}",
        f"--model-metadata-file={home / 'metadata.json'}",
        f"--model-settings-file={home / 'settings.yml'}",
        f"--message-file={home / 'message.txt'}",
        f"--file={brief.file.relative_to(attempt.workdir)}",
    ]
