"""Each condition against a real Ollama. These prove the plumbing, not the quality."""

import json
from pathlib import Path

import pytest
from support.bench import GUARD, RIGHT, SAMPLE, ollama, real_aider, sweep
from support.real import gguf, ollama_server

from suture.bench.results import Runs, read_transcript
from suture.models.embedded.process import shared_place
from suture.transcripts.records import ModelCall

pytestmark = pytest.mark.real_model
RUNS = Runs(Path("runs"))
TINY = {"model": "smollm2-135m", "max_tokens": 48, "temperature": 0, "timeout_s": 600}


@pytest.fixture(scope="module")
def url():
    with ollama_server("smollm2-135m") as address:
        yield address


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_scored(record):
    assert record.finished, record.detail
    assert record.failure_bucket and record.model_digest
    assert record.tokens_in > 50 and record.tokens_out > 0


@pytest.mark.parametrize("condition", ["control", "alone", "guided"])
def test_a_condition_runs_on_the_smallest_model(url, condition):
    (record,) = sweep(url, "T3", conditions=[condition], **TINY)
    assert_scored(record)


def test_the_limits_of_a_small_model_are_recorded_as_such(url):
    conditions = ["control", "harness"]
    control, harness = sweep(url, "T1", conditions=conditions, sizes=[10000], **TINY)
    assert (control.stop_reason, harness.stop_reason) == ("overflow", "unsupported")
    assert (control.num_ctx, control.num_ctx_requested) == (8192, 131072)


def test_a_slow_scenario_is_cancelled_and_the_next_one_runs(url):
    limits = {"timeout_s": {"control": 0.5, "structure": 600}}
    slow, after = sweep(url, conditions=["control", "structure"], **TINY | limits)
    assert slow.stop_reason == "timeout"
    assert_scored(after)


def test_the_tool_loop_calls_tools_and_reads_their_results():
    """Both conditions run this loop. The harness has the harder schemas."""
    settings = TINY | {"model": "smollm3", "max_tokens": 80, "max_turns": 2, "num_ctx": 4096}
    with ollama_server("smollm3") as url:
        (record,) = sweep(url, conditions=["harness"], **settings)
    assert_scored(record)
    assert record.tool_calls > 0 and record.model_calls == 2


def test_an_embedded_model_serves_as_well(request):
    request.addfinalizer(shared_place().stop)
    settings = TINY | {"model": str(gguf("smollm2-135m")), "num_ctx": 16384}
    (record,) = sweep("http://127.0.0.1:1", conditions=["structure"], **settings)
    assert_scored(record)
    assert (record.num_ctx, "/" in record.model) == (8192, False)


def test_the_real_aider_applies_an_edit_and_keeps_a_question_read_only():
    """The replies are scripted, since the smallest model can't write Aider's format."""
    head = f"def {SAMPLE.target.signature}:\n" + '    """Process the records against limit."""\n'
    edit = f"target.py\n```python\n<<<<<<< SEARCH\n{head}=======\n{head}{GUARD}>>>>>>> REPLACE\n```"
    with ollama(f"{edit}\n{json.dumps(vars(SAMPLE.target))}", edit) as fake:
        question, change = sweep(fake.url, "T1 T3", conditions=["aider"], aider_exe=real_aider())
    assert (question.failure_bucket, change.failure_bucket) == ("none", "none")
    assert (RUNS.workdir(*change.key) / "target.py").read_text() == RIGHT["T3"]
    (call,) = (r for r in read_transcript(RUNS.transcript(*change.key)) if isinstance(r, ModelCall))
    assert any(SAMPLE.source in message["content"] for message in call.prompt)
