import json
from pathlib import Path

import pytest
from support.bench import (
    RIGHT,
    SAMPLE,
    install_condition,
    made_up,
    ollama,
    questions,
    set_up,
    sweep,
)
from support.servers import Answer, as_json, ollama_says

from suture.bench import plan, runner
from suture.bench.results import Runs
from suture.errors import SutureError
from suture.models import hardware
from suture.models.base import ModelError
from suture.models.wire import Unreachable

RUNS = Runs(Path("runs"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_record_holds_the_published_fields_and_ours():
    with ollama(RIGHT["T4"]) as fake:
        sweep(fake.url, num_ctx=131072)
    record = json.loads(RUNS.results.read_text())
    expected = {
        "format": 2,
        "scenario_id": "T4-100-control-r1",
        "task": "T4",
        "file_lines": 100,
        "condition": "control",
        "repeat": 1,
        "model": "m",
        "target": "process_records_100",
        "correct": True,
        "localized": True,
        "hallucinated": False,
        "failure_bucket": "none",
        "tokens_in": 50,
        "tokens_out": 7,
        "tool_calls": 0,
        "ops_valid": 0,
        "ops_total": 0,
        "stop_reason": "done",
        "model_digest": "d1gest",
        "processor": hardware.processor(),
        "num_ctx": 16384,
        "num_ctx_requested": 131072,
    }
    assert {key: record[key] for key in expected} == expected and record["processor"]
    assert {request.body["options"]["num_ctx"] for request in fake.requests[-2:]} == {16384}
    assert str(Path.cwd()) not in RUNS.transcript("m", "T4-100-control-r1").read_text()


def test_scenarios_run_in_order_of_id_each_repeat_with_its_own_seed():
    with ollama(RIGHT["T4"]) as fake:
        records = sweep(fake.url, "T4 T3", repeats=2, temperature=0.5)
    assert [r.scenario_id for r in records] == [
        f"{task}-100-control-r{n}" for task in ("T3", "T4") for n in (1, 2)
    ]
    sent = [(it["options"]["seed"], it["options"]["temperature"]) for it in questions(fake)]
    assert sent == [(r.seed, r.temperature) for r in records] == [(42, 0.5), (43, 0.5)] * 2
    assert [record.cache_warm for record in records] == [False, True, True, True]


def test_a_second_run_skips_what_is_done_but_not_for_a_second_model():
    with ollama(RIGHT["T4"], "oops(") as fake:
        assert len(sweep(fake.url)) == 1
        assert sweep(fake.url) == []
        assert len(sweep(fake.url, model="other")) == 1
    assert (RUNS.workdir("m", "T4-100-control-r1") / "target.py").read_text() == RIGHT["T4"]
    assert len(RUNS.records()) == 2


def test_in_order_of_cell_the_tasks_of_one_setup_run_together():
    stages = set_up(
        "http://127.0.0.1:1", conditions=["harness", "control"], order="cell", repeats=2
    )
    planned = plan.scenarios(plan.open_suite(stages[0]), stages)
    half = len(planned) // 2
    assert [each.condition for each in planned] == ["control"] * half + ["harness"] * half


def test_stages_run_in_order_and_share_their_scenarios():
    stages = [{"conditions": ["structure"]}, {"repeats": 2}]
    with ollama("no") as fake:
        records = sweep(fake.url, conditions=["control", "structure"], stages=stages)
    names = [record.scenario_id.removeprefix("T4-100-") for record in records]
    assert names == ["structure-r1", "control-r1", "control-r2", "structure-r2"]


def test_what_an_interrupted_try_left_is_wiped():
    RUNS.workdir("m", "T4-100-control-r1").mkdir(parents=True)
    (RUNS.workdir("m", "T4-100-control-r1") / "stray.py").write_text("")
    RUNS.transcript("m", "T4-100-control-r1").parent.mkdir(parents=True)
    RUNS.transcript("m", "T4-100-control-r1").write_text('{"torn')
    with ollama(RIGHT["T4"]) as fake:
        assert sweep(fake.url)[0].failure_bucket == "none"


def test_a_changed_corpus_stops_the_sweep_before_any_request():
    with ollama() as fake:
        stages = set_up(fake.url)
        Path("corpus/f100.py").write_text(SAMPLE.source + "\n")
        with pytest.raises(SutureError, match="SHA-256"):
            runner.run(stages)
    assert fake.requests == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"conditions": ["harnes"]}, '"conditions" has "harnes".*Did you mean "harness"'),
        ({"timeout_s": {"harnes/100": 5}}, '"timeout_s" has the key "harnes/100"'),
        ({"conditions": ["control", "aider"], "aider_exe": "path/to/aider"}, '"aider_exe"'),
        ({"stages": [{}, {"model": "absent"}]}, "ollama pull absent"),
        ({"stages": [{"model": "a:b"}, {"model": "a.b"}]}, "share its file names"),
    ],
)
def test_what_would_stop_a_later_scenario_is_found_before_the_first(settings, message):
    with ollama() as fake, pytest.raises(SutureError, match=message):
        sweep(fake.url, **settings)
    assert questions(fake) == []


def test_a_server_that_is_down_is_not_a_result():
    with ollama() as fake:
        stages = set_up(fake.url)
    with pytest.raises(Unreachable):
        runner.run(stages)
    assert RUNS.records() == {}


def test_a_server_that_dies_in_mid_reply_is_not_a_result(monkeypatch):
    def die(body):
        monkeypatch.setattr(runner.serving, "load", refuse)
        return ollama_says("def half", reason=None)

    def refuse(*_):
        raise Unreachable("gone")

    with ollama(respond=die) as fake, pytest.raises(ModelError, match="gone"):
        sweep(fake.url)
    assert RUNS.records() == {}


def test_a_timeout_ends_the_request_and_keeps_what_was_said():
    stalled = Answer(ollama_says("def half", reason=None).body, stall=True)
    with ollama(stalled) as fake:
        (record,) = sweep(fake.url, timeout_s={"default": 99, "control/100": 1})
    assert (record.stop_reason, record.timeout_s, record.finished) == ("timeout", 1, False)
    assert "def half" in RUNS.transcript(*record.key).read_text()
    paths = [request.path for request in fake.requests]
    at = paths.index("/api/generate", paths.index("/api/chat"))
    assert fake.requests[at].body == {"model": "m", "keep_alive": 0}
    assert (paths[at + 1], paths[-1]) == ("/api/ps", "/api/chat")
    assert (RUNS.workdir(*record.key) / "target.py").read_text() == SAMPLE.source


def test_a_sweep_ends_any_reading_that_it_finds_or_would_leave(monkeypatch):
    def press_ctrl_c(attempt):
        raise KeyboardInterrupt

    monkeypatch.setattr(runner.conditions, "load", lambda name: press_ctrl_c)
    with ollama("no") as fake, pytest.raises(KeyboardInterrupt):
        sweep(fake.url)
    paths = [r.path for r in fake.requests if r.path in ("/api/generate", "/api/chat")]
    assert paths == ["/api/generate", "/api/chat", "/api/generate"]
    assert RUNS.records() == {}


@pytest.mark.parametrize(
    ("reply", "stop"),
    [
        (as_json({"error": "the input length exceeds the context length"}, 400), "overflow"),
        (ollama_says("def", reason="length", tokens=(8000, 192)), "overflow"),
        (ollama_says("def", reason="length", tokens=(800, 2000)), "cut_off"),
    ],
)
def test_a_full_window_is_told_from_a_reply_that_runs_away(reply, stop):
    with ollama(reply) as fake:
        assert sweep(fake.url)[0].stop_reason == stop
    assert questions(fake)[0]["truncate"] is False


def test_an_error_from_a_living_server_is_recorded_and_tried_again():
    with ollama(as_json({"error": "out of memory"}, 500), RIGHT["T4"]) as fake:
        (failed,) = sweep(fake.url)
        assert (failed.stop_reason, failed.failure_bucket) == ("error", None)
        sweep(fake.url)
    assert [record.failure_bucket for record in RUNS.records().values()] == ["none"]


def test_redo_sets_one_conditions_records_aside():
    with ollama("no") as fake:
        stages = set_up(fake.url, conditions=["control", "structure"])
        runner.run(stages)
        assert [record.condition for record in runner.run(stages, redo=["control"])] == ["control"]
    assert len(RUNS.results.read_text().splitlines()) == 2
    assert [record.condition for record in RUNS.superseded()] == ["control"]


def test_a_correct_edit_that_changes_more_is_a_miss():
    assert made_up(bucket="scope_creep", correct=True).missed and not made_up().missed


def test_stored_runs_are_scored_again_with_no_server():
    with ollama(RIGHT["T4"]) as fake:
        (record,) = sweep(fake.url)
        (config,) = set_up(fake.url)
    assert runner.rescore(config) == []
    (RUNS.workdir(*record.key) / "target.py").write_text("(")
    runner.rescore(config)
    assert RUNS.records()[record.key].failure_bucket == "broken_syntax"


def test_an_outside_package_adds_a_condition_and_its_bug_stops_nothing(tmp_path, monkeypatch):
    source = (
        "from suture.bench.attempt import Finish\n"
        "def run(attempt):\n"
        "    assert not attempt.brief.question, 'my bug'\n"
        "    attempt.use_tool('apply_edit', {'op': 'delete', 'name': 'process_records_100'})\n"
        "    return Finish('')\n"
    )
    install_condition(tmp_path / "site", "outside", source)
    monkeypatch.syspath_prepend(tmp_path / "site")
    with ollama() as fake:
        buggy, fine = sweep(fake.url, "T1 T4", conditions=["outside"])
    assert (buggy.stop_reason, buggy.detail) == ("error", "AssertionError: my bug")
    assert fine.failure_bucket == "none"


def test_the_time_left_goes_by_the_most_similar_scenarios():
    stages = set_up("http://127.0.0.1:1", sizes=[100, 200], conditions=["control", "harness"])
    left = plan.scenarios(plan.open_suite(stages[0]), stages)
    seen = [made_up(latency_ms=1000), made_up(size=200, latency_ms=3000)]
    seen.append(made_up("harness", latency_ms=50_000))
    seen.append(made_up("harness", size=900, latency_ms=0, stop_reason="overflow"))
    assert plan.seconds_left(left, seen) == 1 + 3 + 50 + 50
    assert plan.seconds_left(left, []) is None
