"""Task files under the runner and the report."""

import json
import pickle
import sys
import threading
from pathlib import Path

import pytest
from support.bench import made_up, ollama, questions
from support.servers import Answer, as_json, ollama_says

from suture import folders
from suture.bench import config, plan, report, runner
from suture.bench.conditions import commands
from suture.bench.report import notes, real, verdict_chart
from suture.bench.results import Runs
from suture.errors import SutureError

BEFORE, AFTER = "def secret():\n    return 1", "def secret():\n    return 2"
TASK = {
    "language": "python",
    "request": "secret should return 2",
    "before": BEFORE,
    "after": AFTER,
    "test": "assert secret() == 2  # hidden",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def set_up(url, *tasks, **settings):
    lines = (json.dumps(TASK | {"id": f"Set/{n}"} | task) for n, task in enumerate(tasks))
    Path("mine.jsonl").write_text("\n".join(lines))
    base = {"suite": "public", "model": "m", "ollama_url": url, "tasks_file": "mine.jsonl"}
    Path("config.json").write_text(json.dumps(base | {"conditions": ["alone"]} | settings))
    return config.load()


def test_the_model_alone_is_judged_on_sound_tasks_and_nothing_kept_quotes_one(monkeypatch):
    monkeypatch.setattr(report, "find_spec", lambda name: None)
    replies = [AFTER, "def secret():\n    return 3", BEFORE, ollama_says(AFTER, reason="length")]
    with ollama(*replies, as_json({"error": f"bad {BEFORE}"}, 500)) as fake:
        stages = set_up(fake.url, {"after": BEFORE}, *[{}] * 6, sample=5)
        records = runner.run(stages)
    assert [(r.task, r.stop_reason, r.verdict) for r in records] == [
        ("Set/1", "done", "right"),
        ("Set/2", "done", "wrong"),
        ("Set/3", "done", "declined"),
        ("Set/4", "cut_off", "declined"),
        ("Set/5", "error", None),
    ]
    asked = json.dumps(questions(fake))
    assert "return 1" in asked and "hidden" not in asked and "return 2\\n" not in asked
    assert runner.rescore(*stages) == []
    Path("mine.jsonl").unlink()
    text = report.write(stages).report.read_text()
    assert "| The model alone | 25% (1/4; 4.6-69.9) | 50% (2/4;" in text
    assert "secret" not in text + Runs(Path("runs")).results.read_text()


def test_a_larger_sample_and_another_file_go_on_from_what_is_stored():
    with ollama(AFTER) as fake:
        runner.run(set_up(fake.url, {}, {}, sample=1))
        Path("more.jsonl").write_text(json.dumps(TASK | {"id": "Set/0"}))
        added = runner.run(set_up(fake.url, {}, {}, stages=[{}, {"tasks_file": "more.jsonl"}]))
    assert [(record.half, record.task) for record in added] == [
        ("mine", "Set/1"),
        ("more", "Set/0"),
    ]


def test_a_worker_on_another_machine_needs_no_task_file(tmp_path):
    (stage,) = set_up("http://127.0.0.1:1", {})
    suite = plan.open_suite(stage)
    (case,) = suite.cases(stage)
    Path("mine.jsonl").unlink()
    sent = pickle.loads(pickle.dumps(suite))
    sent.prepare(case, tmp_path).file.write_text(AFTER)
    assert sent.judge(made_up(task=case.task, half=case.half), tmp_path, []).verdict == "right"


@pytest.mark.parametrize(
    ("tasks", "settings", "message"),
    [
        ([{}], {"ids": ["Set/9"]}, '"Set/9", which is not in mine.jsonl'),
        ([{"after": BEFORE}], {}, "No chosen task of mine.jsonl is sound"),
        ([{"id": "a/b"}, {"id": "a.b"}], {}, "would share a folder"),
        ([{}], {"tasks_file": "absent.jsonl"}, "no task file absent.jsonl"),
    ],
)
def test_a_set_that_cannot_be_run_is_explained(tasks, settings, message):
    with ollama() as fake, pytest.raises(SutureError, match=message):
        runner.run(set_up(fake.url, *tasks, **settings))


def judged(condition, task, verdict, **fields):
    return made_up(condition, task=task, suite="public", half="set", verdict=verdict, **fields)


def test_the_chart_compares_on_shared_tasks_and_keeps_timeouts_in_the_bar():
    records = [
        *(judged("guided", task, "right") for task in "abc"),
        judged("aider", "a", "wrong"),
        judged("aider", "b", "right", stop_reason="timeout"),
    ]
    ((name, figure),) = verdict_chart.figures(records)
    bars = [(round(bar.get_center()[1]), bar.get_width()) for bar in figure.axes[0].patches]
    assert (name, bars) == ("verdicts_set_m.png", [(0, 50), (0, 50), (1, 100)])
    assert [text.get_text() for text in figure.axes[0].texts] == ["1", "1", "2"]


@pytest.mark.parametrize(("other", "mixed"), [("Fast", False), ("Slow", True), (None, True)])
def test_times_from_different_processors_are_told_apart(other, mixed):
    records = [
        judged("guided", "a", "right", processor="Fast"),
        judged("aider", "a", "right", processor=other),
    ]
    ((_, figure),) = verdict_chart.figures(records)
    assert ("different processors" in figure.axes[1].get_title("left")) is mixed
    assert ("| Fast |" in "\n".join(notes.sections(records, []))) is mixed


def test_two_models_on_one_request_are_never_pooled():
    records = [judged("guided", "a", "right"), judged("guided", "a", "right", model="other")]
    assert "2/2" not in "\n".join(real.sections(records, []))


def test_guided_run_is_the_real_command_and_leaves_no_history(monkeypatch):
    monkeypatch.setitem(commands.EDITORS, "guided_run", ["--yes"])  # nothing needs to be run
    renamed = {"after": "def plain():\n    return 1", "test": "assert plain() == 1"}
    tasks = [renamed | {"request": "rename secret to plain"}, {"request": "delete absent_name"}]
    with ollama("") as fake:
        records = runner.run(set_up(fake.url, *tasks, conditions=["guided_run"]))
    assert [(it.stop_reason, it.verdict) for it in records] == [
        ("done", "right"),
        ("declined", "declined"),
    ]
    assert not any(folders.state().iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_two_sutures_take_turns_each_in_a_home_of_its_own():
    old = Path("old").absolute()
    old.write_text(f'#!/bin/sh\nreadlink "$SUTURE_HOME/cache" >> {old}.log\nexit 1\n')
    old.chmod(0o755)
    task = {"after": "def plain():\n    return 1", "test": "assert plain() == 1"}
    task["request"] = "rename secret to plain"
    paired = {"conditions": ["baseline", "command"], "baseline_exe": "./old", "order": "pairs"}
    with ollama("") as fake:
        stages = set_up(fake.url, task, task, **paired)
        records = runner.run(stages)
    assert [record.verdict for record in records] == ["declined", "right", "right", "declined"]
    assert Path("old.log").read_text().split() == [str(folders.cache() / "baseline")] * 2
    assert "2 right only here, and 0 only there" in "".join(real.sections(records, []))


def test_tasks_run_side_by_side_and_one_that_only_waited_is_not_timed_out():
    both, asked = threading.Barrier(2), []

    def respond(body):
        asked.append(body)
        turn = len(asked)
        if turn <= 2:
            both.wait(60)
        return Answer(stall=True) if turn == 1 else AFTER

    with ollama(respond=respond) as fake:
        records = runner.run(set_up(fake.url, {}, {}, at_once=2, timeout_s=5))
    assert [(it.verdict, it.at_once) for it in records] == [("right", 2), ("right", 1)]


def test_the_time_of_a_run_that_shared_the_model_is_reported_nowhere():
    shared = judged("guided", "a", "right", at_once=4, latency_ms=77_000)
    assert "| not timed |" in "".join(real.sections([shared], []))
    mixed = [shared, judged("guided", "b", "right")]
    assert "| 10.0 s (of the 1 timed) |" in "".join(real.sections(mixed, []))
    ((_, figure),) = verdict_chart.figures([shared])
    assert not figure.axes[1].patches


def test_only_the_misses_of_a_set_that_is_not_held_out_are_redone():
    with ollama(AFTER, BEFORE) as fake:
        set_up(fake.url, {}, {})
        Path("a-report.jsonl").write_text(Path("mine.jsonl").read_text())
        stages = set_up(fake.url, {}, {}, stages=[{}, {"tasks_file": "a-report.jsonl"}])
        runner.run(stages)
        again = runner.run(stages, redo=["missed"])
    assert [(record.half, record.task) for record in again] == [("mine", "Set/1")]
