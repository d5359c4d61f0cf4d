"""An experiment folder, a stand-in Ollama and made-up records, for the tests of `suture bench`."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.servers import Answer, Fake, as_json, ollama_says, serving

from suture.bench import config, corpus, runner, tasks
from suture.bench.results import Record

TARGET = "process_records_100"
SAMPLE = corpus.make(100)
LINES = SAMPLE.source.splitlines(keepends=True)
HEAD = "".join(LINES[: SAMPLE.target.start_line - 1])
FUNCTION = "".join(LINES[SAMPLE.target.start_line - 1 : SAMPLE.target.end_line])
TAIL = "".join(LINES[SAMPLE.target.end_line :])
GUARD = '    if records is None:\n        raise ValueError("records is None")\n'
GUARDED = FUNCTION.replace('."""\n', f'."""\n{GUARD}')
VALIDATOR = (
    f"def validate_{TARGET}_input(records: list, limit: int, strict: bool) -> bool:\n"
    f'    """Check the input."""\n{GUARD}    return True\n'
)
ANSWER = json.dumps(vars(SAMPLE.target))
RIGHT = {
    "T1": SAMPLE.source,
    "T2": f"{HEAD}{FUNCTION}\n\n{VALIDATOR}{TAIL}",
    "T3": HEAD + GUARDED + TAIL,
    "T4": HEAD + TAIL.lstrip("\n"),
}


def set_up(url: str, only: str = "T4", **settings) -> list[config.Config]:
    """Make the current folder an experiment. `only` names its tasks, with spaces between."""
    base = {"model": "m", "ollama_url": url, "conditions": ["control"], "sizes": [100]}
    Path("config.json").write_text(json.dumps(base | {"repeats": 1} | settings))
    Path("tasks.json").write_text(json.dumps({t: tasks.PUBLISHED[t] for t in only.split()}))
    stages = config.load()
    corpus.write(Path("corpus"), {size for stage in stages for size in stage.sizes})
    return stages


def sweep(url: str, only: str = "T4", **settings) -> list[Record]:
    return runner.run(set_up(url, only, **settings))


def is_question(body: dict) -> bool:
    """A scenario's request, and not the one token that loads the model."""
    return "messages" in body and body.get("options", {}).get("num_predict") != 1


def questions(fake: Fake) -> list[dict]:
    return [request.body for request in fake.requests if is_question(request.body)]


@contextmanager
def ollama(
    *replies: Answer | str, respond: Callable[[dict], Answer | str] | None = None
) -> Iterator[Fake]:
    """Has the models `m` and `other`, trained on 16,384 tokens. Its last reply repeats."""
    queue = list(replies)

    def answer(request) -> Answer:
        if request.path == "/api/tags":
            return as_json({"models": [{"name": "m:latest", "digest": "d1gest"}]})
        if request.path == "/api/ps":
            return as_json({"models": []})
        if request.body["model"] not in ("m", "other"):
            return as_json({"error": "model not found"}, 404)
        if request.path == "/api/generate":
            return as_json({"done": True, "done_reason": "unload"})
        if request.path == "/api/show":
            about = {"general.architecture": "llama", "llama.context_length": 16384}
            return as_json({"model_info": about})
        if not is_question(request.body):
            return ollama_says("Hi", reason="length")
        reply = respond(request.body) if respond else queue.pop(0) if queue[1:] else queue[0]
        return ollama_says(reply) if isinstance(reply, str) else reply

    with serving(respond=answer) as fake:
        yield fake


def install_condition(folder: Path, name: str, source: str) -> None:
    """A package in `folder` that provides the condition `name`."""
    about = folder / f"{name}_plugin-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}_plugin\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[suture.conditions]\n{name} = {name}_plugin:run\n")
    (folder / f"{name}_plugin.py").write_text(source)


def real_aider() -> str:
    found = os.environ.get("SUTURE_TEST_AIDER") or shutil.which("aider")
    if not found:
        pytest.skip("needs Aider: put it on PATH, or set SUTURE_TEST_AIDER")
    return found


def made_up(condition="control", size=100, task="T3", repeat=1, bucket="none", **fields) -> Record:
    usual = {
        "format": 2,
        "scenario_id": f"{task}-{size}-{condition}-r{repeat}",
        "suite": "synthetic",
        "task": task,
        "file_lines": size,
        "condition": condition,
        "repeat": repeat,
        "model": "m",
        "stop_reason": "done",
        "correct": bucket == "none",
        "localized": bucket not in ("wrong_function", "scope_creep"),
        "hallucinated": bucket == "invented_symbol",
        "failure_bucket": bucket,
        "latency_ms": 10_000,
        "model_ms": 9_000,
        "tokens_in": 900,
        "tokens_out": 100,
        "model_calls": 1,
        "tool_calls": 0,
        "ops_valid": 0,
        "ops_total": 0,
        "seed": 42,
        "temperature": 0.2,
        "num_ctx": 8192,
        "timeout_s": 300.0,
        "cache_warm": False,
        "model_digest": None,
        "version": "0",
    }
    return Record(**usual | fields)
