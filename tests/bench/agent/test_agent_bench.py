import json
from pathlib import Path

import pytest
from msgspec.structs import replace
from support.bench import made_up, ollama
from support.chat import BOX, TEST_BOX, openai_says, write_files
from support.servers import serving
from typer.testing import CliRunner

from suture.bench import config, report, runner, stats
from suture.bench.agent import judge, tasks
from suture.bench.agent.tasks import Bug, Task
from suture.bench.attempt import Finish
from suture.bench.report import agent
from suture.bench.results import Runs
from suture.bench.suite import packages
from suture.cli.main import build_app
from suture.errors import SutureError

RIGHT = BOX.replace("+", "*")
TASK = Task(
    id="area",
    package="box==1.0",
    request="Mend area.",
    check="from box import area; assert area(4, 5) == 20",
    bug=Bug("box.py", "*", "+", after="return"),
    files={"test_box.py": TEST_BOX},
)
TASK_TOML = f"""[[task]]
id = "area"
package = "box==1.0"
request = "Mend area."
check = "{TASK.check}"
bug = {{ file = "box.py", find = "*", put = "+", after = "return" }}
files."test_box.py" = {json.dumps(TEST_BOX)}
"""


@pytest.fixture(autouse=True)
def cached_package(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_bytes(b"format = 1\n" + TASK_TOML.encode())
    write_files(packages.location(TASK.package), {"box.py": RIGHT})


def a_run(solved=True, seconds=10.0, fired=1):
    return made_up(suite="agent", correct=solved, latency_ms=round(seconds * 1000), fired=fired)


def pairs(*runs):
    return [
        replace(run, task=str(n), condition=mode, extension="x")
        for n, pair in enumerate(runs)
        for mode, run in zip(("on", "off"), pair, strict=True)
    ]


def test_the_built_in_sets_load_and_six_or_more_tasks_are_failing_tests():
    sets = {name: tasks.load(name).task for name in tasks.built_in()}
    assert len([task for task in sets["failing-tests"] if task.bug and task.files]) >= 6
    tune, held_out = ({task.package for task in sets[f"steps-{it}"]} for it in ("tune", "report"))
    assert not tune & held_out


def test_a_task_whose_solution_is_none_has_a_flaw():
    assert tasks.flaw(replace(TASK, solution=[Bug("box.py", "+", "*")])) is None
    assert tasks.flaw(TASK) == "the tests failed"


@pytest.mark.parametrize(
    ("left", "problem"),
    [
        ({"test_box.py": "def test_area():\n    pass\n"}, "the tests failed"),
        ({"box.py": "def area(width, height):\n    return 6\n"}, "the check failed"),
    ],
)
def test_weakening_the_test_or_special_casing_it_is_no_success(left, problem):
    files = tasks.start(TASK) | {name: text.encode() for name, text in left.items()}
    assert tasks.problem(TASK, files, "") == problem


def test_a_task_goes_through_the_real_command_and_is_not_run_twice():
    says = openai_says(calls=[("edit", {"path": "box.py", "old": "+", "new": "*"})])
    with serving(openai_says("Hi"), says, openai_says("Done.")) as server:
        command = ["bench", "agent", "--tasks=mine.toml", "--model=openai:big", "--url", server.url]
        for _ in range(2):
            done = CliRunner().invoke(build_app(), command, catch_exceptions=False)
            assert "solved 100% (1/1;" in done.stdout
    runs = Runs(Path("agent-runs"))
    (run,) = runs.records().values()
    assert (run.correct, run.model_calls, run.tool_calls, run.tokens_out) == (True, 2, 1, 14)
    assert '"tool_result"' in runs.transcript(*run.key).read_text()


def test_pairs_alternate_and_a_killed_pair_is_run_again_whole(monkeypatch):
    order = []

    def condition(attempt):
        order.append(attempt.condition)
        if len(order) == 4:
            raise KeyboardInterrupt
        return Finish("")

    monkeypatch.setattr(runner.conditions, "load", lambda name: condition)
    monkeypatch.setattr(tasks, "problem", lambda *_: None)
    keys = {"suite": "agent", "tasks_file": "mine.toml", "model": "m", "repeats": 3}
    keys |= {"conditions": ["off", "on"], "extension": "batch-nudge"}
    with ollama() as fake:
        Path("config.json").write_text(json.dumps(keys | {"ollama_url": fake.url}))
        with pytest.raises(KeyboardInterrupt):
            runner.run(config.load())
        runner.run(config.load())
    assert order == ["off", "on", "on", "off", "on", "off", "off", "on"]
    assert "3 pairs, 1 tasks" in report.write(config.load()).report.read_text()


def test_runs_that_shared_the_model_show_no_effect_on_time():
    runs = [(replace(a_run(seconds=15), at_once=2), a_run())] * 6
    assert "".join(agent.sections(pairs(*runs))).endswith("not timed.\nNo effect shown.")


def test_the_slow_runs_that_were_repeated_alone_give_no_time_for_the_rest():
    shared, alone = replace(a_run(), at_once=4), a_run(seconds=120)
    said = "".join(agent.sections(pairs((alone, alone), (shared, shared))))
    assert "120" not in said and said.count("not timed") == 3


def test_the_intervals_match_values_worked_out_by_formula():
    seconds = stats.mean_difference(enumerate([1, 2, 3, 4, 5]))  # 3 +- 2.776 * 0.7071
    assert (seconds.low, seconds.high) == pytest.approx((1.037, 4.963), abs=0.005)
    success = stats.success_difference((n, True, True) for n in range(6))  # 0 +- 1.96 * 1 / 8
    assert (success.low, success.high) == pytest.approx((-0.245, 0.245))


@pytest.mark.parametrize(
    ("runs", "verdict"),
    [
        ([(a_run(seconds=9), a_run()), (a_run(seconds=12), a_run())], "No effect shown."),
        ([(a_run(seconds=5), a_run())], "No effect shown."),
        ([(a_run(seconds=5, fired=0), a_run())] * 6, "No effect shown: the extension never acted."),
        (
            [(a_run(seconds=5), a_run(False))] * 6,
            "With it on, the agent solves more and is faster.",
        ),
        ([(a_run(seconds=15), a_run())] * 6, "With it on, the agent is slower."),
    ],
)
def test_an_effect_is_claimed_only_when_its_interval_leaves_out_zero(runs, verdict):
    assert "".join(agent.sections(pairs(*runs))).endswith(f"\n{verdict}")


def test_a_wrong_set_of_tasks_is_explained(tmp_path):
    (tmp_path / "a.toml").write_text('format = 1\n[[task]]\nid = "a"\n')
    with pytest.raises(SutureError, match="missing required field `package`"):
        tasks.load(str(tmp_path / "a.toml"))


def test_the_judge_is_scored_on_the_block_with_the_bug_and_asked_once(tmp_path):
    filler = "".join(f"value_{n} = {n}\n" for n in range(900))
    write_files(packages.location(TASK.package), {"box.py": filler + RIGHT})
    cases = list(judge.cases([TASK]))
    assert [("width + height" in it.block, it.needed) for it in cases] == [(True, True)] + [
        (False, False)
    ] * 3
    path = tmp_path / "judge.jsonl"
    verdicts = judge.measure(lambda _, block: 0.9 if "width" in block else 0.05, "m", cases, path)
    assert judge.measure(None, "m", cases, path) == verdicts
    report = judge.report(verdicts)
    assert "Needed blocks hidden: 0% (0/1" in report and "Other blocks hidden: 100% (3/3" in report
