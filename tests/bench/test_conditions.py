"""Control flow only: the replies are scripted, so nothing here says how good a condition is."""

import json
import sys
from pathlib import Path

import pytest
from support.bench import (
    ANSWER,
    FUNCTION,
    GUARD,
    GUARDED,
    RIGHT,
    SAMPLE,
    TAIL,
    TARGET,
    ollama,
    questions,
    set_up,
    sweep,
)
from support.servers import as_json, ollama_says, openai_says, serving

from suture import folders
from suture.bench import runner
from suture.bench.config import PUBLISHED_CONDITIONS
from suture.bench.results import Runs
from suture.models.embedded.place import Running
from suture.models.embedded.process import Process
from suture.models.wire import Server

RUNS = Runs(Path("runs"))
FAKE_AIDER = """
import json, os, sys, time, urllib.request
flags = dict(argument.partition("=")[::2] for argument in sys.argv[1:])
assert os.path.isdir(".git") and "SECRET_KEY" not in os.environ
said = flags["--edit-format"] + ": " + open(flags["--message-file"]).read()
body = json.dumps({"model": "bench", "messages": [{"role": "user", "content": said}]}).encode()
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
reply = json.load(direct.open(os.environ["OLLAMA_API_BASE"] + "/api/chat", body))
open(".aider.chat.history.md", "w").close()
if reply["message"]["content"] == "hang":
    time.sleep(60)
if flags["--edit-format"] != "ask":
    open(flags["--file"], "w").write(reply["message"]["content"])
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def aider(tmp_path):
    path = tmp_path / "aider"
    path.write_text(f"#!{sys.executable}{FAKE_AIDER}")
    path.chmod(0o755)
    return {"conditions": ["aider"], "aider_exe": str(path)}


def call(tool, /, **arguments):
    return ollama_says(calls=[(tool, arguments)])


def edit(**arguments):
    return call("apply_edit", **arguments)


def test_control_sends_the_whole_file_and_writes_the_reply():
    with ollama(f"```python\n{RIGHT['T3']}```") as fake:
        assert sweep(fake.url, "T3")[0].failure_bucket == "none"
    assert SAMPLE.source in questions(fake)[0]["messages"][0]["content"]


def test_control_overflows_at_once_where_the_file_cannot_be_retyped():
    with ollama(ANSWER) as fake:
        question, edit = sweep(fake.url, "T1 T4", num_ctx=700)
    assert (question.stop_reason, edit.stop_reason, edit.model_calls) == ("done", "overflow", 0)


def test_structure_sends_the_map_and_the_target_alone():
    with ollama(json.dumps({"op": "replace", "name": TARGET, "body": GUARDED})) as fake:
        (record,) = sweep(fake.url, "T3", conditions=["structure"])
    assert (record.failure_bucket, record.ops_valid, record.ops_total) == ("none", 1, 1)
    (asked,) = questions(fake)
    prompt = asked["messages"][0]["content"]
    assert FUNCTION in prompt and TAIL.strip() not in prompt
    assert all(function.signature in prompt for function in SAMPLE.symbols.functions)
    assert "format" not in asked


@pytest.mark.parametrize(
    "reply", ["Sure!", f'{{"op": "replace", "name": "{TARGET}", "body": "("}}']
)
def test_structure_gets_no_second_chance(reply):
    with ollama(reply) as fake:
        (record,) = sweep(fake.url, "T3", conditions=["structure"])
    assert (record.failure_bucket, record.model_calls) == ("format_error", 1)


def test_harness_shows_the_model_its_faults_and_lets_it_retry():
    replies = [
        call("list_functions"),
        call("replace_lines", start=1, end=9, text=""),
        edit(op="rewrite", name=TARGET),
        edit(op="replace", name=TARGET, body="def ("),
        edit(op="replace", name=TARGET, body=GUARDED),
    ]
    with ollama(*replies, "Done.") as fake:
        (record,) = sweep(fake.url, "T3", conditions=["harness"])
    assert record.failure_bucket == "none"
    assert (record.tool_calls, record.ops_valid, record.ops_total) == (5, 2, 3)
    assert (record.tokens_in, record.tokens_out) == (300, 42)
    last = questions(fake)[-1]
    results = [message["content"] for message in last["messages"] if message["role"] == "tool"]
    expected = ["4 functions", "no tool named", "op: Input should be", "does not parse", "true"]
    assert all(text in result for text, result in zip(expected, results, strict=True))
    offered = [tool["function"]["name"] for tool in last["tools"]]
    assert offered == ["list_functions", "get_function", "apply_edit"]


@pytest.mark.parametrize(("text", "bucket"), [(GUARD, "none"), ("  if (\n", "broken_syntax")])
def test_tools_raw_writes_whatever_it_is_given(text, bucket):
    line = SAMPLE.target.start_line + 2
    replace = call("replace_lines", start=str(line), end=line, text=f"{text}    total = 0")
    with ollama(call("find_text", pattern=TARGET), replace, "Done.") as fake:
        assert sweep(fake.url, "T3", conditions=["tools_raw"])[0].failure_bucket == bucket


def test_a_loop_ends_at_max_turns():
    with ollama(call("list_functions")) as fake:
        (record,) = sweep(fake.url, conditions=["harness"], max_turns=3)
    assert (record.stop_reason, record.failure_bucket) == ("max_turns", "gave_up")
    assert record.model_calls == 3


def test_a_model_without_tools_is_unsupported_and_not_wrong():
    with ollama(as_json({"error": "m does not support tools"}, 400)) as fake:
        records = sweep(fake.url, conditions=["harness", "tools_raw"])
    assert [(r.stop_reason, r.correct) for r in records] == [("unsupported", None)] * 2


@pytest.mark.parametrize(
    ("condition", "replies"),
    [
        ("control", []),
        ("structure", []),
        ("harness", [edit(op="delete", name=TARGET)]),
        ("tools_raw", [call("replace_lines", start=1, end=9, text="")]),
    ],
)
def test_no_condition_writes_the_file_for_a_question(condition, replies):
    with ollama(*replies, ANSWER) as fake:
        assert sweep(fake.url, "T1", conditions=[condition])[0].failure_bucket == "none"


def test_an_openai_server_serves_as_well():
    delete = openai_says(calls=[("apply_edit", {"op": "delete", "name": TARGET})])
    broken = openai_says(calls=[("apply_edit", '{"op": ')])
    answers = [openai_says("Hi"), broken, delete, openai_says("Done.")]

    def respond(request):
        return answers.pop(0) if request.path.endswith("/completions") else as_json({}, 404)

    with serving(respond=respond) as fake:
        settings = {"model": "openai:m", "openai_url": f"{fake.url}/v1", "conditions": ["harness"]}
        (record,) = sweep(fake.url, **settings)
    assert (record.failure_bucket, record.model_calls) == ("none", 3)


def test_aider_is_skipped_once_and_runs_when_it_is_set(aider, monkeypatch):
    monkeypatch.setenv("SECRET_KEY", "1")
    with ollama(ANSWER, RIGHT["T4"]) as fake:
        skipped = sweep(fake.url, "T1 T4", conditions=["aider"])
        assert [record.failure_bucket for record in skipped] == ["SKIPPED"] * 2
        assert sweep(fake.url, "T1 T4", conditions=["aider"]) == fake.requests == []
        sweep(fake.url, "T1 T4", aider_edit_format="whole", **aider)
    assert [(r.failure_bucket, r.tokens_in) for r in RUNS.records().values()] == [("none", 50)] * 2
    asked = questions(fake)
    assert [it["messages"][0]["content"].split(":")[0] for it in asked] == ["ask", "whole"]
    assert {(it["model"], it["options"]["num_ctx"]) for it in asked} == {("m", 8192)}


@pytest.mark.parametrize(
    ("reply", "stop"),
    [("hang", "timeout"), (as_json({"error": "input exceeds the context"}, 400), "overflow")],
)
def test_aider_is_ended_with_its_scenario_and_leaves_nothing(aider, reply, stop):
    with ollama(reply) as fake:
        (record,) = sweep(fake.url, timeout_s=1.5 if stop == "timeout" else 30, **aider)
    assert record.stop_reason == stop
    assert [path.name for path in RUNS.workdir(*record.key).iterdir()] == ["target.py"]


def test_an_aider_that_cannot_start_has_not_given_a_wrong_answer(aider):
    Path(aider["aider_exe"]).write_text("#!/bin/sh\necho No module named aider; exit 1")
    with ollama() as fake:
        (record,) = sweep(fake.url, **aider)
    assert record.stop_reason == "error"
    assert "No module named aider" in record.detail


def llama_server(request):
    """What suture asks of the embedded model's process. A character is a token."""
    body = request.body
    if request.path == "/props":
        return as_json({"default_generation_settings": {"n_ctx": 30_000}, "build_info": "x"})
    if request.path.startswith("/slots"):
        return as_json({"error": "no room to save a prompt"}, 400)
    if request.path == "/apply-template":
        return as_json({"prompt": "".join(f"{it['content']}\n" for it in body["messages"])})
    if request.path == "/tokenize":
        text = body["content"]
        pieces = [{"piece": char} for char in text]
        return as_json({"tokens": pieces if "with_pieces" in body else list(map(ord, text))})
    prompt, reply = "".join(map(chr, body.get("prompt", ()))), RIGHT["T4"]
    delete = {"op": "delete", "name": TARGET}
    lines = {"start": SAMPLE.target.start_line, "end": SAMPLE.target.end_line, "text": ""}
    if "Signatures:" in prompt:
        reply = json.dumps(delete)
    elif '"ok": true' in prompt:
        reply = "Done."
    elif "<tools>" in prompt:
        name, given = ("apply_edit", delete) if "apply_edit" in prompt else ("replace_lines", lines)
        reply = f"<tool_call>{json.dumps({'name': name, 'arguments': given})}</tool_call>"
    timings = {"cache_n": 0, "prompt_n": 1, "prompt_ms": 1, "predicted_ms": 1}
    end = {"stop": True, "stop_type": "eos", "tokens_predicted": 9, "timings": timings}
    return as_json({"content": reply, **end})


def test_every_condition_runs_on_the_embedded_model_with_no_ollama(aider, monkeypatch):
    def find(process, deadline):
        return Running(Server(llama.url), process.spec, 0, "llama.cpp")

    monkeypatch.setattr(Process, "_find", find)
    Path("m.gguf").write_bytes(b"GGUF")
    names = [*PUBLISHED_CONDITIONS, "guided"]
    with serving(respond=llama_server) as llama, ollama() as unused:
        stages = set_up(unused.url, model="m.gguf", num_ctx=32768, **aider | {"conditions": names})
        Path("tasks.json").write_text(json.dumps({"T4": "Delete {target}"}))
        records = runner.run(stages)
    assert {it.condition: it.failure_bucket for it in records} == dict.fromkeys(names, "none")
    assert {(it.engine, it.num_ctx) for it in records} == {("llama.cpp", 30_000)}
    assert all(it.tokens_out for it in records if it.condition != "guided")
    assert unused.requests == []


def guided(url, task, wording, **settings):
    stages = set_up(url, conditions=["guided"], **settings)
    Path("tasks.json").write_text(json.dumps({task: wording}))
    return runner.run(stages)


@pytest.mark.parametrize(
    ("task", "wording", "stop", "bucket"),
    [
        ("T1", "Where is {target}?", "done", "none"),
        ("T4", "Delete {target}", "done", "none"),
        ("T4", "Delete no_such_{target}_anywhere", "declined", "gave_up"),
    ],
)
def test_guided_answers_edits_or_declines_and_keeps_no_history(task, wording, stop, bucket):
    with ollama("") as fake:
        (record,) = guided(fake.url, task, wording)
    assert (record.stop_reason, record.failure_bucket) == (stop, bucket), record.detail
    assert not any(folders.state().iterdir())


def test_guided_samples_each_repeat_afresh_and_its_calls_are_counted():
    def respond(body):
        return json.dumps(body["format"]["enum"][0]) if "format" in body else "?"

    with ollama(respond=respond) as fake:
        wording = "Make {target} raise ValueError when limit is negative"
        first, second = guided(fake.url, "T3", wording, repeats=2, temperature=0.1)
    options = [asked["options"] for asked in questions(fake)]
    assert len(options) == first.model_calls + second.model_calls
    assert first.tokens_in == 50 * first.model_calls > 0
    assert options[0]["seed"] + 1 == options[first.model_calls]["seed"]
    assert min(option["temperature"] for option in options) == 0.1
