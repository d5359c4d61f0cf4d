"""The real-code suite under the runner, on a package and requests made here."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace
from support.bench import made_up, ollama, questions, set_up, sweep

from suture.bench import config, plan, report, runner
from suture.bench.cases import Case
from suture.bench.conditions import commands, guided
from suture.bench.real import Real
from suture.bench.report import real
from suture.bench.results import Runs
from suture.bench.suite import packages, requests
from suture.errors import SutureError
from suture.source.project import Project

SOURCE = "def one():\n    return 1\n\n\ndef other():\n    return 0\n"
REQUESTS = [
    requests.Request(
        "two",
        "change",
        "tiny==1.0",
        "tiny.py",
        "one should return 2",
        may_change=("one",),
        check="assert m.one() == 2",
    ),
    requests.Request("vague", "decline", "tiny==1.0", "tiny.py", "make it nicer"),
]
REAL = {"suite": "real", "conditions": ["structure"]}


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(requests, "load", lambda half: REQUESTS)
    packages.location("tiny==1.0").mkdir(parents=True)
    (packages.location("tiny==1.0") / "tiny.py").write_text(SOURCE)


def returning(name, value):
    return json.dumps({"op": "replace", "name": name, "body": f"def {name}():\n    return {value}"})


@pytest.mark.parametrize(
    ("name", "reply", "verdict"),
    [
        ("two", returning("one", 2), "right"),
        ("two", returning("one", 3), "wrong"),
        ("two", returning("other", 2), "damaged"),
        ("two", "I would rather not.", "declined"),
        ("vague", "Nicer in what way?", "right"),
        ("vague", returning("absent", 2), "declined"),
    ],
)
def test_a_request_gets_its_verdict(tiny, name, reply, verdict):
    with ollama(reply) as fake:
        (record,) = sweep(fake.url, ids=[name], **REAL)
    assert (record.scenario_id, record.verdict) == (f"{name}-structure-r1", verdict)
    assert (record.half, record.file_lines) == ("tune", 6)
    assert "assert m." not in json.dumps(questions(fake))


def test_the_report_gives_verdicts_by_half_and_kind(tiny):
    with ollama(returning("one", 3), "No.") as fake:
        stages = set_up(fake.url, **REAL)
        runner.run(stages)
    text = report.write(stages).report.read_text()
    assert "## m: tune" in text
    assert "| One-Shot Structured | 50% (1/2; 9.5-90.5) | 0% (0/2;" in text
    assert "| decline | 100% (1/1;" in text
    assert "| two-structure-r1 | wrong | the check failed" in text


def test_an_unknown_id_is_named(tiny):
    with pytest.raises(SutureError, match=r'"ids" has "vage".*Did you mean "vague"'):
        sweep("http://127.0.0.1:1", ids=["vage"], **REAL)


def test_the_two_suites_never_share_a_results_file(tiny):
    Runs(Path("runs")).rewrite([made_up()])
    with pytest.raises(SutureError, match="another suite"):
        sweep("http://127.0.0.1:1", **REAL)


def test_a_sample_is_seeded_and_a_larger_one_holds_it():
    def sample(size, seed):
        settings = config.Config(model="m", suite="real", sample=size, seed=seed)
        return {case.name for case in plan.open_suite(settings).cases(settings)}

    assert len(sample(5, 1)) == 5
    assert sample(5, 1) == sample(5, 1) != sample(5, 2)
    assert sample(5, 1) < sample(9, 1)


@pytest.mark.parametrize(
    ("folder", "halves"), [("real", {"tune", "languages"}), ("held-out", {"report", "pr-report"})]
)
def test_the_shipped_configs_keep_the_reporting_half_apart(folder, halves):
    stages = config.load(Path(__file__).parents[2] / "experiment" / folder / "config.json")
    planned = plan.scenarios(plan.open_suite(stages[0]), stages)
    assert {scenario.case.half for scenario in planned} == halves
    assert sum(scenario.condition == "aider" for scenario in planned) == 0


def judged(condition, task, verdict, **fields):
    return made_up(condition, task=task, suite="real", kind="bug", verdict=verdict, **fields)


def test_the_reporting_half_shows_how_often_it_ran_and_not_what_failed():
    record = judged("guided", "a", "wrong", half="report", reason="a telling detail")
    text = "\n".join(real.sections([record], superseded=[record, record]))
    assert "Guided (suture edit) 3." in text
    assert "telling" not in text


def test_a_sampled_setup_is_compared_on_its_sample_and_damage_is_never_hidden():
    records = [
        judged("guided", "a", "right", half="tune"),
        judged("guided", "b", "wrong", half="tune"),
        judged("aider", "a", "damaged", half="tune", stop_reason="timeout"),
    ]
    shared = "\n".join(real.sections(records, [])).split("every setup ran (1)")[1]
    assert "| Guided (suture edit) | 100% (1/1;" in shared
    assert "1 timeout, **1 of these damaged**" in shared


@pytest.mark.parametrize("condition", ["guided", "command"])
def test_an_editor_is_given_the_selection(tiny, monkeypatch, condition):
    seen = []

    def stop(*given):
        seen.append(repr(given[2]))  # the task, or the command's arguments
        raise RuntimeError

    monkeypatch.setattr(requests, "load", lambda half: [replace(REQUESTS[0], at=(6, 6))])
    monkeypatch.setattr(guided.rounds, "run", stop)
    monkeypatch.setattr(commands, "_run", stop)
    with ollama("") as fake:
        sweep(fake.url, suite="real", conditions=[condition], temperature=0)
    assert ("'other'" if condition == "guided" else "tiny.py:6-6") in seen[0]


def test_the_edit_that_a_request_corrects_is_the_last_in_the_history(tiny, tmp_path, monkeypatch):
    step = requests.Edit("replace", "one", "return 1", "return 3")
    request = replace(REQUESTS[0], earlier=requests.Earlier("change one", (step,)))
    monkeypatch.setattr(requests, "load", lambda half: [request])
    brief = Real().prepare(Case("two", "two", half="tune"), tmp_path / "project")
    project = Project(tmp_path / "project", state=tmp_path / "state")
    brief.remember_earlier(project)
    assert brief.file.read_text() == SOURCE.replace("return 1", "return 3")
    assert (project.undo().label, brief.file.read_text()) == ("change one", SOURCE)
